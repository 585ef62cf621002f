package look

import (
	"math"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

func TestPrimitivesAreClosedAndFaceOutward(t *testing.T) {
	s := &sceneconfig.Scene{Shapes: []sceneconfig.Shape{
		{Type: sceneconfig.Box, Size: [3]float32{1, 2, 3}}, {Type: sceneconfig.Sphere, Radius: 1}, {Type: sceneconfig.Capsule, Radius: 1, Height: 4},
	}}
	for i, want := range []float64{6, 4 * math.Pi / 3, 4*math.Pi/3 + 2*math.Pi} {
		vertices, triangles := Primitive(&s.Shapes[i])
		volume, origin := 0.0, vec.V3{X: 7, Y: 5, Z: 3} // any hole would show from here
		for _, t := range triangles {
			corner := func(i int) vec.V3 { return vec.From32(vertices[t[i]]).Sub(origin) }
			volume += corner(0).Dot(corner(1).Cross(corner(2))) / 6
		}
		if volume > want+1e-6 || volume < 0.93*want {
			t.Errorf("the %s has the volume %g, want just under %g", s.Shapes[i].Type, volume, want)
		}
	}
}
