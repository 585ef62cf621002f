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

func (e entry) apply(slot **yaml.Node, op operation) error {
	settings := *slot
	switch {
	case isNull(settings):
		*slot = &yaml.Node{Kind: yaml.MappingNode}
	case settings.Kind == yaml.AliasNode || settings.Anchor != "": // other entries share it, so it stays as it is
		*slot = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, settings}}
	case settings.Kind != yaml.MappingNode:
		return errNotAMap
	}
	settings = *slot
	key, name := e.root.Lookup(op.Key, e.declared)
	if op.Unset {
		e.remove(settings, "", func(path string, k *keys.Key, n string) bool {
			return path == op.Key || key != nil && k.In(key) && n == name || key != nil && key.Each != nil && k.In(key.Each) && n != ""
		})
		return nil
	}
	if key != nil && key.Short != nil {
		key = key.Short
	}
	if key == nil || key.Type == nil {
		// Written as it is, it is refused by the reader, which knows what to suggest.
		settings.Content = append(settings.Content, scalar(op.Key), scalar(op.Value))
		return nil
	}
	v, err := parseValue(key.Type, op.Value)
	if err != nil {
		return fmt.Errorf("%s: %w", op.Key, err)
	}
	if key.Attaches {
		e.remove(settings, "", func(_ string, k *keys.Key, _ string) bool { return k == key || v.Value == "false" && k.In(key.Parent) })
	}
	if !e.replace(settings, "", key, name, v) {
		path := key.Spell(name)
		if find(settings, path) >= 0 && key.Attaches { // a map of its properties attaches it already
			return nil
		} else if find(settings, path) >= 0 {
			path += "." + key.Name
		}
		if settings.Content = append(settings.Content, scalar(path), v); len(settings.Content) == 2 {
			settings.Style = 0
		}
	}
	return nil
}

// member returns the key that a mapping's member sets, and whether its value holds more members.
func (e entry) member(path string, v *yaml.Node) (k *keys.Key, name string, nested bool) {
	k, name = e.root.Lookup(path, e.declared)
	if nested = k != nil && k.Type == nil && v.Kind == yaml.MappingNode && len(v.Content) > 0 && v.Anchor == ""; !nested && k != nil && k.Short != nil && v.Kind == yaml.ScalarNode {
		k = k.Short
	}
	return k, name, nested
}

func (e entry) replace(mapping *yaml.Node, prefix string, key *keys.Key, name string, v *yaml.Node) bool {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		path, old := prefix+mapping.Content[i].Value, mapping.Content[i+1]
		switch k, n, nested := e.member(path, old); {
		case nested && e.replace(old, path+".", key, name, v):
			return true
		case k == key && n == name:
			v.LineComment, mapping.Content[i+1] = old.LineComment, v
			return true
		}
	}
	return false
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

// parseValue reads typed text as YAML on one line. Where a type takes text, the text is the value.
func parseValue(t *value.Type, typed string) (*yaml.Node, error) {
	trimmed := strings.TrimSpace(typed)
	switch t.Kind {
	case value.String, value.EntityRef, value.PrefabRef, value.AssetRef, value.ClipRef:
		return scalar(typed), nil
	}
	if !strings.HasPrefix(trimmed, "[") && !strings.HasPrefix(trimmed, "{") && strings.ContainsAny(trimmed, "#:&*!|>%@`\n") && !strings.HasPrefix(trimmed, `"`) {
		return scalar(trimmed), nil
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(trimmed), &doc); err != nil {
		return nil, fmt.Errorf("%q is not complete; check its brackets and quotes", typed)
	}
	if len(doc.Content) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}, nil
	}
	return doc.Content[0], nil
}
