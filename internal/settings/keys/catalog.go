package keys

import (
	"slices"
	"strings"
	"sync"

	"ksbuild/internal/settings/value"
)

// Entry is a key at one of the places where it can be written.
type Entry struct {
	Key *Key
	// Root is Entity, Project or Sidecar.
	Root *Key
	// Path leads from the root, with NAME for what the user names, as in materials.NAME.restitution.
	Path string
}

// catalog lists every setting and every group: those of a node, then the project's, then the sidecar's own.
var catalog = sync.OnceValue(func() (entries []Entry) {
	var visit func(root, k *Key, path string)
	visit = func(root, k *Key, path string) {
		if k != root {
			entries = append(entries, Entry{k, root, strings.TrimPrefix(path, ".")})
		}
		if k.Each == Collider { // whose keys are listed under `collider`
			return
		}
		members, prefix := k.Members()
		for _, child := range members {
			if root != Sidecar || !slices.Contains(Project.Children, child) {
				visit(root, child, path+prefix+"."+child.Name)
			}
		}
	}
	for _, root := range []*Key{Entity, Project, Sidecar} {
		visit(root, root, "")
	}
	return entries
})

// Members returns the keys below k, and what stands between its path and their names.
func (k *Key) Members() (members []*Key, prefix string) {
	switch {
	case k.Each != nil:
		return k.Each.Children, "." + k.Label
	case k.Record == nil:
		return k.Children, ""
	case k.Record == Entity: // far too many
		return nil, ""
	case k.Shape == Named:
		return k.Record.Children, ".NAME"
	}
	return k.Record.Children, ""
}

func entriesWhere(keep func(Entry) bool) (found []Entry) {
	for _, e := range catalog() {
		if keep(e) {
			found = append(found, e)
		}
	}
	return found
}

// Words returns all that leads to a key: its path, its name, and other tools' words for it.
func Words() (words []string) {
	for _, e := range catalog() {
		words = append(words, e.Path, e.Key.Name)
	}
	for _, t := range translations {
		words = append(words, t.words...)
	}
	return words
}

// AtPath returns the keys with a path. Any name may stand for NAME in it.
func AtPath(path string, declared Declared) []Entry {
	if k, name := Entity.Lookup(path, declared); k != nil && (name != "" || k.Script != 0) {
		return []Entry{{k, Entity, path}}
	}
	written := strings.Split(path, ".")
	fits := func(part, own string) bool { return part == own || own == "NAME" && part != "" }
	return entriesWhere(func(e Entry) bool { return slices.EqualFunc(written, strings.Split(e.Path, "."), fits) })
}

// EndingIn returns the keys whose paths end in some words, whatever their case. NAME may be left out.
func EndingIn(words string) []Entry {
	written := strings.Split(words, ".")
	return entriesWhere(func(e Entry) bool {
		own := strings.Split(strings.ReplaceAll(e.Path, ".NAME.", "."), ".")
		return len(own) >= len(written) && slices.EqualFunc(written, own[len(own)-len(written):], value.SameWord)
	})
}

// WithValue returns the keys that have a word among their values.
func WithValue(word string) []Entry {
	return entriesWhere(func(e Entry) bool {
		t := e.Key.Type
		return t != nil && t.Kind == value.Enum && t.Enum.Find(word) != nil
	})
}

// Entry returns the first place where k can be written.
func (k *Key) Entry() Entry {
	return entriesWhere(func(e Entry) bool { return e.Key == k })[0]
}

// Spelled returns the shortest way to write the entry's key.
func (e Entry) Spelled() string {
	if parent := e.Key.Parent; parent != nil && parent.Short == e.Key {
		return strings.TrimSuffix(e.Path, "."+e.Key.Name)
	}
	return e.Path
}

// Where says where the entry's key is written, to follow the word "is".
func (e Entry) Where() string {
	switch e.Root {
	case Entity:
		return "on a node"
	case Project:
		return "in ksbuild.yaml"
	}
	return "in a sidecar"
}
