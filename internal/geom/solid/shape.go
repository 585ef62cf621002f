package solid

import (
	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// Closed returns a hull or, if that is flat and has no triangles, one whose thickness is only noise.
func (s *Solid) Closed(h *hull.Hull) *hull.Hull {
	if len(h.Triangles) == 0 {
		h, _ = hull.Build(h.Vertices, hull.Options{Thickness: s.Noise / 2}) // a hull has points, and they are finite
	}
	return h
}

// HullShape returns the shape of a hull that has triangles.
func HullShape(h *hull.Hull) Shape {
	corners := make([]vec.V3, len(h.Vertices))
	for i, v := range h.Vertices {
		corners[i] = vec.From32(v)
	}
	return Shape{Cell: convex.FromMesh(corners, h.Triangles)}
}

// RoundShape returns all that is within a radius of the segment from a to b.
func RoundShape(a, b vec.V3, radius float64) Shape {
	margin := vec.One.Scale(radius)
	return Shape{Cell: convex.Box(a.Min(b).Sub(margin), a.Max(b).Add(margin)), Core: [2]vec.V3{a, b}, Radius: radius}
}
