// Package collide casts rays and sweeps convex shapes against single shapes. No query allocates,
// and every loop is bounded, so that none hangs on numbers that make no sense.
package collide

import (
	"math"

	"ksbuild/internal/geom/vec"
)

type kind uint8

const (
	capsule kind = iota // or a sphere
	box
	hull
	halfSpace
	triangles
)

// Shape is a shape in its own space. It does not change, so any number of solids may share it.
type Shape struct {
	kind kind
	// lo and hi bound the shape without its radius. For a capsule they are the ends of its axis.
	lo, hi vec.V3
	radius float64

	points  [][3]float32 // of a hull, or of a mesh
	planes  []plane      // of a hull
	surface *surface
}

// plane has the points p with normal.Dot(p) = offset. The normal points out.
type plane struct {
	normal vec.V3
	offset float64
}

// Capsule returns a capsule along Y, whose height includes its caps. One that is no higher than it is wide is a sphere.
func Capsule(radius, height float64) Shape {
	end := vec.V3{Y: max(float64(height/2)-radius, 0)}
	return Shape{kind: capsule, lo: end.Neg(), hi: end, radius: radius}
}

// Box returns a box with some full lengths.
func Box(size vec.V3) Shape { return Shape{kind: box, lo: size.Scale(-0.5), hi: size.Scale(0.5)} }

// HalfSpace returns all that is below Y = 0.
func HalfSpace() Shape {
	const far = 1e9 // for its bounds
	return Shape{kind: halfSpace, lo: vec.One.Scale(-far), hi: vec.V3{X: far, Z: far}}
}

// Hull returns the convex solid that some triangles enclose. It keeps the vertices.
func Hull(vertices [][3]float32, faces [][3]uint32) Shape {
	s := Shape{kind: hull, points: vertices}
	s.lo, s.hi = vec.Bounds(vertices)
	seen := make(map[[3]float32]bool, len(faces)) // the triangles of one face need one plane
	for _, f := range faces {
		a, b, c := vec.From32(vertices[f[0]]), vec.From32(vertices[f[1]]), vec.From32(vertices[f[2]])
		normal := b.Sub(a).Cross(c.Sub(a)).Unit()
		if key := normal.To32(); !seen[key] && key != [3]float32{} {
			seen[key] = true
			s.planes = append(s.planes, plane{normal, normal.Dot(a)})
		}
	}
	return s
}

// IsConvex reports whether the shape is a bounded convex solid.
func (s *Shape) IsConvex() bool { return s.kind <= hull }

// CanProbe reports whether the shape can be swept or tested against others. A mesh then counts as its hull.
func (s *Shape) CanProbe() bool { return s.IsConvex() || s.points != nil }

// support returns a point that is furthest in a direction, without the radius.
func (s *Shape) support(d vec.V3) vec.V3 {
	if s.points == nil {
		pick := func(d, lo, hi float64) float64 {
			if d < 0 {
				return lo
			}
			return hi
		}
		return vec.V3{X: pick(d.X, s.lo.X, s.hi.X), Y: pick(d.Y, s.lo.Y, s.hi.Y), Z: pick(d.Z, s.lo.Z, s.hi.Z)}
	}
	best, furthest := 0, math.Inf(-1)
	for i := range s.points {
		if along := widen(&s.points[i]).Dot(d); along > furthest {
			best, furthest = i, along
		}
	}
	return widen(&s.points[best])
}

// widen is vec.From32 without a copy of the array.
func widen(p *[3]float32) vec.V3 { return vec.V3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])} }

// Solid is a shape at a place.
type Solid struct {
	*Shape
	toWorld vec.Affine
	// rows are those of the inverse of toWorld.M.
	rows [3]vec.V3
}

// Place puts the solid at a pose, with a positive scale that is 1 for a capsule.
func (s *Solid) Place(position vec.V3, rotation vec.Quat, scale vec.V3) {
	turn := rotation.Mat()
	s.toWorld = vec.Affine{M: turn.Scaled(scale), T: position}
	s.rows = [3]vec.V3{turn.X.Scale(1 / scale.X), turn.Y.Scale(1 / scale.Y), turn.Z.Scale(1 / scale.Z)}
}

func (s *Solid) directionToLocal(d vec.V3) vec.V3 {
	return vec.V3{X: s.rows[0].Dot(d), Y: s.rows[1].Dot(d), Z: s.rows[2].Dot(d)}
}

func (s *Solid) pointToLocal(p vec.V3) vec.V3 { return s.directionToLocal(p.Sub(s.toWorld.T)) }

func (s *Solid) pointToWorld(p vec.V3) vec.V3 {
	m := &s.toWorld.M
	return m.X.Scale(p.X).Add(m.Y.Scale(p.Y)).Add(m.Z.Scale(p.Z)).Add(s.toWorld.T)
}

func (s *Solid) normalToWorld(n vec.V3) vec.V3 {
	return s.rows[0].Scale(n.X).Add(s.rows[1].Scale(n.Y)).Add(s.rows[2].Scale(n.Z)).Unit()
}

// furthest returns a point of a convex solid or a mesh that is furthest in a direction of the world, without its radius.
func (s *Solid) furthest(d vec.V3) vec.V3 {
	m := &s.toWorld.M
	return s.pointToWorld(s.support(vec.V3{X: m.X.Dot(d), Y: m.Y.Dot(d), Z: m.Z.Dot(d)}))
}

// Bounds returns the middle of a box around the solid, and half its lengths.
func (s *Solid) Bounds() (middle, half vec.V3) {
	m, size := &s.toWorld.M, s.hi.Sub(s.lo).Scale(0.5)
	half = m.X.Abs().Scale(size.X).Add(m.Y.Abs().Scale(size.Y)).Add(m.Z.Abs().Scale(size.Z))
	return s.pointToWorld(s.lo.Add(size)), half.Add(vec.One.Scale(s.radius + seam))
}

// Contact is where a query meets a solid.
type Contact struct {
	Distance      float64
	Point, Normal vec.V3 // the normal points toward the query
	Triangle      int32  // of a mesh or a heightfield
}
