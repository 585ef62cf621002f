package gltf_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

func TestARootMayHaveAParent(t *testing.T) {
	f := mustOpen(t, doc(`"nodes":[{"children":[1,3]},{"children":[2]},{},{},{}],
		"scenes":[{"nodes":[3,1]},{"nodes":[2,4,0,3]},{"nodes":[2,3]}]`))
	want := []gltf.Scene{{Nodes: []int32{3, 1}}, {Nodes: []int32{4, 0}}, {Nodes: []int32{2, 3}}}
	if diff := cmp.Diff(want, f.Scenes); diff != "" {
		t.Error(diff)
	}
}

func TestAParentOutsideTheSceneMovesNoJoint(t *testing.T) {
	// Joint 4 becomes a root, so its parent's 4 m along Z is gone.
	data := rigged()
	size := binary.LittleEndian.Uint32(data[12:])
	text := strings.Replace(string(data[20:20+size]), `"skins"`, `"scenes":[{"nodes":[2,4]}],"skins"`, 1)
	g, err := mustOpen(t, gltftest.PackGLB([]byte(text), data[28+size:])).Geometry(2)
	if err != nil || g.Vertices[1] != [3]float32{0, 2, 0} {
		t.Error(g, err)
	}
}

func TestBadTransformsCanBePassedOver(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "scene.gltf"), doc(`"nodes":[
		{"translation":[1,NaN,3],"scale":[2,2,2]},{"rotation":[null,0,0,1]},{"name":"Fine"},
		{"scale":[1,-Infinity,1e999],"name":"After"},{"matrix":[1e39]},{"scale":"big"}]`))
	var got []string
	f, err := gltf.Open(path, gltf.Options{BadTransform: func(node int, err error) {
		e, _ := errors.AsType[*gltf.Error](err)
		got = append(got, fmt.Sprint(node, " ", e.Pointer))
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	want := []string{
		"0 /nodes/0/translation/1", "1 /nodes/1/rotation/0", "3 /nodes/3/scale/1",
		"4 /nodes/4/matrix/0", "5 /nodes/5/scale",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if n := f.Nodes[0]; n.Translation != [3]float64{} || n.Scale != [3]float64{2, 2, 2} || f.Nodes[3].Name != "After" {
		t.Errorf("got %+v", f.Nodes)
	}
	_, err = gltf.Open(path, gltf.Options{})
	wantError(t, err, "bad-gltf", "/nodes/3/scale/1: expected a number, found -Infinity")
}

func TestManyBadTransformsShareOneError(t *testing.T) {
	data := doc(`"nodes":[` + strings.Repeat(`{"scale":[NaN]},`, 500) + `{}]`)
	path := write(t, filepath.Join(t.TempDir(), "scene.gltf"), data)
	nodes, errs := 0, map[error]bool{}
	f, err := gltf.Open(path, gltf.Options{BadTransform: func(_ int, err error) {
		nodes++
		errs[err] = true
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if nodes != 500 || len(errs) != 51 {
		t.Errorf("%d nodes had %d errors", nodes, len(errs))
	}
}

func TestAnimatedNodes(t *testing.T) {
	for animations, want := range map[string][]int32{
		`[{"channels":[{"target":{"node":2,"path":"scale"}},{"target":{"path":"rotation","node":0.0}}]},
			{"channels":[{"target":{"node":2,"path":"translation"}},{"target":{"node":1,"path":"weights"}}]}]`: {2, 0, 2},
		`[{"channels":[{"target":{"path":"pointer",
				"extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/scale"}}}},
			{"target":{"path":"pointer",
				"extensions":{"KHR_animation_pointer":{"pointer":"/nodes/2/weights"}}}}]}]`: {1},
		`[7,{"channels":{}},{"channels":[null,{"target":3},{"target":{"node":9,"path":"scale"}},
			{"target":{"node":"0","path":5}},{"target":{"path":"scale"}},{"target":{"node":1,"path":"scale"}}]}]`: {1},
		`{"old":{}}`: nil,
		`null`:       nil,
	} {
		var got []int32
		for _, animation := range mustOpen(t, doc(`"nodes":[{},{},{}],"animations":`+animations)).Animations() {
			for _, channel := range animation.Channels {
				got = append(got, channel.Node)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", animations, diff)
		}
	}
}

func TestOtherExtras(t *testing.T) {
	f := mustOpen(t, []byte(`{"asset":{"version":"2.0","generator":"Tool","extras":1},"extras":2,"nodes":[{"extras":0}],
		"meshes":[{"extras":0,"primitives":[{},{"extras":3}]}],"skins":[{"extras":4}],"cameras":[{},{"extras":5}],
		"extensions":{"KHR_lights_punctual":{"lights":[{"extras":{"a":6}}]}}}`))
	want := map[string]string{
		"/asset/extras": "1", "/extras": "2", "/meshes/0/primitives/1/extras": "3", "/skins/0/extras": "4",
		"/cameras/1/extras": "5", "/extensions/KHR_lights_punctual/lights/0/extras": `{"a":6}`,
	}
	if diff := cmp.Diff(want, f.OtherExtras()); diff != "" || f.Generator != "Tool" {
		t.Error(f.Generator, diff)
	}
}

func TestDeclaredBounds(t *testing.T) {
	f := mustOpen(t, doc(`"meshes":[{"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":1}}]},
		{"primitives":[{"attributes":{"POSITION":2}}]}],"accessors":[
		{"type":"VEC3","componentType":5126,"count":3,"min":[2,0,0],"max":[3,0.5,4]},
		{"type":"VEC3","componentType":5122,"normalized":true,"count":3,"min":[-32767,0,0],"max":[0,32767,0]},
		{"type":"VEC3","componentType":5126,"count":3}]`))
	if lo, hi, ok := f.DeclaredBounds(0); !ok || lo != [3]float32{-1, 0, 0} || hi != [3]float32{3, 1, 4} {
		t.Error(lo, hi, ok)
	}
	if _, _, ok := f.DeclaredBounds(1); ok {
		t.Error("a mesh without min and max has bounds")
	}
}
