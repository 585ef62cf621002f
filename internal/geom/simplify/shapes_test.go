package simplify

import (
	"math"
	"math/rand"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// builder makes a welded mesh.
type builder struct {
	surface.Mesh
	numbers map[vec.V3]uint32
	label   int32
}

func (b *builder) triangle(corners ...vec.V3) {
	if b.numbers == nil {
		b.numbers = map[vec.V3]uint32{}
	}
	var t [3]uint32
	for k, p := range corners {
		p = p.Rounded()
		if _, ok := b.numbers[p]; !ok {
			b.numbers[p] = uint32(len(b.Vertices))
			b.Vertices = append(b.Vertices, p)
		}
		t[k] = b.numbers[p]
	}
	if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] {
		b.Triangles = append(b.Triangles, t)
		b.Labels = append(b.Labels, b.label)
	}
}

// patch adds n by n cells, with u and v from -1 to 1. If u is X and v is Z, they face up.
func (b *builder) patch(n int, at func(u, v float64) vec.V3) *builder {
	point := func(i, j int) vec.V3 { return at(float64(2*i-n)/float64(n), float64(2*j-n)/float64(n)) }
	for j := range n {
		for i := range n {
			b.triangle(point(i, j), point(i, j+1), point(i+1, j+1))
			b.triangle(point(i, j), point(i+1, j+1), point(i+1, j))
		}
	}
	return b
}

// cube adds a closed cube from -1 to 1 with n by n cells a side, bent by a function.
func (b *builder) cube(n int, bend func(vec.V3) vec.V3) *builder {
	for _, side := range []float64{1, -1} {
		b.patch(n, func(u, v float64) vec.V3 { return bend(vec.V3{X: u * side, Y: side, Z: v}) })
		b.patch(n, func(u, v float64) vec.V3 { return bend(vec.V3{Y: u * side, Z: side, X: v}) })
		b.patch(n, func(u, v float64) vec.V3 { return bend(vec.V3{Z: u * side, X: side, Y: v}) })
	}
	return b
}

// denseRock is a globe of 4 n^2 triangles with lumps, and ripples 4 mm high.
func denseRock(n int) *surface.Mesh {
	point := func(ring, k int) vec.V3 {
		a, b := float64(ring)*math.Pi/float64(n), float64(k%(2*n))*math.Pi/float64(n)
		d := vec.V3{X: math.Sin(a) * math.Cos(b), Y: math.Cos(a), Z: math.Sin(a) * math.Sin(b)}
		if ring == n {
			d = vec.V3{Y: -1}
		}
		lumps := 0.4*math.Sin(3*d.X+1)*math.Cos(4*d.Y) + 0.2*math.Sin(5*d.Z)
		return d.Scale(2 + lumps + 0.004*math.Sin(90*d.X)*math.Sin(80*d.Z))
	}
	var b builder
	for ring := range n {
		for k := range 2 * n {
			b.triangle(point(ring, k), point(ring, k+1), point(ring+1, k+1))
			b.triangle(point(ring, k), point(ring+1, k+1), point(ring+1, k))
		}
	}
	return &b.Mesh
}

// waves returns a smooth random function of about the given height.
func waves(random *rand.Rand, height float64) func(vec.V3) float64 {
	slow, fast := randomPoint(random).Scale(3), randomPoint(random).Scale(12)
	return func(p vec.V3) float64 { return height * (math.Sin(slow.Dot(p)) + 0.15*math.Sin(fast.Dot(p))) }
}

func randomPoint(random *rand.Rand) vec.V3 {
	return vec.V3{X: 2*random.Float64() - 1, Y: 2*random.Float64() - 1, Z: 2*random.Float64() - 1}
}

func randomTurn(random *rand.Rand) vec.Quat {
	p := randomPoint(random)
	return vec.Quat{X: p.X, Y: p.Y, Z: p.Z, W: random.Float64()}.Unit()
}

// awkward returns one or two lumps, sheets, shells or boxes, with labels, holes, spikes, fins and doubled triangles.
func awkward(random *rand.Rand, n int) *surface.Mesh {
	var b builder
	for range 1 + random.Intn(2) {
		wave, turn := waves(random, 0.3*random.Float64()), randomTurn(random)
		size := randomPoint(random).Abs().Add(vec.One.Scale(0.01))
		switch random.Intn(4) {
		case 0:
			b.cube(n, func(p vec.V3) vec.V3 { return p.Unit().Scale(1 + wave(p)).Mul(size) })
		case 1:
			b.patch(2*n, func(u, v float64) vec.V3 { return vec.V3{X: u, Y: max(0, wave(vec.V3{X: u, Z: v})), Z: v} })
		case 2:
			b.cube(n, func(p vec.V3) vec.V3 { return vec.V3{X: p.X, Y: p.Y/200 + wave(vec.V3{X: p.X, Z: p.Z}), Z: p.Z} })
		default:
			b.cube(n, func(p vec.V3) vec.V3 { return turn.Rotate(p.Mul(size)) })
		}
	}
	paint := waves(random, float64(random.Intn(2)))
	for t := range b.Triangles {
		if paint(b.Corners(t)[0]) > 0.3 {
			b.Labels[t] = 1
		}
	}
	for range random.Intn(8) {
		t := random.Intn(len(b.Triangles))
		c := b.Corners(t)
		switch random.Intn(5) {
		case 0:
			b.Triangles, b.Labels = append(b.Triangles[:t], b.Triangles[t+1:]...), append(b.Labels[:t], b.Labels[t+1:]...)
		case 1:
			b.Vertices[b.Triangles[t][0]] = c[0].Add(randomPoint(random).Scale(0.1))
		case 2:
			b.triangle(c[0], c[1], randomPoint(random))
		case 3:
			b.triangle(c[0], randomPoint(random), randomPoint(random))
		default:
			b.triangle(c[0], c[2], c[1])
		}
	}
	return &b.Mesh
}
