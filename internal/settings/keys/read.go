package keys

import (
	"cmp"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// Reader turns maps of nested and dotted keys into settings. A key with a
// problem is reported and left out.
type Reader struct {
	Origin *Origin
	Diags  *diag.List
	Set    Set

	root  *Key
	start int // the first setting of the map being read
}

// Read appends the settings of n, a map with the keys of root.
func (r *Reader) Read(root *Key, n *tree.Node) {
	r.Begin(root)
	r.assign(root, "", n)
}

// Begin starts a map whose members are then given to Member one by one.
func (r *Reader) Begin(root *Key) { r.root, r.start = root, len(r.Set) }

// Member appends the settings of n, which stands at a dotted path below the root.
func (r *Reader) Member(path string, n *tree.Node) {
	if path == "" {
		r.assign(r.root, "", n)
	} else {
		r.descend(r.root, "", path, n)
	}
}

func (r *Reader) descend(k *Key, name, path string, n *tree.Node) {
	if k, name, rest, ok := k.follow(name, path, r.Origin.Declared); ok {
		r.assign(k, name, n)
	} else {
		r.unknown(k, name, rest, n)
	}
}

// follow walks a dotted path down from k. If it fails, it returns the last group and the rest of the path.
func (k *Key) follow(name, path string, declared Declared) (_ *Key, _, rest string, ok bool) {
	for more := true; more; {
		part, rest, dotted := strings.Cut(path, ".")
		part = strings.TrimSpace(part)
		group := declared.Members(k)
		next := group.Child(part)
		if next == nil && k.Each != nil && part != "" {
			next, name = k.Each, part
			if next.Type != nil { // nothing can follow, so dots are part of the name
				name, dotted = path, false
			}
		}
		if next == nil {
			return group, name, path, false
		}
		k, path, more = next, rest, dotted
	}
	return k, name, "", true
}

// Lookup returns the setting or the group at a dotted path below k, or nil, and the user's name in it.
func (k *Key) Lookup(path string, declared Declared) (*Key, string) {
	if k, name, _, ok := k.follow("", path, declared); ok {
		return k, name
	}
	return nil, ""
}

// Misspelled returns the error for a path that Lookup does not find. It has no place.
func (k *Key) Misspelled(path string, declared Declared) (diags diag.List) {
	r := Reader{Origin: &Origin{Doc: &tree.Doc{}, Declared: declared}, Diags: &diags}
	r.Begin(k)
	r.Member(path, &tree.Node{})
	return diags
}

func (r *Reader) assign(k *Key, name string, n *tree.Node) {
	if k.Type != nil {
		r.set(k, name, n)
		return
	}
	members := value.Unquote(n)
	isScript := k.Short != nil && k.Short.Attaches
	isEmpty := members.Kind == tree.Null || n.Kind == tree.String && n.Text == ""
	if isScript && (isEmpty || members.Kind == tree.Map) {
		r.Set = append(r.Set, Setting{Key: k.Short, Value: true, Origin: r.Origin, Node: n})
		if isEmpty {
			return
		}
	}
	switch {
	case k.Open && (members.Kind == tree.List || members.Kind == tree.String):
		r.attachAll(k, members)
	case members.Kind == tree.Map:
		for i := range members.Items {
			r.descend(k, name, members.Items[i].Key, &members.Items[i])
		}
	case k.Short != nil:
		r.assign(k.Short, name, n)
	case n.Kind != tree.Null:
		r.Diags.Add(diag.BadValue, r.Origin.Doc.Place(n), "%sexpected a map of settings, found %s",
			prefix(k.Spell(name), ": "), n.Describe()).
			Fix("give it %s", k.members())
	}
}

func (r *Reader) set(k *Key, name string, n *tree.Node) {
	v, problems := k.Type.Decode(n)
	for _, p := range problems {
		if p.Code == diag.BadValue {
			p.Hint = cmp.Or(translatedValue(r.root, k, name, n), p.Hint)
		}
		p.Report(r.Origin.Doc, k.Spell(name), r.Diags)
	}
	if v == nil {
		r.attachFailed(k, n)
		return
	}
	if first := r.Set[r.start:].Find(k, name); first != nil && !k.Attaches {
		r.Diags.Add(diag.DuplicateKey, r.Origin.Doc.KeyPlace(n), "%s is set twice, to %s and to %s",
			k.Spell(name), first.Node.Describe(), n.Describe())
		return
	}
	for at := k; at.Field != nil; at = at.Parent {
		if at.Field.ReadOnly {
			r.Diags.Add(diag.ReadOnly, r.Origin.Doc.KeyPlace(n), "%s is read-only", at.Path)
			return
		} else if at.Field.Warning != "" {
			r.Diags.Add(diag.ScriptWarning, r.Origin.Doc.KeyPlace(n), "%s: %s", at.Path, at.Field.Warning)
		}
	}
	r.Set = append(r.Set, Setting{Key: k, Name: name, Value: v, Origin: r.Origin, Node: n})
}

// attachFailed attaches the script that k belongs to, if any, so that what depends on it is still checked.
func (r *Reader) attachFailed(k *Key, n *tree.Node) {
	for k.Field != nil {
		k = k.Parent
	}
	if k.Short != nil && k.Short.Attaches {
		r.Set = append(r.Set, Setting{Key: k.Short, Value: true, Origin: r.Origin, Node: n, Failed: true})
	}
}

// attachAll attaches the scripts that a list, or text with commas, names.
func (r *Reader) attachAll(group *Key, n *tree.Node) {
	for i := range n.Items {
		if item := &n.Items[i]; item.Kind == tree.String || item.Kind == tree.Map {
			r.assign(group, "", item)
		} else {
			place := r.Origin.Doc.Place(item)
			r.Diags.Add(diag.BadValue, place, "%s: expected a script's name, found %s", group.Path, item.Describe()).
				Fix("list the scripts by name, as in `%s: [Door, Health]`", group.Path)
		}
	}
	for name := range strings.FieldsFuncSeq(n.Text, func(c rune) bool { return c == ',' || c == ' ' }) {
		if script := r.Origin.Declared.Members(group).Child(name); script != nil {
			r.Set = append(r.Set, Setting{Key: script.Short, Value: true, Origin: r.Origin, Node: n})
		} else {
			r.unknown(r.Origin.Declared.Members(group), "", name, n)
		}
	}
}

func (r *Reader) unknownScript(group *Key, name string, n *tree.Node) {
	place := r.Origin.Doc.KeyPlace(n)
	if why := group.Refused[name]; why != "" {
		what, fix, _ := strings.Cut(why, "; ")
		r.Diags.Add(diag.WrongScript, place, "%s", what).Fix("%s", fix)
		return
	}
	if r.Origin.Declared == nil {
		return
	}
	const declare = "declare it under `scripts` in ksbuild.yaml, or list its source under `scriptSources`"
	names := group.childNames()
	fix := translatedScript(r.root, name)
	if near, ok := text.Nearest(name, names); ok {
		fix = didYouMean(near)
	} else if fix == "" && len(names) > 0 {
		fix = "use " + text.Or(names) + "; or " + declare
	}
	r.Diags.Add(diag.UnknownKey, place, "there is no script %q", name).Fix("%s", cmp.Or(fix, declare))
}

func (r *Reader) unknown(k *Key, name, path string, n *tree.Node) {
	if k.Open {
		script, _, _ := strings.Cut(path, ".")
		r.unknownScript(k, script, n)
		return
	}
	r.attachFailed(k, n)
	key := stray{root: r.root, group: k, name: name, path: path}
	r.Diags.Add(diag.UnknownKey, r.Origin.Doc.KeyPlace(n), "unknown key %q", key.above()+path).Fix("%s", key.fix())
}

func prefix(s, separator string) string {
	if s == "" {
		return ""
	}
	return s + separator
}
