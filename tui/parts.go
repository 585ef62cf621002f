package tui

import (
	"errors"
	"fmt"
	"strings"

	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
)

// whole returns the type and the parts of the list or struct that the line is a part of.
func (l *line) whole() (*value.Type, []any) {
	t, v := l.row.Type, l.row.Value
	for _, i := range l.part[:len(l.part)-1] {
		t, v = t.Part(i), edit.PartsOf(t, v)[i]
	}
	return t, edit.PartsOf(t, v)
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

// changePart changes what a line is in its row's list or struct. what starts the sentence about it.
func (m *model) changePart(what string, l line, action edit.PartAction, v any) error {
	part := &edit.PartChange{Type: l.row.Type, Whole: l.row.Value, Path: l.part, Action: action, Value: v}
	return m.edit(what, edit.Change{Key: l.row.Path, Part: part})
}

// addItem appends to the list that a line is or ends. A plain item is asked for, and others start at their defaults.
func (m *model) addItem(l line) error {
	id := l.row.Path
	for _, i := range l.part {
		id = partID(id, i)
	}
	count, elem := len(edit.PartsOf(l.typ, l.value)), l.typ.Elem
	added := func(item any) error {
		err := m.changePart("Added an item to "+partName(l.row, l.part), l, edit.AppendItem, item)
		if err == nil {
			m.detail.unfold(id)
			m.detail.unfold(partID(id, count))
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

// listName spells the list that the line is an item of.
func (l *line) listName() string { return partName(l.row, l.part[:len(l.part)-1]) }

func (m *model) removeItem(l line) error {
	return m.changePart(fmt.Sprintf("Removed %s from %s", l.text, l.listName()), l, edit.RemovePart, nil)
}

// moveItem swaps an item with the one before (-1) or after (1), and the cursor follows it.
func (m *model) moveItem(l line, by int) error {
	if !l.isItem() {
		return errors.New("only an item of a list can be moved")
	}
	_, items := l.whole()
	to := l.part[len(l.part)-1] + by
	if to < 0 || to >= len(items) {
		return nil
	}
	action := edit.MoveItemDown
	if by < 0 {
		action = edit.MoveItemUp
	}
	err := m.changePart(fmt.Sprintf("Moved %s in %s", l.text, l.listName()), l, action, nil)
	if err == nil {
		list := l.id[:strings.LastIndex(l.id, partSeparator)]
		m.detail.goToLine(partID(list, to))
	}
	return err
}
