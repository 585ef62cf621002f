package world

import (
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// displacement returns how far the move of this step has taken a point that is fixed to the body.
func (b *Body) displacement(point vec.V3) vec.V3 {
	return b.pose.apply(pose{point, vec.NoRotation}.within(b.before).position).Sub(point)
}

// ride moves a character with the bodies that have carried and pushed it in this step. What stands still stops it.
func (w *World) ride(character *Body) {
	m, start := newMover(character), character.pose.position
	position := start
	if ground := character.ground; ground != nil && ground.isMoving {
		carried := m
		carried.sparesMoving = true
		position = carried.slide(start, ground.displacement(start.Sub(w.up.Scale(m.soleDepth()))), nil)
	}
	for _, pusher := range w.moved {
		if !pusher.is(sceneconfig.Kinematic) || !pusher.mayHaveMet(character, position) || pusher.follows(character) {
			continue
		}
		// Seen from the pusher, it is the character that moves: from where it would be if it were fixed to the pusher.
		attached := start.Add(pusher.displacement(start))
		against, rest := m, m
		against.only, rest.spared = pusher, pusher
		push := against.slide(attached, position.Sub(attached), nil).Sub(position)
		if push.Len() > tiny {
			position = rest.slide(position, push, nil)
		}
	}
	character.walkTo(position)
}

// mayHaveMet reports whether a body's move has come near a character that is on its way to a position.
func (b *Body) mayHaveMet(character *Body, position vec.V3) bool {
	reach := b.pose.position.Sub(b.before.position).Len() + position.Sub(character.pose.position).Len()
	reach += character.reach() + float64(character.entity.Body.SkinWidth)
	distance := position.Sub(b.pose.position).Len()
	return slices.ContainsFunc(b.parts, func(p *part) bool { return p.collider != nil && distance <= p.reach+reach })
}

func (b *Body) reach() (reach float64) {
	for _, p := range b.parts {
		reach = max(reach, p.reach)
	}
	return reach
}

// afterJump has characters climb onto ground that a clip has made jump up by no more than a step.
// Otherwise each small jump would leave them deeper in it.
func (w *World) afterJump(ground *Body) {
	for _, character := range w.characters {
		if character.isRemoved || character.ground == nil || !character.ground.follows(ground) {
			continue
		}
		rising, falling, start := newMover(character), newMover(character), character.pose.position
		rising.spared, falling.only = character.ground, character.ground
		top := rising.advance(start, w.up.Scale(float64(character.entity.Body.StepOffset))).position
		landing := falling.advance(top, start.Sub(top)).position
		if top.Sub(landing).Len() > tiny && landing.Sub(start).Dot(w.up) > tiny {
			character.walkTo(landing)
		}
	}
}
