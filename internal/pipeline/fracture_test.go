package pipeline

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/gltftest"
)

func TestFragmentsShareMassAndMatchTheirMeshes(t *testing.T) {
	scene, err := gltftest.Outline(`Ring mesh=ring s=-2,1,3 extras={"ks.body": "dynamic", "ks.mass": 30, "ks.fracture": 9, "ks.fracture.hit": [1, 0, 0]}`)
	path := filepath.Join(t.TempDir(), "ring.glb")
	if err != nil || os.WriteFile(path, scene.GLB(), 0o600) != nil {
		t.Fatal("cannot write the scene", err)
	}
	proj, _ := ProjectOf(path, "")
	var opts Options
	opts.Build.Workers = parallel.New(2)
	r := Run(t.Context(), path, proj, opts)
	defer r.Close()
	prefab := r.Published.PrefabByID(r.Published.Entities[0].Fracture)
	if prefab == nil || len(prefab.Entities) != 10 {
		t.Fatalf("the prefab is %v: %v", prefab, r.Diagnostics)
	}
	b, diags := NewBreakable(r.Scene, 0), diag.List{}
	mesh := b.Read(true, &diags)
	for i, f := range b.Shatter(mesh, &diags) {
		e, want := prefab.Entities[i+1], 30*f.Volume/mesh.Volume()
		if e.Position != vec.From64(f.Center).To32() || math.Abs(float64(e.Body.Mass)-want) > 1e-4 || len(e.Colliders) == 0 {
			t.Errorf("%s is at %v with %g kg, and its mesh at %v with %g kg", e.Name, e.Position, e.Body.Mass, f.Center, want)
		}
	}
}
