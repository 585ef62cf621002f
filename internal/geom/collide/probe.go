package collide

import "ksbuild/internal/geom/vec"

// core is a convex solid in the world, without its radius: a segment, a triangle, or any other that has been shifted.
type core struct {
	corners [3]vec.V3
	count   int // of corners
	solid   *Solid
	shift   vec.V3
}

func (c *core) furthest(d vec.V3) vec.V3 {
	if c.solid != nil {
		return c.solid.furthest(d).Add(c.shift)
	}
	best := c.corners[0]
	if c.corners[1].Sub(best).Dot(d) > 0 {
		best = c.corners[1]
	}
	if c.count == 3 && c.corners[2].Sub(best).Dot(d) > 0 {
		best = c.corners[2]
	}
	return best
}

// inside returns a point that is in the core, or near it.
func (c *core) inside() vec.V3 {
	if c.solid != nil {
		return c.solid.toWorld.T.Add(c.shift)
	}
	return c.corners[0].Add(c.corners[1]).Scale(0.5)
}

// Probe is a convex solid to sweep, or to test for overlap.
type Probe struct {
	core
	radius float64
}

// CapsuleProbe returns all that is within a radius of the line between two points.
func CapsuleProbe(from, to vec.V3, radius float64) Probe {
	return Probe{core{corners: [3]vec.V3{from, to}, count: 2}, radius}
}

// Probe returns a solid that CanProbe, shifted. It is valid until the solid is placed again.
func (s *Solid) Probe(shift vec.V3) Probe {
	if s.kind == capsule {
		return CapsuleProbe(s.pointToWorld(s.lo).Add(shift), s.pointToWorld(s.hi).Add(shift), s.radius)
	}
	return Probe{core: core{solid: s, shift: shift}}
}

// Extent returns how far the probe reaches in a direction of length 1, from the world's origin.
func (p *Probe) Extent(d vec.V3) float64 { return p.furthest(d).Dot(d) + p.radius }

// Bounds returns the middle of a box around the probe, and half its lengths.
func (p *Probe) Bounds() (middle, half vec.V3) {
	if p.solid != nil {
		middle, half = p.solid.Bounds()
		return middle.Add(p.shift), half
	}
	return p.inside(), p.corners[1].Sub(p.corners[0]).Abs().Scale(0.5).Add(vec.One.Scale(p.radius + seam))
}
