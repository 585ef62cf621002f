package collider

import (
	"bytes"
	"math"
	"math/rand"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

// lathe turns a profile of radius and height about Y.
func lathe(sides int, profile ...[2]float64) *Mesh {
	m := &Mesh{}
	for row, p := range profile {
		for i := range sides {
			x, z := vec.Circle(i, sides)
			m.Vertices = append(m.Vertices, v3(p[0]*x, p[1], p[0]*z).To32())
			if a, b, n := uint32(row*sides+i), uint32(row*sides+(i+1)%sides), uint32(sides); row+1 < len(profile) {
				m.Triangles = append(m.Triangles, [3]uint32{a, b, b + n}, [3]uint32{a, b + n, a + n})
			}
		}
	}
	return m
}

func drum(sides int, bottom, top, height float64) *Mesh {
	return lathe(sides, [2]float64{0, 0}, [2]float64{bottom, 0}, [2]float64{top, height}, [2]float64{0, height})
}

// pill is a UV sphere of radius 1, drawn out by shaft.
func pill(shaft float64) *Mesh {
	var profile [][2]float64
	for i := range 18 {
		sin, cos := vec.Circle(i-i/9, 32)
		profile = append(profile, [2]float64{sin, float64(i/9)*shaft - cos})
	}
	return lathe(32, profile...)
}

func mug() *Mesh {
	return lathe(24, [][2]float64{{0, 0}, {0.5, 0}, {0.5, 1}, {0.4, 1}, {0.4, 0.1}, {0, 0.1}}...)
}

func moved(m *Mesh, by vec.Affine) *Mesh {
	out := &Mesh{Triangles: m.Triangles}
	for _, p := range m.Vertices {
		out.Vertices = append(out.Vertices, by.Apply(vec.From32(p)).To32())
	}
	return out
}

func joined(a, b *Mesh) *Mesh {
	out := &Mesh{Vertices: append(append([][3]float32{}, a.Vertices...), b.Vertices...), Triangles: append([][3]uint32{}, a.Triangles...)}
	for _, t := range b.Triangles {
		n := uint32(len(a.Vertices))
		out.Triangles = append(out.Triangles, [3]uint32{t[0] + n, t[1] + n, t[2] + n})
	}
	return out
}

func mustMeasure(t *testing.T, c *Collider, m *Mesh) float64 {
	t.Helper()
	off, err := c.Measure(m)
	if err != nil {
		t.Fatal(err)
	}
	return off
}

func TestAutoFindsTheShapeHoweverItIsTurned(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for name, test := range map[string]struct {
		mesh      *Mesh
		tolerance float64
		want      Type
		sides     int
	}{
		"box":             {unitBox.transformed(vec.Diagonal(v3(1, 2, 3))), 0, Box, 0},
		"sphere":          {pill(0), 0, Sphere, 0},
		"capsule":         {pill(2), 0, Capsule, 0},
		"cylinder":        {drum(32, 1, 1, 2), 0, Cylinder, 20},
		"even cylinder":   {drum(32, 1, 1, math.Sqrt(3)), 0, Cylinder, 20},
		"coin":            {drum(32, 1, 1, 0.1), 0, Cylinder, 20},
		"close cylinder":  {drum(32, 1, 1, 2), 0.001, Cylinder, 32},
		"coarse cylinder": {drum(9, 1, 1, 2), 0, Cylinder, 9},
		"cone":            {drum(32, 1, 0, 2), 0, Cone, 20},
		"funnel":          {drum(32, 0, 1, 0.5), 0, Cone, 20},
		"close spike":     {drum(32, 1, 0, 9), 0.001, Cone, 32},
		"frustum":         {drum(32, 1, 0.5, 2), 0, Convex, 0},
		"prism":           {drum(6, 1, 1, 2), 0, Convex, 0},
	} {
		pose := vec.Identity
		for range 4 {
			mesh := moved(test.mesh, pose)
			c := mustFit(t, mesh, Request{Type: Auto, Tolerance: test.tolerance})
			s := &c.Parts[0].Shape
			if len(c.Parts) != 1 || s.Type != test.want || test.sides != 0 && s.sides() != test.sides || mustMeasure(t, c, mesh) > c.Tolerance {
				t.Errorf("%s: %d parts of type %v with %d sides, off by %g", name, len(c.Parts), s.Type, s.sides(), c.deviation)
			}
			turn := vec.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}
			pose = vec.TRS(v3(3, -2, 5), turn.Unit(), vec.One)
		}
	}
}

