package fracture

import (
	"cmp"

	"ksbuild/internal/geom/disjoint"
)

// side is an edge of one facet: side 3f+k leads from corner k of facet f to the next.
type side int32

func (s side) facet() int32 { return int32(s / 3) }

func (s side) ends(facets []facet) (from, to uint32) {
	points := &facets[s/3].points
	return points[s%3], points[(s+1)%3]
}

// sharedEdge is the sides that lie between two points.
type sharedEdge struct {
	sides []side
	// balance is how many more of them run from the higher point to the lower than back.
	// It is 0 unless the edge is open.
	balance int
}

// edgeList is the edges of some facets, in the order in which they are met.
type edgeList struct {
	edges  []sharedEdge
	facets int
}

func (d *draft) findEdges() edgeList { return findEdges(d.facets) }

func findEdges(facets []facet) edgeList {
	var table edgeTable
	table.reset(len(facets) * 3 / 2)
	list := edgeList{facets: len(facets)}
	for s := range side(3 * len(facets)) {
		from, to := s.ends(facets)
		n, added := table.number(int32(from), int32(to))
		if added {
			list.edges = append(list.edges, sharedEdge{})
		}
		e := &list.edges[n]
		e.sides = append(e.sides, s)
		e.balance += cmp.Compare(from, to)
	}
	return list
}

func (l edgeList) open() (open []sharedEdge) {
	for _, e := range l.edges {
		if e.balance != 0 {
			open = append(open, e)
		}
	}
	return open
}

// joinFacets joins the facets at each edge that joins accepts.
func (l edgeList) joinFacets(joins func(*sharedEdge) bool) disjoint.Sets[int32] {
	joined := disjoint.New[int32](l.facets)
	for i := range l.edges {
		if e := &l.edges[i]; joins(e) {
			for _, s := range e.sides[1:] {
				joined.Unite(e.sides[0].facet(), s.facet())
			}
		}
	}
	return joined
}
