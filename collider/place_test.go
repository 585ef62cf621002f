package collider

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/hullcheck"
)

var tilt = vec.Quat{X: 1, Y: 2, Z: 3, W: 4}.Unit()

func scaled(x, y, z float64) vec.Affine { return vec.TRS(vec.V3{}, vec.NoRotation, v3(x, y, z)) }

func mustPlace(t testing.TB, p *Placer, c *Collider, by vec.Affine) Part {
	t.Helper()
	parts, err := p.Place(nil, c, by.Columns())
	if err != nil {
		t.Fatal(err)
	}
	return parts[0]
}

// reach returns how far the part, after the map by, extends along direction.
func reach(p Part, by vec.Affine, direction vec.V3) float64 {
	by = by.Mul(vec.TRS(vec.From64(p.Position), vec.QuatFrom64(p.Rotation), vec.From64(p.Scale)))
	d, s := by.M.Transpose().Apply(direction), p.Shape
	far := math.Inf(-1)
	switch r := float64(s.Radius); s.Type {
	case Box:
		far = d.Abs().Dot(vec.From32(s.Size)) / 2
	case Sphere, Capsule:
		far = r*d.Len() + math.Abs(d.Y)*max(0, float64(s.Height)/2-r)
	default:
		for _, v := range s.Mesh.Vertices {
			far = max(far, d.Dot(vec.From32(v)))
		}
	}
	return far + by.T.Dot(direction)
}

func TestPlacedShapesAreWhereTheTransformPutsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func() vec.V3 { return v3(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()) }
	sign := func() float64 { return float64(r.IntN(2)*2 - 1) }
	mesh, _ := (&Collider{}).fitHull(hullcheck.Cube.Points(12, 1))
	mesh = mesh.transformed(vec.Diagonal(v3(1, 3, 1)))
	var p Placer
	for kind := Box; kind < Plane; kind++ {
		c := mustFit(t, mesh, Request{Type: kind, Sides: 7})
		for _, k := range []struct {
			scale   vec.V3
			sheared bool
			stays   bool
		}{
			{v3(2, 2, 2), false, true},
			{v3(2, 3, 2), false, kind != Sphere && kind != Capsule},
			{v3(1, 2, 3), false, kind == Box || kind >= Convex},
			{v3(1, 2, 3), true, kind >= Convex},
		} {
			for range 12 {
				q := random()
				by := vec.TRS(random(), vec.Quat{X: q.X, Y: q.Y, Z: q.Z, W: 1}.Unit(), k.scale.Mul(v3(sign(), sign(), sign())))
				if k.sheared {
					by = by.Mul(vec.TRS(random(), tilt, vec.One))
				}
				part, want, tolerance := mustPlace(t, &p, c, by), kind, 1e-5
				if !k.stays {
					want = Convex
					if kind == Sphere || kind == Capsule {
						tolerance = 0.05 * 3 * float64(c.Parts[0].Shape.Radius)
					}
				}
				if part.Shape.Type != want || vec.From64(part.Scale).Smallest() <= 0 || want < Convex && part.Scale != vec.One.To64() {
					t.Fatalf("%v under %+v gave %+v", kind, k, part)
				}
				if m := part.Shape.Mesh; m != nil {
					if err := hullcheck.Hull(m.Vertices, m.Triangles, nil); err != nil || len(m.Vertices) > DefaultMaxVertices {
						t.Fatalf("%v under %+v: %d vertices, %v", kind, k, len(m.Vertices), err)
					}
				}
				for range 20 {
					d := random().Unit()
					if got, want := reach(part, vec.Identity, d), reach(c.Parts[0], by, d); !(math.Abs(got-want) <= tolerance) {
						t.Fatalf("%v under %+v reaches %g, want %g", kind, k, got, want)
					}
				}
				lo, hi := part.Bounds()
				below, above := -reach(part, vec.Identity, v3(0, 0, -1))-lo[2], hi[0]-reach(part, vec.Identity, v3(1, 0, 0))
				if min(below, above) < -1e-9 || kind != TriangleMesh && max(below, above) > 1e-9 {
					t.Fatalf("%v: bounds are off by %g and %g", kind, below, above)
				}
			}
		}
	}
}

func TestInstancesShareMeshesAndDoNotAllocate(t *testing.T) {
	var p Placer
	for _, kind := range []Type{Box, Sphere, Convex, TriangleMesh} {
		c := mustFit(t, brick(vec.One), Request{Type: kind})
		for _, x := range []float64{2, -2} {
			if a, b := mustPlace(t, &p, c, scaled(x, 1, 3)), mustPlace(t, &p, c, scaled(2*x, 5, 1)); a.Shape.Mesh != b.Shape.Mesh {
				t.Errorf("two scales of a %v have their own meshes", kind)
			}
		}
		parts, by := make([]Part, 1), vec.TRS(vec.One, tilt, v3(-2, 3, 4)).Columns()
		if n := testing.AllocsPerRun(10, func() {
			parts, _ = p.Place(parts[:0], c, by)
			MassOf(parts, 1)
		}); n != 0 {
			t.Errorf("placing a %v allocates %g times", kind, n)
		}
	}
}

