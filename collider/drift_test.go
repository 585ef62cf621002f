package collider_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
)

func anyDirection(random *rand.Rand) vec.V3 {
	return vec.V3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
}

func anyTurn(random *rand.Rand) vec.Quat {
	v := anyDirection(random)
	return vec.Quat{X: v.X, Y: v.Y, Z: v.Z, W: random.NormFloat64()}.Unit()
}

// extentAlong returns how far a convex part reaches along a direction of any length.
func extentAlong(p *collider.Part, direction vec.V3) float64 {
	own := vec.QuatFrom64(p.Rotation).Inverse().Rotate(direction).Mul(vec.From64(p.Scale))
	reach := math.Inf(-1)
	switch s := &p.Shape; s.Type {
	case collider.Box:
		reach = own.Abs().Dot(vec.From32(s.Size)) / 2
	case collider.Sphere, collider.Capsule:
		reach = own.Len()*float64(s.Radius) + math.Abs(own.Y)*float64(max(0, s.Height/2-s.Radius))
	default:
		for _, v := range s.Mesh.Vertices {
			reach = max(reach, vec.From32(v).Dot(own))
		}
	}
	return reach + vec.From64(p.Position).Dot(direction)
}

// The distance between two convex shapes is the greatest difference of their extents.
func TestDriftBoundsWhatPlacingAdds(t *testing.T) {
	square := &collider.Mesh{Vertices: [][3]float32{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}}}
	line := &collider.Mesh{Vertices: [][3]float32{{-1, 0, 0}, {1, 0, 0}}}
	cases := map[string]struct {
		mesh    *collider.Mesh
		request collider.Request
	}{
		"flat hull":      {square, collider.Request{Type: collider.Convex}},
		"flat box":       {square, collider.Request{Type: collider.Box}},
		"line":           {line, collider.Request{Type: collider.Convex}},
		"sphere":         {nil, collider.Request{Type: collider.Sphere}},
		"coarse capsule": {nil, collider.Request{Type: collider.Capsule, MaxVertices: 24}},
		"cylinder":       {nil, collider.Request{Type: collider.Cylinder, MaxVertices: 16}},
	}
	for name, c := range cases {
		random := rand.New(rand.NewPCG(15, 1))
		fitted, err := collider.Fit(c.mesh, c.request)
		if err != nil {
			t.Fatal(err)
		}
		for round := range 10 {
			scale := vec.V3{X: 1 + random.Float64(), Y: 1 + random.Float64(), Z: 1 + random.Float64()}
			m := anyTurn(random).Mat().Scaled(scale)
			if round%2 == 1 {
				m = m.Mul(anyTurn(random).Mat()) // sheared
			}
			placed, err := new(collider.Placer).Place(nil, fitted, vec.Affine{M: m}.Columns())
			if err != nil {
				t.Fatal(err)
			}
			found := 0.0
			for range 2000 {
				along := anyDirection(random)
				ideal := extentAlong(&fitted.Parts[0], m.Transpose().Apply(along))
				found = max(found, math.Abs(extentAlong(&placed[0], along)-ideal))
			}
			// It goes by the largest scale, and that of a cylinder may be four times its smallest.
			if drift := placed[0].Drift(); found == 0 || drift < found-1e-6 || drift > 4*found {
				t.Errorf("%s, round %d: the drift is %g, and brute force finds %g", name, round, drift, found)
			}
		}
	}
}
