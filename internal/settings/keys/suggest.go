package keys

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// stray is a key that does not exist.
type stray struct {
	root  *Key   // of the map that it is in
	group *Key   // the last key of its path that exists
	name  string // the user's name in that group's path
	path  string // from the group
}

// above returns what stands before the path, as the user wrote it.
func (s stray) above() string {
	if k := s.group; k.Parent != nil && k.Parent.Short == k {
		return prefix(k.Parent.Spell(s.name)+"."+k.Name, ".")
	}
	return prefix(s.group.Spell(s.name), ".")
}

func (s stray) last() string { return s.path[strings.LastIndex(s.path, ".")+1:] }

// fix returns the likeliest thing that was meant.
func (s stray) fix() string {
	k := s.group
	first, _, _ := strings.Cut(s.path, ".")
	if k.Type != nil {
		return cmp.Or(s.translated(first), fmt.Sprintf("set %s as a whole, to %s", k.Spell(s.name), k.Type))
	}
	// The last part says most, as in rigidbody.drag.
	if fix := cmp.Or(s.translated(s.last()), s.misplaced(), s.translated(first)); fix != "" {
		return fix
	}
	if len(k.Children) == 0 && k.Each == nil {
		return "remove it; " + k.Name + " has no properties"
	}
	return cmp.Or(s.misspelled(), s.inOtherRoot(), "use "+k.members())
}

func didYouMean(word string) string { return fmt.Sprintf("did you mean %q?", word) }

// misplaced finds a key of the same map that has the name, in another group or in another spelling.
func (s stray) misplaced() string {
	part, _, _ := strings.Cut(s.path, ".")
	for _, c := range s.group.Children {
		// Unity's files write the field speed as m_Speed.
		if c.Field != nil && (value.SameWord(c.Name, "m"+part) || value.SameWord(c.Field.Display, part)) {
			return didYouMean(c.Path)
		}
	}
	name := s.path
	if Translate(part) != nil { // another tool's component, as in rigidbody.mass
		name = s.last()
	}
	var found []string
	s.root.Walk(func(full string, k *Key) {
		if s.group.Script == 0 && value.SameWord(k.Name, name) && !strings.Contains(full, ".NAME.") {
			found = append(found, full)
		}
	})
	if found == nil {
		return ""
	}
	return didYouMean(found[0])
}

func (s stray) misspelled() string {
	part, _, _ := strings.Cut(s.path, ".")
	near, ok := text.Nearest(part, s.group.childNames())
	if !ok {
		return ""
	}
	return didYouMean(s.above() + near + s.path[len(part):])
}

// translated finds a key of the same map by another tool's word. One in the same group goes first.
func (s stray) translated(word string) string {
	if s.group.Script != 0 { // a script's properties are the project's own words
		return ""
	}
	found := Translate(word)
	for _, scope := range []*Key{s.group, s.root} {
		for _, t := range found {
			if scope.holds(t.Key) {
				return t.fix(s.spell(t.Key))
			}
		}
	}
	return ""
}

// spell returns the path of k, for the same collider if the stray key is in a named one.
func (s stray) spell(k *Key) string {
	if s.group.In(Collider) && k.In(Collider) {
		return k.Spell(s.name)
	}
	return k.Spell("")
}

// inOtherRoot finds a key that is written in another file, or in another section of this one.
func (s stray) inOtherRoot() string {
	if s.group.Script != 0 {
		return ""
	}
	entries := slices.Concat(AtPath(s.path, nil), EndingIn(s.path))
	if found := Translate(s.last()); entries == nil && found != nil {
		entries = []Entry{found[0].Key.Entry()}
	}
	if entries == nil {
		return ""
	}
	e := entries[0]
	// At the top of a file, `gravity` is more likely the room's than a volume's.
	inProject := slices.IndexFunc(entries, func(e Entry) bool { return e.Root == Project })
	if inProject >= 0 && (s.root == Project || s.root == Sidecar) {
		e = entries[inProject]
	}
	if e.Root != Entity || s.root == Entity {
		return fmt.Sprintf("that is `%s`, %s", e.Spelled(), e.Where())
	}
	where := "in a rule's `set`, or under the node's path in a sidecar's `entities`"
	if s.root == ruleDef {
		where = "in the rule's `set`"
	}
	return fmt.Sprintf("`%s` is a setting of a node; write it %s", e.Spelled(), where)
}

// holds reports whether a key can be written below k. Unlike In, it knows of groups that two roots share.
func (k *Key) holds(key *Key) bool {
	return slices.ContainsFunc(k.Children, func(c *Key) bool { return c == key || c.holds(key) })
}

// fix says what to write, given how the key is spelled where it is needed.
func (t Translation) fix(path string) string {
	switch {
	case t.How != "":
		return strings.ReplaceAll(t.How, "KEY", path)
	case t.Value != "":
		return fmt.Sprintf("write `%s: %s`", path, t.Value)
	}
	return didYouMean(path)
}

// Advice says what to write in place of the word.
func (t Translation) Advice() string {
	if t.How == "" && t.Value == "" {
		return ""
	}
	return t.fix(t.Key.Spell(""))
}

// TranslateValue returns which of some words another tool's word stands for, such as box for cube.
func TranslateValue(word string, ours []string) (string, bool) {
	for _, t := range Translate(word) {
		if t.Value != "" && slices.Contains(ours, t.Value) {
			return t.Value, true
		}
	}
	return "", false
}

// translatedValue returns the fix for a value of k that has another tool's word in it, or "".
// root is that of the map that k is in.
func translatedValue(root, k *Key, name string, n *tree.Node) string {
	if k.Script != 0 {
		return ""
	}
	if k.Type.Kind != value.Enum {
		return translatedMembers(k, value.Unquote(n))
	}
	if ours, ok := TranslateValue(n.Text, k.Type.Enum.Names()); ok {
		return didYouMean(ours)
	}
	if _, isSlip := text.Nearest(n.Text, k.Type.Enum.Names()); isSlip {
		return ""
	}
	// The word may belong to another key, as in `collider: trigger` or `body: cube`.
	other := stray{root: root, group: k.Parent, name: name, path: n.Text}
	if flag := k.Parent.Child(n.Text); flag != nil && flag.Type != nil && flag.Type.Kind == value.Bool {
		return fmt.Sprintf("write `%s: true`", other.spell(flag))
	}
	for _, t := range Translate(n.Text) {
		if root.holds(t.Key) && t.Advice() != "" {
			return t.fix(other.spell(t.Key))
		}
	}
	return ""
}

// translatedMembers serves a map where a name is needed, as in `material: {friction: 0.2}`.
func translatedMembers(k *Key, n *tree.Node) string {
	for i := range n.Items {
		for _, t := range Translate(n.Items[i].Key) {
			if t.Key == k && t.How != "" {
				return t.fix(k.Spell(""))
			}
		}
	}
	return ""
}

// translatedScript returns the fix for a script that is a built-in component elsewhere, such as Rigidbody, or "".
func translatedScript(root *Key, name string) string {
	for _, t := range Translate(name) {
		if root.holds(t.Key) && t.Advice() != "" {
			return "that needs no script here; " + t.Advice()
		}
	}
	return ""
}

func (k *Key) childNames() []string {
	names := make([]string, len(k.Children))
	for i, c := range k.Children {
		names[i] = c.Name
	}
	return names
}

// members says what a group takes, to follow the word "use".
func (k *Key) members() string {
	if k.Each != nil {
		return fmt.Sprintf("keys such as %s.%s", k.Path, k.Label)
	}
	return text.Or(k.childNames())
}
