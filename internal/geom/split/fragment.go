package split

import (
	"slices"

	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// facet is a face of the solid, or what cuts have left of one.
type facet struct {
	points []vec.V3 // a convex polygon
	face   int32
}

func (f *facet) center() vec.V3 { return vec.Mean(f.points) }

func (f *facet) area() float64 {
	var twice vec.V3
	for i := 2; i < len(f.points); i++ {
		twice = twice.Add(f.points[i-1].Sub(f.points[0]).Cross(f.points[i].Sub(f.points[0])))
	}
	return float64(twice.Len() / 2)
}

// fragment is the part of one body that lies in a convex cell. It is not changed once made.
type fragment struct {
	body   int32
	cell   convex.Cell
	facets []facet
	// corners are those of its convex hull. Each is a corner of a facet, or one of the
	// cell that is inside the body. Without those, hulls would leave a thick body hollow.
	corners [][3]float32
	lo, hi  vec.V3
}

// bodies returns a fragment for each body of the solid.
func (s *search) bodies() []*fragment {
	var byBody [][]facet
	for i := range s.Faces {
		f := &s.Faces[i]
		for int(f.Body) >= len(byBody) {
			byBody = append(byBody, nil)
		}
		byBody[f.Body] = append(byBody[f.Body], facet{f.Corners[:], int32(i)})
	}
	byBody = slices.DeleteFunc(byBody, func(facets []facet) bool { return facets == nil })
	fragments := make([]*fragment, len(byBody))
	s.workers.Each(len(byBody), func(i int) {
		f := &fragment{body: s.Faces[byBody[i][0].face].Body, facets: byBody[i]}
		f.wrap(nil)
		margin := vec.One.Scale(s.Diagonal / 16)
		f.cell = convex.Box(f.lo.Sub(margin), f.hi.Add(margin))
		fragments[i] = f
	})
	return fragments
}

// wrap sets the corners, from the facets and some more points.
func (f *fragment) wrap(points [][3]float32) {
	points = slices.Grow(points, 4*len(f.facets))
	for i := range f.facets {
		for _, p := range f.facets[i].points {
			points = append(points, p.To32())
		}
	}
	f.corners = hullOf(points, 0).Vertices
	f.lo, f.hi = vec.Bounds(f.corners)
}

// hullOf takes points that exist and are finite.
func hullOf(points [][3]float32, maxVertices int) *hull.Hull {
	h, _ := hull.Build(points, hull.Options{MaxVertices: maxVertices, KeepFlat: true})
	return h
}

// newFragment returns nil if nothing of the body is in the cell.
func (s *search) newFragment(body int32, cell convex.Cell, facets []facet) *fragment {
	var inner [][3]float32
	for _, corner := range cell.Corners {
		if s.holdsCorner(body, &cell, corner) {
			inner = append(inner, corner.To32())
		}
	}
	if len(facets)+len(inner) == 0 {
		return nil
	}
	f := &fragment{body: body, cell: cell, facets: facets}
	f.wrap(inner)
	return f
}

// holdsCorner reports whether a body fills a corner of a cell. Cuts follow
// faces, so the corner is often on the surface, with the body on either side.
func (s *search) holdsCorner(body int32, cell *convex.Cell, corner vec.V3) bool {
	atCorner := s.BodyContains(body, corner)
	justWithin := s.BodyContains(body, corner.Add(cell.Center().Sub(corner).Scale(0.01)))
	if atCorner == justWithin {
		return atCorner
	}
	near, _ := s.Nearest(corner, 0)
	if near.Sub(corner).Len() <= s.snap {
		return justWithin
	}
	return atCorner
}

// height is Plane.Height, with the points that are all but on the plane exactly on it.
// Else rounding would leave a sliver of a floor with its walls, and their hull would span the room.
func (s *search) height(plane convex.Plane, p vec.V3) float64 {
	if h := plane.Height(p); h > s.snap || h < -s.snap {
		return h
	}
	return 0
}

// cutFragment returns what lies below a plane, and above it.
func (s *search) cutFragment(f *fragment, plane convex.Plane) (sides [2][]*fragment) {
	var isBelow, isAbove bool
	for _, corner := range f.corners {
		h := s.height(plane, vec.From32(corner))
		isBelow = isBelow || h < 0
		isAbove = isAbove || h > 0
	}
	if !isAbove {
		return [2][]*fragment{{f}, nil}
	}
	facets := s.cutFacets(f, plane)
	if !isBelow && len(facets[0]) == 0 {
		return [2][]*fragment{nil, {f}}
	}
	s.workers.Each(2, func(side int) {
		cell := f.cell.Below([]convex.Plane{plane, plane.Flipped()}[side])
		sides[side] = s.separate(f.body, cell, facets[side])
	})
	return sides
}

func (s *search) cutFacets(f *fragment, plane convex.Plane) (sides [2][]facet) {
	var heights []float64
	for _, facet := range f.facets {
		heights = heights[:0]
		var isBelow, isAbove bool
		for _, p := range facet.points {
			h := s.height(plane, p)
			heights = append(heights, h)
			isBelow = isBelow || h < 0
			isAbove = isAbove || h > 0
		}
		switch {
		case isBelow && isAbove:
			sides[0] = append(sides[0], facet.clipped(heights, -1))
			sides[1] = append(sides[1], facet.clipped(heights, 1))
		case isAbove, !isBelow && s.hasBodyAbove(f.body, &facet, plane):
			sides[1] = append(sides[1], facet)
		default:
			sides[0] = append(sides[0], facet)
		}
	}
	return sides
}

// hasBodyAbove decides the side of a facet that lies in a plane: it goes with what it bounds.
func (s *search) hasBodyAbove(body int32, f *facet, plane convex.Plane) bool {
	return s.BodyContains(body, f.center().Add(plane.Normal.Scale(s.Noise)))
}

// clipped returns the part whose heights have a sign.
func (f *facet) clipped(heights []float64, sign float64) facet {
	points := make([]vec.V3, 0, len(f.points)+1)
	for i, p := range f.points {
		next := (i + 1) % len(f.points)
		if heights[i]*sign >= 0 {
			points = append(points, p)
		}
		if heights[i]*heights[next] < 0 {
			points = append(points, convex.Crossing(p, f.points[next], heights[i], heights[next]))
		}
	}
	return facet{points, f.face}
}
