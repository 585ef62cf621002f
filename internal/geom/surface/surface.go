// Package surface is the triangle mesh that cooking works on.
package surface

import "ksbuild/internal/geom/vec"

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
