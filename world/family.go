package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// firstSpawnedID is above every ID that a level can have.
const firstSpawnedID = 1 << 31

// family is the bodies of the level, or of one instance.
type family struct {
	bodies   []*Body // in the order of their entities' IDs
	instance *Instance
	linkage  *linkage // nil if no clip moves an entity
}

func (f *family) body(entity uint32) *Body {
	i, found := slices.BinarySearchFunc(f.bodies, entity, func(b *Body, id uint32) int { return cmp.Compare(b.entity.ID, id) })
	if !found {
		return nil
	}
	return f.bodies[i]
}

// Instance is the bodies that Spawn has made of a prefab.
type Instance struct {
	prefab *sceneconfig.Prefab
	family *family
}

// Prefab returns what the instance was made of.
func (in *Instance) Prefab() *sceneconfig.Prefab { return in.prefab }

// Root returns the body that the others are below.
func (in *Instance) Root() *Body { return in.family.body(in.prefab.Root().ID) }

// Body returns the body of the prefab's entity with an ID, such as one from a script's property, or nil.
func (in *Instance) Body(entity uint32) *Body { return in.family.body(entity) }

// Spawn makes an instance of the prefab with a name. A rotation of all zeros is none.
func (w *World) Spawn(prefab string, at sceneconfig.Pose) (*Instance, error) {
	origin, err := checkedPose(at)
	if err != nil {
		return nil, err
	}
	in := &Instance{prefab: w.scene.Prefab(prefab)}
	if in.prefab == nil {
		return nil, fmt.Errorf("world: %s has no prefab %q", w.scene.Name, prefab)
	}
	in.family = w.newFamily(in.prefab.Entities, in.prefab.Rig, in, origin)
	w.moving.tidy()
	w.triggers.tidy()
	return in, nil
}

// newID returns one that no body has. After two thousand million they start again.
func (w *World) newID() uint32 {
	for {
		id := w.nextID
		w.nextID = (id + 1) | firstSpawnedID
		if w.bodies[id] == nil {
			return id
		}
	}
}

// newFamily puts the level's entities in play or, with an instance, those of its prefab.
func (w *World) newFamily(entities []sceneconfig.Entity, rig *sceneconfig.Rig, in *Instance, origin pose) *family {
	f := &family{instance: in, bodies: make([]*Body, len(entities))}
	for i := range entities {
		f.bodies[i] = w.newBody(&entities[i], f, origin)
	}
	if rig != nil {
		f.linkage = newLinkage(rig, f, origin)
	}
	for _, b := range f.bodies {
		above := f.body(b.entity.Parent)
		if above == nil {
			continue
		}
		above.children = append(above.children, b)
		// A leader that follows the body is only in a damaged file.
		if b.leader == nil && b.is(sceneconfig.Kinematic) && !above.is(sceneconfig.Static) && !above.follows(b) {
			b.follow(above)
		}
	}
	for _, b := range f.bodies {
		w.enter(b, origin.rotation)
	}
	return f
}

func (w *World) newBody(e *sceneconfig.Entity, f *family, origin pose) *Body {
	b := &Body{world: w, entity: e, family: f, id: e.ID, born: math.Inf(-1), died: math.Inf(1)}
	if f.instance != nil {
		b.id, b.born = w.newID(), w.Time()
	}
	b.pose = origin.then(poseOf(e.Pose()))
	b.recorded = b.pose
	for i := range e.Colliders {
		b.addCollider(&e.Colliders[i])
	}
	if rig := w.scene.SkeletonOf(e); rig != nil && isInRange(b.pose.position) {
		b.addSkeleton(rig)
	}
	w.bodies[b.id] = b
	return b
}

// enter takes a body whose family is complete. turn is that of its instance.
func (w *World) enter(b *Body, turn vec.Quat) {
	for _, p := range b.parts {
		switch {
		case p.collider != nil && p.collider.Trigger:
			w.triggers.add(p)
		case b.isFixed():
			w.fixed.add(p)
		default:
			w.moving.add(p)
		}
	}
	if b.bones != nil {
		b.bones.cover()
	}
	if !b.isFixed() {
		b.touch()
	}
	if b.is(sceneconfig.Character) {
		w.characters = append(w.characters, b)
	}
	if b.is(sceneconfig.Kinematic) {
		if b.leader != nil {
			turn = b.leader.pose.rotation.Inverse().Mul(turn)
		}
		published := b.entity.Body
		b.setVelocity(turn.Rotate(vec.From32(published.LinearVelocity)), turn.Rotate(vec.From32(published.AngularVelocity)))
	}
}

// Remove takes a body out of the world, with the entities below it. So removing the root of an instance removes all of it.
func (w *World) Remove(b *Body) error {
	if err := w.checkInPlay(b); err != nil {
		return err
	}
	doomed := b.withDescendants()
	if i := slices.IndexFunc(doomed, func(d *Body) bool { return d.entity.Joined }); i >= 0 {
		return fmt.Errorf("world: %q is joined scenery; give it `cook: false` to remove it", doomed[i].entity.Path)
	}
	for _, d := range doomed {
		d.setVelocity(vec.V3{}, vec.V3{})
		d.isRemoved, d.died = true, w.Time()
		d.touch()
		if d.leader != nil {
			d.leader.followers = without(d.leader.followers, d)
		}
		delete(w.bodies, d.id)
		w.removed = append(w.removed, d)
	}
	return nil
}

func (w *World) checkInPlay(b *Body) error {
	switch {
	case b == nil:
		return errors.New("world: the body is nil")
	case b.world != w:
		return fmt.Errorf("world: %q is in another world", b.entity.Path)
	case b.isRemoved:
		return fmt.Errorf("world: %q has been removed", b.entity.Path)
	}
	return nil
}

// withDescendants returns the body and the entities below it that are in play, parents first.
func (b *Body) withDescendants() []*Body {
	found := []*Body{b}
	for i := 0; i < len(found); i++ {
		for _, child := range found[i].children {
			if !child.isRemoved {
				found = append(found, child)
			}
		}
	}
	return found
}
