package split

import (
	"math"
	"slices"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// outline is a piece's points and edges, thinned out to try many planes on.
type outline struct {
	points []vec.V3
	edges  [][2]int32
}

// outlinePoints is about how many points stand for a detailed piece.
const outlinePoints = 60

func (s *search) outlineOf(p *piece) *outline {
	o := new(outline)
	number := o.numberEach()
	if facetCount(p) > outlinePoints*3/2 {
		number = o.numberByGrid(p)
	}
	var keys []uint32
	for _, f := range p.fragments {
		for _, facet := range f.facets {
			last := number(facet.points[len(facet.points)-1])
			for _, point := range facet.points {
				next := number(point)
				if next != last {
					keys = append(keys, uint32(min(next, last))<<16|uint32(max(next, last)))
				}
				last = next
			}
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		o.edges = append(o.edges, [2]int32{int32(key >> 16), int32(key & 0xffff)})
	}
	// The hull's main corners must be there, also those that are inside the solid or were thinned away.
	for _, corner := range p.rough {
		if i := number(vec.From32(corner)); o.points[i].To32() != corner || !o.hasEdgeAt(i) {
			o.edges = append(o.edges, [2]int32{int32(len(o.points)), int32(len(o.points))})
			o.points = append(o.points, vec.From32(corner))
		}
	}
	return o
}

func (o *outline) hasEdgeAt(point int32) bool {
	return slices.ContainsFunc(o.edges, func(e [2]int32) bool { return e[0] == point || e[1] == point })
}

func facetCount(p *piece) (count int) {
	for _, f := range p.fragments {
		count += len(f.facets)
	}
	return count
}

// numberEach returns a function that numbers distinct points.
func (o *outline) numberEach() func(vec.V3) int32 {
	numbers := map[[3]float32]int32{}
	return func(p vec.V3) int32 {
		i, ok := numbers[p.To32()]
		if !ok {
			i = int32(len(o.points))
			numbers[p.To32()] = i
			o.points = append(o.points, p)
		}
		return i
	}
}

// numberByGrid returns a function that gives one number to the points in a cell of a grid.
// The point that is furthest from the piece's centre stands for them.
func (o *outline) numberByGrid(p *piece) func(vec.V3) int32 {
	const mostCells = 31 // along an axis
	area := 0.0
	for _, f := range p.fragments {
		stride := 1 + len(f.facets)/256
		for i := 0; i < len(f.facets); i += stride {
			area += float64(f.facets[i].area() * float64(stride))
		}
	}
	size, center := p.hi.Sub(p.lo), p.center()
	scale := 1 / max(math.Sqrt(1.5*area/outlinePoints), size.Largest()/mostCells)
	last := size.Scale(scale)
	columns, rows := int(last.X)+1, int(last.Y)+1
	numbers := make([]uint16, columns*rows*(int(last.Z)+1)) // from 1
	return func(point vec.V3) int32 {
		q := point.Sub(p.lo).Scale(scale)
		x, y, z := min(max(int(q.X), 0), columns-1), min(max(int(q.Y), 0), rows-1), min(max(int(q.Z), 0), int(last.Z))
		number := &numbers[(z*rows+y)*columns+x]
		if *number == 0 {
			o.points = append(o.points, point)
			*number = uint16(len(o.points))
		}
		known := &o.points[*number-1]
		if out, was := point.Sub(center), known.Sub(center); out.Dot(out) > was.Dot(was) {
			*known = point
		}
		return int32(*number) - 1
	}
}

// halves returns the points of the two hulls that a plane would make.
func (s *search) halves(o *outline, plane convex.Plane) (sides [2][][3]float32) {
	heights, isTaken := make([]float64, len(o.points)), make([][2]bool, len(o.points))
	for i, p := range o.points {
		heights[i] = s.height(plane, p)
	}
	sides[0] = make([][3]float32, 0, len(o.points)+32)
	sides[1] = make([][3]float32, 0, len(o.points)+32)
	for _, e := range o.edges {
		a, b := heights[e[0]], heights[e[1]]
		if a*b < 0 {
			crossing := convex.Crossing(o.points[e[0]], o.points[e[1]], a, b).To32()
			sides[0] = append(sides[0], crossing)
			sides[1] = append(sides[1], crossing)
		}
		for _, point := range e {
			h := heights[point]
			if h == 0 { // it belongs to each side that an edge leads to
				h = a + b
			}
			side := 0
			if h > 0 {
				side = 1
			}
			if h != 0 && !isTaken[point][side] {
				isTaken[point][side] = true
				sides[side] = append(sides[side], o.points[point].To32())
			}
		}
	}
	return sides
}

// balance is how much more the costlier half counts.
const balance = 0.3

// try estimates what a piece would cost if it were cut along a plane. It may stop at any number above limit.
func (s *search) try(p *piece, o *outline, plane convex.Plane, limit float64) float64 {
	halves := s.halves(o, plane)
	if len(halves[0]) == 0 || len(halves[1]) == 0 {
		return math.Inf(1)
	}
	if len(halves[0]) < len(halves[1]) { // the larger is the likelier to pass the limit alone
		halves[0], halves[1] = halves[1], halves[0]
		plane = plane.Flipped()
	}
	var costs [2]float64
	for side, points := range halves {
		sides := sidesOf(s.Closed(hullOf(points, 0)))
		for i := range p.probes {
			r := &p.probes[i]
			end := r.from.Add(r.along.Scale(r.length))
			if s.height(plane, r.from) < 0 || s.height(plane, end) < 0 {
				costs[side] += s.costAt(r, cover(sides, r.from, r.along, r.length, s.Noise))
			}
		}
		if costs[side]*(1+balance) > limit {
			return math.Inf(1)
		}
		plane = plane.Flipped()
	}
	// Of two cuts that help as little, as the first through a ring does, the more even one leads further.
	return costs[0] + costs[1] + float64(balance*max(costs[0], costs[1]))
}
