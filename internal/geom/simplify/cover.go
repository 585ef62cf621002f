package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// sheet is a surface that can be walked: the source, or the simplified mesh.
type sheet interface {
	// shape returns the corners of a triangle.
	shape(t int32) [3]vec.V3
	// beyond returns the triangle over the edge from a corner to the next, and its normal. It is negative if there is none.
	beyond(t int32, corner int) (int32, vec.V3)
	// around appends the triangles that share a vertex with t.
	around(t int32, list []int32) []int32
}

func (s *source) shape(t int32) [3]vec.V3 { return s.Corners(int(t)) }

func (s *source) beyond(t int32, corner int) (int32, vec.V3) {
	n := s.across[t][corner]
	if n < 0 {
		return none, vec.V3{}
	}
	return n, s.normals[n]
}

func (s *source) around(t int32, list []int32) []int32 {
	for _, v := range s.Triangles[t] {
		fan := s.fan(v)
		list = append(list, fan[:min(len(fan), mostSpokes)]...)
	}
	return list
}

func (m *mesh) shape(t int32) [3]vec.V3 { return m.corners(t) }

func (m *mesh) beyond(t int32, corner int) (int32, vec.V3) {
	c := &m.triangles[t].corners
	hub, far := c[corner], c[following[corner]]
	if len(m.fan(far)) < len(m.fan(hub)) {
		hub, far = far, hub
	}
	found := int32(none)
	for _, n := range m.fan(hub) {
		if tri := &m.triangles[n]; n == t || tri.removed != none || !has(&tri.corners, far) {
			continue
		}
		if found != none {
			return tangled, vec.V3{}
		}
		found = n
	}
	if found == none {
		return none, vec.V3{}
	}
	return found, m.triangles[found].normal
}

func (m *mesh) around(t int32, list []int32) []int32 {
	for _, v := range m.triangles[t].corners {
		fan := m.fan(v)
		for _, n := range fan[:min(len(fan), mostSpokes)] {
			if m.triangles[n].removed == none {
				list = append(list, n)
			}
		}
	}
	return list
}

// cover bounds the distance from triangles to a sheet.
//
// The distance to one triangle is a convex function, so over a convex piece it is greatest at a corner. Any way of
// cutting a triangle into convex pieces, and of giving each to a triangle of the sheet, therefore proves a bound. The
// walk below only serves to make that bound tight: it cuts along the planes that halve the sheet's edges.
type cover struct {
	sheet   sheet
	limitSq float64
	// boundSq is the greatest squared distance so far. A piece that is nearer needs no more cutting.
	boundSq float64
	// witnesses are the triangles that the last call gave pieces to.
	witnesses []int32

	pieces          []piece
	points          []vec.V3 // the corners of the waiting pieces
	current, inside []vec.V3
	nearby          []int32
}

// piece is a convex polygon on its way to the triangle that it lies over.
type piece struct {
	start    int   // of its corners in points
	triangle int32 // where it has got to
	previous int32
	// A piece that comes back to the landmark is going in circles. The landmark moves at each power of two of hops.
	landmark, hops int32
	searches       int32
}

const (
	// mostSearches is how often a piece that is stuck may look round for a better triangle.
	mostSearches = 3
	// mostPieces bounds the time for one triangle. To give up only means that smaller triangles are kept.
	mostPieces = 20_000
)

// prove reports whether all of a triangle is within the limit of the sheet, starting from a triangle of the sheet that
// is near it. If not, it returns the triangle where that failed.
func (c *cover) prove(corners [3]vec.V3, start int32) (failed int32, ok bool) {
	c.witnesses = c.witnesses[:0]
	c.points = append(c.points[:0], corners[:]...)
	c.pieces = append(c.pieces[:0], piece{triangle: start, previous: none, landmark: none})
	for count := 0; len(c.pieces) > 0; count++ {
		p := c.pieces[len(c.pieces)-1]
		c.pieces = c.pieces[:len(c.pieces)-1]
		c.current = append(c.current[:0], c.points[p.start:]...)
		c.points = c.points[:p.start]
		if count == mostPieces || !c.settle(p) {
			return p.triangle, false
		}
	}
	return none, true
}

