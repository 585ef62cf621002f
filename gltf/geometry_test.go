package gltf_test

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

func meshScene(primitives, accessors, views string, data ...any) []byte {
	bin := gltftest.Bytes(data...)
	return gltftest.PackGLB(doc(fmt.Sprintf(`"nodes":[{"mesh":0}],"meshes":[{"primitives":[%s]}],"accessors":[%s],"bufferViews":[%s],"buffers":[{"byteLength":%d}]`,
		primitives, accessors, views, len(bin))), bin)
}

func sparseScene(place uint32) []byte {
	return meshScene(`{"attributes":{"POSITION":0}}`,
		`{"type":"VEC3","componentType":5126,"count":3,"sparse":{"count":1,"indices":{"bufferView":0,"componentType":5125},"values":{"bufferView":0,"byteOffset":4}}}`,
		`{"buffer":0,"byteLength":16}`, place, [3]float32{1, 2, 3})
}

var square = [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}

// squareScene has the square and an unused NaN as accessor 0, and three indices as accessor 1.
func squareScene(primitives string, count int, indices ...uint8) []byte {
	return meshScene(primitives,
		fmt.Sprintf(`{"bufferView":0,"type":"VEC3","componentType":5126,"count":%d},{"bufferView":1,"type":"SCALAR","componentType":5121,"count":3}`, count),
		`{"buffer":0,"byteLength":60},{"buffer":0,"byteOffset":60,"byteLength":3}`, square, [3]float32{float32(math.NaN())}, indices)
}

const indexed = `{"attributes":{"POSITION":0},"indices":1}`

func TestGeometry(t *testing.T) {
	unindexed := func(mode int) []byte {
		return squareScene(fmt.Sprintf(`{"attributes":{"POSITION":0},"mode":%d}`, mode), 4, 0, 0, 0)
	}
	box := gltftest.Box(1, 2, 3)
	var joined gltftest.Builder
	triangle := gltftest.Primitive{Vertices: square[:3], Triangles: [][3]uint32{{0, 1, 2}}}
	joined.Add(gltftest.Node{Mesh: joined.Mesh("", box, triangle)})
	both := append(box.Triangles, [3]uint32{8, 9, 10}) //nolint:gocritic // box is not used again
	for name, c := range map[string]struct {
		data      []byte
		vertices  [][3]float32
		triangles [][3]uint32
	}{
		"lines":    {unindexed(1), nil, [][3]uint32{}},
		"list":     {unindexed(4), square[:3], [][3]uint32{{0, 1, 2}}},
		"strip":    {unindexed(5), square, [][3]uint32{{0, 1, 2}, {1, 3, 2}}},
		"fan":      {unindexed(6), square, [][3]uint32{{1, 2, 0}, {2, 3, 0}}},
		"shared":   {squareScene(indexed+","+indexed, 5, 3, 2, 1), square[1:], [][3]uint32{{2, 1, 0}, {2, 1, 0}}},
		"sparse":   {sparseScene(1), [][3]float32{{}, {1, 2, 3}, {}}, [][3]uint32{{0, 1, 2}}},
		"embedded": {joined.Embedded(), append(box.Vertices, square[:3]...), both},
		"strided and normalized": {
			meshScene(`{"attributes":{"POSITION":0}}`, `{"bufferView":0,"byteOffset":2,"type":"VEC3","componentType":5122,"normalized":true,"count":3}`,
				`{"buffer":0,"byteLength":24,"byteStride":8}`, []int16{9, 32767, 0, 0, 9, 0, -32768, 0, 9, 0, 0, -32767}),
			[][3]float32{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, [][3]uint32{{0, 1, 2}},
		},
	} {
		got, err := mustOpen(t, c.data).Geometry(0)
		if diff := cmp.Diff(&gltf.Geometry{Vertices: c.vertices, Triangles: c.triangles}, got); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadGeometry(t *testing.T) {
	for text, data := range map[string][]byte{
		"/meshes/0/primitives/0/indices: vertex index 99": squareScene(indexed, 5, 0, 1, 99),
		"/accessors/0: vertex 4 of mesh 0 is not finite":  squareScene(indexed, 5, 0, 1, 4),
		"/accessors/0/count: a count of 2000000000":       squareScene(indexed, 2e9, 0, 1, 2),
		"sparse index 3 is out of range":                  sparseScene(3),
	} {
		_, err := mustOpen(t, data).Geometry(0)
		wantError(t, err, "bad-gltf", text)
	}
}

func TestMeshLargerThanOneBlock(t *testing.T) {
	var want gltf.Geometry
	for i := range uint32(30_000) {
		want.Vertices = append(want.Vertices, [3]float32{float32(i)}, [3]float32{1: float32(i)}, [3]float32{2: float32(i)})
		want.Triangles = append(want.Triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	var b gltftest.Builder
	b.Add(gltftest.Node{Mesh: b.Mesh("", gltftest.Primitive{Vertices: want.Vertices, Triangles: want.Triangles})})
	path := filepath.Join(t.TempDir(), "a b.gltf")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	external, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer external.Close()
	for _, f := range []*gltf.File{external, mustOpen(t, b.Embedded())} {
		if got, err := f.Geometry(0); err != nil || fmt.Sprint(*got) != fmt.Sprint(want) {
			t.Error("the mesh changed", err)
		}
	}
}

func TestSignatureIgnoresSplitVerticesAndNoise(t *testing.T) {
	var b gltftest.Builder
	b.Box("A", 1, 2, 3)
	b.Mesh("B", gltftest.Box(1, 2.000001, 3).Faceted())
	b.Box("C", 1, 3, 2)
	f := mustOpen(t, b.GLB())
	if a, b, c := f.MeshSignature(0), f.MeshSignature(1), f.MeshSignature(2); a != b || a == c || uint32(a) == uint32(c) {
		t.Error(a, b, c)
	}
}
