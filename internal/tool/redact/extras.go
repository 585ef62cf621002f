package redact

import (
	"encoding/json"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
)

// extrasFilter takes secrets out of `ks.` settings, in every spelling that the author stage reads.
type extrasFilter struct {
	declared keys.Declared
	node     *nodeSecrets
}

// apply filters the extras of an object.
func (f *extrasFilter) apply(owner object) {
	editMember(owner, "extras", func(extras any) (any, bool) { return editMap(extras, f.ownKey) })
}

// applyBesideNodes filters the extras of everything but nodes. Settings there do nothing, but they would ship.
func (f *extrasFilter) applyBesideNodes(root object) {
	f.apply(root)
	var pending []any
	for key, value := range root {
		if key != "nodes" && key != "extras" {
			pending = append(pending, value)
		}
	}
	for len(pending) > 0 {
		value := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], list(value)...)
		f.apply(members(value))
		for key, member := range members(value) {
			if key != "extras" {
				pending = append(pending, member)
			}
		}
	}
}

// ownKey filters one member of extras. Like the rest, it returns the new value and whether to keep it.
func (f *extrasFilter) ownKey(key string, value any) (any, bool) {
	path, isOurs := author.SettingPath(key)
	if !isOurs {
		return value, true
	}
	if author.IsEditorLayer(path) {
		return editMap(value, func(_ string, source any) (any, bool) { return editMap(source, f.ownKey) })
	}
	return f.setting(path, value)
}

func (f *extrasFilter) setting(path string, value any) (any, bool) {
	below := func(key string, member any) (any, bool) {
		return f.setting(strings.TrimPrefix(path+"."+key, "."), member)
	}
	if path == "" {
		return editMap(value, below)
	}
	k, name := keys.Entity.Lookup(path, f.declared)
	first, _, _ := strings.Cut(path, ".")
	switch {
	case strings.TrimSpace(first) == keys.Scripts.Name:
		return f.script(k, value, below)
	case k == nil:
		return value, true
	case k == keys.Colliders:
		return editMap(value, below)
	case k == keys.Joint || k.In(keys.Joint):
		return value, !f.node.joint
	case k == keys.Collider || k.In(keys.Collider) || k.In(keys.Colliders):
		return value, !slices.Contains(f.node.colliders, name)
	}
	return value, true
}

// script keeps only shared values. As in the client's file, a script without any is not named.
func (f *extrasFilter) script(k *keys.Key, value any, below func(string, any) (any, bool)) (any, bool) {
	if property := propertyOf(k); property != nil {
		return value, property.Field.Shared && !slices.Contains(f.node.references, property)
	}
	switch value := unquoted(value).(type) {
	case object:
		if k != nil && len(value) > 0 {
			return editMap(value, below)
		}
	case []any:
		var kept []any
		for _, item := range value {
			if item, keep := f.script(k, item, below); keep {
				kept = append(kept, item)
			}
		}
		return kept, kept != nil
	}
	return nil, false
}

// editMap edits each member of a map, which may be written as text. A map that loses them all is not kept.
func editMap(value any, edit func(key string, member any) (any, bool)) (any, bool) {
	o := members(unquoted(value))
	if len(o) == 0 {
		return value, true
	}
	for key := range o {
		editMember(o, key, func(member any) (any, bool) { return edit(key, member) })
	}
	if _, wasText := value.(string); wasText {
		text, _ := json.Marshal(o) // it was decoded from JSON
		return string(text), len(o) > 0
	}
	return o, len(o) > 0
}

func editMember(o object, key string, edit func(member any) (any, bool)) {
	member, exists := o[key]
	if !exists {
		return
	}
	if member, keep := edit(member); keep {
		o[key] = member
	} else {
		delete(o, key)
	}
}

// unquoted returns the map or the list that text holds, as Blender's custom properties do. Else it returns value.
func unquoted(value any) any {
	text, _ := value.(string)
	if inner := decode(text); members(inner) != nil || list(inner) != nil {
		return inner
	}
	return value
}
