package check

import (
	"math"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
)

// solid is a part in world space.
type solid struct {
	shape *collider.Shape
	vec.Affine
}

func place(pose vec.Affine, part *collider.Part) solid {
	return solid{&part.Shape, pose.Mul(vec.TRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation), vec.From64(part.Scale)))}
}

// support returns the solid's furthest point in a direction.
func (s *solid) support(direction vec.V3) vec.V3 {
	d := s.M.Transpose().Apply(direction)
	var p vec.V3
	switch shape := s.shape; shape.Type {
	case collider.Box:
		half := vec.From32(shape.Size).Scale(0.5)
		p = vec.V3{X: math.Copysign(half.X, d.X), Y: math.Copysign(half.Y, d.Y), Z: math.Copysign(half.Z, d.Z)}
	case collider.Sphere, collider.Capsule:
		p = d.Unit().Scale(float64(shape.Radius))
		p.Y += math.Copysign(max(0, float64(float64(shape.Height)/2)-float64(shape.Radius)), d.Y)
	default:
		best := math.Inf(-1)
		for _, v := range shape.Mesh.Vertices {
			if reach := vec.From32(v).Dot(d); reach > best {
				best, p = reach, vec.From32(v)
			}
		}
	}
	return s.Apply(p)
}

// intersects reports whether two convex sets surely overlap, given the support of
// their difference. It is the Gilbert-Johnson-Keerthi search for a simplex around the origin.
func intersects(support func(vec.V3) vec.V3) bool {
	// An oblique start keeps the simplex from going flat on boxes that share axes.
	simplex := make([]vec.V3, 1, 4)
	simplex[0] = support(vec.V3{X: 0.53, Y: 0.71, Z: 0.46})
	direction := simplex[0].Neg()
	for range 48 {
		if direction == (vec.V3{}) {
			return true
		}
		a := support(direction)
		if !(a.Dot(direction) > 0) {
			return false
		}
		simplex, direction = nearest(append(simplex, a))
	}
	return false
}

// nearest reduces a simplex, whose last point is the newest, to the part that
// faces the origin, and returns the direction from it to the origin.
func nearest(s []vec.V3) ([]vec.V3, vec.V3) {
	a := s[len(s)-1]
	toOrigin := a.Neg()
	switch len(s) {
	case 2:
		if edge := s[0].Sub(a); edge.Dot(toOrigin) > 0 {
			return s, edge.Cross(toOrigin).Cross(edge)
		}
		return append(s[:0], a), toOrigin
	case 3:
		b, c := s[0], s[1]
		normal := b.Sub(a).Cross(c.Sub(a))
		pastB, pastC := b.Sub(a).Cross(normal).Dot(toOrigin) > 0, normal.Cross(c.Sub(a)).Dot(toOrigin) > 0
		switch {
		case pastC && c.Sub(a).Dot(toOrigin) > 0:
			return nearest(append(s[:0], c, a))
		case pastB || pastC || normal == (vec.V3{}):
			return nearest(append(s[:0], b, a))
		}
		return s, normal.Scale(normal.Dot(toOrigin))
	}
	for i := range 3 {
		b, c, opposite := s[i], s[(i+1)%3], s[(i+2)%3]
		normal := b.Sub(a).Cross(c.Sub(a))
		if normal.Dot(opposite.Sub(a)) > 0 {
			normal = normal.Neg()
		}
		if normal.Dot(toOrigin) > 0 {
			return nearest(append(s[:0], b, c, a))
		}
	}
	return s, vec.V3{}
}
