package author_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/gltftest"
)

// There are more distinct settings than are remembered for sharing, and each comes twice.
func TestEveryNodeHasItsOwnSettingsAmongManyDistinctOnes(t *testing.T) {
	const distinct = 9000
	var b gltftest.Builder
	for i := range 2 * distinct {
		b.Add(gltftest.Node{Name: fmt.Sprint("N", i), Extras: gltftest.Raw(fmt.Sprintf(`{"ks.body":"kinematic","ks.mass":%d}`, i/2+1))})
	}
	path := filepath.Join(t.TempDir(), "level.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	r := pipeline.Run(t.Context(), path, project.Load("", new(diag.List)), pipeline.Options{})
	defer r.Close()
	for i := range int32(2 * distinct) {
		if mass := r.Settings(i).Float(keys.Mass); mass != float64(i/2+1) {
			t.Fatalf("node %d has the mass %v", i, mass)
		}
	}
	if len(r.Profiles) != distinct+1 {
		t.Errorf("%d profiles, want one for each pair and the empty one", len(r.Profiles))
	}
}
