package simplify

import "ksbuild/internal/geom/vec"

// partShare is how far a separate part may change, as a share of its diagonal. A pebble keeps its bulk that way.
const partShare = 0.08

// partLimits returns, by vertex, the tolerance or the share of its part's size, whichever is less.
func partLimits(s *source, tolerance float64) []float64 {
	limits := make([]float64, len(s.Vertices))
	// Each vertex points to an earlier one of its part, or to itself.
	parents := make([]uint32, len(s.Vertices))
	for v := range parents {
		parents[v] = uint32(v)
	}
	root := func(v uint32) uint32 {
		for parents[v] != v {
			parents[v] = parents[parents[v]]
			v = parents[v]
		}
		return v
	}
	for _, corners := range s.Triangles {
		a, b, c := root(corners[0]), root(corners[1]), root(corners[2])
		first := min(a, b, c)
		parents[a], parents[b], parents[c] = first, first, first
	}
	// From here on, parents holds the parts' numbers.
	var boxes [][2]vec.V3
	for v, p := range s.Vertices {
		if parents[v] == uint32(v) {
			parents[v] = uint32(len(boxes))
			boxes = append(boxes, [2]vec.V3{p, p})
			continue
		}
		parents[v] = parents[parents[v]]
		box := &boxes[parents[v]]
		box[0], box[1] = box[0].Min(p), box[1].Max(p)
	}
	for v, part := range parents {
		limits[v] = min(tolerance, partShare*boxes[part][1].Sub(boxes[part][0]).Len())
	}
	return limits
}
