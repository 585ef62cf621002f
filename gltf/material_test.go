package gltf_test

import (
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

func TestMaterials(t *testing.T) {
	var b gltftest.Builder
	var primitives []gltftest.Primitive
	for _, name := range []string{"Leaves", "Odd", "Broken", "Lost"} {
		quad, _ := gltftest.Stock("quad")
		quad.Material = b.Material(name, [4]float64{}, 0, 0)
		primitives = append(primitives, quad)
	}
	b.Add(gltftest.Node{Mesh: b.Mesh("Tree", append(primitives, gltftest.Box(1, 1, 1))...)})
	b.Top = map[string]any{"materials": gltftest.Raw(`[
		{"name": "Leaves", "doubleSided": true, "extras": {"ks.collide":false}},
		{"name": 7, "doubleSided": "yes"},
		null]`)}
	path := filepath.Join(t.TempDir(), "tree.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	f, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()

	if want := []gltf.Material{{Name: "Leaves", DoubleSided: true, Extras: `{"ks.collide":false}`}, {}, {}}; !slices.Equal(f.Materials, want) {
		t.Errorf("the materials are %+v, want %+v", f.Materials, want)
	}
	if got, want := f.MeshMaterials(0), []int32{0, 1, 2, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("the mesh has materials %v, want %v", got, want)
	}
	g, err := f.Geometry(0)
	if err != nil {
		t.Fatal(err)
	}
	if want := []gltf.MaterialRun{
		{Material: 0, Triangles: 2}, {Material: 1, Triangles: 2}, {Material: 2, Triangles: 2},
		{Material: -1, Triangles: 2}, {Material: -1, Triangles: 12},
	}; !slices.Equal(g.Materials, want) {
		t.Errorf("the runs are %v, want %v", g.Materials, want)
	}
}
