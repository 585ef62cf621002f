package hull

import (
	"math"
	"slices"

	"ksbuild/internal/geom/exact"
)

// merge joins triangles into polygons. Each grows from the largest triangle left
// and is measured against that triangle's plane, so that a gentle curve cannot
// creep into one face, as it does when neighbours are compared in pairs.
func (h *Hull) merge(distance float64) [][]uint32 {
	owner := make(map[[2]uint32]int, 3*len(h.Triangles))
	for i, t := range h.Triangles {
		for side := range 3 {
			owner[[2]uint32{t[side], t[(side+1)%3]}] = i
		}
	}
	taken := make([]bool, len(h.Triangles))
	next := make([]uint32, len(h.Vertices)) // around the polygon
	member := make([]int, len(h.Vertices))  // the last polygon to include each vertex, from 1
	var polygons [][]uint32
	var open [][2]uint32
	for _, first := range h.bySize() {
		if taken[first] {
			continue
		}
		taken[first] = true
		seed, id := h.Triangles[first], len(polygons)+1
		normal := h.normal(seed).Unit()
		for side, v := range seed {
			next[v], member[v] = seed[(side+1)%3], id
			open = append(open, [2]uint32{v, next[v]})
		}
		for len(open) > 0 {
			from, to := open[len(open)-1][0], open[len(open)-1][1]
			open = open[:len(open)-1]
			i := owner[[2]uint32{to, from}]
			t := h.Triangles[i]
			far := t[0] ^ t[1] ^ t[2] ^ from ^ to
			// Taking a vertex twice would pinch the loop, or bury a vertex inside it.
			if taken[i] || member[far] == id {
				continue
			}
			near := distance > 0 && math.Abs(normal.Dot(h.at(far).Sub(h.at(seed[0])))) <= distance && normal.Dot(h.normal(t)) > 0
			if near || exact.Orient(&h.Vertices[seed[0]], &h.Vertices[seed[1]], &h.Vertices[seed[2]], &h.Vertices[far]) == 0 {
				taken[i], member[far], next[from], next[far] = true, id, far, to
				open = append(open, [2]uint32{from, far}, [2]uint32{far, to})
			}
		}
		loop := []uint32{seed[0]}
		for v := next[seed[0]]; v != seed[0]; v = next[v] {
			loop = append(loop, v)
		}
		lowest := slices.Index(loop, slices.Min(loop))
		polygons = append(polygons, slices.Concat(loop[lowest:], loop[:lowest]))
	}
	slices.SortFunc(polygons, slices.Compare)
	return polygons
}
