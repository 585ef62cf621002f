package voxel

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Point is a place as it is seen from above.
type Point struct{ X, Z float64 }

func flat(p vec.V3) Point { return Point{p.X, p.Z} }

func (a Point) add(b Point) Point     { return Point{a.X + b.X, a.Z + b.Z} }
func (a Point) sub(b Point) Point     { return Point{a.X - b.X, a.Z - b.Z} }
func (a Point) scale(s float64) Point { return Point{float64(a.X * s), float64(a.Z * s)} }
func (a Point) dot(b Point) float64   { return float64(a.X*b.X) + float64(a.Z*b.Z) }
func (a Point) length() float64       { return math.Sqrt(a.dot(a)) }

func (a Point) distSq(b Point) float64 {
	d := a.sub(b)
	return d.dot(d)
}

// leftness is positive if c is to the left of the line from a to b, as seen from above.
// It is twice the triangle's area, and exact for the whole numbers that outlines have.
func leftness(a, b, c Point) float64 {
	return float64((b.Z-a.Z)*(c.X-a.X)) - float64((b.X-a.X)*(c.Z-a.Z))
}

type segment struct{ from, to Point }

// share returns how far along the segment its nearest point to p is, from 0 to 1.
func (s segment) share(p Point) float64 {
	along := s.to.sub(s.from)
	t, lengthSq := p.sub(s.from).dot(along), along.dot(along)
	switch {
	case t <= 0:
		return 0
	case t >= lengthSq:
		return 1
	}
	return t / lengthSq
}

func (s segment) at(share float64) Point { return s.from.add(s.to.sub(s.from).scale(share)) }

func (s segment) nearest(p Point) Point { return s.at(s.share(p)) }

func (s segment) distSq(p Point) float64 { return s.nearest(p).distSq(p) }

// crosses reports whether each of two segments has the other's ends on either side of it.
func (s segment) crosses(t segment) bool {
	return leftness(s.from, s.to, t.from)*leftness(s.from, s.to, t.to) < 0 &&
		leftness(t.from, t.to, s.from)*leftness(t.from, t.to, s.to) < 0
}

func (s segment) distSqTo(t segment) float64 {
	if s.crosses(t) {
		return 0
	}
	return min(s.distSq(t.from), s.distSq(t.to), t.distSq(s.from), t.distSq(s.to))
}

// Outline returns the convex hull of some points as they are seen from above, counter-clockwise.
// It is Andrew's monotone chain.
func Outline(points []vec.V3) (hull []Point) {
	sorted := make([]Point, len(points))
	for i, p := range points {
		sorted[i] = flat(p)
	}
	slices.SortFunc(sorted, func(a, b Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) })
	for range 2 {
		start := len(hull)
		for _, p := range sorted {
			for len(hull) >= start+2 && leftness(hull[len(hull)-2], hull[len(hull)-1], p) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:max(start, len(hull)-1)]
		slices.Reverse(sorted)
	}
	return hull
}

// isWithin reports whether a point is inside a convex outline, or within a distance of it.
func isWithin(outline []Point, p Point, distance float64) bool {
	isInside := len(outline) >= 3
	for i, from := range outline {
		edge := segment{from, outline[(i+1)%len(outline)]}
		if leftness(edge.from, edge.to, p) <= 0 {
			if edge.distSq(p) <= distance*distance {
				return true
			}
			isInside = false
		}
	}
	return isInside
}

// piece is a convex part of a triangle. Each cut adds a corner at most.
type piece struct {
	corners [9]vec.V3
	count   int
}

func (p *piece) set(f *face) { p.count = copy(p.corners[:], f[:]) }

// clip keeps the part of the piece where a coordinate is between two values. The face's is between two others.
func (p *piece) clip(axis int, lo, hi float64, faceLo, faceHi float32) {
	if float64(faceLo) < lo {
		p.cut(axis, lo, 1)
	}
	if float64(faceHi) > hi {
		p.cut(axis, hi, -1)
	}
}

// cut keeps the part of the piece where a coordinate is beyond a value: above it for a sign of 1, and below for -1.
func (p *piece) cut(axis int, at, sign float64) {
	if p.count == 0 {
		return
	}
	old, count := p.corners, p.count
	p.count = 0
	from := old[count-1]
	fromBeyond := float64((from.At(axis) - at) * sign)
	for _, to := range old[:count] {
		toBeyond := float64((to.At(axis) - at) * sign)
		if fromBeyond*toBeyond < 0 {
			p.add(from.Add(to.Sub(from).Scale(fromBeyond / (fromBeyond - toBeyond))))
		}
		if toBeyond >= 0 {
			p.add(to)
		}
		from, fromBeyond = to, toBeyond
	}
}

func (p *piece) add(corner vec.V3) {
	if p.count < len(p.corners) { // rounding can bend a piece
		p.corners[p.count] = corner
		p.count++
	}
}

// edge returns one of the piece's, as it is seen from above.
func (p *piece) edge(i int) segment {
	if i == 0 {
		return segment{flat(p.corners[p.count-1]), flat(p.corners[0])}
	}
	return segment{flat(p.corners[i-1]), flat(p.corners[i])}
}
