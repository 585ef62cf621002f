package world

import (
	"slices"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// skeleton is the hitboxes of a body.
type skeleton struct {
	rig      *sceneconfig.Rig
	poser    *sceneconfig.Poser
	part     *part
	hitboxes []hitbox
	// isPosed says that a clip has moved it since the last step, and hasJumped that it did so at once.
	isPosed, hasJumped bool
}

type hitbox struct {
	published *sceneconfig.Hitbox
	shape     collide.Shape
	filter    *sceneconfig.Filter
	reach     float64 // from its middle

	// Its poses are in the body's space.
	pose, recorded pose
	past           past
}

func (b *Body) addSkeleton(rig *sceneconfig.Rig) {
	s := &skeleton{rig: rig, poser: sceneconfig.NewPoser(rig), part: &part{body: b}}
	for i := range rig.Hitboxes {
		published := &rig.Hitboxes[i]
		h := hitbox{published: published, shape: primitive(new(published.Shape())), filter: b.world.filter(published.Filter)}
		solid := collide.Solid{Shape: &h.shape}
		solid.Place(vec.V3{}, vec.NoRotation, vec.One)
		_, half := solid.Bounds()
		h.reach = half.Len()
		s.hitboxes = append(s.hitboxes, h)
	}
	s.readPoser()
	for i := range s.hitboxes {
		s.hitboxes[i].recorded = s.hitboxes[i].pose
	}
	b.bones, b.parts = s, append(b.parts, s.part)
}

func (s *skeleton) readPoser() {
	for i, at := range s.poser.Hitboxes(sceneconfig.Origin()) {
		h := &s.hitboxes[i]
		h.pose = pose{vec.From64(at.Position), vec.QuatFrom64(at.Rotation)}
		// It never shrinks, so it holds for the past too.
		if reach := h.pose.position.Len() + h.reach; reach > s.part.reach && reach < farthest {
			s.part.reach = reach
		}
	}
}

func (s *skeleton) sample(clip *sceneconfig.Clip, seconds float64, isJump bool) {
	s.poser.Sample(clip, seconds)
	s.readPoser()
	s.isPosed, s.hasJumped = true, s.hasJumped || isJump
	s.part.update()
	s.part.body.touch()
}

func (s *skeleton) isGone() bool { return s.part.body.isRemoved }

// record notes the poses at the end of a step.
func (s *skeleton) record(from, to, horizon float64) {
	for i := 0; s.isPosed && i < len(s.hitboxes); i++ {
		h := &s.hitboxes[i]
		h.past.add(record{from, h.recorded, false}, record{to, h.pose, s.hasJumped}, horizon)
		h.recorded = h.pose
	}
	s.isPosed, s.hasJumped = false, false
}

func (s *skeleton) hasHitboxFor(f *Filter) bool {
	for i := range s.hitboxes {
		if f.admits(s.hitboxes[i].filter) {
			return true
		}
	}
	return false
}

// cover finds the colliders that the hitboxes stand in for: the solid ones, of the body or of one that
// it follows, whose box holds the middle of a hitbox at rest. A shield beside them is not among those.
func (s *skeleton) cover() {
	owner := s.part.body
	for b := owner; b != nil; b = b.leader {
		for _, p := range b.parts {
			if p.collider == nil || p.collider.Trigger {
				continue
			}
			var local collide.Solid
			local.Shape = p.solid.Shape
			p.putAt(&local, still)
			middle, half := local.Bounds()
			holds := func(h hitbox) bool {
				inBody := owner.pose.then(h.pose).within(b.pose).position
				return half.Sub(inBody.Sub(middle).Abs()).Smallest() >= 0
			}
			if slices.ContainsFunc(s.hitboxes, holds) {
				p.coveredBy = append(p.coveredBy, s)
			}
		}
	}
}

// Hitboxes appends the pose in the world of each of the body's hitboxes, in the order of its skeleton's.
func (b *Body) Hitboxes(poses []sceneconfig.Pose) []sceneconfig.Pose {
	for i := 0; b.bones != nil && i < len(b.bones.hitboxes); i++ {
		poses = append(poses, b.pose.then(b.bones.hitboxes[i].pose).public())
	}
	return poses
}
