package simplify

import "ksbuild/internal/geom/vec"

// partShare is how far a separate part may change, as a share of its diagonal. A pebble keeps its bulk that way.
const partShare = 0.08

// parts are the connected pieces of a mesh.
type parts struct {
	of     []uint32  // by vertex
	limits []float64 // by part: the tolerance or the share of its size, whichever is less
}

// limitAt returns how far the surface at a vertex should move at most.
func (p *parts) limitAt(v uint32) float64 { return p.limits[p.of[v]] }

func findParts(s *source, tolerance float64) parts {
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
	limits := make([]float64, len(boxes))
	for part, box := range boxes {
		limits[part] = min(tolerance, partShare*box[1].Sub(box[0]).Len())
	}
	return parts{of: parents, limits: limits}
}
