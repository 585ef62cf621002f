package tui

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/testkit/gltftest"
)

func TestAuthoredDrawsCookedShapesInPlace(t *testing.T) {
	b, err := gltftest.Outline(`
Hill mesh=hill t=30,2,0 r=0,0.7071068,0,0.7071068 s=8,4,16
West mesh=cube
East mesh=cube t=1,0,0`)
	must(t, err)
	dir := t.TempDir()
	must(t, b.Write(filepath.Join(dir, "yard.glb")))
	must(t, os.WriteFile(filepath.Join(dir, "ksbuild.yaml"), []byte("cook: true"), 0o600))
	doc := open(t, filepath.Join(dir, "yard.glb")).doc

	for path, want := range map[string]struct {
		kind     string
		east, up float64
	}{
		"Hill": {"heightfield", 38, 3},
		"West": {"mesh", 0.5, 0.5},
		"East": {"mesh", 1.5, 0.5},
	} {
		i, _ := doc.find(path)
		surfaces := doc.surfaces(i, false)
		if len(surfaces) != 1 || surfaces[0].kind != want.kind {
			t.Fatalf("%s has %+v, want one %s", path, surfaces, want.kind)
		}
		if _, hi := surfaces[0].bounds(); math.Abs(hi.X-want.east) > 0.001 || math.Abs(hi.Y-want.up) > 0.001 {
			t.Errorf("%s reaches %v, want x = %g and y = %g", path, hi, want.east, want.up)
		}
	}
}
