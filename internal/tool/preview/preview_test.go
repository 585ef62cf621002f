package preview

import (
	"bytes"
	"image/png"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

func TestNearestSurfaceShows(t *testing.T) {
	sheet := func(z float32, colour [3]uint8, translucent bool) object {
		return object{Vertices: [][3]float32{{-9, -9, z}, {9, -9, z}, {0, 9, z}}, Triangles: [][3]uint32{{0, 1, 2}}, Colour: colour, Translucent: translucent}
	}
	objects := []object{sheet(0, [3]uint8{0, 0, 200}, false), sheet(1, [3]uint8{200, 0, 0}, false), sheet(-1, [3]uint8{0, 0, 200}, false), sheet(2, [3]uint8{0, 200, 0}, true)}
	img := render(objects, looking(vec.V3{Z: 1}), 32, 32)
	if c := img.RGBAAt(16, 16); c.R < 100 || c.G < 30 || c.B != 0 || img.RGBAAt(0, 0) != pixel(paper) {
		t.Errorf("got %v, want red through green, on paper", c)
	}
}

// spheres returns dynamic spheres in rows.
func spheres(n, row int) *sceneconfig.Scene {
	s := &sceneconfig.Scene{Shapes: []sceneconfig.Shape{{Type: sceneconfig.Sphere, Radius: 0.5, Mesh: sceneconfig.None}, {Type: sceneconfig.Plane, Mesh: sceneconfig.None}}}
	for i := range n {
		s.Entities = append(s.Entities, sceneconfig.Entity{
			Position: [3]float32{float32(i % row), 0.5, float32(i / row)}, Rotation: [4]float32{3: 1}, Body: &sceneconfig.Body{Type: sceneconfig.Dynamic},
			Colliders: []sceneconfig.Collider{{Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Simulation: true}},
		})
	}
	return s
}

func TestFramingSurvivesAPlaneAndAnOutlier(t *testing.T) {
	s := spheres(11, 3)
	s.Entities[9].Position[0] = 1e6
	ground := &s.Entities[10]
	ground.Position[1], ground.Body, ground.Colliders[0].Shape = 0, nil, 1
	data, err := PNG(s, Options{Width: 200, Height: 200, View: "iso"})
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	orange := 0
	for i := range 200 * 200 {
		if r, _, b, _ := img.At(i%200, i/200).RGBA(); r > 2*b {
			orange++
		}
	}
	if orange < 200*200/5 {
		t.Errorf("the spheres cover only %d pixels", orange)
	}
}

func TestEmptyScene(t *testing.T) {
	opts := Options{Width: 128, Height: 128, View: "top"}
	if data, err := PNG(spheres(0, 1), opts); err != nil || len(data) == 0 {
		t.Errorf("no picture: %v", err)
	}
	opts.Entity = "Crate"
	if _, err := PNG(spheres(0, 1), opts); err == nil {
		t.Error("an unknown entity was accepted")
	}
}

func BenchmarkManyEntities(b *testing.B) {
	s := spheres(100_000, 316)
	for b.Loop() {
		if _, err := PNG(s, Options{Width: 1280, Height: 800, View: "iso"}); err != nil {
			b.Fatal(err)
		}
	}
}
