package edit

import (
	"fmt"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
)

// parse returns a sidecar's tree, or nil if it has none.
func parse(text []byte) *tree.Node {
	if doc := tree.ParseYAML("", text, new(diag.List)); doc != nil {
		return &doc.Root
	}
	return nil
}

// others returns a sidecar's values as text, without some entries of a section.
func others(root *tree.Node, section *keys.Key, entries map[string]bool) string {
	var b strings.Builder
	for i := range root.Items {
		if top := &root.Items[i]; top.Key != section.Name {
			b.WriteString(top.Key + flow(top))
		} else {
			for j := range top.Items {
				if entry := &top.Items[j]; !entries[entry.Key] {
					b.WriteString(entry.Key + flow(entry))
				}
			}
		}
	}
	return b.String()
}

// flow writes a value as YAML on one line.
func flow(n *tree.Node) string {
	parts := make([]string, len(n.Items))
	for i := range n.Items {
		if parts[i] = flow(&n.Items[i]); n.Kind == tree.Map {
			parts[i] = fmt.Sprintf("%q: %s", n.Items[i].Key, parts[i])
		}
	}
	switch n.Kind {
	case tree.Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case tree.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case tree.String:
		return fmt.Sprintf("%q", n.Text)
	case tree.Null:
		return "null"
	}
	return n.Text
}

// difference returns the ops that turn one sidecar's entries into another's.
func difference(from, to []byte, declared keys.Declared) (ops []operation) {
	for _, section := range []*keys.Key{keys.Entities, keys.Rooms} {
		before, after := settingsOf(from, section, declared), settingsOf(to, section, declared)
		kept := make(map[operation]bool, len(before))
		for _, op := range before {
			kept[op] = true
		}
		set := make(map[operation]bool, len(after))
		for _, op := range after {
			set[operation{section, op.Entry, op.Key, "", true}] = true
		}
		for _, op := range before {
			if op.Value, op.Unset = "", true; !set[op] {
				ops = append(ops, op)
			}
		}
		for _, op := range after {
			if !kept[op] {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// settingsOf returns an op for each setting in a section.
func settingsOf(text []byte, section *keys.Key, declared keys.Declared) (ops []operation) {
	entries := parse(text).Get(section.Name)
	for i := 0; entries != nil && i < len(entries.Items); i++ {
		r := keys.Reader{Origin: &keys.Origin{Doc: &tree.Doc{}, Declared: declared}, Diags: new(diag.List)}
		r.Read(section.Record, &entries.Items[i])
		for _, s := range r.Set {
			op := operation{section, entries.Items[i].Key, s.Path(), s.Node.Text, false}
			if s.Key.Attaches {
				op.Value = fmt.Sprint(s.Value)
			} else if s.Key.Parent != nil && s.Key.Parent.Short == s.Key {
				op.Key += "." + s.Key.Name // the short form would unset the whole group
			}
			if !s.Key.Attaches && !s.Node.IsScalar() && s.Node.Kind != tree.Null {
				op.Value = flow(s.Node)
			}
			ops = append(ops, op)
		}
	}
	return ops
}
