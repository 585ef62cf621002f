// Package explain says what a node's settings resolve to, and why.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// Row is one setting of a node.
type Row struct {
	Key  *keys.Key
	Name string // of the collider that the key belongs to
	Path string // as a user writes it
	Type *value.Type
	Source
	// Overrode lists the values that lost, strongest first.
	Overrode []Source
}

// Source is a value and where it comes from.
type Source struct {
	Value any // decoded, or nil when there is none
	Text  string
	From  string     // a layer, "room NAME" or FromDefault
	Place diag.Place // zero for a default
	// Layer is FromProject for a value that the node inherits.
	Layer keys.Layer
}

// FromDefault is the From of a value that nothing sets.
const FromDefault = "default"

// Rows returns every setting that does something on a node or is set on it, in a room.
func Rows(scene *pipeline.Scene, node int32, room *keys.Record) []Row {
	return RowsOf(scene, node, room, func(name string) keys.Subject { return scene.Resolved.Subject(node, name) })
}

// RowsOf is Rows for a caller that knows more of the node than the scene does. subject takes a collider's name.
func RowsOf(scene *pipeline.Scene, node int32, room *keys.Record, subject func(name string) keys.Subject) []Row {
	x := explainer{authored: scene.Authored, scene: scene.Resolved, node: node, room: room, subject: subject}
	x.settings = scene.Authored.Settings(node)
	x.add(keys.Entity, "")
	return x.rows
}

// RoomRows returns every setting of a room.
func RoomRows(scene *pipeline.Scene, room *keys.Record) []Row {
	return recordRows(scene, keys.Room, room.Settings)
}

// SurfaceRows returns every setting of a material of a scene's file.
func SurfaceRows(scene *pipeline.Scene, material int) []Row {
	var problems diag.List // the run has reported them
	settings := scene.Authored.Declared.SurfaceSettings(scene.Authored.Source, material, &problems)
	return recordRows(scene, keys.GLTFMaterial, settings)
}

// recordRows returns every key below a root, for settings that belong to no node.
func recordRows(scene *pipeline.Scene, root *keys.Key, settings keys.Set) []Row {
	x := explainer{authored: scene.Authored, scene: scene.Resolved, node: graph.None, room: &keys.Record{}}
	x.settings = settings
	x.add(root, "")
	return x.rows
}

// explainer lists the settings of a node or, for graph.None, of a room or a material.
type explainer struct {
	authored *author.Scene
	scene    *resolve.Scene
	node     int32
	room     *keys.Record
	subject  func(name string) keys.Subject
	settings keys.Set
	rows     []Row
}

func (x *explainer) add(k *keys.Key, name string) {
	for _, child := range k.Children {
		x.add(child, name)
	}
	for _, member := range x.settings.Names(k.Each) {
		if member != "" {
			x.add(k.Each, member)
		}
	}
	if k.Open {
		for _, script := range x.authored.Declared.Project.Scripts.Attached(x.settings, k) {
			x.add(script.Keys.Short, "")
			x.add(script.Keys, "")
		}
	}
	if k.Type != nil && x.shows(k, name) {
		x.addRow(k, name)
	}
}

// shows reports whether a key is set or does something. A room shows all.
func (x *explainer) shows(k *keys.Key, name string) bool {
	if x.node == graph.None || x.settings.Find(k, name) != nil {
		return true
	}
	subject := x.subject(name)
	return k.WhyIdle(&subject) == "" && !IsUnused(x.authored.Declared, k)
}

// IsUnused reports whether a key is for something that the project does not have.
func IsUnused(declared *author.Declarations, k *keys.Key) bool {
	return k.In(keys.Navigation) && len(declared.Project.Agents) == 0
}

// candidates collects the values that compete for one row, strongest first.
type candidates struct {
	// passed has those that pass the setting on to the room, and ranked the others.
	passed, ranked []Source
}

