package tui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

var errReadOnly = errors.New("a published scene is read-only; inspect the glTF file to edit it")

// targets returns the nodes that an edit is for: the marked ones, else the one under the cursor.
func (m *model) targets() (nodes []int32) {
	for path := range m.tree.marked {
		if i, ok := m.doc.find(path); ok {
			nodes = append(nodes, i)
		}
	}
	if slices.Sort(nodes); nodes == nil && m.tree.current() >= 0 {
		nodes = []int32{m.tree.current()}
	}
	return nodes
}

// change makes one edit, and says what it did.
func (m *model) change(c edit.Change) (err error) {
	subject := ""
	m.keepingPlace(func() {
		if m.tab == roomsTab {
			subject = "room " + m.doc.tables().Rooms[m.rooms.at].Name
			err = m.session.EditRoom(m.ctx, m.doc.tables().Rooms[m.rooms.at].Name, c)
		} else if nodes := m.targets(); nodes != nil {
			if subject = m.doc.node(nodes[0]).label; len(nodes) > 1 {
				subject = text.Count(len(nodes), "node")
			}
			err = m.session.Edit(m.ctx, nodes, []edit.Change{c}, false)
		}
	})
	if err == nil && c.Unset {
		m.say("Reset %s on %s", c.Key, subject)
	} else if err == nil {
		m.say("Set %s to %s on %s", c.Key, cmp.Or(c.Value, "nothing"), subject)
	}
	return err
}

func (m *model) setter(key string) func(string) error {
	return func(v string) error { return m.change(edit.Change{Key: key, Value: v}) }
}

func (m *model) editAction(a action) {
	row := m.detail.row()
	var err error
	switch {
	case !slices.Contains([]action{choose, mark, increase, decrease, reset, add, remove, typeSetting}, a), len(m.detail.lines) == 0:
	case m.session == nil:
		err = errReadOnly
	case a == add:
		m.addComponent()
	case a == typeSetting:
		m.ask("Set any key"+m.onMarked(), "KEY=VALUE, such as joint.to=Frame.", "", func(typed string) error {
			key, v, ok := strings.Cut(typed, "=")
			if !ok {
				return errors.New("expected KEY=VALUE")
			}
			return m.setter(strings.TrimSpace(key))(strings.TrimSpace(v))
		})
	case row == nil:
		err = errors.New("this is computed; choose a setting below it")
	case a == remove:
		err = m.removeComponent(row)
	case row.Key.Field != nil && row.Key.Field.ReadOnly:
		err = fmt.Errorf("%s is read-only", row.Path)
	case a == reset && row.Layer != keys.FromSidecar && m.onMarked() == "" && !slices.ContainsFunc(row.Overrode, func(s explain.Source) bool { return s.Layer == keys.FromSidecar }):
		m.say("%s is not set in the sidecar", row.Path)
	case a == reset && row.Key.Parent.Short == row.Key && !row.Key.Attaches:
		err = m.change(edit.Change{Key: row.Path + "." + row.Key.Name, Unset: true})
	case a == reset:
		err = m.change(edit.Change{Key: row.Path, Unset: true})
	case a == choose || a == mark:
		err = m.openControl(row)
	case isNumber(row.Type):
		err = m.setter(row.Path)(stepped(row.Type, row.Text, map[action]float64{increase: 1, decrease: -1}[a]))
	}
	m.fail(err)
}

// onMarked returns the end of a dialog's title, which warns that the edit is for the marked nodes.
func (m *model) onMarked() string {
	if len(m.tree.marked) == 0 || m.tab != entitiesTab {
		return ""
	}
	return " on " + text.Count(len(m.tree.marked), "marked node")
}

// openControl opens the control that suits a setting's type.
func (m *model) openControl(row *explain.Row) error {
	t, set := row.Type, m.setter(row.Path)
	title := row.Path + m.onMarked()
	var items []item
	switch names, refers := (authored{m.session}).choices(row); {
	case t.Kind == value.Bool:
		return set(strconv.FormatBool(row.Value != true))
	case refers:
		for _, name := range names {
			items = append(items, item{label: cmp.Or(name, "(none)"), value: name})
		}
		m.pick(title, items, row.Text, set)
	case t.Kind == value.Enum:
		for _, member := range t.Enum.Members {
			items = append(items, item{label: member.Display, value: member.Name})
		}
		m.pick(title, items, row.Text, set)
	case t.Kind == value.Flags:
		bits, _ := row.Value.(int64)
		for _, member := range t.Enum.Bits() {
			items = append(items, item{member.Display, member.Name, bits&member.Value != 0})
		}
		m.check(title, items, func(names []string) error { return set("[" + strings.Join(names, ", ") + "]") })
	case t.Kind == value.BoolVector:
		on, _ := row.Value.([]bool)
		for i, axis := range strings.Split("xyzw"[:t.Len], "") {
			items = append(items, item{axis, axis, on != nil && on[i]})
		}
		m.check(title, items, func(axes []string) error { return set(cmp.Or(strings.Join(axes, ""), "false")) })
	default:
		d := m.ask(title, strings.TrimSpace("Takes "+t.String()+". "+row.Key.Help), row.Text, set)
		if isNumber(t) {
			d.step = func(typed string, direction float64) string { return stepped(t, typed, direction) }
		}
		if isNumber(t) && hasEnds(t) {
			d.gauge = func(typed string, width int) string { return gauge(t, typed, width) }
		}
	}
	return nil
}

