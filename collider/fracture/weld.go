package fracture

import (
	"cmp"
	"slices"

	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/vec"
)

// crackWidth is the widest gap that counts as a seam, over the mesh's diagonal.
const crackWidth = 1e-5

// weld numbers the distinct positions in the order in which triangles use them.
func weld(m *Mesh) (points []vec.V3, triangles [][3]int32) {
	index, known := make(map[[3]float32]int32, len(m.Vertices)), make([]int32, len(m.Vertices))
	triangles = make([][3]int32, len(m.Triangles))
	for i, t := range m.Triangles {
		for k, v := range t {
			if known[v] == 0 {
				p := m.Vertices[v]
				if known[v] = index[p]; known[v] == 0 {
					points = append(points, vec.From32(p))
					known[v], index[p] = int32(len(points)), int32(len(points))
				}
			}
			triangles[i][k] = known[v] - 1
		}
	}
	return points, triangles
}

// mend welds the ends of open edges that only an exporter's rounding keeps apart.
func mend(points []vec.V3, triangles [][3]int32, open []uint64) {
	lo, hi := points[0], points[0]
	for _, p := range points {
		lo, hi = lo.Min(p), hi.Max(p)
	}
	var ends []int32
	for _, key := range open {
		ends = append(ends, int32(key>>32), int32(key))
	}
	// Few points are level along a slanted direction, so the sweep stays short.
	slant, width, joined := vec.V3{X: 0.53, Y: 0.61, Z: 0.58}, crackWidth*hi.Sub(lo).Len(), disjoint.New[int32](len(points))
	slices.SortFunc(ends, func(a, b int32) int {
		return cmp.Or(cmp.Compare(points[a].Dot(slant), points[b].Dot(slant)), cmp.Compare(a, b))
	})
	ends = slices.Compact(ends)
	for i, a := range ends {
		for _, b := range ends[i+1:] {
			if gap := points[b].Sub(points[a]); gap.Dot(slant) > width {
				break
			} else if gap.Len() <= width {
				joined.Unite(a, b)
			}
		}
	}
	for i, t := range triangles {
		triangles[i] = [3]int32{joined.Root(t[0]), joined.Root(t[1]), joined.Root(t[2])}
	}
}
