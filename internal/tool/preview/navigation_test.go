package preview_test

import (
	"bytes"
	"image/png"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/internal/testkit/navtest"
	"ksbuild/internal/tool/preview"
)

// The level is two platforms. The one to the left has the spawn, and the other a goal.
func TestAnAgentsPictureShowsWhatIsCutOff(t *testing.T) {
	s := buildings.New(0, vec.V3{})
	s.Box("Near", vec.V3{X: -11, Y: -1, Z: -5}, vec.V3{X: -1, Z: 5}, "")
	s.Box("Far", vec.V3{X: 1, Y: -1, Z: -5}, vec.V3{X: 11, Z: 5}, "")
	s.Marker("Start", "spawn", vec.V3{X: -9})
	s.Marker("End", "goal", vec.V3{X: 9})
	r := navtest.Run(t, s, navtest.Agents, pipeline.Options{})
	data, err := preview.PNG(r.Published, preview.Options{Width: 600, Height: 400, View: "top", Navigation: r.Navigation[0]})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, blue, _ := picture.At(200, 120).RGBA(); blue < 2*red {
		t.Errorf("the walkable side is %v", picture.At(200, 120))
	}
	if red, _, blue, _ := picture.At(420, 120).RGBA(); red < 4*blue {
		t.Errorf("the side that is cut off is %v", picture.At(420, 120))
	}
	marks := 0
	for i := range 600 * 360 {
		if red, green, _, _ := picture.At(i%600, i/600).RGBA(); red > 0xc000 && green < 0x3000 {
			marks++
		}
	}
	if marks < 1000 {
		t.Errorf("%d pixels mark the leak and the gap", marks)
	}
}
