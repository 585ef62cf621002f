package collider_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

func withPrimitives(t *testing.T, m solids.Mesh, r collider.Request) (c *collider.Collider, off float64) {
	t.Helper()
	mesh := &collider.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}
	r.Type, r.Primitives = collider.Decompose, true
	c, err := collider.Fit(mesh, r)
	if err == nil {
		off, err = c.Measure(mesh)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c, off
}

func typesOf(parts []collider.Part) map[collider.Type]int {
	counts := map[collider.Type]int{}
	for _, p := range parts {
		counts[p.Shape.Type]++
	}
	return counts
}

func shifted(x, z float64) vec.Affine {
	return vec.Affine{M: vec.Identity.M, T: vec.V3{X: x, Z: z}}
}

func anyPose(random *rand.Rand) vec.Affine {
	return vec.TRS(anyDirection(random), anyTurn(random), vec.One)
}

// pill is a ball if its shaft has no length.
func pill(radius, shaft float64) solids.Mesh {
	var profile [][2]float64
	for half, y := range []float64{-shaft / 2, shaft / 2} {
		for i := range 7 {
			sin, cos := vec.Circle(6*half+i, 24)
			profile = append(profile, [2]float64{radius * sin, y - radius*cos})
		}
	}
	return solids.Lathe(16, profile...)
}

// toys is a ball, a pill, a post, a block and a cone, which no primitive fits.
func toys() solids.Mesh {
	post := solids.Lathe(12, [2]float64{0, 0}, [2]float64{0.04, 0}, [2]float64{0.04, 1}, [2]float64{0, 1})
	cone := solids.Lathe(12, [2]float64{0, 0}, [2]float64{0.4, 0}, [2]float64{0, 1})
	block := solids.Carve([]solids.Block{solids.Between(0, 0, 0, 0.5, 0.3, 0.8)})
	return pill(0.4, 0).With(pill(0.2, 1), shifted(2, 0)).With(post, shifted(0, 2)).
		With(block, shifted(2, 2)).With(cone, shifted(-2, 0))
}

func TestAHouseBecomesExactBoxesAtAnyAngle(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 3))
	const volume = 10*3.4*8 - 9.6*3*7.6 - 1*2.1*0.2 - 1*1.2*0.2
	for _, pose := range []vec.Affine{vec.Identity, anyPose(random), anyPose(random), anyPose(random)} {
		c, off := withPrimitives(t, solids.House().Moved(pose), collider.Request{})
		if typesOf(c.Parts)[collider.Box] != len(c.Parts) || off != 0 {
			t.Errorf("got %v with an error of %g", typesOf(c.Parts), off)
		}
		if mass := collider.MassOf(c.Parts, 1).Mass; math.Abs(mass-volume) > 0.01*volume {
			t.Errorf("the mass is %g, want %g", mass, volume)
		}
		for _, p := range c.Parts {
			if pose == vec.Identity && p.Rotation != vec.NoRotation.To64() {
				t.Errorf("a box of the upright house is turned by %v", p.Rotation)
			}
		}
	}
}

// distanceOutside is exact for a primitive.
func distanceOutside(p *collider.Part, point vec.V3) float64 {
	q := vec.QuatFrom64(p.Rotation).Inverse().Rotate(point.Sub(vec.From64(p.Position)))
	if p.Shape.Type == collider.Box {
		return q.Abs().Sub(vec.From32(p.Shape.Size).Scale(0.5)).Max(vec.V3{}).Len()
	}
	q.Y = max(0, math.Abs(q.Y)-float64(max(0, p.Shape.Height/2-p.Shape.Radius)))
	return max(0, q.Len()-float64(p.Shape.Radius))
}

// pointOn returns a point on the surface of a primitive.
func pointOn(p *collider.Part, random *rand.Rand) vec.V3 {
	q := anyDirection(random)
	if p.Shape.Type == collider.Box {
		q = q.Scale(3).Max(vec.One.Neg()).Min(vec.One).Mul(vec.From32(p.Shape.Size).Scale(0.5))
	} else {
		q = q.Scale(float64(p.Shape.Radius))
		q.Y += math.Copysign(float64(max(0, p.Shape.Height/2-p.Shape.Radius)), q.Y)
	}
	return vec.QuatFrom64(p.Rotation).Rotate(q).Add(vec.From64(p.Position))
}

// sampledError is the error that brute force finds in the primitives of toys.
func sampledError(m solids.Mesh, c *collider.Collider, random *rand.Rand) (worst float64) {
	inside := solid.New(m.Vertices, m.Triangles)
	var primitives []*collider.Part
	for i := range c.Parts {
		if c.Parts[i].Shape.Mesh != nil {
			continue
		}
		primitives = append(primitives, &c.Parts[i])
		for range 3000 {
			if p := pointOn(&c.Parts[i], random); !inside.Contains(p) {
				nearest, _ := inside.Nearest(p, 0)
				worst = max(worst, nearest.Sub(p).Len())
			}
		}
	}
	for _, v := range m.Vertices {
		nearest := math.Inf(1)
		for _, p := range primitives {
			nearest = min(nearest, distanceOutside(p, vec.From32(v)))
		}
		if nearest < 0.5 { // else it is the cone's
			worst = max(worst, nearest)
		}
	}
	return worst
}

