package collider

import (
	"math"
	"testing"

	"ksbuild/internal/geom/vec"
)

func tensor(m MassProperties) vec.M3 {
	turn := vec.QuatFrom64(m.InertiaRotation).Mat()
	return turn.Scaled(vec.From64(m.Inertia)).Mul(turn.Transpose())
}

func checkMass(t *testing.T, name string, got, want MassProperties, tolerance float64) {
	t.Helper()
	a, b := tensor(got), tensor(want)
	off := (a.X.Sub(b.X).Len()+a.Y.Sub(b.Y).Len()+a.Z.Sub(b.Z).Len())/b.X.Len() +
		math.Abs(got.Mass/want.Mass-1) + vec.From64(got.Center).Sub(vec.From64(want.Center)).Len()
	if identity := vec.NoRotation.To64(); !(off <= tolerance) || want.InertiaRotation == identity && got.InertiaRotation != identity {
		t.Errorf("%s: got %+v, want %+v", name, got, want)
	}
}

func TestEveryFormOfABrickWeighsTheSame(t *testing.T) {
	open, inverted := brick(vec.One), brick(vec.One)
	open.Triangles = open.Triangles[1:]
	for i, tri := range inverted.Triangles {
		inverted.Triangles[i] = [3]uint32{tri[2], tri[1], tri[0]}
	}
	halves := mustFit(t, brick(v3(0.25, 1, 1)), Request{})
	halves.Parts = append(halves.Parts, mustFit(t, brick(v3(0.75, 1, 1)), Request{Type: Convex, HasCenter: true, Center: [3]float64{0.25}}).Parts...)
	forms := map[string]*Collider{
		"box":        mustFit(t, brick(vec.One), Request{}),
		"hull":       mustFit(t, brick(vec.One), Request{Type: Convex}),
		"mesh":       mustFit(t, brick(vec.One), Request{Type: TriangleMesh}),
		"open":       mustFit(t, open, Request{Type: TriangleMesh}),
		"inside out": mustFit(t, inverted, Request{Type: TriangleMesh}),
		"two parts":  halves,
	}
	for name, c := range forms {
		if c.Open != (name == "open") || c.InsideOut != (name == "inside out") {
			t.Errorf("%s: found %+v", name, c)
		}
		for _, turn := range []vec.Quat{vec.NoRotation, tilt} {
			by := vec.TRS(v3(1e4, 0, 0), turn, v3(-2, 1, 3))
			parts, _ := new(Placer).Place(nil, c, by.Columns())
			want := MassProperties{12, by.Apply(v3(0.5, 0.5, 0.5)).To64(), [3]float64{10, 13, 5}, turn.To64()}
			checkMass(t, name, MassOf(parts, 2), want, 1e-6)
		}
	}
}

func TestRoundShapesMatchTheTextbook(t *testing.T) {
	// Radius 1, height 4 and density 1/pi. The capsule is a shaft of mass 2 and a ball of mass 4/3.
	for kind, want := range map[Type]struct{ mass, y, across, along float64 }{
		Sphere:   {4. / 3, 0, 8. / 15, 8. / 15},
		Cylinder: {4, 0, 4 * (3 + 16.) / 12, 2},
		Cone:     {4. / 3, -1, 4. / 3 * (3./20 + 3*16./80), 0.4},
		Capsule:  {10. / 3, 0, 2*(3+4.)/12 + 4./3*(0.4+1+0.75), 1 + 8./15},
	} {
		c := mustFit(t, nil, Request{Type: kind, Radius: 1, Height: 4, Sides: 1000})
		checkMass(t, kind.String(), MassOf(c.Parts, 1/math.Pi),
			MassProperties{want.mass, [3]float64{0, want.y}, [3]float64{want.across, want.along, want.across}, vec.NoRotation.To64()}, 1e-4)
	}
}

func TestClosedMeshCountsOnlyWhatItEncloses(t *testing.T) {
	m := brick(vec.One)
	for i := range 8 {
		m.Vertices = append(m.Vertices, vec.From32(m.Vertices[i]).Add(v3(5, 0, 0)).To32())
	}
	for _, tri := range m.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{tri[0] + 8, tri[1] + 8, tri[2] + 8})
	}
	if got := mustFit(t, m, Request{Type: TriangleMesh}).Parts[0].Volume(); math.Abs(got-2) > 1e-12 {
		t.Errorf("two unit cubes hold %g", got)
	}
}
