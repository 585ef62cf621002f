package tui

import (
	"errors"
	"fmt"
	"slices"

	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
)

// partsOf returns a copy of the items of a list or the fields of a struct. v is nil for one that is not set.
func partsOf(t *value.Type, v any) []any {
	if v == nil {
		v = t.Zero()
	}
	parts, _ := v.([]any)
	return slices.Clone(parts)
}

// withPart returns a value in which another stands where a path leads.
func withPart(t *value.Type, v any, path []int, part any) any {
	if len(path) == 0 {
		return part
	}
	parts, i := partsOf(t, v), path[0]
	parts[i] = withPart(t.Part(i), parts[i], path[1:], part)
	return parts
}

// whole returns the type and the parts of the list or struct that the line is a part of.
func (l *line) whole() (*value.Type, []any) {
	t, v := l.row.Type, l.row.Value
	for _, i := range l.part[:len(l.part)-1] {
		t, v = t.Part(i), partsOf(t, v)[i]
	}
	return t, partsOf(t, v)
}

// isItem reports whether the line is an item of a list.
func (l *line) isItem() bool {
	return l.kind == valueLine && len(l.part) > 0 && l.field() == nil
}

// listAround returns the nearest list that the line is a part of, or an empty line.
func (l line) listAround() line {
	for len(l.part) > 0 {
		t, parts := l.whole()
		l.part, l.typ, l.value = l.part[:len(l.part)-1], t, parts
		if t.Kind == value.Array {
			return l
		}
	}
	return line{}
}

func (l *line) isInList() bool { return l.listAround().row != nil }

// partName spells where a path leads in a row, such as Stops[2].Wait. Items count from 1, as the pane has them.
func partName(r *row, path []int) string {
	name, t := r.Path, r.Type
	for _, i := range path {
		if t.Kind == value.Struct {
			name += "." + t.Fields[i].Name
		} else {
			name += fmt.Sprintf("[%d]", i+1)
		}
		t = t.Part(i)
	}
	return name
}

// setPart writes a row again with a new value where a path leads. what starts the sentence about it.
func (m *model) setPart(what string, r *row, path []int, part any) error {
	whole := edit.Spell(r.Type, withPart(r.Type, r.Value, path, part))
	return m.edit(what, edit.Change{Key: r.Path, Value: whole})
}

// addItem appends to the list that a line is or ends. A plain item is asked for, and others start at their defaults.
func (m *model) addItem(l line) error {
	id := l.row.Path
	for _, i := range l.part {
		id = partID(id, i)
	}
	items, elem := partsOf(l.typ, l.value), l.typ.Elem
	added := func(item any) error {
		err := m.setPart("Added an item to "+partName(l.row, l.part), l.row, l.part, append(slices.Clip(items), item))
		if d := &m.detail; err == nil {
			if d.goToLine(id) && !d.isOpen(d.current()) {
				d.toggleFold(d.current())
			}
			if d.goToLine(partID(id, len(items))) && d.current().hasParts() && !d.isOpen(d.current()) {
				d.toggleFold(d.current())
			}
		}
		return err
	}
	if elem.Kind == value.Struct || elem.Kind == value.Array || elem.Kind == value.Bool {
		return added(elem.Zero())
	}
	return m.openControl(control{
		title: "A new item of " + partName(l.row, l.part),
		help:  l.row.Key.Help,
		key:   l.row.Key,
		typ:   elem,
		set:   decoding(elem, added),
	})
}

// decoding returns a function that gives the value of typed text to another.
func decoding(t *value.Type, use func(any) error) func(string) error {
	return func(typed string) error {
		v, err := edit.Decode(t, typed)
		if err != nil {
			return err
		}
		return use(v)
	}
}

func (m *model) removeItem(l line) error {
	_, items := l.whole()
	list, i := l.part[:len(l.part)-1], l.part[len(l.part)-1]
	what := fmt.Sprintf("Removed %s from %s", l.text, partName(l.row, list))
	return m.setPart(what, l.row, list, slices.Delete(items, i, i+1))
}

// moveItem swaps an item with the one before (-1) or after (1), and the cursor follows it.
func (m *model) moveItem(l line, by int) error {
	if !l.isItem() {
		return errors.New("only an item of a list can be moved")
	}
	_, items := l.whole()
	list, i := l.part[:len(l.part)-1], l.part[len(l.part)-1]
	if i+by < 0 || i+by >= len(items) {
		return nil
	}
	items[i], items[i+by] = items[i+by], items[i]
	err := m.setPart(fmt.Sprintf("Moved %s in %s", l.text, partName(l.row, list)), l.row, list, items)
	if err == nil {
		m.detail.goToLine(partID(l.id[:len(l.id)-len(partID("", i))], i+by))
	}
	return err
}
