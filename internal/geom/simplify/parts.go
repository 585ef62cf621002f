package simplify

import (
	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/vec"
)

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
	partOf, count := disjoint.OfTriangles(len(s.Vertices), s.Triangles).Labels()
	boxes := make([][2]vec.V3, 0, count)
	for v, p := range s.Vertices {
		if int(partOf[v]) == len(boxes) { // the first vertex of its part
			boxes = append(boxes, [2]vec.V3{p, p})
		}
		box := &boxes[partOf[v]]
		box[0], box[1] = box[0].Min(p), box[1].Max(p)
	}
	limits := make([]float64, len(boxes))
	for part, box := range boxes {
		limits[part] = min(tolerance, partShare*box[1].Sub(box[0]).Len())
	}
	return parts{of: partOf, limits: limits}
}
