package voxel

import "slices"

// edge leads from one point to another, by their numbers.
type edge struct{ from, to int32 }

// triangulate fills what is to the left of some edges with their constrained Delaunay triangles. The edges are closed
// loops that may touch, and points that none of them has are used too. The points must be whole numbers below 2^15.
//
// It is gift wrapping: each edge of the front takes the best point that it can see. That is quadratic, which
// outlines are too short to feel, and unlike ear clipping it needs no bridges to holes.
func triangulate(points []Point, loops []edge) (triangles [][3]int32, isComplete bool) {
	front := slices.Clone(loops)
	for len(front) > 0 {
		base := front[len(front)-1]
		front = front[:len(front)-1]
		apex := bestApex(points, front, base)
		if apex == none || len(triangles) > 2*len(points)+len(loops) {
			return triangles, false
		}
		triangles = append(triangles, [3]int32{base.from, base.to, apex})
		for _, e := range [2]edge{{base.to, apex}, {apex, base.from}} {
			if i := slices.Index(front, e); i >= 0 {
				front = slices.Delete(front, i, i+1)
			} else {
				front = append(front, edge{e.to, e.from})
			}
		}
	}
	return triangles, true
}

// bestApex returns the point that makes the roundest triangle on an edge, or none.
func bestApex(points []Point, front []edge, base edge) int32 {
	a, b := points[base.from], points[base.to]
	// The best of all can nearly always be seen, which spares the test of every one that was best for a while.
	best := bestOf(points, a, b, func(Point) bool { return true })
	if best == none || isClear(points, front, a, b, points[best]) {
		return best
	}
	return bestOf(points, a, b, func(c Point) bool { return isClear(points, front, a, b, c) })
}

func bestOf(points []Point, a, b Point, isAllowed func(Point) bool) (best int32) {
	best = none
	for i, c := range points {
		if leftness(a, b, c) > 0 && (best == none || isInCircle(a, b, points[best], c)) && isAllowed(c) {
			best = int32(i)
		}
	}
	return best
}

// isInCircle reports whether p is inside the circle through a counter-clockwise triangle.
func isInCircle(a, b, c, p Point) bool {
	term := func(lifted, from, to Point) int64 { return int64(lifted.distSq(p)) * int64(leftness(p, from, to)) }
	return term(a, b, c)+term(b, c, a)+term(c, a, b) > 0
}

// isClear reports whether a triangle on the edge from a to b holds no point, and crosses no edge of the front.
func isClear(points []Point, front []edge, a, b, c Point) bool {
	for _, e := range front {
		other := segment{points[e.from], points[e.to]}
		if other.crosses(segment{b, c}) || other.crosses(segment{c, a}) {
			return false
		}
	}
	return !slices.ContainsFunc(points, func(p Point) bool {
		isInside := leftness(a, b, p) >= 0 && leftness(b, c, p) >= 0 && leftness(c, a, p) >= 0
		return isInside && p != a && p != b && p != c
	})
}
