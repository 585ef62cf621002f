package gltf_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

// rigged has a triangle as accessor 0, which is also its morph target. Nodes 3 and 4 are joints.
func rigged() []byte {
	bin := gltftest.Bytes(square[:3], [3][4]uint8{{0}, {1}, {0, 1}}, [3][4]uint8{{255}, {255}, {100, 100}},
		[2][16]float32{{0: 1, 5: 1, 10: 1, 15: 1}, {0: 1, 5: 1, 10: 1, 12: -1, 15: 1}})
	return gltftest.PackGLB(doc(`"nodes":[{"mesh":0},{"mesh":0,"weights":[2]},{"mesh":0,"skin":0,"weights":[0],"translation":[9,9,9]},
		{"translation":[0,0,4],"children":[4]},{"translation":[0,2,0]},
		{"mesh":0,"weights":[1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}],
		"skins":[{"joints":[3,4],"inverseBindMatrices":3}],
		"meshes":[{"weights":[1],"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2},"targets":[{"POSITION":0}]}]}],
		"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3},
		{"bufferView":0,"byteOffset":36,"type":"VEC4","componentType":5121,"count":3},
		{"bufferView":0,"byteOffset":48,"type":"VEC4","componentType":5121,"normalized":true,"count":3},
		{"bufferView":0,"byteOffset":60,"type":"MAT4","componentType":5126,"count":2}],
		"bufferViews":[{"buffer":0,"byteLength":188}],"buffers":[{"byteLength":188}]`), bin)
}

func TestMorphsSkinsAndInstances(t *testing.T) {
	f := mustOpen(t, rigged())
	for node, want := range [][][3]float32{{{}, {2, 0, 0}, {0, 2, 0}}, {{}, {3, 0, 0}, {0, 3, 0}}, {{0, 0, 4}, {0, 2, 4}, {-0.5, 2, 4}}} {
		g, err := f.Geometry(node)
		if err != nil || !cmp.Equal(g.Vertices, want) || f.Skinned(node) != (node == 2) || f.GeometryID(node) != node {
			t.Errorf("node %d has ID %d and %v, %v; want %v", node, f.GeometryID(node), g, err, want)
		}
	}
	got, err := f.Instances(5)
	if want := (gltf.Instance{Translation: [3]float64{0, 1, 0}, Rotation: [4]float64{3: 1}, Scale: [3]float64{1, 1, 1}}); err != nil || len(got) != 3 || got[2] != want || f.GeometryID(5) != 0 {
		t.Error(got, err, f.GeometryID(5))
	}
}

// packed has count positions of (1, 2, 3), in a meshopt view whose fallback file is missing.
func packed(count int) []byte {
	bin := gltftest.Bytes([]byte{0xa1, 0xaa, 0xaa, 0xaa}, [9]byte{}, [3]int32{1, 2, 3}, [3]byte{})
	return gltftest.PackGLB(doc(fmt.Sprintf(`"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3}],
		"bufferViews":[{"buffer":1,"byteLength":36,"extensions":{"KHR_meshopt_compression":
		{"buffer":0,"byteLength":28,"byteStride":12,"count":%d,"mode":"ATTRIBUTES","filter":"EXPONENTIAL"}}}],
		"buffers":[{"byteLength":28},{"byteLength":36,"uri":"fallback.bin"}]`, count)), bin)
}

func TestMeshoptNeedsNoFallback(t *testing.T) {
	f := mustOpen(t, packed(3))
	if g, err := f.Geometry(0); err != nil || g.Vertices[2] != [3]float32{1, 2, 3} || !f.Quantized(0) {
		t.Error(g, err, f.Quantized(0))
	}
}

func TestLargeMeshoptView(t *testing.T) {
	const count = 3 << 15
	// Each index of the sequence is one more than the last, around three vertices.
	steps := slices.Concat([]byte{0xd1, 0, 4, 4}, bytes.Repeat([]byte{6, 4, 4}, count/3-1), make([]byte, 4))
	scene := func(used, length int) *gltf.File {
		return mustOpen(t, meshScene(indexed,
			fmt.Sprintf(`{"bufferView":0,"type":"VEC3","componentType":5126,"count":3},{"bufferView":1,"type":"SCALAR","componentType":5125,"count":%d}`, used),
			fmt.Sprintf(`{"buffer":0,"byteLength":36},{"buffer":0,"byteLength":%d,"extensions":{"EXT_meshopt_compression":
			{"buffer":0,"byteOffset":36,"byteLength":%d,"byteStride":4,"count":%d,"mode":"INDICES"}}}`, 4*count, length, count), square[:3], steps))
	}
	for _, used := range []int{count, count - 3} { // the whole is decoded in place, and a part is copied
		f := scene(used, len(steps))
		for range 2 {
			g, err := f.Geometry(0)
			if err != nil || !slices.Equal(g.Triangles, slices.Repeat([][3]uint32{{0, 1, 2}}, used/3)) {
				t.Fatalf("%d indices are read wrongly; error %v", used, err)
			}
			clear(g.Triangles) // they belong to the caller
		}
		_, err := scene(used, len(steps)-1).Geometry(0)
		wantError(t, err, "bad-gltf", "the meshopt data cannot be decoded: the data ends early")
	}
}

func TestSmallFilesAllocateLittle(t *testing.T) {
	const unbacked = `"accessors":[{"type":"VEC3","componentType":5126,"count":4000000}],`
	const mesh = `{"primitives":[{"attributes":{"POSITION":0}}]}`
	for name, data := range map[string][]byte{
		"meshopt":   packed(2e9),
		"shared":    doc(unbacked + `"nodes":[{"mesh":0}],"meshes":[` + strings.Repeat(mesh+",", 99) + mesh + `]`),
		"weights":   doc(unbacked + `"nodes":[{"mesh":0,"weights":[1]},{"mesh":0,"weights":[2]},{"mesh":0,"weights":[3]}],"meshes":[` + mesh + `]`),
		"instances": doc(unbacked + `"nodes":[{"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}]`),
		"draco": meshScene(`{"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}`,
			`{"type":"VEC3","componentType":5126,"count":20000000}`, `{"buffer":0,"byteLength":4}`, uint32(0)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantError(t, readAll(t, write(t, filepath.Join(t.TempDir(), name), data)), "too-large", "the limit")
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s: allocated %d bytes", name, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestBufferNames(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "Data", "Tür 1.bin"), []byte{1})
	write(t, filepath.Join(dir, "a%20b.bin"), []byte{1})
	try := func(uri string) error {
		return readAll(t, write(t, filepath.Join(dir, "a.gltf"), doc(fmt.Sprintf(`"buffers":[{"byteLength":1,"uri":%q}]`, uri))))
	}
	for _, uri := range []string{"Data/Tür 1.bin", `.\Data\T%C3%BCr%201.bin`, "a%20b.bin"} {
		if err := try(uri); err != nil {
			t.Error(err)
		}
	}
	for _, uri := range []string{"data/Tür 1.bin", "Data/TÜR 1.BIN"} {
		wantError(t, try(uri), "missing-buffer", `letter case from the file "Data/Tür 1.bin"`)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for start, text := range map[string]string{"BLENDER-v402": ".blend", "\x28\xb5\x2f\xfd": ".blend", "{\x00\"\x00": "UTF-16", "\xfe\xff\x00{": "UTF-16"} {
		_, err := open(t, bytes.Repeat([]byte(start), 4))
		wantError(t, err, "bad-gltf", text)
	}
}
