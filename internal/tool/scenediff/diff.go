// Package scenediff compares two published scenes, and says which differences
// break clients that were built for the older one.
package scenediff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ksbuild/sceneconfig"
)

// What can happen to a subject.
const (
	added      = "added"
	removed    = "removed"
	renamed    = "renamed"
	reparented = "reparented"
	moved      = "moved"
	changed    = "changed"
)

// The kinds of subject whose values may be IDs.
const (
	entityKind = "entity"
	jointKind  = "joint"
	assetKind  = "asset"
)

// Change is all that happened to one subject: an entity, a room, an enum and so on.
type Change struct {
	Scene    string   `json:"scene,omitempty"` // its name, where several are compared
	Kind     string   `json:"kind"`
	ID       uint32   `json:"id,omitempty"`
	Name     string   `json:"name"`             // an entity's or a joint's path
	Prefab   string   `json:"prefab,omitempty"` // the prefab that it is a part of
	Actions  []string `json:"actions"`
	Values   []Value  `json:"values,omitempty"`
	Breaking []string `json:"breaking,omitempty"` // why old clients break
	// Collision is why old clients, which predict against what they were built with, no longer agree with the server.
	Collision []string `json:"collision,omitempty"`
}

// Value is one difference, as text. A side is empty where the key is not set.
type Value struct {
	Key string `json:"key"`
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

func (c *Change) breaks(format string, args ...any) {
	c.Breaking = append(c.Breaking, fmt.Sprintf(format, args...))
}

type differ struct {
	before, after *side
	changes       []Change
}

// Compare returns the changes between two loaded scenes, in a fixed order.
func Compare(before, after *sceneconfig.Scene) []Change {
	numbers := map[string]sceneconfig.Index{}
	d := &differ{newSide(before, numbers), newSide(after, numbers), []Change{}}
	d.header()
	d.declarations()
	d.prefabs()
	d.entities("", before.Entities, after.Entities)
	d.joints("", before.Joints, after.Joints)
	d.clips("", moving{before.Entities, before.Rig}, moving{after.Entities, after.Rig})
	return d.changes
}

// SceneAdded returns the change for a scene that only the newer of two folders has.
func SceneAdded(name string) Change {
	return Change{Kind: "scene", Name: name, Actions: []string{added}}
}

// SceneRemoved returns the change for a scene that only the older of two folders has.
func SceneRemoved(name string) Change {
	return Change{Kind: "scene", Name: name, Actions: []string{removed}, Breaking: []string{"the scene is gone"}}
}

// table says how to compare one kind of subject.
type table[T any] struct {
	kind, prefab string
	name         func(*T) string
	id           func(*T) uint32             // nil if it has none
	describe     func(*side, *T) fields      // nil for its JSON keys
	check        func(c *Change, was, is *T) // adds what breaks; may be nil
	known        bool                        // clients know it, so removing it breaks them
	except       func(*T) bool               // those that clients do not know after all; may be nil
}

func (t table[T]) compare(d *differ, before, after []T) {
	if t.describe == nil {
		t.describe = func(s *side, v *T) fields { return s.describe(v) }
	}
	pair(before, after, t.name, func(name string, was, is *T) {
		c := Change{Kind: t.kind, Name: name, Prefab: t.prefab, Actions: []string{changed}}
		switch {
		case was == nil:
			c.Actions[0] = added
		case is == nil:
			c.Actions[0], is = removed, was
			if t.known && (t.except == nil || !t.except(was)) {
				c.breaks("the %s is gone", t.kind)
			}
		default:
			c.Values = differences(t.describe(d.before, was), t.describe(d.after, is))
			if t.id != nil && t.id(was) != t.id(is) {
				c.breaks("its ID was %d and is %d", t.id(was), t.id(is))
			}
			if t.check != nil {
				t.check(&c, was, is)
			}
			if c.Values == nil && c.Breaking == nil {
				return
			}
		}
		if t.id != nil {
			c.ID = t.id(is)
		}
		d.changes = append(d.changes, c)
	})
}

// unique numbers repeated names: A, A#2, A#3.
type unique map[string]int

func (u unique) next(name string) string {
	u[name]++
	if u[name] > 1 {
		return name + "#" + strconv.Itoa(u[name])
	}
	return name
}

// pair visits the items of two lists by name: the old ones in order, then the new. One side may be nil.
func pair[T any](before, after []T, name func(*T) string, visit func(name string, was, is *T)) {
	names, left, seen := make([]string, len(after)), make(map[string]*T, len(after)), unique{}
	for i := range after {
		names[i] = seen.next(name(&after[i]))
		left[names[i]] = &after[i]
	}
	clear(seen)
	for i := range before {
		key := seen.next(name(&before[i]))
		visit(key, &before[i], left[key])
		delete(left, key)
	}
	for _, key := range names {
		if is := left[key]; is != nil {
			visit(key, nil, is)
		}
	}
}

func differences(was, is fields) (out []Value) {
	all := maps.Clone(was)
	maps.Copy(all, is)
	maps.DeleteFunc(all, func(key, _ string) bool { return was[key] == is[key] })
	for _, key := range slices.Sorted(maps.Keys(all)) {
		out = append(out, Value{key, was[key], is[key]})
	}
	return out
}
