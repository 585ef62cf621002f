package dialect

import (
	"math"
	"slices"
	"strconv"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// object is a JSON value of an extension, and the document that it is in. Its
// node is nil for a member that is not there.
type object struct {
	*tree.Node
	origin *keys.Origin
}

func parse(raw, file string) object {
	root, _ := tree.ParseJSON(raw) // gltf has checked the syntax, and no extensions give no members
	doc := &tree.Doc{File: file, Pointer: "/extensions", Root: root}
	origin := &keys.Origin{Layer: keys.FromExtension, Doc: doc}
	return object{&origin.Doc.Root, origin}
}

func (o object) exists() bool { return o.Node != nil && o.Kind != tree.Null }

// get returns the first of some members that exists.
func (o object) get(names ...string) object {
	for _, name := range names {
		if member := (object{o.Get(name), o.origin}); member.exists() {
			return member
		}
	}
	return object{origin: o.origin}
}

func (o object) items() []object {
	if !o.exists() || o.Kind != tree.List {
		return nil
	}
	out := make([]object, len(o.Items))
	for i := range out {
		out[i] = object{&o.Items[i], o.origin}
	}
	return out
}

func (o object) place() diag.Place { return o.origin.Doc.Place(o.Node) }

// writer collects the settings of one node, or of one entry of a table.
type writer struct {
	set   keys.Set
	name  string // of the collider being written
	diags *diag.List
}

// decode reads a member as a type. It returns nil if it is missing or refused.
func (w *writer) decode(t *value.Type, o object) any {
	if !o.exists() {
		return nil
	}
	v, problems := t.Decode(o.Node)
	for _, p := range problems {
		p.Code = diag.BadExtension
		p.Expected = nil // an exporter wrote it, so advice on typing is no use
		p.Report(o.origin.Doc, o.Key, w.diags)
	}
	return v
}

var (
	anyNumber = value.Type{Kind: value.Float}
	anyLength = anyNumber.AtLeast(0)
	anyFlag   = value.Type{Kind: value.Bool}
	anyWord   = value.Type{Kind: value.String}
	anyWords  = value.ListOf(anyWord)
	anyFloats = value.ListOf(anyNumber)
)

func (w *writer) number(t *value.Type, o object, unset float64) float64 {
	if x, ok := w.decode(t, o).(float64); ok {
		return x
	}
	return unset
}

func (w *writer) flag(o object) bool { return w.decode(&anyFlag, o) == true }

func (w *writer) word(o object) string {
	s, _ := w.decode(&anyWord, o).(string)
	return s
}

// namesNothing reports whether an index is missing, or is OMI's -1 for none.
func (o object) namesNothing() bool {
	if !o.exists() {
		return true
	}
	i, err := strconv.ParseFloat(o.Text, 64)
	return err == nil && i == -1
}

// index reads an index into a table of count things. Like JSON Schema, it takes 1.0 for 1.
func (w *writer) index(o object, count int, things string) (int, bool) {
	if o.namesNothing() {
		return 0, false
	}
	i, err := strconv.ParseFloat(o.Text, 64)
	if err != nil || i != math.Trunc(i) || i < 0 || i >= float64(count) {
		w.diags.Add(diag.BadExtension, o.place(), "%s is %s, and the file has %d %s", o.Key, o.Describe(), count, things)
		return 0, false
	}
	return int(i), true
}

// put gives a key a decoded value, or an enum's word. at is where it came from.
func (w *writer) put(k *keys.Key, v any, at object) {
	s := made(k, v, at.origin, at.Node)
	if k.In(keys.Collider) {
		s.Name = w.name
	}
	w.set = append(w.set, s)
}

// copy gives a key the value of a member, if it exists.
func (w *writer) copy(k *keys.Key, o object) {
	if v := w.decode(k.Type, o); v != nil {
		w.put(k, v, o)
	}
}

// only warns of the members of o that are not among those that were read.
func (w *writer) only(o object, names ...string) {
	if !o.exists() {
		return
	}
	if o.Kind != tree.Map {
		w.diags.Add(diag.BadExtension, o.place(), "expected an object, found %s", o.Describe())
		return
	}
	for i := range o.Items {
		member := object{&o.Items[i], o.origin}
		isEmptyExtensions := member.Key == "extensions" && len(member.Items) == 0
		isHarmless := member.Key == "name" || member.Key == "extras" || isEmptyExtensions
		if !isHarmless && !slices.Contains(names, member.Key) {
			w.diags.Add(diag.NotExpressible, member.place(), "%q is not understood, and was left out", member.Key)
		}
	}
}
