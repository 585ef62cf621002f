package collider

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// farScale is the scale, or its inverse, past which a hull's vertices are rescaled.
// Jolt and PhysX cook a hull before they scale it, with tolerances meant for metres.
const farScale = 32

type rescaleKey struct {
	mesh   *Mesh
	factor vec.V3
}

// rescale moves most of a far scale into a shared copy of a hull, and returns the scale that is left.
func (p *Placer) rescale(m *Mesh, scale vec.V3) (*Mesh, vec.V3, error) {
	if scale.Largest() <= farScale && scale.Smallest() >= 1./farScale {
		return m, scale, nil
	}
	factor := vec.V3{X: coarseScale(scale.X), Y: coarseScale(scale.Y), Z: coarseScale(scale.Z)}
	m, err := loadOrMake(&p.rescaled, rescaleKey{m, factor}, func() (*Mesh, error) {
		out := m.transformed(vec.Diagonal(factor))
		if b := measureBounds(out); !isFinite(b.lo.Smallest(), b.hi.Largest()) {
			return nil, errTooLarge
		}
		return out, nil
	})
	return m, vec.V3{X: scale.X / factor.X, Y: scale.Y / factor.Y, Z: scale.Z / factor.Z}, err
}

// coarseScale returns the power of four nearest to a far scale, else one. That rounds
// no vertex, so the hull stays convex, and instances of about one size share a copy.
func coarseScale(s float64) float64 {
	if s <= farScale && s >= 1./farScale {
		return 1
	}
	_, exponent := math.Frexp(s)
	return math.Ldexp(1, max(exponent&^1, -64))
}
