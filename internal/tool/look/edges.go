package look

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Edges returns the edges of a surface that are not inside a flat face.
func Edges(vertices [][3]float32, triangles [][3]uint32) (edges [][2]uint32) {
	const flatCos = 0.9995
	firstAt := map[[3]float32]uint32{}
	weld := func(v uint32) uint32 {
		if first, isKnown := firstAt[vertices[v]]; isKnown {
			return first
		}
		firstAt[vertices[v]] = v
		return v
	}
	type side struct {
		edge   int32
		normal [3]float32
	}
	open := map[[2]uint32]side{} // the edges that have met one triangle
	for _, t := range triangles {
		t = [3]uint32{weld(t[0]), weld(t[1]), weld(t[2])}
		a, b, c := vec.From32(vertices[t[0]]), vec.From32(vertices[t[1]]), vec.From32(vertices[t[2]])
		normal := b.Sub(a).Cross(c.Sub(a)).Unit()
		for k, from := range t {
			to := t[(k+1)%3]
			other, isShared := open[[2]uint32{to, from}]
			if !isShared {
				open[[2]uint32{from, to}] = side{int32(len(edges)), normal.To32()}
				edges = append(edges, [2]uint32{from, to})
				continue
			}
			delete(open, [2]uint32{to, from})
			if vec.From32(other.normal).Dot(normal) > flatCos {
				edges[other.edge] = [2]uint32{}
			}
		}
	}
	return slices.DeleteFunc(edges, func(edge [2]uint32) bool { return edge[0] == edge[1] })
}
