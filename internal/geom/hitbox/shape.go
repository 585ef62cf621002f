package hitbox

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Shape is a box that is grown by a radius. A Box has no radius, a Capsule's
// box is a segment along Y, and a Sphere's is a point.
type Shape struct {
	Kind     Kind
	Center   vec.V3
	Rotation vec.Quat
	Half     vec.V3 // half of the box's sides
	Radius   float64
}

// Area returns the area of the surface. Over all directions, the outline of a convex
// shape is a quarter of that, so it is in proportion to how many stray shots hit it.
func (s *Shape) Area() float64 {
	h, r := s.Half, s.Radius
	faces := float64(8 * h.Dot(vec.V3{X: h.Y, Y: h.Z, Z: h.X}))
	return faces + float64(4*math.Pi*r*(h.X+h.Y+h.Z+r))
}

// Outside returns the sum of the distances from the shape to some points. One that is inside adds 0.
// farSum is the same for the parts of those distances that are beyond near.
func (s *Shape) Outside(points []vec.V3, near float64) (sum, farSum float64) {
	axes := s.Rotation.Mat()
	radiusSq := float64(s.Radius * s.Radius)
	for _, p := range points {
		p = p.Sub(s.Center)
		beyond := vec.V3{
			X: excess(p.Dot(axes.X), s.Half.X),
			Y: excess(p.Dot(axes.Y), s.Half.Y),
			Z: excess(p.Dot(axes.Z), s.Half.Z),
		}
		if distSq := beyond.Dot(beyond); distSq > radiusSq {
			distance := math.Sqrt(distSq) - s.Radius
			sum += distance
			farSum += excess(distance, near)
		}
	}
	return sum, farSum
}

// Inside returns the sum of the depths of some points in the shape. One that is outside adds 0.
func (s *Shape) Inside(points ...vec.V3) float64 {
	axes := s.Rotation.Mat()
	radiusSq := float64(s.Radius * s.Radius)
	sum := 0.0
	for _, p := range points {
		p = p.Sub(s.Center)
		if s.Kind == Box {
			depth := s.Half.Sub(vec.V3{X: p.Dot(axes.X), Y: p.Dot(axes.Y), Z: p.Dot(axes.Z)}.Abs())
			if depth.X > 0 && depth.Y > 0 && depth.Z > 0 {
				sum += depth.Smallest()
			}
			continue
		}
		beyond := vec.V3{X: p.Dot(axes.X), Y: excess(p.Dot(axes.Y), s.Half.Y), Z: p.Dot(axes.Z)}
		if distSq := beyond.Dot(beyond); distSq < radiusSq {
			sum += s.Radius - math.Sqrt(distSq)
		}
	}
	return sum
}

// excess returns by how much x is beyond half on either side, or 0. It has no branch to mispredict.
func excess(x, half float64) float64 {
	over := math.Abs(x) - half
	return float64((over + math.Abs(over)) / 2)
}

// boundsAlong returns the box around some points, in turned axes.
func boundsAlong(points []vec.V3, axes vec.Quat) bounds {
	into := axes.Inverse().Mat()
	first := into.Apply(points[0])
	b := bounds{first, first}
	for _, p := range points {
		p = into.Apply(p)
		b = bounds{b.lo.Min(p), b.hi.Max(p)}
	}
	return b
}

// around returns a first guess at a shape with a given rotation.
func around(points []vec.V3, kind Kind, rotation vec.Quat, thinnest float64) Shape {
	b := boundsAlong(points, rotation)
	half := b.hi.Sub(b.lo).Scale(0.5).Max(vec.One.Scale(thinnest))
	s := Shape{Kind: kind, Center: rotation.Rotate(b.lo.Add(b.hi).Scale(0.5)), Rotation: rotation}
	switch kind {
	case Box:
		s.Half = half
	case Capsule:
		s.Radius = max(half.X, half.Z)
		s.Half.Y = max(half.Y-float64(s.Radius/2), 0)
	default:
		s.Radius = half.Largest()
	}
	return s
}
