package keys

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// Layer is a source of settings. Later layers win.
type Layer uint8

// The layers, weakest first.
const (
	FromProject Layer = iota // the project file, outside its rules
	FromHint
	FromExtension
	FromRule
	FromCollection
	FromExtras
	FromSidecar
)

func (l Layer) String() string {
	return [...]string{"project", "name hint", "extension", "rule", "collection", "extras", "sidecar"}[l]
}

// Origin is where some settings were written.
type Origin struct {
	Layer Layer
	// Label, unless empty, names the source better than its layer does.
	Label string
	// Doc has no File for settings inside a glTF node, which many nodes may share.
	// Its pointers then start at the node.
	Doc *tree.Doc
	// Declared is nil when the project file could not be read.
	Declared Declared
}

// Setting is one value given to one key.
type Setting struct {
	Key    *Key
	Name   string // the user's name in a key such as colliders.NAME.radius
	Value  any    // decoded
	Origin *Origin
	Node   *tree.Node
	// Failed marks a script as attached by a key that was refused, and may have been meant for a required property.
	Failed bool
}

// Place returns where the value was written.
func (s *Setting) Place() diag.Place { return s.Origin.Doc.Place(s.Node) }

// The stages after author do not know the layers. They ask these questions, which
// decide whether a setting that does nothing is worth a warning.

// Broad reports whether the setting comes from a rule or a collection, which may well catch nodes
// that it does not suit.
func (s *Setting) Broad() bool { return s.Origin.Layer == FromRule || s.Origin.Layer == FromCollection }

// Direct reports whether someone gave the setting to this very node.
func (s *Setting) Direct() bool { return s.Origin.Layer >= FromExtras }

// Imported reports whether the setting was translated from another tool's names or extensions.
func (s *Setting) Imported() bool {
	return s.Origin.Layer == FromHint || s.Origin.Layer == FromExtension
}

// Outranks reports whether the setting comes from a stronger source than other.
func (s *Setting) Outranks(other *Setting) bool { return s.Origin.Layer > other.Origin.Layer }

// Path returns the key as a user writes it.
func (s *Setting) Path() string { return s.Key.Spell(s.Name) }

// Spell returns the shortest way to write k, for the member with a name if k is in a group of those.
func (k *Key) Spell(name string) string {
	if k.Parent != nil && k.Parent.Short == k && (k.Parent.Path != "" || name != "") { // a record has no key of its own
		k = k.Parent
	}
	if name == "" {
		return k.Path
	}
	if k.In(Collider) {
		return Colliders.Path + "." + name + strings.TrimPrefix(k.Path, Collider.Path)
	}
	member := k
	for member.Parent.Each != member {
		member = member.Parent
	}
	return strings.TrimSuffix(member.Parent.Path+"."+name+"."+k.Path, ".")
}

// Set is settings in layer order: of two for one key, the later wins. Sets are
// shared between nodes, so they are never changed once read. They are short, and
// a scan beats a map.
type Set []Setting

// Find returns the winning setting for a key and a name, or nil.
func (s Set) Find(k *Key, name string) *Setting {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].Key == k && s[i].Name == name {
			return &s[i]
		}
	}
	return nil
}

// Get is Find for a key without a name.
func (s Set) Get(k *Key) *Setting { return s.Find(k, "") }

// First returns the first setting in a group, or nil.
func (s Set) First(group *Key) *Setting {
	for i := range s {
		if s[i].Key.In(group) {
			return &s[i]
		}
	}
	return nil
}

// Has reports whether any setting is in the group.
func (s Set) Has(group *Key) bool { return s.First(group) != nil }

// HasAny reports whether any setting is for one of some keys or groups.
func (s Set) HasAny(groups ...*Key) bool { return slices.ContainsFunc(groups, s.Has) }

// Names returns the distinct names used with the keys of member, sorted.
func (s Set) Names(member *Key) []string {
	var names []string
	for i := range s {
		if s[i].Key.In(member) {
			names = append(names, s[i].Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Member returns the settings of one named member, without their name.
func (s Set) Member(member *Key, name string) Set {
	var out Set
	for _, setting := range s {
		if setting.Name == name && setting.Key.In(member) {
			setting.Name = ""
			out = append(out, setting)
		}
	}
	return out
}

// Own returns the winning setting unless it says to inherit.
func (s Set) Own(k *Key) *Setting {
	if setting := s.Get(k); setting != nil && !k.Type.IsInherit(setting.Value) {
		return setting
	}
	return nil
}

// Value returns the key's value, else its default, else nil.
func (s Set) Value(k *Key) any {
	if setting := s.Own(k); setting != nil {
		return setting.Value
	}
	return k.Default
}

func as[T any](s Set, k *Key) T {
	v, _ := s.Value(k).(T)
	return v
}

// Bool is Value for a boolean. Like the other typed getters, it gives zero for nil.
func (s Set) Bool(k *Key) bool { return as[bool](s, k) }

// Int is Value for an integer or flags.
func (s Set) Int(k *Key) int64 { return as[int64](s, k) }

// Float is Value for a number.
func (s Set) Float(k *Key) float64 { return as[float64](s, k) }

// Word is Value for text, or the name of an enum's member.
func (s Set) Word(k *Key) string {
	if m := as[*value.Member](s, k); m != nil {
		return m.Name
	}
	return as[string](s, k)
}

// Words is Value for a list of text.
func (s Set) Words(k *Key) []string {
	var out []string
	for _, item := range as[[]any](s, k) {
		out = append(out, item.(string))
	}
	return out
}

// Vector is Value for three numbers.
func (s Set) Vector(k *Key) vec.V3 {
	if v := as[[]float64](s, k); v != nil {
		return vec.From64([3]float64(v))
	}
	return vec.V3{}
}

// Quat is Value for a rotation. It gives the identity for nil.
func (s Set) Quat(k *Key) vec.Quat {
	if v := as[[]float64](s, k); v != nil {
		return vec.QuatFrom64([4]float64(v))
	}
	return vec.NoRotation
}

// Axes is Value for three booleans.
func (s Set) Axes(k *Key) (out [3]bool) {
	copy(out[:], as[[]bool](s, k))
	return out
}

// Plain returns the settings of a group as JSON values by key name: every one
// with all, else those that the set gives itself. It leaves out Raw values.
func (s Set) Plain(group *Key, all bool) map[string]any {
	out := map[string]any{}
	for _, k := range group.Children {
		switch {
		case k.Open:
		case k.Each != nil:
			members := map[string]any{}
			for _, name := range s.Names(k.Each) {
				if member := s.Member(k.Each, name); k.Each.Type != nil {
					members[name] = k.Each.Type.Plain(member.Value(k.Each))
				} else {
					members[name] = member.Plain(k.Each, all)
				}
			}
			if len(members) > 0 {
				out[k.Name] = members
			}
		case k.Type == nil:
			if inner := s.Plain(k, all); len(inner) > 0 {
				out[k.Name] = inner
			}
		case k.Type.Kind == value.Raw, !all && s.Own(k) == nil:
		case s.Value(k) != nil:
			out[k.Name] = k.Type.Plain(s.Value(k))
		}
	}
	return out
}