func TestAutoKeepsHollowsOpen(t *testing.T) {
	inward := &Mesh{Vertices: unitBox.Vertices, Triangles: mirrorX(unitBox).Triangles}
	vault := joined(unitBox.transformed(vec.Diagonal(v3(1.2, 1.2, 1.2))), inward)
	for name, mesh := range map[string]*Mesh{"mug": mug(), "room": inward, "vault": vault} {
		if got := mustFit(t, mesh, Request{Type: Auto, AllowMesh: true}).Parts[0].Shape.Type; got != TriangleMesh {
			t.Errorf("a static %s is a %v", name, got)
		}
	}
	c := mustFit(t, mug(), Request{Type: Auto, Tolerance: 0.05})
	if off := mustMeasure(t, c, nil); len(c.Parts) < 4 || off > 0.05 || off == 0 {
		t.Errorf("a moving mug has %d parts, off by %g", len(c.Parts), off)
	}
	data, _ := c.MarshalBinary()
	var back Collider
	if err := back.UnmarshalBinary(data); err != nil || back.Tolerance != 0.05 || back.deviation != c.deviation {
		t.Errorf("decoded %g within %g: %v", back.deviation, back.Tolerance, err)
	}
	if again, _ := mustFit(t, mug(), Request{Type: Auto, Tolerance: 0.05}).MarshalBinary(); !bytes.Equal(data, again) {
		t.Error("a second fit differs")
	}
}

func TestMeasuredErrorsMatchGeometry(t *testing.T) {
	washer := lathe(64, [2]float64{0.5, 0}, [2]float64{1, 0})
	for name, test := range map[string]struct {
		mesh    *Mesh
		request Request
		want    float64
	}{
		"box on a cube":     {unitBox, Request{Type: Box}, 0},
		"hull of a cube":    {unitBox, Request{Type: Convex}, 0},
		"sphere on a cube":  {unitBox, Request{Type: Sphere}, math.Sqrt(0.75) - 0.5},
		"cone in a cube":    {unitBox, Request{Type: Cone, Sides: 64}, math.Sqrt(1. / 3)},
		"box on a sphere":   {pill(0), Request{Type: Box}, math.Sqrt(3) - 1},
		"hull of a mug":     {mug(), Request{Type: Convex}, 0.4 * math.Cos(math.Pi/24)},
		"mesh of a mug":     {mug(), Request{Type: TriangleMesh}, 0},
		"hull of a washer":  {washer, Request{Type: Convex}, 0.5},
		"disc for a washer": {washer, Request{Type: Cylinder}, 0.5},
	} {
		if got := mustMeasure(t, mustFit(t, test.mesh, test.request), test.mesh); math.Abs(got-test.want) > 0.015*test.want {
			t.Errorf("%s: %g, want %g", name, got, test.want)
		}
	}
}

func TestThickeningAddsNoMassToADecomposition(t *testing.T) {
	sheet := mustFit(t, &Mesh{Vertices: [][3]float32{{2, 0, 0}, {4, 0, 0}, {2, 0, 2}, {4, 0, 2}}}, Request{Type: Convex}).Parts[0]
	cube := mustFit(t, unitBox, Request{Type: Convex}).Parts[0]
	mass := func(parts ...Part) float64 {
		placed, err := new(Placer).Place(nil, &Collider{Parts: parts, Tolerance: 0.004}, vec.Identity.Columns())
		if err != nil {
			t.Fatal(err)
		}
		return MassOf(placed, 1000).Mass
	}
	if got := mass(sheet, cube, sheet); math.Abs(got-1000) > 0.01 {
		t.Errorf("a cube with fins weighs %g", got)
	}
	if got := mass(sheet, sheet); math.Abs(got-32) > 0.01 {
		t.Errorf("two sheets, 4 mm thick, weigh %g", got)
	}
}

func TestAFarScaleMovesIntoASharedHull(t *testing.T) {
	for _, scale := range []float64{1000, 1. / 16383} {
		c, p := mustFit(t, unitBox.transformed(vec.Diagonal(vec.One.Scale(1/scale))), Request{Type: Convex}), new(Placer)
		a, b := mustPlace(t, p, c, scaled(scale, scale, scale)), mustPlace(t, p, c, scaled(1.1*scale, scale, scale))
		if a.Scale[0] < 0.5 || a.Scale[0] > 2 || math.Abs(a.Volume()-1) > 1e-5 || a.Shape.Mesh != b.Shape.Mesh {
			t.Errorf("scale %g became %v, with volume %g; shared: %t", scale, a.Scale, a.Volume(), a.Shape.Mesh == b.Shape.Mesh)
		}
	}
}

func TestASmallHoleInAWideFloorIsMeasuredAndKept(t *testing.T) {
	floor := solids.Carve([]solids.Block{solids.Between(0, -0.3, 0, 300, 0, 300)}, solids.Between(39.5, -1, 76.5, 40.5, 1, 77.5))
	mesh := &Mesh{Vertices: floor.Vertices, Triangles: floor.Triangles}
	for _, kind := range []Type{Box, Convex} {
		if off := mustMeasure(t, mustFit(t, mesh, Request{Type: kind}), mesh); off < 0.5 || off > 0.51 {
			t.Errorf("a %v is off by %g, want 0.5", kind, off)
		}
	}
	if c := mustFit(t, mesh, Request{Type: Auto, Tolerance: 0.02}); len(c.Parts) != 4 || mustMeasure(t, c, mesh) != 0 {
		t.Errorf("auto gives %d parts, off by %g", len(c.Parts), c.deviation)
	}
	if got := mustFit(t, mesh, Request{Type: Auto, Tolerance: 0.02, AllowMesh: true}).Parts[0].Shape.Type; got != TriangleMesh {
		t.Errorf("a static one is a %v", got)
	}
}
