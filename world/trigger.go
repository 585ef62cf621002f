package world

import (
	"slices"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Event says that a collider has entered a trigger, or has left it. Removing either body ends a stay too.
// There is one if the two filters collide, or if either notifies the other. Two static bodies give none.
type Event struct {
	Entered                   bool
	Trigger, Body             *Body
	TriggerCollider, Collider *sceneconfig.Collider
}

// findTriggers brings up to date which colliders and triggers those of a body are in.
func (w *World) findTriggers(b *Body) {
	if len(w.triggers.parts) == 0 {
		return
	}
	for _, p := range b.parts {
		if p.collider == nil {
			continue
		}
		var room [8]*part
		now := room[:0]
		if !b.isRemoved && p.collider.Simulation {
			now = w.touches(now, p)
		}
		for i := len(p.touching) - 1; i >= 0; i-- {
			if other := p.touching[i]; !slices.Contains(now, other) {
				p.touching, other.touching = without(p.touching, other), without(other.touching, p)
				w.report(p, other, false)
			}
		}
		for _, other := range now {
			if !slices.Contains(p.touching, other) {
				p.touching, other.touching = append(p.touching, other), append(other.touching, p)
				w.report(p, other, true)
			}
		}
		w.findCrossed(p)
	}
}

func (w *World) report(a, b *part, hasEntered bool) {
	if b.collider.Trigger {
		a, b = b, a
	}
	w.events = append(w.events, Event{hasEntered, a.body, b.body, a.collider, b.collider})
}

// areReported reports whether there are events for a collider and another part, one of which is a trigger.
func (p *part) areReported(other *part) bool {
	if other.collider == nil || !other.collider.Simulation || other.body == p.body || other.body.isRemoved {
		return false
	}
	a, b := *p.filter, *other.filter
	areStatic := p.body.is(sceneconfig.Static) && other.body.is(sceneconfig.Static)
	return !areStatic && (a.Collides(b) || a.Notifies(b) || b.Notifies(a))
}

// touches appends what is in a trigger, or the triggers that a collider is in.
func (w *World) touches(found []*part, p *part) []*part {
	s := search{indexes: w.indexes[2:]}
	if p.collider.Trigger {
		s.indexes = w.indexes[:2]
	}
	s.middle, s.half = p.solid.Bounds()
	for other := s.next(0); other != nil; other = s.next(0) {
		if p.areReported(other) && overlap(p, other) {
			found = append(found, other)
		}
	}
	return found
}

// overlap gives one answer whichever part asks. Of two meshes, the one that is no trigger counts as its hull.
func overlap(a, b *part) bool {
	if a.collider.Trigger {
		a, b = b, a
	}
	probe, target := &a.solid, &b.solid
	if !probe.IsConvex() && target.IsConvex() || !probe.CanProbe() {
		probe, target = target, probe
	}
	var contact collide.Contact
	return probe.CanProbe() && target.Sweep(&collide.Sweep{Probe: probe.Probe(vec.V3{}), BackFaces: true}, &contact)
}

// findCrossed reports the triggers that a body with continuous detection has passed right through in this step.
func (w *World) findCrossed(p *part) {
	b := p.body
	way := b.pose.position.Sub(b.recorded.position)
	isContinuous := b.entity.Body != nil && b.entity.Body.CollisionDetection != "discrete" && !b.hasJumped && !b.isRemoved
	if !isContinuous || way.Len() == 0 || !p.isSwept() {
		return
	}
	sweep := collide.Sweep{Probe: p.solid.Probe(way.Neg()), Direction: way.Unit(), BackFaces: true}
	s := search{indexes: w.indexes[2:], direction: sweep.Direction}
	s.middle, s.half = sweep.Probe.Bounds()
	for trigger := s.next(way.Len()); trigger != nil; trigger = s.next(way.Len()) {
		contact := collide.Contact{Distance: way.Len()}
		isNew := p.areReported(trigger) && !slices.Contains(p.touching, trigger)
		if isNew && trigger.solid.Sweep(&sweep, &contact) && contact.Distance > 0 {
			w.report(p, trigger, true)
			w.report(p, trigger, false)
		}
	}
}
