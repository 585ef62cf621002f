// Package planar triangulates polygons with holes. Whatever the loops, even ones that cross, the triangles have
// them as their boundary, so a mesh that they close stays closed.
package planar

import (
	"cmp"
	"math"
	"slices"
)

// Node is a vertex of a mesh, at its place in a plane.
type Node struct {
	X, Y   float64
	Vertex uint32
}

// Loop is a polygon: counter-clockwise around material, clockwise around a hole.
type Loop []Node

// Triangulate emits triangles that cover what the loops enclose. It overwrites the loops.
func Triangulate(loops []Loop, emit func([3]uint32)) {
	for _, l := range bridgeHoles(loops) {
		l.triangulate(emit)
	}
}

// turn returns twice the signed area of a triangle.
func turn(a, b, c Node) float64 { return float64((b.X-a.X)*(c.Y-a.Y)) - float64((b.Y-a.Y)*(c.X-a.X)) }

func (a Node) distanceSq(b Node) float64 {
	return float64((a.X-b.X)*(a.X-b.X)) + float64((a.Y-b.Y)*(a.Y-b.Y))
}

func (a Node) on(b Node) bool { return a.X == b.X && a.Y == b.Y }

// corner returns node i between its neighbours.
func (l Loop) corner(i int) (a, b, c Node) { return l[(i+len(l)-1)%len(l)], l[i], l[(i+1)%len(l)] }

func (l Loop) area() (sum float64) {
	for i := 2; i < len(l); i++ {
		sum += turn(l[0], l[i-1], l[i])
	}
	return sum
}

// Contains reports whether p is within the loop, whichever way that runs.
func (l Loop) Contains(p Node) (inside bool) {
	a := l[len(l)-1]
	for _, b := range l {
		if (a.Y > p.Y) != (b.Y > p.Y) && (turn(a, b, p) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
		a = b
	}
	return inside
}

// bridgeHoles joins each hole to the smallest loop around it. Holes go from right
// to left, and are bridged to the right, so that no later hole is in the way.
func bridgeHoles(loops []Loop) []Loop {
	var outers, holes []Loop
	for _, l := range loops {
		if l.area() >= 0 {
			outers = append(outers, l)
			continue
		}
		right := slices.Index(l, slices.MaxFunc(l, func(a, b Node) int { return cmp.Compare(a.X, b.X) }))
		holes = append(holes, slices.Concat(l[right:], l[:right]))
	}
	slices.SortStableFunc(outers, func(a, b Loop) int { return cmp.Compare(a.area(), b.area()) })
	slices.SortStableFunc(holes, func(a, b Loop) int { return cmp.Compare(b[0].X, a[0].X) })
	for _, hole := range holes {
		i := slices.IndexFunc(outers, func(l Loop) bool { return l.Contains(hole[0]) })
		if i < 0 { // the source passes through itself here
			outers = append(outers, hole)
			continue
		}
		at := outers[i].visibleFrom(hole[0])
		outers[i] = slices.Concat(outers[i][:at+1], hole, hole[:1], outers[i][at:])
	}
	return outers
}

// visibleFrom returns the nearest node to the right of p that p can see.
func (l Loop) visibleFrom(p Node) int {
	best, least := 0, math.Inf(1)
	for i, b := range l {
		if b.X < p.X || p.distanceSq(b) >= least {
			continue
		}
		a, _, c := l.corner(i)
		before, after := turn(a, b, p) > 0, turn(b, c, p) > 0
		if (before && after || turn(a, b, c) < 0 && (before || after)) && !l.blocks(p, b) {
			best, least = i, p.distanceSq(b)
		}
	}
	return best
}

func (l Loop) blocks(p, q Node) bool {
	a := l[len(l)-1]
	for _, b := range l {
		crosses := (turn(p, q, a) > 0) != (turn(p, q, b) > 0) && (turn(a, b, p) > 0) != (turn(a, b, q) > 0)
		if crosses && !a.on(q) && !b.on(q) {
			return true
		}
		a = b
	}
	return false
}

// triangulate clips ears. Where a loop crosses itself and has none, it clips the
// smallest corner: any order of clipping keeps the mesh closed and its volume right.
func (l Loop) triangulate(emit func([3]uint32)) {
	for i, misses := 0, 0; len(l) >= 3; i %= len(l) {
		if misses == len(l) {
			i = l.smallestCorner()
		} else if !l.isEar(i) {
			i, misses = i+1, misses+1
			continue
		}
		a, b, c := l.corner(i)
		emit([3]uint32{a.Vertex, b.Vertex, c.Vertex})
		l = slices.Delete(l, i, i+1)
		i, misses = i+1, 0 // skipping a Node avoids fans of slivers
	}
}

func (l Loop) isEar(i int) bool {
	a, b, c := l.corner(i)
	// A cut through a flat wall has nodes in a row, which rounding bends either way.
	slack := float64(1e-6 * a.distanceSq(c))
	if turn(a, b, c) <= slack {
		return false
	}
	for _, p := range l {
		if turn(c, a, p) >= -slack && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !p.on(a) && !p.on(b) && !p.on(c) {
			return false
		}
	}
	return true
}

func (l Loop) smallestCorner() int {
	best, least := 0, math.Inf(1)
	for i := range l {
		if size := math.Abs(turn(l.corner(i))); size < least {
			best, least = i, size
		}
	}
	return best
}
