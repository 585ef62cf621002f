package sceneconfig

import (
	"encoding/binary"
	"slices"
)

// chunkSize is the most entities in a chunk, so that chunks can be dealt out to workers.
const chunkSize = 128

// Archetype is the entities that have one set of components.
type Archetype struct {
	Components []string // in the order of Scene.Components
	Chunks     []Chunk

	set []component // sorted
}

// Chunk is up to 128 entities of one archetype that have the same shared settings.
type Chunk struct {
	Archetype                   *Archetype
	Physics, Precision, Network Index
	Entities                    []*Entity // in ID order; never empty
}

// component is a position in archetypeIndex.names.
type component uint32

const (
	hasBody component = iota + 4 // after the body types
	hasCollider
	hasTrigger
	hasJoint
	hasNetwork
	hasPrefab
	hasGravity
	hasParent
)

var builtIn = []string{
	string(Static), string(Kinematic), string(Dynamic), string(Character),
	"body", "collider", "trigger", "joint", "network", "prefab", "gravity", "parent",
}

// scriptPrefix tells a script from the built-in component of the same name.
const scriptPrefix = "script:"

type archetypeIndex struct {
	names  []string
	byName map[string]component
	all    []*Archetype
	with   [][]*Archetype // by component
}

// Components returns the names that a query may use:
//
//   - static, kinematic, dynamic, character: the body type; body: any but static
//   - collider: it has one, solid or not, or is joined scenery; trigger: it has one that is a trigger
//   - joint: a joint holds it; gravity: it is a gravity volume
//   - network: it has its own network settings
//   - prefab: it is an instance; parent: it is below another entity
//   - a script type: it has a script of that type, or of one derived from it
//
// A script type may also be written as script:NAME, and must be if NAME is built in.
func (s *Scene) Components() []string { return s.archetypes().names }

// Archetypes returns the scene's archetypes, in the order of their first entities.
func (s *Scene) Archetypes() []*Archetype { return s.archetypes().all }

func (s *Scene) archetypes() *archetypeIndex { return s.lazy.archetypes.get(s.group) }

// script returns the component of a script type, and adds it if it is new.
func (x *archetypeIndex) script(name string) component {
	c, ok := x.byName[scriptPrefix+name]
	if !ok {
		c = component(len(x.names))
		x.byName[scriptPrefix+name] = c
		if _, taken := x.byName[name]; taken {
			name = scriptPrefix + name
		}
		x.byName[name], x.names = c, append(x.names, name)
	}
	return c
}

func (s *Scene) group() *archetypeIndex {
	x := &archetypeIndex{names: slices.Clone(builtIn), byName: map[string]component{}}
	for i, name := range builtIn {
		x.byName[name] = component(i)
	}
	for _, t := range s.ScriptTypes {
		if t.Kind == "entity" {
			x.script(t.Name)
		}
	}
	inJoint := map[uint32]bool{}
	for i := range s.Joints {
		for _, id := range s.Joints[i].Entities {
			inJoint[id] = true
		}
	}
	// The tables hold each set of settings once, so equal values have equal indexes.
	type shared struct {
		archetype                   *Archetype
		physics, precision, network Index
	}
	archetypes, open := map[string]*Archetype{}, map[shared]int{}
	var set []component
	var key []byte
	for i := range s.Entities {
		e := &s.Entities[i]
		set, key = s.appendComponents(set[:0], x, e, inJoint[e.ID]), key[:0]
		for _, c := range set {
			key = binary.AppendUvarint(key, uint64(c))
		}
		a := archetypes[string(key)]
		if a == nil {
			a = &Archetype{set: slices.Clone(set)}
			archetypes[string(key)], x.all = a, append(x.all, a)
		}
		settings := shared{a, e.Physics, e.Precision, e.Network}
		at, ok := open[settings]
		if !ok || len(a.Chunks[at].Entities) == chunkSize {
			at = len(a.Chunks)
			open[settings], a.Chunks = at, append(a.Chunks, Chunk{Archetype: a, Physics: e.Physics, Precision: e.Precision, Network: e.Network})
		}
		a.Chunks[at].Entities = append(a.Chunks[at].Entities, e)
	}
	x.with = make([][]*Archetype, len(x.names))
	for _, a := range x.all {
		for _, c := range a.set {
			a.Components, x.with[c] = append(a.Components, x.names[c]), append(x.with[c], a)
		}
	}
	return x
}

// appendComponents returns an entity's components, sorted.
func (s *Scene) appendComponents(set []component, x *archetypeIndex, e *Entity, inJoint bool) []component {
	add := func(c component, has bool) {
		if has {
			set = append(set, c)
		}
	}
	bodyType := slices.Index(builtIn[:hasBody], string(e.BodyType()))
	add(component(bodyType), bodyType >= 0)
	add(hasBody, e.BodyType() != Static)
	add(hasCollider, len(e.Colliders) > 0 || e.Joined)
	add(hasTrigger, slices.ContainsFunc(e.Colliders, func(c Collider) bool { return c.Trigger }))
	add(hasJoint, inJoint)
	add(hasNetwork, e.Network != None)
	add(hasPrefab, e.Prefab != 0)
	add(hasGravity, e.Gravity != nil)
	add(hasParent, e.Parent != 0)
	for i := range e.Scripts {
		for name := range s.lineage(e.Scripts[i].Type) {
			set = append(set, x.script(name))
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}