// settle measures the part of the current polygon that belongs to the piece's triangle, and passes on the rest.
func (c *cover) settle(p piece) bool {
	corners := c.sheet.shape(p.triangle)
	var f frame
	f.set(corners[1].Sub(corners[0]), corners[2].Sub(corners[0]))
	if c.isWithinBound(&f, corners[0]) {
		c.witnesses = append(c.witnesses, p.triangle)
		return true
	}
	for k := 0; k < 3 && p.triangle != p.landmark; k++ {
		neighbour, normal := c.sheet.beyond(p.triangle, k)
		if neighbour < 0 || neighbour == p.previous {
			continue
		}
		outward := corners[following[k]].Sub(corners[k]).Cross(f.normal.Add(normal))
		c.cut(corners[k], outward, p.onTo(neighbour))
		if len(c.current) == 0 {
			return true
		}
	}
	var furthest vec.V3
	furthestSq := 0.0
	for _, point := range c.current {
		if distSq := f.distSq(point.Sub(corners[0])); !(distSq <= furthestSq) {
			furthest, furthestSq = point, distSq
		}
	}
	if !(furthestSq <= c.limitSq) {
		return c.search(p, furthest)
	}
	c.boundSq = max(c.boundSq, furthestSq)
	c.witnesses = append(c.witnesses, p.triangle)
	return true
}

func (c *cover) isWithinBound(f *frame, origin vec.V3) bool {
	for _, point := range c.current {
		if !(f.distSq(point.Sub(origin)) <= c.boundSq) {
			return false
		}
	}
	return true
}

// onTo returns the piece after one more hop.
func (p piece) onTo(triangle int32) piece {
	if p.hops&(p.hops-1) == 0 {
		p.landmark = p.triangle
	}
	p.hops++
	p.previous, p.triangle = p.triangle, triangle
	return p
}

// cut takes what lies beyond a plane from the current polygon, and makes it wait as the piece next.
func (c *cover) cut(origin, outward vec.V3, next piece) {
	isBeyond := false
	for _, point := range c.current {
		isBeyond = isBeyond || point.Sub(origin).Dot(outward) > 0
	}
	if !isBeyond {
		return
	}
	next.start = len(c.points)
	c.pieces = append(c.pieces, next)
	inside := c.inside[:0]
	from := c.current[len(c.current)-1]
	fromHeight := from.Sub(origin).Dot(outward)
	reachesInside := false
	for _, to := range c.current {
		toHeight := to.Sub(origin).Dot(outward)
		if fromHeight < 0 && toHeight > 0 || fromHeight > 0 && toHeight < 0 {
			crossing := from.Add(to.Sub(from).Scale(fromHeight / (fromHeight - toHeight)))
			inside = append(inside, crossing)
			c.points = append(c.points, crossing)
		}
		if !(toHeight > 0) {
			inside = append(inside, to)
		}
		if !(toHeight < 0) {
			c.points = append(c.points, to)
		}
		reachesInside = reachesInside || toHeight < 0
		from, fromHeight = to, toHeight
	}
	if !reachesInside {
		inside = inside[:0]
	}
	c.current, c.inside = inside, c.current
}

// search sends the current polygon to the triangle round about that is nearest to its furthest point, and reports
// whether that one is near enough. The walk can lose its way at creases.
func (c *cover) search(p piece, furthest vec.V3) bool {
	if p.searches == mostSearches {
		return false
	}
	best, bestSq := int32(none), math.Inf(1)
	c.nearby = c.sheet.around(p.triangle, c.nearby[:0])
	var f frame
	for _, t := range c.nearby {
		corners := c.sheet.shape(t)
		f.set(corners[1].Sub(corners[0]), corners[2].Sub(corners[0]))
		if distSq := f.distSq(furthest.Sub(corners[0])); distSq < bestSq {
			best, bestSq = t, distSq
		}
	}
	if best == none || best == p.triangle {
		return false
	}
	next := piece{start: len(c.points), triangle: best, previous: none, landmark: none, searches: p.searches + 1}
	c.pieces = append(c.pieces, next)
	c.points = append(c.points, c.current...)
	return true
}
