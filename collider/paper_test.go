package collider

import (
	"testing"

	"ksbuild/internal/geom/vec"
)

func TestAutoDoesNotFillAPaperCup(t *testing.T) {
	const sides = 20
	for name, c := range map[string]struct {
		capY   float64
		hollow bool
	}{"open at the top": {0, true}, "open underneath": {2, false}} {
		mesh := &Mesh{Vertices: [][3]float32{{0, float32(c.capY), 0}}}
		for i := range uint32(sides) {
			sin, cos := vec.Circle(int(i), sides)
			mesh.Vertices = append(mesh.Vertices, vec.V3{X: sin, Y: c.capY, Z: cos}.To32(), vec.V3{X: sin, Y: 2 - c.capY, Z: cos}.To32())
			a, b := 1+2*i, 1+2*((i+1)%sides)
			mesh.Triangles = append(mesh.Triangles, [3]uint32{0, b, a}, [3]uint32{a, b, b + 1}, [3]uint32{a, b + 1, a + 1})
		}
		fit, err := Fit(mesh, Request{Type: Auto})
		if err != nil {
			t.Fatal(err)
		}
		if got := len(fit.Parts) > 1; got != c.hollow {
			t.Errorf("%s: got %d parts", name, len(fit.Parts))
		}
	}
}
