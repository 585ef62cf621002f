package gltf_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

func outlined(text string) *gltftest.Builder {
	b, err := gltftest.Outline(text)
	if err != nil {
		panic(err)
	}
	return b
}

func moving() []byte {
	return outlined(`
Lift clip=Ride:translation:LINEAR:0=0,0,0;2=0,4,0 clip=Turn:rotation:CUBICSPLINE:1=0,0,0,0,0,0,0,1,0,2,0,0
Path lines=0,0,0;4,0,0;4,0,3`).GLB()
}

// readMotion reads all keys and lines, and checks what their types promise.
func readMotion(t *testing.T, f *gltf.File) error {
	for _, a := range f.Animations() {
		duration := a.Duration()
		for _, c := range a.Channels {
			keys, err := a.Keys(c)
			if err != nil {
				return err
			}
			rises := slices.IsSorted(keys.Times) && len(slices.Compact(slices.Clone(keys.Times))) == len(keys.Times)
			if !rises || int64(len(keys.Times)) != a.KeyCount(c) || len(keys.Values) < len(keys.Times) || !(duration >= 0) {
				t.Fatalf("%s: %v s, with the keys %v", a.Pointer(), duration, keys)
			}
		}
	}
	for mesh := range f.Meshes {
		lines, err := f.MeshLines(mesh)
		if err != nil {
			return err
		}
		for _, segment := range lines.Segments {
			if int(max(segment[0], segment[1])) >= len(lines.Vertices) {
				t.Fatalf("mesh %d: the segment %v of %d vertices", mesh, segment, len(lines.Vertices))
			}
		}
	}
	return nil
}

func TestKeys(t *testing.T) {
	var got []*gltf.Keys
	for _, a := range mustOpen(t, moving()).Animations() {
		keys, err := a.Keys(a.Channels[0])
		if err != nil || a.Duration() != keys.Times[len(keys.Times)-1] {
			t.Fatalf("%s lasts %v s: %v", a.Name, a.Duration(), err)
		}
		got = append(got, keys)
	}
	want := []*gltf.Keys{
		{Interpolation: gltf.Linear, Times: []float32{0, 2}, Values: [][4]float32{{}, {0, 4}}},
		{Interpolation: gltf.CubicSpline, Times: []float32{1}, Values: [][4]float32{{}, {3: 1}, {0, 2}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTwoKeysAtOneTimeAreAJump(t *testing.T) {
	a := mustOpen(t, outlined("Lift clip=A:translation:LINEAR:1=0,0,0;1=0,4,0").GLB()).Animations()[0]
	keys, err := a.Keys(a.Channels[0])
	if want := []float32{1, math.Nextafter32(1, 2)}; err != nil || !slices.Equal(keys.Times, want) {
		t.Errorf("got %v, %v; want the times %v", keys, err, want)
	}
}

func TestBadKeysAreLocated(t *testing.T) {
	for clip, want := range map[string]string{
		"translation:LINEAR:2=0,0,0;1=0,0,0": `key 1 of the translation of node "Lift" in animation "A" is at 1 s, before`,
		"translation:LINEAR:NaN=0,0,0":       "key 0 of the translation of node \"Lift\" in animation \"A\" has the time NaN",
		"translation:STEP:0=0,0,0;1=0,Inf,0": "is [0 +Inf 0]",
		"rotation:LINEAR:0=0,0,0,0":          "is [0 0 0 0]",
		"translation:LINEAR:0=0,0,0,1,1,1":   "has 2 values, and its 1 times need 1",
		"translation:CUBICSPLINE:0=0,0,0":    "has 1 values, and its 1 times need 3",
		"translation:BEZIER:0=0,0,0":         `/animations/0/samplers/0/interpolation`,
	} {
		a := mustOpen(t, outlined("Lift clip=A:"+clip).GLB()).Animations()[0]
		_, err := a.Keys(a.Channels[0])
		wantError(t, err, "bad-gltf", want)
	}
}

func TestLineModes(t *testing.T) {
	for mode, want := range map[string][][2]uint32{
		"1": {{0, 1}, {1, 2}},
		"2": {{0, 1}, {1, 1}, {1, 2}, {2, 0}},
		"3": {{0, 1}, {1, 1}, {1, 2}},
	} {
		f := mustOpen(t, bytes.Replace(moving(), []byte(`"mode":1`), []byte(`"mode":`+mode), 1))
		lines, err := f.MeshLines(0)
		if err != nil || !slices.Equal(lines.Segments, want) || !f.HasLines(0) || f.HasSurface(0) {
			t.Errorf("mode %s: got %v, %v; want %v", mode, lines, err, want)
		}
	}
	const three, infinity = "\x00\x00\x40\x40", "\x00\x00\x80\x7f"
	_, err := mustOpen(t, bytes.Replace(moving(), []byte(three), []byte(infinity), 1)).MeshLines(0)
	wantError(t, err, "bad-gltf", "vertex 2 of")
}
