package tui

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

// control is a value to ask for.
type control struct {
	title, help string
	key         *keys.Key
	typ         *value.Type // the key's, or that of a part of it
	value       any         // nil if there is none, or more than one
	text        string
	set         func(typed string) error
}

func (m *model) controlOf(l line) control {
	c := control{title: partName(l.row, l.part), help: helpOf(&l), key: l.row.Key, typ: l.typ, set: m.setter(l)}
	if t, ok := m.detail.target.(nodesTarget); ok && len(m.tree.marked) > 0 {
		c.title += " on " + t.name()
	}
	if !l.row.isMixed() && !l.row.isInvalid() {
		c.value, c.text = l.value, l.text
	}
	return c
}

// openControl opens the dialog that suits a value's type. A boolean needs none.
func (m *model) openControl(c control) error {
	switch choices, isChoice := m.choices(c.key, c.typ); {
	case c.typ.Kind == value.Bool:
		return c.set(strconv.FormatBool(c.value != true))
	case isChoice:
		m.pick(c.title, choices, c.text, c.set).about = strings.TrimSpace(c.help + whereToDeclare(c, choices))
	case c.typ.Kind == value.Flags:
		m.checkFlags(c)
	case c.typ.Kind == value.BoolVector:
		m.checkAxes(c)
	default:
		m.askForText(c)
	}
	return nil
}

// whereToDeclare is a sentence for a list of the project's names that has none yet, beside the default.
func whereToDeclare(c control, choices []item) string {
	isOfTheScene := c.typ.Kind == value.EntityRef || c.typ.Kind == value.ClipRef
	if len(choices) > 1 || c.typ.Kind == value.Enum || isOfTheScene {
		return ""
	}
	return " More are declared under Project, on tab 7."
}

// choices returns what a value may be, and whether it is one of a list.
func (m *model) choices(key *keys.Key, t *value.Type) (items []item, ok bool) {
	if t.Kind == value.Enum {
		for _, member := range t.Enum.Members {
			items = append(items, item{label: member.Display, value: member.Name})
		}
		return items, true
	}
	names, ok := m.referable(key, t)
	for _, name := range names {
		items = append(items, item{label: cmp.Or(name, "(none)"), value: name})
	}
	return items, ok
}

// referable returns the names that a value may refer to, and whether it is such a value. "" refers to nothing.
func (m *model) referable(key *keys.Key, t *value.Type) (names []string, ok bool) {
	a := authored{m.session}
	switch t.Kind {
	case value.Array:
		return nil, false
	case value.EntityRef:
		subject := a.Subject()
		for i := range a.count() {
			if e := a.entity(i); e != nil && e.Suits(t) {
				names = append(names, a.Level.Authored.Reference(subject, i))
			}
		}
		return append([]string{""}, names...), true
	case value.ClipRef:
		return append([]string{""}, a.Level.Resolved.Clips()...), true
	}
	if names, ok := declared.Choices(a.Project, key); ok {
		return names, true
	}
	return explain.Choices(a.declared(), key, t)
}

// everyGroup is the mask that `all` stands for.
const everyGroup = math.MaxUint32

func (m *model) checkFlags(c control) {
	bits, _ := c.value.(int64)
	var items []item
	// `all` is more than every box ticked: it has the bits that get a name later.
	if all := c.typ.Enum.ByValue(everyGroup); all != nil {
		items = []item{{label: all.Display, value: all.Name, checked: bits == all.Value, isExclusive: true}}
	}
	for _, member := range c.typ.Enum.Bits() {
		isOn := bits&member.Value != 0 && (items == nil || bits != everyGroup)
		items = append(items, item{label: member.Display, value: member.Name, checked: isOn})
	}
	m.check(c.title, items, func(names []string) error { return c.set(spellNames(names)) }).about = c.help
}

var nameList = value.ListOf(value.Type{Kind: value.String})

// spellNames returns names as a list in YAML.
func spellNames(names []string) string {
	items := []any{}
	for _, name := range names {
		items = append(items, name)
	}
	return edit.Spell(&nameList, items)
}

func (m *model) checkAxes(c control) {
	on, _ := c.value.([]bool)
	var items []item
	for i, axis := range strings.Split("xyzw"[:c.typ.Len], "") {
		items = append(items, item{label: axis, value: axis, checked: on != nil && on[i]})
	}
	done := func(axes []string) error { return c.set(cmp.Or(strings.Join(axes, ""), "false")) }
	m.check(c.title, items, done).about = strings.TrimSpace(c.help + " Y is up.")
}

func (m *model) askForText(c control) {
	t := c.typ
	about := "Takes " + t.String() + ". " + c.help
	if t.Kind == value.Raw {
		about = c.help
	}
	if t.Kind == value.Vector && t.Len == 3 {
		about = strings.TrimSpace(about) + " Y is up: Blender's (x, y, z) is (x, z, -y) here."
	}
	start := c.text
	if t.Kind == value.Float || t.Kind == value.Vector || t.Kind == value.Quaternion { // the pane rounds them
		start = edit.Spell(t, c.value)
	}
	d := m.ask(c.title, strings.TrimSpace(about), start, c.set)
	if isNumber(t) {
		d.step = func(typed string, direction float64) string { return stepped(t, typed, direction) }
	}
	if isNumber(t) && hasEnds(t) {
		d.caption = func(typed string, width int) string { return gauge(t, typed, width) }
	}
}
