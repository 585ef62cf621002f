package edit

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// entry changes the YAML of one entry, in which a key may be dotted, nested or short.
type entry struct {
	root     *keys.Key
	declared keys.Declared
}

func (e entry) apply(slot **yaml.Node, c Change) error {
	settings, err := ownMapping(slot)
	if err != nil {
		return err
	}
	key, name := e.root.Lookup(c.Key, e.declared)
	if c.Unset {
		e.unset(settings, c.Key, key, name)
		return nil
	}
	if key != nil && key.Short != nil {
		key = key.Short
	}
	if key == nil || key.Type == nil {
		// Written as it is, it is refused by the reader, which knows what to suggest.
		appendTo(settings, scalar(c.Key), scalar(c.Value))
		return nil
	}
	write, err := c.writer(key.Type)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Key, err)
	}
	if key.Attaches {
		e.removeForAttachment(settings, key, c.Value)
	}
	if slot := e.slotFor(settings, key, name); slot != nil {
		write(slot)
	}
	return nil
}

// writer returns a function that makes the change to the value in a slot.
func (c Change) writer(t *value.Type) (func(slot **yaml.Node), error) {
	if c.Part != nil {
		return c.Part.apply, nil
	}
	v, err := parseValue(t, c.Value)
	return func(slot **yaml.Node) { assign(slot, v) }, err
}

// unset removes the key or the group that is written as a path. key is nil for a path that is misspelled.
func (e entry) unset(settings *yaml.Node, written string, key *keys.Key, name string) {
	e.remove(settings, "", func(path string, k *keys.Key, n string) bool {
		if key == nil {
			return path == written
		}
		isNamedMember := key.Each != nil && k.In(key.Each) && n != ""
		return path == written || k.In(key) && n == name || isNamedMember
	})
}

// removeForAttachment removes the key that attaches a script and, if that is to be detached, its properties.
func (e entry) removeForAttachment(settings *yaml.Node, key *keys.Key, typed string) {
	detaches := strings.TrimSpace(typed) == "false"
	e.remove(settings, "", func(_ string, k *keys.Key, _ string) bool {
		return k == key || detaches && k.In(key.Parent)
	})
}

// slotFor returns the place of a key's value, which is added if there is none. It is nil if none is needed.
func (e entry) slotFor(settings *yaml.Node, key *keys.Key, name string) **yaml.Node {
	if slot := e.writtenSlot(settings, "", key, name); slot != nil {
		return slot
	}
	path := key.Spell(name)
	if find(settings, path) >= 0 {
		if key.Attaches { // a map of its properties attaches it already
			return nil
		}
		path += "." + key.Name
	}
	appendTo(settings, scalar(path), null())
	return &settings.Content[len(settings.Content)-1]
}

// member returns the key that a mapping's member sets, and whether its value holds more members.
func (e entry) member(path string, v *yaml.Node) (k *keys.Key, name string, nested bool) {
	k, name = e.root.Lookup(path, e.declared)
	if k == nil {
		return nil, "", false
	}
	if k.Short != nil && v.Kind == yaml.ScalarNode {
		return k.Short, name, false
	}
	hasMembers := v.Kind == yaml.MappingNode && len(v.Content) > 0
	return k, name, k.Type == nil && hasMembers && !isShared(v)
}

// writtenSlot returns the place of a key's value in a mapping or in those nested in it, or nil.
func (e entry) writtenSlot(mapping *yaml.Node, prefix string, key *keys.Key, name string) **yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		path, v := prefix+mapping.Content[i].Value, mapping.Content[i+1]
		k, n, nested := e.member(path, v)
		if k == key && n == name {
			return &mapping.Content[i+1]
		}
		if !nested {
			continue
		}
		if slot := e.writtenSlot(v, path+".", key, name); slot != nil {
			return slot
		}
	}
	return nil
}

// remove deletes the members that match, and the maps that this empties.
func (e entry) remove(mapping *yaml.Node, prefix string, matches func(path string, k *keys.Key, name string) bool) {
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		path, v := prefix+mapping.Content[i].Value, mapping.Content[i+1]
		k, name, nested := e.member(path, v)
		gone := matches(path, k, name)
		if nested && !gone {
			e.remove(v, path+".", matches)
			gone = len(v.Content) == 0
		} else if k != nil && k.Open && v.Kind == yaml.SequenceNode && !gone { // a list of scripts
			v.Content = slices.DeleteFunc(v.Content, func(item *yaml.Node) bool {
				k, name, _ := e.member(path+"."+item.Value, item)
				return matches(path+"."+item.Value, k, name)
			})
			gone = len(v.Content) == 0
		}
		if gone {
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
		}
	}
}