func (x *explainer) addRow(k *keys.Key, name string) {
	var c candidates
	x.collect(&c, x.settings, k, name, "")
	inRoom := roomKeyOf(k)
	if k.Parent == keys.Collider && inRoom != k { // a filter or a material, which the entity has too
		entityKey := keys.Entity.Child(k.Name)
		x.collect(&c, x.settings, entityKey, "", "entity")
		if e := x.scene.Owner[x.node]; e >= 0 && x.scene.Entities[e].Node != x.node {
			x.collect(&c, x.scene.Entities[e].Spec.Settings, entityKey, "", "entity")
		}
	}
	x.collect(&c, x.room.Settings, inRoom, "", "room "+x.room.Name)
	if c.ranked == nil || inRoom.Default != nil {
		c.ranked = append(c.ranked, x.byDefault(inRoom, name))
	}
	x.rows = append(x.rows, Row{
		Key:      k,
		Name:     name,
		Path:     k.Spell(name),
		Type:     k.Type,
		Source:   c.ranked[0],
		Overrode: slices.Concat(c.passed, c.ranked[1:]),
	})
}

// collect adds the values that some settings give a key. inheritedFrom is empty for the node's own.
func (x *explainer) collect(c *candidates, settings keys.Set, k *keys.Key, name, inheritedFrom string) {
	inherits := false
	for _, s := range slices.Backward(settings) {
		if s.Key != k || s.Name != name {
			continue
		}
		source := x.sourceOf(&s)
		if inheritedFrom != "" {
			source.From = inheritedFrom
			source.Layer = keys.FromProject
		}
		if c.ranked == nil && k.Type.IsInherit(s.Value) {
			inherits = true
		}
		if inherits {
			c.passed = append(c.passed, source)
		} else {
			c.ranked = append(c.ranked, source)
		}
	}
}

func (x *explainer) sourceOf(s *keys.Setting) Source {
	source := Source{
		Value: s.Value,
		Text:  s.Key.Type.Format(s.Value),
		From:  cmp.Or(s.Origin.Label, s.Origin.Layer.String()),
		Place: s.Place(),
		Layer: s.Origin.Layer,
	}
	if x.node != graph.None {
		source.Place = x.authored.Place(x.node, s)
	}
	return source
}

// roomKeyOf returns the key of a room that a node's key inherits from. Most are shared by both.
func roomKeyOf(k *keys.Key) *keys.Key {
	switch k {
	case keys.Filter, keys.ColliderFilter:
		return keys.RoomFilter
	case keys.Material, keys.ColliderMaterial:
		return keys.RoomMaterial
	case keys.Predictor.Short:
		return keys.Predictors.Child("entity").Short
	case keys.ControllerPredictor.Short:
		return keys.Predictors.Child("controller").Short
	}
	return k
}

// byDefault returns what a key that no layer sets comes to.
func (x *explainer) byDefault(k *keys.Key, name string) Source {
	s := Source{Value: k.Default, Text: k.Type.Format(k.Default), From: FromDefault}
	switch {
	case k.Attaches:
		s.Value, s.Text, s.From = true, "true", "its properties"
	case k == keys.BodyType && x.scene.EntityAt(x.node) != graph.None:
		s.Text = string(x.scene.Entities[x.scene.Owner[x.node]].Body)
	case k == keys.ColliderType && x.scene.Owner[x.node] >= 0:
		s.Text = "none"
		for _, c := range x.scene.Entities[x.scene.Owner[x.node]].Colliders {
			if c.Node == x.node && c.Spec.Name == name {
				s.Text = fmt.Sprint(x.scene.Jobs[c.Job].Request.Type)
			}
		}
	}
	return s
}

// Choices returns the declared names that a value of a key may be, and whether it is such a
// value. t is the key's type, or that of a part of it. An empty name refers to nothing.
func Choices(declared *author.Declarations, key *keys.Key, t *value.Type) (names []string, ok bool) {
	switch {
	case t.Kind == value.PrefabRef || key == keys.Prefab:
		return append([]string{""}, declared.Prefabs.Names()...), true
	case t.Kind == value.AssetRef:
		return append([]string{""}, declared.Project.Scripts.AssetNames(t)...), true
	}
	names, section := declared.Tables.Choices(key)
	return names, section != nil && names != nil
}
