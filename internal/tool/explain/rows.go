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
	From  string     // a layer, "room NAME" or "default"
	Place diag.Place // zero for a default
	// Layer is FromProject for a value that the node inherits.
	Layer keys.Layer
}

const fromDefault = "default"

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
	x := explainer{authored: scene.Authored, scene: scene.Resolved, node: graph.None, room: &keys.Record{}, settings: room.Settings}
	x.add(keys.Room, "")
	return x.rows
}

// SurfaceRows returns every setting of a material of a scene's file.
func SurfaceRows(scene *pipeline.Scene, material int) []Row {
	var problems diag.List // the run has reported them
	settings := scene.Authored.Declared.SurfaceSettings(scene.Authored.Source, material, &problems)
	x := explainer{authored: scene.Authored, scene: scene.Resolved, node: graph.None, room: &keys.Record{}, settings: settings}
	x.add(keys.GLTFMaterial, "")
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

func (x *explainer) addRow(k *keys.Key, name string) {
	var chain, passed []Source
	collect := func(settings keys.Set, k *keys.Key, name, from string) {
		inherits := false
		for _, s := range slices.Backward(settings) {
			if s.Key != k || s.Name != name {
				continue
			}
			source := Source{s.Value, k.Type.Format(s.Value), cmp.Or(s.Origin.Label, s.Origin.Layer.String()), s.Place(), s.Origin.Layer}
			if x.node != graph.None {
				source.Place = x.authored.Place(x.node, &s)
			}
			if from != "" {
				source.From, source.Layer = from, keys.FromProject
			}
			inherits = inherits || chain == nil && k.Type.IsInherit(s.Value)
			if inherits {
				passed = append(passed, source)
			} else {
				chain = append(chain, source)
			}
		}
	}
	collect(x.settings, k, name, "")
	roomKey := k
	switch k {
	case keys.Filter, keys.ColliderFilter:
		roomKey = keys.RoomFilter
	case keys.Material, keys.ColliderMaterial:
		roomKey = keys.RoomMaterial
	case keys.Predictor.Short:
		roomKey = keys.Predictors.Child("entity").Short
	case keys.ControllerPredictor.Short:
		roomKey = keys.Predictors.Child("controller").Short
	}
	if entityKey := keys.Entity.Child(k.Name); k.Parent == keys.Collider && roomKey != k {
		collect(x.settings, entityKey, "", "entity")
		if e := x.scene.Owner[x.node]; e >= 0 && x.scene.Entities[e].Node != x.node {
			collect(x.scene.Entities[e].Spec.Settings, entityKey, "", "entity")
		}
	}
	collect(x.room.Settings, roomKey, "", "room "+x.room.Name)
	if chain == nil || roomKey.Default != nil {
		chain = append(chain, x.byDefault(roomKey, name))
	}
	x.rows = append(x.rows, Row{Key: k, Name: name, Path: k.Spell(name), Type: k.Type, Source: chain[0], Overrode: slices.Concat(passed, chain[1:])})
}

// byDefault returns what a key that no layer sets comes to.
func (x *explainer) byDefault(k *keys.Key, name string) Source {
	s := Source{Value: k.Default, Text: k.Type.Format(k.Default), From: fromDefault}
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