func isNumber(t *value.Type) bool { return t.Kind == value.Int || t.Kind == value.Float }

// hasEnds reports whether a type has a range that is narrower than its storage.
func hasEnds(t *value.Type) bool { return t.Limited && t.Max > t.Min && t.Max-t.Min < 1<<20 }

// stepped returns the number after or before a typed one: by a resource range's
// step, a twentieth of the range, or the last digit but one.
func stepped(t *value.Type, typed string, direction float64) string {
	x, _ := strconv.ParseFloat(strings.TrimSpace(typed), 64) // what is no number steps from zero
	step := 1.0
	switch {
	case t.Steps.Smallest > 0:
		step = t.Steps.At(x + direction*t.Steps.Smallest/2)
	case t.Kind == value.Int:
	case hasEnds(t):
		step = (t.Max - t.Min) / 20
	case x == 0:
		step = 0.1
	default:
		step = math.Pow10(int(math.Floor(math.Log10(math.Abs(x)))) - 1)
	}
	if x += direction * step; t.Limited {
		x = min(max(x, t.Min), t.Max)
	}
	if t.Kind == value.Int {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(float64(float32(x)), 'g', 6, 32)
}

func gauge(t *value.Type, typed string, width int) string {
	lo, hi := t.Format(t.Min), t.Format(t.Max)
	x, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	bar := []rune(strings.Repeat("─", max(2, width-len(lo)-len(hi)-2)))
	if err == nil && x >= t.Min && x <= t.Max {
		bar[int((x-t.Min)/(t.Max-t.Min)*float64(len(bar)-1))] = '●'
	}
	return lo + " " + string(bar) + " " + hi
}

func (m *model) addComponent() {
	var items []item
	groups := []*keys.Key{keys.RoomScripts, keys.PlayerScripts}
	if m.tab == entitiesTab {
		groups, items = []*keys.Key{keys.Scripts}, []item{{label: "collider"}}
	}
	for _, group := range groups {
		for _, script := range m.session.Project.Scripts.Declared.Members(group).Children {
			if !slices.ContainsFunc(m.detail.lines, func(l line) bool { return l.label == script.Path }) || m.onMarked() != "" {
				items = append(items, item{label: "script " + script.Name, value: script.Path})
			}
		}
	}
	added := func(key, v string) error {
		err := m.setter(key)(v)
		m.drawing.on = false
		m.inDetail = m.detail.goTo(func(row *explain.Row) bool { return row.Path == key }) || m.inDetail
		return err
	}
	m.pick("Add"+m.onMarked(), items, "\x00", func(script string) error {
		if script != "" {
			return added(script, "true")
		}
		m.ask("The collider's name", "It starts as a box, fitted to the mesh.", "Extra", func(name string) error {
			if name == "" || strings.Contains(name, ".") {
				return errors.New("use a name without dots")
			}
			return added(keys.ColliderType.Spell(name), "box")
		})
		return nil
	})
}

// removeComponent removes the script or the collider that a row belongs to. If
// only the sidecar has it, its keys go; else the sidecar switches it off.
func (m *model) removeComponent(row *explain.Row) error {
	group, off := keys.Collider, "none"
	if row.Key.Script != 0 {
		group, off = m.session.Project.Scripts.Scripts[row.Key.Script-1].Keys, "false"
	} else if !row.Key.In(keys.Collider) {
		return errors.New("only a script or a collider can be removed; r resets a setting")
	}
	inherited := func(settings keys.Set) bool {
		return slices.ContainsFunc(settings, func(s keys.Setting) bool {
			return s.Key.In(group) && s.Name == row.Name && s.Origin.Layer != keys.FromSidecar
		})
	}
	keep := group == keys.Collider && row.Name == ""
	if m.tab == roomsTab {
		keep = inherited(m.session.Level.Authored.Declared.Rooms[m.rooms.at].Settings)
	} else {
		keep = keep || slices.ContainsFunc(m.targets(), func(i int32) bool { return inherited(m.session.Level.Authored.Settings(i)) })
	}
	return m.change(edit.Change{Key: group.Spell(row.Name), Value: off, Unset: !keep})
}
