package collider

import (
	"math"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
)

func TestOrientedFitRecoversATurnedBox(t *testing.T) {
	turn := vec.Quat{X: 0.3, Y: -0.5, Z: 0.2, W: 0.8}.Unit()
	mesh := &Mesh{}
	for i := range uint32(8) {
		corner := vec.V3{X: float64(i & 1), Y: float64(i & 2), Z: float64(i & 4)}
		mesh.Vertices, mesh.Triangles = append(mesh.Vertices, turn.Rotate(corner).To32()), append(mesh.Triangles, [3]uint32{i, (i + 1) % 8, (i + 2) % 8})
	}
	box, err := Fit(mesh, Request{Type: Box, Oriented: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range slices.Sorted(slices.Values(box.Parts[0].Shape.Size[:])) {
		if want := float64(int(1) << i); math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("side %d is %g, want %g", i, got, want)
		}
	}
	capsule, err := Fit(mesh, Request{Type: Capsule, Oriented: true})
	if err != nil {
		t.Fatal(err)
	}
	axis := vec.QuatFrom64(capsule.Parts[0].Rotation).Rotate(vec.V3{Y: 1})
	if along := math.Abs(axis.Dot(turn.Rotate(vec.V3{Z: 1}))); along < 0.9999 {
		t.Errorf("the capsule's axis has %g of the long side's direction", along)
	}
}

func TestTaperedCylinderHasAFrustumsVolume(t *testing.T) {
	c, err := Fit(nil, Request{Type: Cylinder, Height: 3, Taper: [2]float64{2, 1}, Sides: 60})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := c.Parts[0].Volume(), math.Pi*(4+2+1); c.Parts[0].Shape.Type != Convex || math.Abs(got/want-1) > 0.003 {
		t.Errorf("got a %v of volume %g, want a hull of %g", c.Parts[0].Shape.Type, got, want)
	}
}
