package collider

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Bounds returns a box around the part, along the axes of the space that it is
// placed in. It is tight, except around a rotated triangle mesh, which may be too
// large to visit. A plane's bounds are infinite.
func (p Part) Bounds() (lo, hi [3]float64) {
	m := vec.QuatFrom64(p.Rotation).Mat().Scaled(p.scale())
	reach := vec.M3{X: m.X.Abs(), Y: m.Y.Abs(), Z: m.Z.Abs()}
	var center, half vec.V3
	switch s := &p.Shape; {
	case s.Type.facts().Endless:
		half = vec.One.Scale(math.Inf(1))
	case s.Type == Box:
		half = reach.Apply(vec.From32(s.Size).Scale(0.5))
	case s.Type.facts().Round:
		radius := float64(s.Radius)
		half = reach.Y.Scale(max(0, float64(float64(s.Height)/2)-radius)).Add(vec.One.Scale(radius))
	case s.Mesh == nil:
	case !s.Type.facts().Convex || !p.isTurned():
		b := s.Mesh.bounds.get(s.Mesh, measureBounds)
		center, half = m.Apply(b.center()), reach.Apply(b.hi.Sub(b.lo).Scale(0.5))
	default:
		b := boundsOf(s.Mesh.Vertices, m)
		center, half = b.center(), b.hi.Sub(b.lo).Scale(0.5)
	}
	center = center.Add(load(&p.Position))
	return center.Sub(half).To64(), center.Add(half).To64()
}