func TestNoiseIsSnapped(t *testing.T) {
	c := mustFit(t, brick(vec.One), Request{Type: Convex})
	by := vec.TRS(v3(1e-17, 0, 0), vec.Quat{X: 1e-8, W: 1}, v3(0.9999999999, 1.0000001, 1))
	if got := mustPlace(t, new(Placer), c, by); got != c.Parts[0] {
		t.Errorf("got %+v, want %+v", got, c.Parts[0])
	}
}

func TestFlatnessIsJudgedInWorldUnits(t *testing.T) {
	for name, c := range map[string]struct {
		size              vec.V3
		kind              Type
		by                vec.Affine
		thickness, volume float64
	}{
		"flat hull":           {v3(1, 0, 1), Convex, vec.Identity, 0.01, 0.01},
		"in centimetres":      {v3(100, 0, 100), Convex, scaled(0.01, 0.01, 0.01), 0.01, 0.01},
		"squashed hull":       {vec.One, Convex, scaled(30, 0.001, -40), 0.05, 60},
		"stretched out":       {v3(1, 1e-4, 1), Convex, scaled(1, 1e4, 1), 0, 1},
		"hull, zero scale":    {vec.One, Convex, vec.TRS(vec.One, tilt, v3(0, 2, 3)), 0.01, 0.06},
		"hull, two zeros":     {vec.One, Convex, vec.TRS(vec.One, tilt, v3(0, 0, 3)), 0.01, 3e-4},
		"box on a plane":      {v3(1, 0, 1), Box, scaled(2, 9, 2), 0.01, 0.04},
		"box, zero scale":     {vec.One, Box, scaled(2, 2, 0), 0.01, 0.04},
		"thin box":            {v3(10, 0.001, 10), Box, vec.Identity, 0, 0.1},
		"cylinder on a plane": {v3(1, 0, 1), Cylinder, vec.Identity, 0.01, 0.01},
	} {
		part := mustPlace(t, new(Placer), mustFit(t, brick(c.size), Request{Type: c.kind, Sides: 4}), c.by)
		if part.Shape.Type != c.kind || math.Abs(part.Thickened-c.thickness) > 1e-6 || math.Abs(part.Volume()/c.volume-1) > 1e-3 {
			t.Errorf("%s: %+v with volume %g, want thickness %g and volume %g", name, part, part.Volume(), c.thickness, c.volume)
		}
	}
}

func TestShearedPlaneKeepsItsSurface(t *testing.T) {
	for _, x := range []float64{3, -3} {
		by := scaled(x, 1, 2).Mul(vec.TRS(vec.V3{}, tilt, vec.One))
		normal := vec.QuatFrom64(mustPlace(t, new(Placer), mustFit(t, nil, Request{Type: Plane}), by).Rotation).Rotate(v3(0, 1, 0))
		if math.Abs(normal.Dot(by.M.X))+math.Abs(normal.Dot(by.M.Z)) > 1e-9 || normal.Dot(by.M.Y) <= 0 {
			t.Errorf("normal %v under %v", normal, by.M)
		}
	}
}

func TestPlaceErrors(t *testing.T) {
	var p Placer
	if _, err := p.Place(nil, mustFit(t, brick(vec.One), Request{Type: TriangleMesh}), scaled(1, 0, 0).Columns()); !errors.Is(err, ErrEmpty) {
		t.Errorf("a mesh squashed to a line: %v", err)
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e38} {
		if parts, err := p.Place(nil, mustFit(t, brick(v3(9, 9, 9)), Request{}), scaled(x, 1, 1).Columns()); err == nil || len(parts) != 0 {
			t.Errorf("a scale of %g gave %v", x, parts)
		}
	}
}

func BenchmarkPlaceAndMass(b *testing.B) {
	for _, kind := range []Type{Box, Cylinder, Convex, TriangleMesh} {
		var p Placer
		c, by := mustFit(b, brick(vec.One), Request{Type: kind}), scaled(2, 3, 2).Columns()
		parts, _ := p.Place(nil, c, by)
		b.Run("place/"+kind.String(), func(b *testing.B) {
			for b.Loop() {
				parts, _ = p.Place(parts[:0], c, by)
			}
		})
		b.Run("mass/"+kind.String(), func(b *testing.B) {
			for b.Loop() {
				MassOf(parts, 1000)
			}
		})
	}
}
