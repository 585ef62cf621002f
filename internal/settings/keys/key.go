// Package keys is the one table of settings. Validation, suggestions, JSON
// Schemas, `explain` and the reference page are all made from it.
package keys

import (
	"fmt"
	"strings"

	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// Key is a setting, or a group of settings.
type Key struct {
	Name string // the last part of Path
	Path string // from the root, with dots
	Help string

	Type    *value.Type // nil for a group
	Default any         // a decoded value, or nil when Help says what happens
	// When says where the key applies. A key without one has that of its group.
	When Condition
	// OnLeftOut is set on the keys that still act on a node that is left out of the scene.
	OnLeftOut bool

	Parent   *Key
	Children []*Key
	// Short is the child that a plain value for this group sets.
	Short *Key
	// Each is set on a group whose members the user names: the key of every member.
	// Label stands for the name in docs.
	Each  *Key
	Label string
	// Record is set on a section: the keys of each of its records.
	Record *Key
	Shape  Shape

	// Open is set on a group whose members the project declares. Refused says why
	// some declared names are not among them.
	Open    bool
	Refused map[string]string
	// The keys of scripts have the script's number, from 1. One Attaches it, and the others have a Field.
	Script   int
	Attaches bool
	Field    *value.Field
}

func root(help string) *Key { return &Key{Help: help} }

// leaf returns the member of a group that holds plain values by name.
func leaf(t value.Type, help string) *Key { return &Key{Type: &t, Help: help} }

func (k *Key) group(name, help string) *Key {
	child := &Key{Name: name, Path: strings.TrimPrefix(k.Path+"."+name, "."), Help: help, Parent: k}
	k.Children = append(k.Children, child)
	return child
}

// add declares a setting. Its default is written as a user would write it.
func (k *Key) add(name string, t value.Type, byDefault, help string) *Key {
	child := k.group(name, help)
	child.Type = &t
	if byDefault != "" {
		v, problems := t.Decode(&tree.Node{Kind: tree.String, Text: byDefault})
		if problems != nil {
			panic(fmt.Sprintf("default of %s: %s", child.Path, problems[0].Message))
		}
		child.Default = v
	}
	return child
}

// short declares the setting that a plain value for k sets.
func (k *Key) short(name string, t value.Type, byDefault, help string) *Key {
	k.Short = k.add(name, t, byDefault, help)
	return k.Short
}

// each declares a group of members that the user names.
func (k *Key) each(name string, member *Key, help string) *Key {
	child := k.group(name, help)
	child.Each, child.Label = member, "NAME"
	if member.Parent == nil && member.Path == "" {
		member.Parent = child
	}
	return child
}

// hidden declares a setting that only adapters can give.
func (k *Key) hidden(name string) *Key {
	return &Key{Name: name, Path: strings.TrimPrefix(k.Path+"."+name, "."), Type: &value.Type{}, Parent: k}
}

// share makes a group of another root a part of k too.
func (k *Key) share(groups ...*Key) *Key {
	k.Children = append(k.Children, groups...)
	return k
}

// Child returns the member of a group, or nil.
func (k *Key) Child(name string) *Key {
	for _, c := range k.Children {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// In reports whether k is group or lies below it.
func (k *Key) In(group *Key) bool {
	for ; k != nil; k = k.Parent {
		if k == group {
			return true
		}
	}
	return false
}

// Walk visits every setting below k, with its path from k.
func (k *Key) Walk(visit func(path string, key *Key)) { k.walk("", visit) }

func (k *Key) walk(path string, visit func(string, *Key)) {
	switch {
	case k.Type != nil:
		visit(path[1:], k)
	case k.Each != nil:
		k.Each.walk(path+"."+k.Label, visit)
	}
	for _, c := range k.Children {
		c.walk(path+"."+c.Name, visit)
	}
}
