// Package surface is the triangle mesh that cooking works on.
package surface

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Mesh is a set of triangles, counter-clockwise seen from outside.
type Mesh struct {
	Vertices  []vec.V3
	Triangles [][3]uint32
	// Labels has a number for each triangle. It stands for what the triangle is made of and belongs to.
	Labels []int32
}

// Corners returns the vertices of a triangle.
func (m *Mesh) Corners(triangle int) [3]vec.V3 {
	t := &m.Triangles[triangle]
	return [3]vec.V3{m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]}
}

// Normal returns the unit normal of a triangle, or zero if it has no area.
func (m *Mesh) Normal(triangle int) vec.V3 {
	c := m.Corners(triangle)
	return c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Unit()
}

// Bounds returns the box around the vertices, of which there must be one.
func (m *Mesh) Bounds() (lo, hi vec.V3) {
	lo, hi = m.Vertices[0], m.Vertices[0]
	for _, v := range m.Vertices {
		lo, hi = lo.Min(v), hi.Max(v)
	}
	return lo, hi
}

// Add appends a triangle.
func (m *Mesh) Add(triangle [3]uint32, label int32) {
	m.Triangles = append(m.Triangles, triangle)
	m.Labels = append(m.Labels, label)
}

// AddVertex appends a vertex, and returns its number.
func (m *Mesh) AddVertex(v vec.V3) uint32 {
	m.Vertices = append(m.Vertices, v)
	return uint32(len(m.Vertices) - 1)
}

// Append adds the triangles of another mesh, with vertices of their own.
func (m *Mesh) Append(other *Mesh) {
	base := uint32(len(m.Vertices))
	m.Vertices = append(m.Vertices, other.Vertices...)
	m.Labels = append(m.Labels, other.Labels...)
	m.Triangles = slices.Grow(m.Triangles, len(other.Triangles))
	for _, t := range other.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{base + t[0], base + t[1], base + t[2]})
	}
}

// Transformed returns the mesh under a transform that does not mirror. It shares m's triangles and labels.
func (m *Mesh) Transformed(by vec.Affine) *Mesh {
	out := &Mesh{Vertices: make([]vec.V3, len(m.Vertices)), Triangles: m.Triangles, Labels: m.Labels}
	for i, v := range m.Vertices {
		out.Vertices[i] = by.Apply(v)
	}
	return out
}

// Split returns a mesh for each group of triangles, and for each of its vertices the one of m that it copies.
// groupOf has a number below groups for each triangle.
func (m *Mesh) Split(groupOf []int32, groups int) (parts []*Mesh, origins [][]uint32) {
	members := make([][]int32, groups)
	for t, group := range groupOf {
		members[group] = append(members[group], int32(t))
	}
	parts, origins = make([]*Mesh, groups), make([][]uint32, groups)
	copiedTo := make([]int, len(m.Vertices)) // the latest group to use each vertex, from 1
	copies := make([]uint32, len(m.Vertices))
	for group, triangles := range members {
		part := &Mesh{Triangles: make([][3]uint32, 0, len(triangles)), Labels: make([]int32, 0, len(triangles))}
		for _, t := range triangles {
			corners := m.Triangles[t]
			for k, v := range corners {
				if copiedTo[v] != group+1 {
					copiedTo[v] = group + 1
					copies[v] = part.AddVertex(m.Vertices[v])
					origins[group] = append(origins[group], v)
				}
				corners[k] = copies[v]
			}
			part.Add(corners, m.Labels[t])
		}
		parts[group] = part
	}
	return parts, origins
}

// Welded returns the mesh with one vertex for each position, and without unused
// vertices or triangles that have two corners in one place.
func (m *Mesh) Welded() *Mesh {
	firstAt := make(map[vec.V3]uint32, len(m.Vertices))
	same := make([]uint32, len(m.Vertices))
	for i, v := range m.Vertices {
		first, known := firstAt[v]
		if !known {
			first = uint32(i)
			firstAt[v] = first
		}
		same[i] = first
	}
	return m.Merged(same)
}

// Merged returns the mesh with each vertex v replaced by into[v], and without unused
// vertices or the triangles that have lost a corner.
func (m *Mesh) Merged(into []uint32) *Mesh {
	out := &Mesh{Triangles: make([][3]uint32, 0, len(m.Triangles)), Labels: make([]int32, 0, len(m.Triangles))}
	numbers := make([]uint32, len(m.Vertices)) // from 1
	for i, t := range m.Triangles {
		t = [3]uint32{into[t[0]], into[t[1]], into[t[2]]}
		if t[0] == t[1] || t[1] == t[2] || t[2] == t[0] {
			continue
		}
		for k, v := range t {
			if numbers[v] == 0 {
				numbers[v] = out.AddVertex(m.Vertices[v]) + 1
			}
			t[k] = numbers[v] - 1
		}
		out.Add(t, m.Labels[i])
	}
	return out
}
