package hullcheck

import (
	"math/rand/v2"

	"ksbuild/internal/geom/vec"
)

// Cloud makes seeded points of one kind, the same on every machine.
type Cloud struct {
	Name  string
	point func(*rand.Rand) vec.V3
}

// Points returns n points.
func (c Cloud) Points(n int, seed uint64) [][3]float32 {
	r := rand.New(rand.NewPCG(seed, uint64(n)))
	points := make([][3]float32, n)
	for i := range points {
		points[i] = c.point(r).To32()
	}
	return points
}

// The easy clouds: uniform inside a cube, and on a sphere.
var (
	Cube   = Cloud{"cube", inCube}
	Sphere = Cloud{"sphere", onSphere}
)

// Clouds adds the awkward ones: repeats, coplanar points, slivers and rounding noise.
var Clouds = []Cloud{
	Cube, Sphere,
	{"grid", onGrid},
	{"tilted-grid", func(r *rand.Rand) vec.V3 { return tilt.Rotate(onGrid(r)) }},
	{"slanted-grid", func(r *rand.Rand) vec.V3 {
		p := onGrid(r)
		return vec.V3{X: p.X + p.Y, Y: p.Y + p.Z, Z: p.Z + p.X}
	}},
	{"noisy-zeros", func(r *rand.Rand) vec.V3 { return onGrid(r).Abs().Add(inCube(r).Scale(1e-17)) }},
	{"far", func(r *rand.Rand) vec.V3 { return onSphere(r).Add(vec.V3{X: 1e5, Y: -3e5, Z: 8192}) }},
	{"sliver", func(r *rand.Rand) vec.V3 { return tilt.Rotate(inCube(r).Mul(vec.V3{X: 10, Y: 1e-4, Z: 1})) }},
	{"drum", func(r *rand.Rand) vec.V3 {
		x, z := vec.Circle(r.IntN(24), 24)
		return vec.V3{X: x, Y: float64(r.IntN(4)), Z: z}
	}},
}

var tilt = vec.Quat{X: 1, Y: 2, Z: 3, W: 4}.Unit()

func inCube(r *rand.Rand) vec.V3 {
	return vec.V3{X: float64(r.Float64()), Y: float64(r.Float64()), Z: float64(r.Float64())}.Scale(2).Sub(vec.One)
}

func onSphere(r *rand.Rand) vec.V3 {
	for {
		if p := inCube(r); p.Len() <= 1 && p.Len() > 0.01 {
			return p.Unit()
		}
	}
}

func onGrid(r *rand.Rand) vec.V3 {
	return vec.V3{X: float64(r.IntN(5) - 2), Y: float64(r.IntN(5) - 2), Z: float64(r.IntN(5) - 2)}
}