func TestPrimitivesHaveATrueAndTightError(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 4))
	want := map[collider.Type]int{collider.Sphere: 1, collider.Capsule: 1, collider.Box: 2, collider.Convex: 1}
	for range 4 {
		m := toys().Moved(anyPose(random))
		c, off := withPrimitives(t, m, collider.Request{Tolerance: 0.03, MaxVertices: 256})
		if got := typesOf(c.Parts); !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if found := sampledError(m, c, random); off < found-1e-9 || off > 1.1*found || off > 0.03 {
			t.Errorf("the error is %g, and brute force finds %g", off, found)
		}
	}
}

func TestATightToleranceOrBoxesOnlyLeavesRoundPartsAsHulls(t *testing.T) {
	for _, r := range []collider.Request{{Tolerance: 0.002}, {Tolerance: 0.01, BoxesOnly: true}} {
		r.MaxVertices = 256
		c, off := withPrimitives(t, toys(), r)
		if got := typesOf(c.Parts); got[collider.Box] != 1 || got[collider.Convex] != 4 || off > r.Tolerance {
			t.Errorf("%+v: got %v with an error of %g", r, got, off)
		}
	}
}

func TestARampAndAPillarSurviveALooseTolerance(t *testing.T) {
	ramp := solids.Carve([]solids.Block{solids.Between(0, -1, 0, 4, 0, 4)})
	for i, v := range ramp.Vertices {
		if v[0] == 4 && v[1] == 0 {
			ramp.Vertices[i][1] = 0.1
		}
	}
	pillar := solids.Lathe(8, [2]float64{0, 0}, [2]float64{0.4, 0}, [2]float64{0.4, 1.5}, [2]float64{0, 1.5})
	yard := ramp.With(pillar, shifted(15, 0))

	c, off := withPrimitives(t, yard, collider.Request{})
	if got := typesOf(c.Parts); got[collider.Convex] != 2 || off != 0 {
		t.Errorf("by default, got %v with an error of %g", got, off)
	}
	// A tolerance that is given may all be used, but not to tilt or lift a floor.
	c, _ = withPrimitives(t, yard, collider.Request{Tolerance: 0.2})
	for _, p := range c.Parts {
		if lo, _ := p.Bounds(); (lo[0] < 10) != (p.Shape.Type == collider.Convex) {
			t.Errorf("the part at X = %g is a %v", lo[0], p.Shape.Type)
		}
	}
}

func TestPrimitivesKeepTheirPlaceAndMassThroughTheCacheAndAnyTransform(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 5))
	m := toys().Moved(anyPose(random))
	request := collider.Request{
		Type:        collider.Decompose,
		Tolerance:   0.03,
		MaxVertices: 256, // so that each toy is one hull
		Center:      [3]float64{1, 2, 3},
		HasCenter:   true,
		Rotation:    anyTurn(random).To64(),
	}
	hulls, err := collider.Fit(&collider.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}, request)
	if err != nil {
		t.Fatal(err)
	}
	fitted, off := withPrimitives(t, m, request)
	data, err := fitted.MarshalBinary()
	cached := new(collider.Collider)
	if err != nil || cached.UnmarshalBinary(data) != nil {
		t.Fatal("it does not survive encoding", err)
	}
	if a, b := collider.MassOf(cached.Parts, 1), collider.MassOf(fitted.Parts, 1); a != b {
		t.Errorf("its mass was %v, and is %v from the cache", b, a)
	}

	for _, scale := range []vec.V3{{X: 2, Y: 2, Z: 2}, {X: -1, Y: 1, Z: 1}, {X: 1, Y: 2, Z: -0.5}} {
		transform := vec.TRS(vec.One, anyTurn(random), scale)
		place := func(c *collider.Collider) []collider.Part {
			parts, err := new(collider.Placer).Place(nil, c, transform.Columns())
			if err != nil {
				t.Fatal(err)
			}
			return parts
		}
		got, want := place(cached), place(hulls)
		for i := range want {
			for range 100 {
				along := anyDirection(random)
				apart := math.Abs(extentAlong(&got[i], along) - extentAlong(&want[i], along))
				if apart > off*scale.Abs().Largest()+got[i].Drift() {
					t.Fatalf("scale %v: a %v is %g from its hull", scale, got[i].Shape.Type, apart)
				}
			}
		}
		isEven := scale.Abs().Smallest() == scale.Abs().Largest()
		a, b := collider.MassOf(got, 1), collider.MassOf(want, 1)
		if isEven && (math.Abs(a.Mass-b.Mass) > 1e-5*b.Mass || !maps.Equal(typesOf(got), typesOf(fitted.Parts))) {
			t.Errorf("scale %v: got %v with a mass of %g, want %g", scale, typesOf(got), a.Mass, b.Mass)
		}
	}
}
