package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// frame is a triangle with a corner at the origin, prepared for measuring many points.
type frame struct {
	b, c     vec.V3 // the other corners
	normal   vec.V3
	toB, toC vec.V3 // the dot product of a point with each is its barycentric coordinate
	area     float64
}

// leastSinSq is the squared sine of the angle below which a triangle's normal is mostly rounding error.
const leastSinSq = 1e-14

// set prepares a triangle. One without a reliable normal gets no area, and is measured by its edges.
func (f *frame) set(b, c vec.V3) {
	f.b, f.c = b, c
	normal := b.Cross(c)
	lengthSq := normal.Dot(normal)
	if !(lengthSq > leastSinSq*b.Dot(b)*c.Dot(c)) {
		*f = frame{b: b, c: c}
		return
	}
	length := math.Sqrt(lengthSq)
	inverse := 1 / length
	f.normal = normal.Scale(inverse)
	scaled := f.normal.Scale(inverse)
	f.toB = c.Cross(scaled)
	f.toC = scaled.Cross(b)
	f.area = float64(length / 2)
}

// distSq returns the squared distance from a point to the triangle.
func (f *frame) distSq(p vec.V3) float64 {
	u, v := p.Dot(f.toB), p.Dot(f.toC)
	isSliver := f.area == 0
	best := math.Inf(1)
	if u >= 0 && v >= 0 && u+v <= 1 && !isSliver {
		height := p.Dot(f.normal)
		return float64(height * height)
	}
	if v < 0 || isSliver {
		best = segmentDistSq(p, f.b)
	}
	if u < 0 || isSliver {
		best = min(best, segmentDistSq(p, f.c))
	}
	if u+v > 1 || isSliver {
		best = min(best, segmentDistSq(p.Sub(f.b), f.c.Sub(f.b)))
	}
	return best
}

// segmentDistSq returns the squared distance from p to the segment between the origin and end.
func segmentDistSq(p, end vec.V3) float64 {
	along, lengthSq := p.Dot(end), end.Dot(end)
	if along >= lengthSq {
		p = p.Sub(end)
	} else if along > 0 {
		p = p.Sub(end.Scale(along / lengthSq))
	}
	return p.Dot(p)
}
