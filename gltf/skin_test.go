package gltf_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

// checkSkin checks what callers rely on, for a node whose Geometry could be read.
func checkSkin(t *testing.T, f *gltf.File, node int, g *gltf.Geometry) {
	t.Helper()
	if len(g.Vertices) == 0 {
		return
	}
	joints, err := f.Joints(node)
	if err != nil {
		t.Fatalf("node %d has a geometry, and its joints give %v", node, err)
	}
	skin, err := f.Skin(node)
	if err != nil || !slices.Equal(skin.Vertices, g.Vertices) || !slices.Equal(skin.Triangles, g.Triangles) {
		t.Fatalf("node %d: its skin differs from its geometry: %v", node, err)
	}
	if len(skin.Weights) != len(skin.Vertices) {
		t.Fatalf("node %d: %d lists of weights for %d vertices", node, len(skin.Weights), len(skin.Vertices))
	}
	for _, w := range slices.Concat(skin.Weights...) {
		if w.Joint < 0 || int(w.Joint) >= len(joints) || int(joints[w.Joint]) >= len(f.Nodes) {
			t.Fatalf("node %d: joint %d of %v", node, w.Joint, joints)
		}
	}
}

// twoSets has a triangle with weights in bytes and in shorts. Its last vertex has one weight, in the first set.
func twoSets(lastWeight, lastJoint uint8) []byte {
	bin := gltftest.Bytes(square[:3],
		[3][4]uint8{{0, 9}, {1}, {lastJoint}}, [3][4]uint8{{51}, {255}, {lastWeight}},
		[3][4]uint16{{3: 1}, {}, {}}, [3][4]uint16{{3: 39321}, {}, {}})
	return gltftest.PackGLB(doc(`"nodes":[{"mesh":0,"skin":0},{},{}],"skins":[{"joints":[2,1]}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}],
		"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3},
		{"bufferView":0,"byteOffset":36,"type":"VEC4","componentType":5121,"count":3},
		{"bufferView":0,"byteOffset":48,"type":"VEC4","componentType":5121,"normalized":true,"count":3},
		{"bufferView":0,"byteOffset":60,"type":"VEC4","componentType":5123,"count":3},
		{"bufferView":0,"byteOffset":84,"type":"VEC4","componentType":5123,"normalized":true,"count":3}],
		"bufferViews":[{"buffer":0,"byteLength":108}],"buffers":[{"byteLength":108}]`), bin)
}

func TestWeightsOfAllSetsAddUpToOne(t *testing.T) {
	f := mustOpen(t, twoSets(0, 1))
	if joints, err := f.Joints(0); err != nil || !slices.Equal(joints, []int32{2, 1}) {
		t.Error(joints, err)
	}
	if joints, err := f.Joints(1); err != nil || joints != nil {
		t.Error("a node without a skin has", joints, err)
	}
	skin, err := f.Skin(0)
	if err != nil {
		t.Fatal(err)
	}
	want := [][]gltf.Weight{
		{{Joint: 0, Share: 0.25}, {Joint: 1, Share: 0.75}}, // joint 9 has no weight, so it is no error
		{{Joint: 1, Share: 1}},
		{{Joint: 0, Share: 1}}, // it has no weight at all
	}
	if diff := cmp.Diff(want, skin.Weights, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestBadSkinsAreLocated(t *testing.T) {
	edited := func(old, text string) []byte { return bytes.Replace(twoSets(255, 1), []byte(old), []byte(text), 1) }
	for pointer, data := range map[string][]byte{
		"/accessors/1":       twoSets(255, 2),
		"/skins/0/joints/0":  edited(`[2,1]`, `[7,1]`),
		"/accessors/3/count": edited(`5123,"count":3`, `5123,"count":2`),
	} {
		_, err := mustOpen(t, data).Skin(0)
		if e, ok := err.(*gltf.Error); !ok || e.Pointer != pointer { //nolint:errorlint // it is promised unwrapped
			t.Errorf("got %v; want an error at %s", err, pointer)
		}
	}
}

func TestCompressedSkinsKeepTheirWeights(t *testing.T) {
	if _, err := os.Stat("../node_modules"); err != nil {
		t.Skip("the encoders need `npm ci`")
	}
	b, err := gltftest.Outline("Hips limb=1,0.9,1\n  Head t=0,1,0 limb=1,1,1\nBody skin=Hips")
	if err != nil {
		t.Fatal(err)
	}
	plain := write(t, filepath.Join(t.TempDir(), "plain.glb"), b.GLB())
	for _, method := range []string{"draco", "meshopt"} {
		packed := filepath.Join(t.TempDir(), "packed.glb")
		compress := exec.Command("node", "../bench/peers/compress-gltf.js", method, plain, packed)
		if output, err := compress.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		data, err := os.ReadFile(packed)
		if err != nil || !bytes.Contains(data, []byte(method)) {
			t.Fatalf("the file does not use %s: %v", method, err)
		}
		skin, err := mustOpen(t, data).Skin(2)
		if err != nil || len(skin.Vertices) != 16 {
			t.Fatal(method, skin, err)
		}
		for i, vertex := range skin.Vertices {
			want := []gltf.Weight{{Share: 1}}
			if vec.From32(vertex).Y > 0.95 {
				want[0].Joint = 1
			}
			if !slices.Equal(skin.Weights[i], want) {
				t.Errorf("%s: the vertex at %v has %v", method, vertex, skin.Weights[i])
			}
		}
	}
}
