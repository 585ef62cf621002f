package surface

import (
	"slices"
)

// LongestEdge returns the length of the longest edge.
func (m *Mesh) LongestEdge() (length float64) {
	for e := range Edge(3 * len(m.Triangles)) {
		from, to := m.Ends(e)
		length = max(length, m.Vertices[to].Sub(m.Vertices[from]).Len())
	}
	return length
}

// Subdivided returns the same surface with no edge over a length. Each triangle is
// halved across its longest edge (Rivara, 1984), which keeps it no sharper than half
// its angle. Both triangles at an edge halve it at the same vertex, so no crack opens.
func (m *Mesh) Subdivided(longest float64) *Mesh {
	out := &Mesh{Vertices: slices.Clone(m.Vertices)}
	middles := map[[2]uint32]uint32{}
	middleOf := func(a, b uint32) uint32 {
		key := [2]uint32{min(a, b), max(a, b)}
		middle, known := middles[key]
		if !known {
			middle = out.AddVertex(out.Vertices[a].Add(out.Vertices[b]).Scale(0.5))
			middles[key] = middle
		}
		return middle
	}
	var pending [][3]uint32
	for i, whole := range m.Triangles {
		pending = append(pending, whole)
		for len(pending) > 0 {
			t, length := out.fromLongestEdge(pending[len(pending)-1])
			pending = pending[:len(pending)-1]
			if length <= longest {
				out.Add(t, m.Labels[i])
				continue
			}
			middle := middleOf(t[0], t[1])
			pending = append(pending, [3]uint32{middle, t[1], t[2]}, [3]uint32{t[0], middle, t[2]})
		}
	}
	return out
}

// fromLongestEdge turns a triangle so that its longest edge is the first.
func (m *Mesh) fromLongestEdge(t [3]uint32) (turned [3]uint32, length float64) {
	turned = t
	for range 3 {
		if edge := m.Vertices[t[1]].Sub(m.Vertices[t[0]]).Len(); edge > length {
			turned, length = t, edge
		}
		t = [3]uint32{t[1], t[2], t[0]}
	}
	return turned, length
}
