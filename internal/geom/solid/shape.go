package solid

import (
	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// HullShape returns the shape of a convex hull. One with no triangles is flat, and is given a hair of thickness.
func (s *Solid) HullShape(vertices [][3]float32, triangles [][3]uint32) Shape {
	if len(triangles) == 0 {
		thick, _ := hull.Build(vertices, hull.Options{Thickness: s.Noise / 2}) // a hull has points, and they are finite
		vertices, triangles = thick.Vertices, thick.Triangles
	}
	corners := make([]vec.V3, len(vertices))
	for i, v := range vertices {
		corners[i] = vec.From32(v)
	}
	return Shape{Cell: convex.FromMesh(corners, triangles)}
}

// RoundShape returns all that is within a radius of the segment from a to b.
func RoundShape(a, b vec.V3, radius float64) Shape {
	margin := vec.One.Scale(radius)
	return Shape{Cell: convex.Box(a.Min(b).Sub(margin), a.Max(b).Add(margin)), Core: [2]vec.V3{a, b}, Radius: radius}
}
