package world

import (
	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
)

// tiny is a length in metres, or a cosine, that counts as none.
const tiny = 1e-4

// mover tries out a character's moves, and changes nothing.
type mover struct {
	body *Body
	skin float64
	// only, unless nil, is the one body in the way. Otherwise all are, but for spared and, with sparesMoving, those that move.
	only, spared *Body
	sparesMoving bool
}

func newMover(b *Body) mover { return mover{body: b, skin: float64(b.entity.Body.SkinWidth)} }

// stop is where a move has ended, and what it has run into.
type stop struct {
	position vec.V3
	obstacle *part // nil if it went all the way
	collide.Contact
}

// isSwept reports whether a part is swept along the way that its body moves.
func (p *part) isSwept() bool { return p.isSolid() && p.solid.IsConvex() }

func (m *mover) minds(b *Body) bool {
	if m.only != nil {
		return b == m.only
	}
	isSpared := b == m.spared || m.sparesMoving && b.isMoving
	return !b.isRemoved && !isSpared && !b.follows(m.body)
}

// advance goes straight until the skin meets something.
func (m *mover) advance(from, by vec.V3) stop {
	length := by.Len()
	end := stop{position: from.Add(by), Contact: collide.Contact{Distance: length + m.skin}}
	if length <= tiny {
		return end
	}
	direction := by.Scale(1 / length)
	for _, p := range m.body.parts {
		if p.isSwept() {
			m.sweep(p, from, direction, &end)
		}
	}
	if end.obstacle != nil {
		free := end.Distance + m.skin/end.Normal.Dot(direction)
		end.position = from.Add(direction.Scale(max(0, free)))
	}
	return end
}

func (m *mover) sweep(p *part, from, direction vec.V3, end *stop) {
	sweep := collide.Sweep{Probe: p.solid.Probe(from.Sub(m.body.pose.position)), Direction: direction, Slides: true}
	s := search{indexes: m.body.world.indexes[:2], direction: direction}
	s.middle, s.half = sweep.Probe.Bounds()
	for other := s.next(end.Distance); other != nil; other = s.next(end.Distance) {
		if p.blocks(other) && m.minds(other.body) && other.solid.Sweep(&sweep, &end.Contact) {
			end.obstacle = other
		}
	}
}

// slide moves along whatever is in the way. deflect, unless nil, gives the normal to slide by for that of a surface.
func (m *mover) slide(from, by vec.V3, deflect func(normal vec.V3) vec.V3) vec.V3 {
	const mostSurfaces = 4
	rest := by
	for range mostSurfaces {
		if rest.Dot(by) <= 0 {
			break
		}
		end := m.advance(from, rest)
		if end.obstacle == nil {
			return end.position
		}
		normal := end.Normal
		if deflect != nil {
			normal = deflect(normal)
		}
		rest = across(rest.Sub(end.position.Sub(from)), normal)
		from = end.position
	}
	return from
}

// across returns a vector without its part along a direction of length 1.
func across(v, direction vec.V3) vec.V3 { return v.Sub(direction.Scale(v.Dot(direction))) }

// soleDepth returns how far a character's lowest point is below its origin.
func (m *mover) soleDepth() (depth float64) {
	down, isFirst := m.body.world.up.Neg(), true
	for _, p := range m.body.parts {
		if !p.isSwept() {
			continue
		}
		atOrigin := p.solid.Probe(m.body.pose.position.Neg())
		if lowest := atOrigin.Extent(down); isFirst || lowest > depth {
			depth, isFirst = lowest, false
		}
	}
	return depth
}
