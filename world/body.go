package world

import (
	"errors"
	"fmt"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Body is an entity in a World. Its methods that return no error only read.
type Body struct {
	// Data is yours, such as for the player that the body stands for.
	Data any

	world    *World
	entity   *sceneconfig.Entity
	family   *family
	id       uint32
	parts    []*part
	children []*Body   // the entities right below it
	bones    *skeleton // nil without hitboxes

	pose pose
	// recorded is its pose at the end of the last step, and before the one it has moved from in this step.
	recorded, before pose
	past             past
	// It is there for Rewind after the time that it is born at, up to that of its removal.
	born, died float64

	// A kinematic body follows the body above it, at a pose in that one's space.
	leader    *Body
	followers []*Body
	local     pose

	target          pose
	linear, angular vec.V3
	ground          *Body // that a character stands on

	hasTarget, isAimed, isMoving, isChanged, hasJumped, isRemoved bool
}

// ID returns the ID of a level's entity. A spawned body has one from 2^31 up.
func (b *Body) ID() uint32 { return b.id }

// Entity returns the entity as it was published, in the level or in a prefab.
func (b *Body) Entity() *sceneconfig.Entity { return b.entity }

// Instance returns what Spawn made the body as a part of, or nil.
func (b *Body) Instance() *Instance { return b.family.instance }

// Pose returns where the body is.
func (b *Body) Pose() sceneconfig.Pose { return b.pose.public() }

func (b *Body) is(kind sceneconfig.BodyType) bool { return b.entity.BodyType() == kind }

// isFixed reports whether the body can never move. A spawned one is at least put somewhere new.
func (b *Body) isFixed() bool { return b.is(sceneconfig.Static) && b.family.instance == nil }

// follows reports whether the body is another, or is carried by it at any depth.
func (b *Body) follows(leader *Body) bool {
	for ; b != nil; b = b.leader {
		if b == leader {
			return true
		}
	}
	return false
}

// checkMovable returns why a body cannot be given a pose.
func (b *Body) checkMovable() error {
	if err := b.world.checkInPlay(b); err != nil {
		return err
	}
	if b.is(sceneconfig.Static) {
		return fmt.Errorf("world: %q is static; give it `body: kinematic` to move it", b.entity.Path)
	}
	return nil
}

// Teleport puts the body at a pose at once, with those that follow it. It carries and pushes
// nothing, and Rewind never sees it on the way. A rotation of all zeros is none.
func (b *Body) Teleport(to sceneconfig.Pose) error {
	at, err := checkedPose(to)
	if err = errors.Join(err, b.checkMovable()); err != nil {
		return err
	}
	b.hasTarget, b.ground = false, nil
	b.jump(at)
	return nil
}

// MoveTo has the next step take the body to a pose, carrying and pushing characters on the way.
func (b *Body) MoveTo(to sceneconfig.Pose) error {
	at, err := checkedPose(to)
	if err = errors.Join(err, b.checkMovable()); err != nil {
		return err
	}
	b.target, b.hasTarget = at, true
	b.aim()
	return nil
}

// SetVelocity has each step move the body as MoveTo does, in metres and radians a second. They are in the world's
// space, or in that of the body which it follows. A kinematic body starts with its published velocity.
func (b *Body) SetVelocity(linear, angular [3]float64) error {
	if err := b.checkMovable(); err != nil {
		return err
	}
	if !isInRange(vec.From64(linear)) || !isInRange(vec.From64(angular)) {
		return fmt.Errorf("world: %v, %v is not a velocity", linear, angular)
	}
	b.setVelocity(vec.From64(linear), vec.From64(angular))
	return nil
}

func (b *Body) setVelocity(linear, angular vec.V3) {
	hasVelocity := func() bool { return b.linear != vec.V3{} || b.angular != vec.V3{} }
	had, w := hasVelocity(), b.world
	b.linear, b.angular = linear, angular
	if has := hasVelocity(); has && !had {
		w.drifting = append(w.drifting, b)
	} else if had && !has {
		w.drifting = without(w.drifting, b)
	}
}

func without[T comparable](list []T, unwanted T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return item == unwanted })
}

// aim has the next step look at the body.
func (b *Body) aim() {
	if !b.isAimed {
		b.isAimed = true
		b.world.aimed = append(b.world.aimed, b)
	}
}

// touch has the next step record the body, and look for it in triggers.
func (b *Body) touch() {
	if !b.isChanged {
		b.isChanged = true
		b.world.changed = append(b.world.changed, b)
	}
}

// put gives the body alone a pose.
func (b *Body) put(at pose) {
	b.pose = at
	b.touch()
	for _, p := range b.parts {
		p.update()
	}
}

// shift puts the body at a pose at once, with those that follow it.
func (b *Body) shift(at pose, isJump bool) {
	b.hasJumped = b.hasJumped || isJump
	b.put(at)
	for _, follower := range b.followers {
		follower.shift(at.then(follower.local), isJump)
	}
}

func (b *Body) jump(at pose) {
	if b.leader != nil {
		b.local = at.within(b.leader.pose)
	}
	b.shift(at, true)
}

func (b *Body) follow(leader *Body) {
	b.leader, b.local = leader, b.pose.within(leader.pose)
	leader.followers = append(leader.followers, b)
}
