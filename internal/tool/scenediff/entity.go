package scenediff

import (
	"reflect"
	"slices"
	"strconv"

	"ksbuild/sceneconfig"
)

// entities merges two lists that are in ID order.
func (d *differ) entities(prefab string, before, after []sceneconfig.Entity) {
	ids := make(map[string]uint32, len(after))
	for i := range after {
		ids[after[i].Path] = after[i].ID
	}
	for len(before) > 0 || len(after) > 0 {
		var was, is *sceneconfig.Entity
		if len(before) > 0 && (len(after) == 0 || before[0].ID <= after[0].ID) {
			was, before = &before[0], before[1:]
		}
		if len(after) > 0 && (was == nil || was.ID == after[0].ID) {
			is, after = &after[0], after[1:]
		}
		var scenery []Value
		if prefab == "" && was != nil && is != nil { // a prefab has IDs of its own, and no joined scenery
			scenery = d.scenery(is.ID)
			was, is = d.before.withoutScenery(was), d.after.withoutScenery(is)
		}
		c := d.entity(was, is, scenery)
		if was != nil && (is == nil || is.Path != was.Path) {
			if id, ok := ids[was.Path]; ok {
				c.breaks("the ID of %s was %d and is %d", was.Path, was.ID, id)
			} else if is == nil {
				c.breaks("the entity is gone")
			}
		}
		if c.Actions != nil {
			c.Kind, c.Prefab = entityKind, prefab
			hasScenery := prefab == "" && (d.before.pieces[c.ID] != nil || d.after.pieces[c.ID] != nil)
			d.checkCollision(&c, was, is, scenery != nil || hasScenery && (was == nil || is == nil))
			d.changes = append(d.changes, c)
		}
	}
}

func (d *differ) entity(was, is *sceneconfig.Entity, scenery []Value) Change {
	switch {
	case was == nil:
		return Change{ID: is.ID, Name: is.Path, Actions: []string{added}}
	case is == nil:
		return Change{ID: was.ID, Name: was.Path, Actions: []string{removed}}
	case scenery == nil && reflect.DeepEqual(d.before.renumbered(was), d.after.renumbered(is)):
		return Change{}
	}
	c := Change{ID: is.ID, Name: is.Path}
	old, now := d.before.describeEntity(was), d.after.describeEntity(is)
	d.colliders(old, now, was.Colliders, is.Colliders)
	c.Values = append(differences(old, now), scenery...)
	did := map[string]bool{}
	for _, v := range c.Values {
		switch v.Key {
		case "name":
			did[renamed] = true
		case "parent":
			did[reparented] = true
		case "path": // under the same name, what lies above it has changed
			did[reparented] = did[reparented] || was.Name == is.Name
		case "position", "rotation", "scale":
			did[moved] = true
		default:
			did[changed] = true
		}
	}
	c.Actions = slices.DeleteFunc([]string{renamed, reparented, moved, changed}, func(a string) bool { return !did[a] })
	if len(c.Actions) == 0 {
		return Change{}
	}
	checkNetwork(&c, d.before.NetworkOf(was, &d.before.Rooms[0]), d.after.NetworkOf(is, &d.after.Rooms[0]))
	return c
}

func (s *side) number(table string, i sceneconfig.Index) sceneconfig.Index {
	if i == sceneconfig.None {
		return i
	}
	return s.tables[table][i].number
}

// renumbered returns an entity with indexes that mean the same in both scenes,
// so that the many unchanged ones need not be turned into text.
func (s *side) renumbered(e *sceneconfig.Entity) *sceneconfig.Entity {
	out := *e
	out.Physics = s.number("physics", e.Physics)
	out.Precision = s.number("precision", e.Precision)
	out.Network = s.number("network", e.Network)
	if e.Skeleton != nil {
		out.Skeleton = new(s.number("skeleton", *e.Skeleton))
	}
	out.Colliders = slices.Clone(e.Colliders)
	for i := range out.Colliders {
		c := &out.Colliders[i]
		c.Shape = s.number("shape", c.Shape)
		c.Filter = s.number("filter", c.Filter)
		c.Material = s.number("material", c.Material)
	}
	return &out
}

func (s *side) describeEntity(e *sceneconfig.Entity) fields {
	bare := *e
	bare.Colliders = nil
	f := s.describe(&bare)
	if e.Network == sceneconfig.None { // so that a first setting does not list every default
		s.flatten(f, "network", reflect.ValueOf(s.NetworkOf(e, &sceneconfig.Room{})))
	}
	f["body.type"] = strconv.Quote(string(e.BodyType()))
	return f
}

// colliders describes two lists of colliders. Those that are in both cancel out
// wherever they stand, and the rest are paired by name.
func (d *differ) colliders(old, now fields, was, is []sceneconfig.Collider) {
	before, after := d.before.without(was, d.after, is), d.after.without(is, d.before, was)
	if len(was) == 1 && len(is) == 1 { // its name follows its node's
		d.before.flatten(old, "collider", reflect.ValueOf(was[0]))
		d.after.flatten(now, "collider", reflect.ValueOf(is[0]))
		return
	}
	nameOf := func(c *sceneconfig.Collider) string { return c.Name }
	pair(before, after, nameOf, func(name string, a, b *sceneconfig.Collider) {
		switch key := join("colliders", name); {
		case a == nil:
			d.after.flatten(now, key, reflect.ValueOf(d.after.tables["shape"][b.Shape].content))
		case b == nil:
			d.before.flatten(old, key, reflect.ValueOf(d.before.tables["shape"][a.Shape].content))
		default:
			d.before.flatten(old, key, reflect.ValueOf(a))
			d.after.flatten(now, key, reflect.ValueOf(b))
		}
	})
}

// without returns the colliders that have no equal among those of the other scene.
func (s *side) without(colliders []sceneconfig.Collider, other *side, others []sceneconfig.Collider) (rest []sceneconfig.Collider) {
	count := map[sceneconfig.Collider]int{}
	for _, c := range other.renumbered(holder(others)).Colliders {
		count[c]++
	}
	for i, c := range s.renumbered(holder(colliders)).Colliders {
		count[c]--
		if count[c] < 0 {
			rest = append(rest, colliders[i])
		}
	}
	return rest
}

func holder(colliders []sceneconfig.Collider) *sceneconfig.Entity {
	return &sceneconfig.Entity{
		Physics:   sceneconfig.None,
		Precision: sceneconfig.None,
		Network:   sceneconfig.None,
		Colliders: colliders,
	}
}

func (d *differ) joints(prefab string, before, after []sceneconfig.Joint) {
	table[sceneconfig.Joint]{
		kind: jointKind, prefab: prefab,
		name: func(j *sceneconfig.Joint) string { return j.Path },
	}.compare(d, before, after)
}
