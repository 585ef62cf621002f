package gltf_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/tool/glb"
)

func TestSurface(t *testing.T) {
	var doc glb.Document
	points, triangle := [][3]float32{{9}, {}, {1}, {0, 1}}, [][3]uint32{{1, 2, 3}}
	shaded := doc.Geometry(points, triangle, [][3]float32{{}, {1}, {0, 2}, {0, 0, 1}}, [][2]float32{{}, {1}, {2}, {3}})
	damaged := doc.Geometry(points, triangle, nil, nil)
	damaged["attributes"].(glb.Object)["NORMAL"] = "x"
	doc.Node(glb.Root, glb.Object{"mesh": doc.Add("meshes", glb.Object{"primitives": []glb.Object{damaged, shaded}})})
	data, err := doc.Bytes()
	path := filepath.Join(t.TempDir(), "a.glb")
	if err != nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatal("cannot write the scene", err)
	}
	f, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	s, err := f.Surface(0)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.Normals, [][3]float32{3: {1}, {0, 1}, {0, 0, 1}}) || !slices.Equal(s.UVs, [][2]float32{3: {1}, {2}, {3}}) || len(s.Lost) != 1 {
		t.Errorf("got %+v", s)
	}
}
