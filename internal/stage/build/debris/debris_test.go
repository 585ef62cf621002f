package debris

import (
	"bytes"
	"encoding/hex"
	"math"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/testkit/stagetest"
)

const ring = `Ring mesh=ring s=-2,1,3 extras={"ks.body": "dynamic", "ks.mass": 30, "ks.fracture": 9, "ks.fracture.hit": [1, 0, 0]}`

func shatterRing(t testing.TB, shapes *cache.Cache) (*Result, Scene) {
	t.Helper()
	authored, diags := stagetest.Files{"level.glb": ring}.Author(t)
	scene := Scene{Authored: authored.Scenes[0], Diagnostics: &diags}
	scene.Resolved = resolve.Run(scene.Authored, nil, &diags)
	scene.Built = build.NewBuilder(build.Options{}).Run(t.Context(), scene.Resolved, &diags)
	result := Run(t.Context(), []Scene{scene}, build.NewBuilder(build.Options{Cache: shapes}), nil, &diags)
	if diags != nil {
		t.Fatal(diags)
	}
	return result, scene
}

func TestFragmentsShareMassAndMatchTheirMeshes(t *testing.T) {
	result, scene := shatterRing(t, nil)
	prefab := result.Prefabs[0]
	if len(prefab.Fragments) != 9 || result.Of[&scene.Resolved.Entities[0]] != prefab.ID {
		t.Fatalf("got %+v", result)
	}
	b, diags := NewBreakable(scene.Resolved, "", 0), diag.List{}
	mesh := b.Read(true, &diags)
	for i, f := range b.Shatter(mesh, &diags) {
		got, want := prefab.Fragments[i], 30*f.Volume/mesh.Volume()
		if got.Position != vec.From64(f.Center).To32() || math.Abs(float64(got.Body.Mass)-want) > 1e-4 || len(got.Parts) == 0 {
			t.Errorf("fragment %d is at %v with %g kg, and its mesh at %v with %g kg", i, got.Position, got.Body.Mass, f.Center, want)
		}
	}
}

// cachedEntry returns the one entry that shattering the ring leaves.
func cachedEntry(t testing.TB) (*cache.Cache, cache.Key, []byte) {
	dir := t.TempDir()
	shapes := cache.Open(dir)
	shatterRing(t, shapes)
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*"))
	if len(paths) != 1 {
		t.Fatal("entries:", paths)
	}
	var key cache.Key
	_, _ = hex.Decode(key[:], []byte(filepath.Base(paths[0])))
	data, _ := shapes.Get(key)
	return shapes, key, data
}

func TestFragmentsComeFromTheCache(t *testing.T) {
	fresh, _ := shatterRing(t, nil)
	shapes, key, entry := cachedEntry(t)
	warm, _ := shatterRing(t, shapes)
	if diff := cmp.Diff(fresh.Prefabs, warm.Prefabs, cmpopts.IgnoreUnexported(collider.Part{}, collider.Mesh{})); diff != "" {
		t.Errorf("(-fresh +cached):\n%s", diff)
	}
	var pieces shattered
	if err := pieces.UnmarshalBinary(entry); err != nil {
		t.Fatal(err)
	}
	fewer, _ := pieces[:4].MarshalBinary()
	for want, planted := range map[int][]byte{4: fewer, 9: entry[:len(entry)-1]} { // a sound entry is used, and a cut one is not
		if err := shapes.Put(key, planted); err != nil {
			t.Fatal(err)
		}
		if got, _ := shatterRing(t, shapes); len(got.Prefabs[0].Fragments) != want {
			t.Errorf("%d fragments, want %d", len(got.Prefabs[0].Fragments), want)
		}
	}
}

func FuzzEntry(f *testing.F) {
	_, _, entry := cachedEntry(f)
	f.Add(entry)
	f.Fuzz(func(t *testing.T, data []byte) {
		var pieces shattered
		if pieces.UnmarshalBinary(data) != nil {
			return
		}
		if again, err := pieces.MarshalBinary(); err != nil || !bytes.Equal(again, data) {
			t.Errorf("an accepted entry is written differently: %v", err)
		}
	})
}
