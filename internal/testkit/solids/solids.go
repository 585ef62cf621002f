// Package solids makes the pieces of a modular kit, for tests and benchmarks. Each is centred on its origin.
package solids

import (
	"ksbuild/hull"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

// Box returns a closed box of some full lengths.
func Box(x, y, z float64) *surface.Mesh { return BevelledBox(x, y, z, 0) }

// BevelledBox returns a box whose edges are cut back by a width on both their faces.
func BevelledBox(x, y, z, width float64) *surface.Mesh {
	var points [][3]float32
	for corner := range 8 {
		signs := vec.V3{X: float64(corner&1*2 - 1), Y: float64(corner&2 - 1), Z: float64(corner&4/2 - 1)}
		for _, inset := range []vec.V3{{Y: 1, Z: 1}, {X: 1, Z: 1}, {X: 1, Y: 1}} {
			points = append(points, vec.V3{X: x, Y: y, Z: z}.Scale(0.5).Sub(inset.Scale(width)).Mul(signs).To32())
		}
	}
	h, err := hull.Build(points, hull.Options{KeepFlat: true})
	if err != nil {
		panic(err)
	}
	m := &surface.Mesh{Triangles: h.Triangles, Labels: make([]int32, len(h.Triangles))}
	for _, v := range h.Vertices {
		m.AddVertex(vec.From32(v))
	}
	return m
}

// Sheet returns a rectangle that faces +Y.
func Sheet(x, z float64) *surface.Mesh {
	x, z = x/2, z/2
	return &surface.Mesh{
		Vertices:  []vec.V3{{X: -x, Z: -z}, {X: -x, Z: z}, {X: x, Z: z}, {X: x, Z: -z}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		Labels:    []int32{0, 0},
	}
}

// WithoutUnderside returns a mesh without the faces that look straight down.
func WithoutUnderside(m *surface.Mesh) *surface.Mesh {
	out := &surface.Mesh{Vertices: m.Vertices}
	for t, corners := range m.Triangles {
		if m.Normal(t).Y > -0.99 {
			out.Add(corners, m.Labels[t])
		}
	}
	return out
}

// Hills returns a height grid of so many cells of one size along X and Z.
func Hills(columns, rows int, cell float64, height func(x, z float64) float64) *surface.Mesh {
	m := &surface.Mesh{}
	for j := range rows + 1 {
		for i := range columns + 1 {
			x, z := float64(cell*float64(2*i-columns)/2), float64(cell*float64(2*j-rows)/2)
			here := m.AddVertex(vec.V3{X: x, Y: height(x, z), Z: z})
			if next := here + uint32(columns) + 1; i < columns && j < rows {
				m.Add([3]uint32{here, next, here + 1}, 0)
				m.Add([3]uint32{here + 1, next, next + 1}, 0)
			}
		}
	}
	return m
}

// Primitive returns a mesh for a gltftest.Builder.
func Primitive(m *surface.Mesh, material gltftest.Ref) gltftest.Primitive {
	p := gltftest.Primitive{Triangles: m.Triangles, Material: material}
	for _, v := range m.Vertices {
		p.Vertices = append(p.Vertices, v.To32())
	}
	return p
}
