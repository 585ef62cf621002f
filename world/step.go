package world

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Step lets some seconds pass, or one frame of the room if they are not above 0. Clips and velocities move their bodies,
// which carry and push characters. It returns who has entered or left a trigger, in a list that the next step overwrites.
func (w *World) Step(seconds float64) []Event {
	if !(seconds > 0 && seconds <= farthest) {
		seconds = 1 / float64(max(w.room.FrameRate, 1))
	}
	for _, b := range w.drifting {
		b.drift(seconds)
	}
	for _, p := range w.playbacks {
		p.advance(seconds)
	}
	// One that has ended is kept while it can be turned back.
	w.playbacks = slices.DeleteFunc(w.playbacks, func(p *Playback) bool { return len(p.channels) == 0 })
	w.makeMoves()

	w.events = w.events[:0]
	for _, b := range w.changed {
		w.findTriggers(b)
	}
	w.record(seconds)
	w.forgetRemoved()
	for _, x := range w.indexes {
		x.tidy()
	}
	return w.events
}

// drift aims a body by its velocity, unless it has been told where to go.
func (b *Body) drift(seconds float64) {
	moved := func(p pose) pose {
		next := pose{p.position.Add(b.linear.Scale(seconds)), vec.Turn(b.angular.Scale(seconds)).Mul(p.rotation).Unit()}
		if !isInRange(next.position) {
			return p
		}
		return next
	}
	switch {
	case b.hasTarget:
	case b.leader != nil:
		b.local = moved(b.local)
	default:
		b.target, b.hasTarget = moved(b.pose), true
	}
	b.aim()
}

// makeMoves takes each aimed body where it is to go, and then the characters that it carries or pushes.
func (w *World) makeMoves() {
	w.moved = w.moved[:0]
	for _, b := range w.aimed {
		// A leader moves its followers, so the highest one that is aimed goes first.
		highest := b
		for above := b.leader; above != nil; above = above.leader {
			if above.isAimed {
				highest = above
			}
		}
		if highest.isAimed {
			highest.makeMove()
		}
	}
	w.aimed = w.aimed[:0]

	w.characters = slices.DeleteFunc(w.characters, func(b *Body) bool { return b.isRemoved })
	for i := 0; len(w.moved) > 0 && i < len(w.characters); i++ {
		w.ride(w.characters[i])
	}
	for _, b := range w.moved {
		b.isMoving = false
	}
}

func (b *Body) makeMove() {
	to := b.pose
	switch {
	case b.hasTarget && b.leader != nil:
		to, b.local = b.target, b.target.within(b.leader.pose)
	case b.hasTarget:
		to = b.target
	case b.leader != nil:
		to = b.leader.pose.then(b.local)
	}
	b.isAimed, b.hasTarget = false, false
	if to != b.pose && !b.isRemoved {
		b.before, b.isMoving = b.pose, true
		b.world.moved = append(b.world.moved, b)
		b.put(to)
	}
	for _, follower := range b.followers {
		follower.makeMove()
	}
}

// record ends a step, and notes for Rewind what has changed in it.
func (w *World) record(seconds float64) {
	from := w.Time()
	w.clock.advance(seconds)
	to, horizon := w.Time(), w.Time()-w.history
	for _, b := range w.changed {
		if b.pose != b.recorded {
			b.past.add(record{from, b.recorded, false}, record{to, b.pose, b.hasJumped}, horizon)
		}
		if b.bones != nil {
			b.bones.record(from, to, horizon)
		}
		b.recorded, b.isChanged, b.hasJumped = b.pose, false, false
	}
	w.changed = w.changed[:0]
}

// forgetRemoved lets go of the bodies that Rewind can no longer see.
func (w *World) forgetRemoved() {
	for len(w.removed) > 0 && w.removed[0].died < w.Time()-w.history {
		for _, p := range w.removed[0].parts {
			p.index.forget(p)
		}
		w.removed[0], w.removed = nil, w.removed[1:]
	}
}
