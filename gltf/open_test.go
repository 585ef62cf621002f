package gltf_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t testing.TB, data []byte) (*gltf.File, error) {
	f, err := gltf.Open(write(t, filepath.Join(t.TempDir(), "scene"), data), gltf.Options{})
	if err == nil {
		t.Cleanup(func() { f.Close() })
	}
	return f, err
}

func mustOpen(t testing.TB, data []byte) *gltf.File {
	t.Helper()
	f, err := open(t, data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func doc(members string) []byte { return []byte(`{"asset":{"version":"2.0"},` + members + `}`) }

func wantError(t *testing.T, err error, code, text string) {
	t.Helper()
	if e, ok := errors.AsType[*gltf.Error](err); !ok || e.Code != code || e.Hint == "" || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v (%#v)\nwant %s: %s", err, e, code, text)
	}
}

func crate() *gltftest.Builder {
	b := new(gltftest.Builder)
	b.Add(gltftest.Node{Name: "Crate", Parent: b.Add(gltftest.Node{Name: "Props"}), Mesh: b.Box("Box", 1, 2, 3), Translation: [3]float64{1, 2, 3}})
	return b
}

func TestNodesAndScenes(t *testing.T) {
	f := mustOpen(t, append([]byte("\ufeff"), doc(`"scenes":[{"nodes":[0,0]},{"nodes":[0],"name":"B"}],
		"extensionsRequired":["KHR_texture_basisu","KHR_lights_punctual","OMI_physics_body"],
		"nodes":[{"name":"A\u00e9","children":[1],"rotation":[0,0,2,0],"extras":{"a": 1}},
		{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1],"extras":null}]`)...))
	one := [3]float64{1, 1, 1}
	want := []gltf.Node{
		{Name: "Aé", Parent: -1, Mesh: -1, Children: []int32{1}, Rotation: [4]float64{2: 1}, Scale: one, Extras: `{"a": 1}`},
		{Mesh: -1, Rotation: [4]float64{3: 1}, Scale: one, Matrix: &[16]float64{0: 1, 5: 1, 10: 1, 12: 4, 5, 6, 1}},
	}
	if diff := cmp.Diff(want, f.Nodes) + cmp.Diff([]gltf.Scene{{Nodes: []int32{0}}, {Name: "B", Nodes: []int32{0}}}, f.Scenes); diff != "" || f.Scene != 0 {
		t.Error(f.Scene, diff)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct {
		data       []byte
		code, text string
	}{
		{doc(`"nodes":[{"children":[1]},{"children":[0]}]`), "node-cycle", "/nodes/1/children: node 0 is its own ancestor"},
		{doc(`"nodes":[{"children":[2]},{"children":[2]},{"name":"C"}]`), "bad-gltf", `/nodes/1/children/0: node "C" has two parents`},
		{doc(`"nodes":[{"children":[7]}]`), "bad-gltf", "node index 7 is out of range"},
		{doc(`"nodes":[{"mesh":0}]`), "bad-gltf", "/nodes/0/mesh: mesh index 0"},
		{doc(`"scene":1,"scenes":[{}]`), "bad-gltf", "/scene: scene index 1"},
		{doc("\n" + `"nodes":[{"scale":[1,NaN,1]}]`), "bad-gltf", ":2:22: /nodes/0/scale/1: expected a number, found NaN"},
		{doc(`"nodes":[{"scale":[1,1e39,1]},{"mesh":-1},{"scale":[1]}]`), "bad-gltf", "/nodes/2/scale: expected 3 numbers, found 1"},
		{doc(`"nodes":[` + strings.Repeat(`{"mesh":"x"},`, 500) + `{}]`), "bad-gltf", "more errors than these 50"},
		{doc(`"extensionsRequired":["ACME_warp"]`), "unsupported-extension", "ACME_warp"},
		{doc(`"buffers":[{"uri":"gone.bin","byteLength":4}]`), "missing-buffer", `"gone.bin" is missing`},
		{doc(`"buffers":[{"uri":"data:;base64,AAAA","byteLength":4}]`), "truncated-file", "3 bytes of 4"},
		{[]byte(`{"nodes":{"a":{}},"asset":{"version":"1.0"}}`), "bad-gltf", "glTF 1.0"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "bad-gltf", "Git LFS"},
		{[]byte("Kaydara FBX Binary"), "bad-gltf", "FBX"},
	} {
		_, err := open(t, c.data)
		wantError(t, err, c.code, c.text)
	}
}

func TestEveryCutIsTruncated(t *testing.T) {
	for _, data := range [][]byte{crate().GLB(), crate().Embedded()} {
		for n := range data {
			_, err := open(t, data[:n])
			wantError(t, err, "truncated-file", "truncated")
		}
	}
}

func TestBuffersStayInside(t *testing.T) {
	root := t.TempDir()
	shared := write(t, filepath.Join(root, "shared data.bin"), make([]byte, 4))
	try := func(uri string, roots ...string) ([]string, error) {
		scene := write(t, filepath.Join(root, "levels", "a.gltf"), doc(fmt.Sprintf(`"buffers":[{"uri":%q,"byteLength":4}]`, uri)))
		f, err := gltf.Open(scene, gltf.Options{Roots: roots})
		if err != nil {
			return nil, err
		}
		return f.Inputs(), f.Close()
	}
	for _, uri := range []string{"../shared%20data.bin", `..\shared data.bin`, "%2e%2e/shared data.bin"} {
		_, err := try(uri)
		wantError(t, err, "unsafe-buffer", "outside")
		if inputs, err := try(uri, root); err != nil || !slices.Contains(inputs, shared) {
			t.Errorf("%s under a root: %v, %v", uri, inputs, err)
		}
	}
	for uri, text := range map[string]string{"file:a.bin": "URL", shared: "absolute", `C:\a.bin`: "absolute"} {
		_, err := try(uri, root)
		wantError(t, err, "unsafe-buffer", text)
	}
	if err := os.Symlink(shared, filepath.Join(root, "levels", "link.bin")); err != nil {
		t.Skip(err)
	}
	_, err := try("link.bin")
	wantError(t, err, "unsafe-buffer", "link")
}

func chain(n int) []byte {
	var b gltftest.Builder
	var parent gltftest.Ref
	for i := range n {
		x := float64(float32(i) / 7)
		parent = b.Add(gltftest.Node{Name: fmt.Sprint("Node.", i), Parent: parent, Translation: [3]float64{x, -x, 1}, Rotation: [4]float64{0, 0.7071067690849304, 0, 0.7071067690849304}})
	}
	return b.GLB()
}

func TestDeepHierarchyAllocatesLittle(t *testing.T) {
	data := chain(50_000)
	var f *gltf.File
	if n := testing.AllocsPerRun(1, func() { f = mustOpen(t, data) }); n > 500 || len(f.Nodes) != 50_000 || f.Nodes[49_999].Parent != 49_998 {
		t.Errorf("%v allocations for %d nodes", n, len(f.Nodes))
	}
}

func BenchmarkOpen100k(b *testing.B) {
	path := write(b, filepath.Join(b.TempDir(), "a.glb"), chain(100_000))
	for b.Loop() {
		f, err := gltf.Open(path, gltf.Options{})
		if err != nil {
			b.Fatal(err)
		}
		f.Close()
	}
}

// readAll checks what callers rely on, for a file that may be anything.
func readAll(t *testing.T, path string) error {
	f, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		return err
	}
	defer f.Close()
	for i, n := range f.Nodes {
		g, err := f.Geometry(i)
		if err != nil {
			return err
		}
		used := map[uint32]bool{}
		for _, triangle := range g.Triangles {
			for _, v := range triangle {
				if used[v] = true; int(v) >= len(g.Vertices) {
					t.Fatalf("node %d: index %d of %d vertices", i, v, len(g.Vertices))
				}
			}
		}
		if mesh := int(n.Mesh); len(used) != len(g.Vertices) || len(used) > 0 && (!f.HasSurface(mesh) || f.MeshSignature(mesh) == 0) {
			t.Fatalf("node %d: %d of %d vertices are used", i, len(used), len(g.Vertices))
		}
		checkSkin(t, f, i, g)
	}
	return readMotion(t, f)
}

func fuzz(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "scene")
	f.Fuzz(func(t *testing.T, data []byte) {
		err := readAll(t, write(t, path, data))
		if _, ok := errors.AsType[*gltf.Error](err); err != nil && !ok {
			t.Fatalf("not a gltf.Error: %v", err)
		}
	})
}

func FuzzGLTF(f *testing.F) { fuzz(f, crate().Embedded(), chain(2)[20:]) }
func FuzzGLB(f *testing.F) {
	fuzz(f, crate().GLB(), sparseScene(1), rigged(), twoSets(255, 1), packed(3), moving())
}

func TestPublicSamples(t *testing.T) {
	var paths []string
	for _, pattern := range []string{"compressed/*.gl*", "gltf-core/*.gltf", "gltf-core/*/*.gltf", "k*/*.glb", "k*/*/*.gl*", "omi/*.gltf", "omi/*/*.gltf"} {
		found, _ := filepath.Glob("../../shared/corpus/" + pattern)
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		t.Skip("no samples")
	}
	for _, path := range paths {
		if err := readAll(t, path); err != nil {
			t.Error(err)
		}
	}
}
