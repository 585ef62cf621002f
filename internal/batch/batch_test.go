package batch

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/sceneconfig"
)

func TestReportGroupsGeneratedCollidersByFit(t *testing.T) {
	scene, err := gltftest.Outline(`Small mesh=cube extras={"ks.collider": "sphere"}
Large mesh=cube s=2,2,2 extras={"ks.collider": {"type": "sphere", "tolerance": 0.001}}
Given extras={"ks.collider": {"type": "sphere", "radius": 1}}
`)
	path := filepath.Join(t.TempDir(), "level.glb")
	if err != nil || scene.Write(path) != nil {
		t.Fatal("cannot write the scene", err)
	}
	got := Run(t.Context(), NewPlan([]string{path}, ""), Options{Measure: true}).Scenes[0].Generated
	if len(got) != 1 || got[0].Node != "Large" || got[0].Instances != 2 || got[0].Tolerance != 0.001 || math.Abs(float64(got[0].Error)-(math.Sqrt(3)-1)) > 0.005 {
		t.Errorf("got %+v", got)
	}
}

func TestScenesShareEachSearchAndOutliveABadOne(t *testing.T) {
	scene, err := gltftest.Outline(`Cup mesh=cup extras={"ks.collider": {"type": "decompose", "maxParts": 4}}`)
	dir := t.TempDir()
	for _, name := range []string{"a", "c", "d", "e"} {
		if err != nil || scene.Write(filepath.Join(dir, name+".glb")) != nil {
			t.Fatal("cannot write the scene", err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "b.glb"), []byte("glTF"), 0o600); err != nil {
		t.Fatal(err)
	}
	b := Options{Publish: true, Dir: filepath.Join(dir, "out")}
	// With nothing stored, only the run itself can share the search.
	b.Pipeline.Build = build.Options{Workers: parallel.New(4), Cache: cache.Open(t.TempDir()), ReadOnly: true}
	built, geometry := 0, map[string]bool{}
	for i, s := range Run(t.Context(), NewPlan([]string{dir}, ""), b).Scenes {
		if built += s.Built; s.OK != (i != 1) {
			t.Fatalf("%+v", s)
		} else if s.OK {
			published, err := sceneconfig.Load(s.Output)
			if err != nil || len(published.Meshes) < 2 {
				t.Fatal(published, err)
			}
			geometry[published.Geometry.SHA256] = true
		}
	}
	if built != 1 || len(geometry) != 1 {
		t.Errorf("the cup was built %d times, in %d ways", built, len(geometry))
	}
}
