package world

import (
	"fmt"
	"math"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Footing is where a character's move has ended.
type Footing struct {
	Position [3]float64
	// Ground is the body that it stands on, and Material that of the face. In the air both are nil.
	Ground   *Body
	Material *sceneconfig.Material
}

// probeDepth is how far past an edge, or below a character that stands still, the ground is looked for, in metres.
const probeDepth = 0.01

// MoveCharacter walks a character by a displacement, which should include its fall. It slides along walls, climbs
// steps and slopes up to its limits, and keeps to the ground on the way down. Up is against the room's gravity.
//
// It moves as the Node loader's moveCharacter does, so a client can predict with that.
func (w *World) MoveCharacter(b *Body, displacement [3]float64) (Footing, error) {
	if err := w.checkInPlay(b); err != nil {
		return Footing{}, err
	}
	if !b.is(sceneconfig.Character) {
		return Footing{}, fmt.Errorf("world: %q is %s, and no character", b.entity.Path, b.entity.BodyType())
	}
	if !isInRange(b.pose.position.Add(vec.From64(displacement))) {
		return Footing{}, fmt.Errorf("world: %q cannot move by %v", b.entity.Path, displacement)
	}
	by := b.unfrozen(vec.From64(displacement))
	isStill := by.Len() < float64(b.entity.Body.MinMoveDistance)
	if isStill {
		by = w.up.Scale(-probeDepth)
	}
	s := newStride(b, by)
	end := s.walk()
	if !isStill {
		b.walkTo(end.position)
	}
	footing := Footing{Position: b.pose.position.To64()}
	b.ground = nil
	if s.supports(&end) {
		b.ground = end.obstacle.body
		footing.Ground, footing.Material = end.obstacle.face(end.Triangle)
	}
	return footing, nil
}

// unfrozen returns a displacement without its parts along the body's frozen axes.
func (b *Body) unfrozen(by vec.V3) vec.V3 {
	free := by.To64()
	for axis, isFrozen := range b.entity.Body.FreezePosition {
		if isFrozen {
			free[axis] = 0
		}
	}
	return vec.From64(free)
}

func (b *Body) walkTo(position vec.V3) {
	if by := b.unfrozen(position.Sub(b.pose.position)); by != (vec.V3{}) {
		b.shift(pose{b.pose.position.Add(by), b.pose.rotation}, false)
	}
}

// stride is one move of a character.
type stride struct {
	mover
	start, up vec.V3
	// The displacement is level plus rise times up.
	level vec.V3
	rise  float64

	stepOffset, slopeLimit float64 // metres and radians
	leastCos               float64 // of the slope of walkable ground
}

func newStride(b *Body, by vec.V3) stride {
	up, limits := b.world.up, b.entity.Body
	s := stride{
		mover: newMover(b), start: b.pose.position, up: up, level: across(by, up), rise: by.Dot(up),
		stepOffset: float64(limits.StepOffset), slopeLimit: float64(float64(limits.SlopeLimit) * (math.Pi / 180)),
	}
	_, cos := vec.SinCos(s.slopeLimit)
	s.leastCos = cos - tiny
	return s
}

func (s *stride) walk() stop {
	mayStep := s.level.Len() > tiny && s.rise <= 0 && s.stepOffset > 0
	var end stop
	if mayStep {
		end = s.attemptWithStep()
	} else {
		end = s.attempt(0)
	}
	if end.obstacle != nil && s.rise < 0 && !s.supports(&end) {
		return s.slip(&end)
	}
	if isLosingGround := s.body.ground != nil && s.rise <= 0 && end.obstacle == nil; isLosingGround {
		if landing := s.descend(end.position); s.supports(&landing) {
			return landing
		}
	}
	return end
}

func (s *stride) attemptWithStep() stop {
	stepped := s.attempt(s.stepOffset)
	if stepped.obstacle != nil && s.oversteps(&stepped) {
		return s.attempt(0)
	}
	// Lifted for a step, it may meet a lintel that it fits under.
	progress := func(end *stop) float64 { return end.position.Sub(s.start).Dot(s.level.Unit()) }
	if progress(&stepped) < s.level.Len()-tiny {
		if level := s.attempt(0); progress(&level) > progress(&stepped)+tiny {
			return level
		}
	}
	return stepped
}

// attempt goes up, across, and down again. A steep slope counts as a wall.
func (s *stride) attempt(step float64) stop {
	top := s.advance(s.start, s.up.Scale(step+max(s.rise, 0))).position
	lifted := min(step, s.heightOf(top))
	beyond := s.slide(top, s.level, func(normal vec.V3) vec.V3 {
		if s.isWalkable(normal) {
			return normal
		}
		return across(normal, s.up).Unit()
	})
	return s.advance(beyond, s.up.Scale(-lifted-max(-s.rise, 0)))
}

func (s *stride) heightOf(point vec.V3) float64 { return point.Sub(s.start).Dot(s.up) }

func (s *stride) isWalkable(normal vec.V3) bool { return normal.Dot(s.up) >= s.leastCos }

// supports reports whether a move has ended on ground that can be stood on.
// The normal of an edge says nothing of the surface behind it, so that is sampled.
func (s *stride) supports(end *stop) bool {
	if end.obstacle == nil || s.isWalkable(end.Normal) {
		return end.obstacle != nil
	}
	behind := end.Point.Sub(across(end.Normal, s.up).Unit().Scale(probeDepth))
	ray := collide.Ray{Origin: behind.Add(s.up.Scale(3 * probeDepth)), Direction: s.up.Neg()}
	ground := collide.Contact{Distance: 6 * probeDepth}
	return end.obstacle.solid.Raycast(&ray, &ground) && ground.Distance > 0 && s.isWalkable(ground.Normal)
}

// oversteps reports whether a step has ended on something that is too high or too steep to climb.
func (s *stride) oversteps(end *stop) bool {
	if s.isWalkable(end.Normal) {
		return false
	}
	return !s.supports(end) || s.heightOf(end.Point)+s.soleDepth()+s.skin > s.stepOffset+probeDepth
}

// slip runs what is left of the fall down a slope that is too steep to stand on.
func (s *stride) slip(from *stop) stop {
	fall := s.up.Scale(-max(0, s.heightOf(from.position)-s.rise))
	return s.advance(from.position, across(fall, from.Normal))
}

// descend follows ground that has dropped away by no more than a step and a walkable slope.
func (s *stride) descend(from vec.V3) stop {
	const steepest = 75 * math.Pi / 180 // whatever its slope limit is
	sin, cos := vec.SinCos(min(s.slopeLimit, steepest))
	return s.advance(from, s.up.Scale(-s.stepOffset-float64(sin/cos*s.level.Len())-probeDepth))
}
