package fracture

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// patch is a few triangles that lie close together. A cut keeps or drops
// most patches whole, by their bounds.
type patch struct {
	faces        []face
	center, half vec.V3 // of a box, a little too large so that rounding cannot matter
}

const patchSize = 16

// divide sorts a solid's faces along a Z-order curve, and groups them.
func (s *source) divide(of *body) {
	extent := of.hi.Sub(of.lo).Largest()
	order := make([]uint64, len(of.faces))
	for i, f := range of.faces {
		a, b, c := s.triangle(of, int(f.start))
		p := lerp(a, lerp(b, c, 0.5), 0.6).Sub(of.lo).Scale(1023 / extent).Abs()
		const lastCell = 1023 // as a mask, it also keeps a NaN in range
		order[i] = vec.Morton(int(p.Z)&lastCell, int(p.Y)&lastCell, int(p.X)&lastCell)<<32 | uint64(i)
	}
	slices.Sort(order)
	faces := make([]face, len(order))
	for i, key := range order {
		faces[i] = of.faces[uint32(key)]
	}
	margin := vec.One.Scale(1e-9 * of.lo.Abs().Max(of.hi.Abs()).Largest())
	for group := range slices.Chunk(faces, patchSize) {
		lo, hi := of.hi, of.lo
		for _, f := range group {
			a, b, c := s.triangle(of, int(f.start))
			lo, hi = lo.Min(a).Min(b).Min(c), hi.Max(a).Max(b).Max(c)
		}
		of.patches = append(of.patches, patch{group, lerp(lo, hi, 0.5), hi.Sub(lo).Scale(0.5).Add(margin)})
	}
}

// sift drops the whole patches that are above a plane, and opens those that it crosses.
func (c *cutter) sift(normal, origin vec.V3) (dropped bool) {
	kept, reach := c.whole[:0], normal.Abs()
	for _, i := range c.whole {
		p := &c.solid.patches[i]
		switch height, radius := p.center.Sub(origin).Dot(normal), p.half.Dot(reach); {
		case height > radius:
			dropped = true
		case height < -radius:
			kept = append(kept, i)
		default:
			c.open(p)
		}
	}
	c.whole = kept
	return dropped
}

// open makes a patch's faces and points live.
func (c *cutter) open(p *patch) {
	for _, f := range p.faces {
		c.faces = append(c.faces, face{int32(len(c.list)), 3, f.inner})
		for _, i := range c.solid.corners[f.start:][:3] {
			point := c.corners[i].point
			if c.list = append(c.list, use{i, point}); c.opened[point] != c.pass {
				c.opened[point], c.live = c.pass, append(c.live, point)
			}
		}
	}
}
