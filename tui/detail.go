package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
)

// detailPane lists the settings of the marked nodes, or of what is under the cursor of the other pane.
type detailPane struct {
	list
	sheet
	lines    []line
	query    string
	unfolded map[string]bool // by the id of a line, so that a fold holds from node to node
	pinned   string          // the path of a row that shows although its group is folded
}

type lineKind int

const (
	factLine    lineKind = iota
	headingLine          // of a group, if the line has one
	valueLine            // a row, or a part of a row's list or struct
	adderLine            // the end of a list
)

type line struct {
	kind        lineKind
	id          string // stays the same through edits; "" for a fact
	label, text string
	group       *group
	row         *row

	// A value, or the list of an adder, is what part leads to in the row's value.
	part  []int
	typ   *value.Type
	value any
}

func factLines(facts [][2]string) (out []line) {
	for _, fact := range facts {
		out = append(out, line{label: fact[0], text: fact[1]})
	}
	return out
}

// hasParts reports whether the line is a list or a struct that can be unfolded.
func (l *line) hasParts() bool {
	if l.kind != valueLine || l.row.isMixed() || l.row.isInvalid() {
		return false
	}
	return l.typ.Kind == value.Array || l.typ.Kind == value.Struct
}

// current returns the line under the cursor. That of an empty pane is an empty fact.
func (d *detailPane) current() *line {
	if d.at >= len(d.lines) {
		return &line{}
	}
	return &d.lines[d.at]
}

// describe fills the detail pane for what the open tab has selected.
func (m *model) describe() {
	var s sheet
	switch {
	case !m.tab.hasPanes() || !m.canShow(m.tab):
	case m.tab == projectTab:
		s = m.projectSheet()
	case m.tab == roomsTab:
		s = m.doc.roomSheet(m.rooms.at)
	case len(m.tree.marked) > 0 && m.session != nil:
		s = m.markedSheet(m.targets())
	case m.tree.current() >= 0:
		s = m.doc.nodeSheet([]int32{m.tree.current()}, m.rooms.at)
	}
	m.flagErrors(&s)
	m.wireframe.surfaces = nil
	d := &m.detail
	d.sheet = s
	if !m.inDetail {
		d.lines, d.pinned = nil, ""
	}
	d.layOut()
}

// layOut lists the lines that show. The cursor stays on its line, or else starts at the first setting.
func (d *detailPane) layOut() {
	was := *d.current()
	if was.row != nil {
		d.pinned = was.row.Path // a reset must not take the row from under the cursor
	}
	if len(d.lines) == 0 { // after a search that found nothing
		was.id = d.pinned
	}
	d.lines = nil
	if d.query != "" {
		d.addMatches()
	} else {
		d.addAll()
	}
	// The nearest line that is left is the list of a removed item.
	for id := was.id; id != ""; id = id[:max(0, strings.LastIndex(id, partSeparator))] {
		if d.goToLine(id) {
			return
		}
	}
	if was.kind != factLine || was.label == "" {
		d.list = list{at: max(0, slices.IndexFunc(d.lines, func(l line) bool { return l.row != nil }))}
	}
}

func (d *detailPane) addAll() {
	d.lines = slices.Clone(d.lead)
	for _, g := range d.groups {
		if g.isProminent() {
			d.addGroup(g)
		}
	}
	d.lines = append(d.lines, d.facts...)
	for _, g := range d.groups {
		if !g.isProminent() {
			d.addGroup(g)
		}
	}
}

func groupID(path string) string { return "group " + path }

func (d *detailPane) addGroup(g *group) {
	heading := len(d.lines)
	d.lines = append(d.lines, line{kind: headingLine, id: groupID(g.path), label: g.label, group: g})
	folded := 0
	for _, r := range g.rows {
		if r.isProminent || d.unfolded[groupID(g.path)] || r.Path == d.pinned {
			d.addRow(g, r)
		} else {
			folded++
		}
	}
	switch {
	case folded > 0 && folded == len(g.rows):
		d.lines[heading].text = "▸ " + text.Count(folded, "setting")
	case folded > 0:
		d.lines[heading].text = fmt.Sprintf("▸ %d more", folded)
	case d.unfolded[groupID(g.path)] && slices.ContainsFunc(g.rows, func(r *row) bool { return !r.isProminent }):
		d.lines[heading].text = "▾"
	}
}

// addMatches lists the settings and facts that the query finds, whether or not they are folded.
func (d *detailPane) addMatches() {
	for _, g := range d.groups {
		rows := slices.DeleteFunc(slices.Clone(g.rows), func(r *row) bool { return d.closeness(r) == isAbsent })
		if len(rows) > 0 {
			d.lines = append(d.lines, line{kind: headingLine, id: groupID(g.path), label: g.label, group: g})
		}
		for _, r := range rows {
			d.addRow(g, r)
		}
	}
	for _, fact := range d.facts {
		if fact.kind == factLine && closenessOf(strings.ToLower(d.query), fact.label) != isAbsent {
			d.lines = append(d.lines, fact)
		}
	}
}

func (d *detailPane) closeness(r *row) (worst closeness) {
	for word := range strings.FieldsSeq(strings.ToLower(d.query)) {
		worst = max(worst, min(keyCloseness(word, r.Path, r.Key), closenessOf(word, r.label)))
	}
	return worst
}

// search shows what a query finds, with the cursor on the best. Without one, the cursor stays.
func (d *detailPane) search(query string) {
	d.query = query
	d.layOut()
	var found ranking[string]
	for r := range d.rows {
		found.add(r.Path, d.closeness(r))
	}
	if best := found.best(); query != "" && len(best) > 0 {
		d.goToLine(best[0])
	}
}

func (d *detailPane) addRow(g *group, r *row) {
	d.addValue(line{
		kind: valueLine, id: r.Path, label: r.label, text: r.Text,
		group: g, row: r, typ: r.Type, value: r.Value,
	})
}

// partSeparator is in the id of a part. No key has it.
const partSeparator = "\x00"

func partID(whole string, i int) string { return whole + partSeparator + strconv.Itoa(i) }

func (d *detailPane) isOpen(l *line) bool {
	startsOpen := l.row.Key == keys.Groups || l.row.Key == keys.EnumValues // their sheets have little else
	return l.hasParts() && d.unfolded[l.id] != startsOpen
}

func (d *detailPane) addValue(whole line) {
	d.lines = append(d.lines, whole)
	if !d.isOpen(&whole) {
		return
	}
	for i, v := range edit.PartsOf(whole.typ, whole.value) {
		l := whole
		l.id, l.part = partID(whole.id, i), append(slices.Clip(whole.part), i)
		l.typ, l.value = whole.typ.Part(i), v
		l.label, l.text = strconv.Itoa(i+1), l.typ.Format(v)
		if whole.typ.Kind == value.Struct {
			l.label = whole.typ.Fields[i].Name
		}
		d.addValue(l)
	}
	if whole.typ.Kind == value.Array {
		whole.kind, whole.id, whole.label = adderLine, whole.id+partSeparator+"+", "+ add"
		d.lines = append(d.lines, whole)
	}
}

// goToLine puts the cursor on a line, and reports whether it is listed.
func (d *detailPane) goToLine(id string) bool {
	i := slices.IndexFunc(d.lines, func(l line) bool { return l.id == id })
	if i >= 0 {
		d.at = i
	}
	return i >= 0
}

// goTo puts the cursor on the first setting that passes a test, folded or not, and reports whether there is one.
func (d *detailPane) goTo(match func(*row) bool) bool {
	for r := range d.rows {
		if match(r) {
			d.lines, d.query, d.pinned = nil, "", r.Path
			d.layOut()
			return d.goToLine(r.Path)
		}
	}
	return false
}

// goToPath is goTo for a setting, or else for the group with the path, such as a script.
func (d *detailPane) goToPath(path string) bool {
	if d.goTo(func(r *row) bool { return r.Path == path }) {
		return true
	}
	isBelow := func(r *row) bool { return strings.HasPrefix(r.Path, path+".") }
	return d.goTo(isBelow) || d.goToLine(groupID(path))
}

func (d *detailPane) toggleFold(l *line) {
	toggle(d.unfolded, l.id)
	d.pinned = ""
	d.layOut()
}

// unfold puts the cursor on a line, and shows its parts if it has any.
func (d *detailPane) unfold(id string) {
	if d.goToLine(id) && d.current().hasParts() && !d.isOpen(d.current()) {
		d.toggleFold(d.current())
	}
}

// foldAll folds every group if any is unfolded, and else unfolds them.
func (d *detailPane) foldAll() {
	isAnyOpen := slices.ContainsFunc(d.groups, func(g *group) bool { return d.unfolded[groupID(g.path)] })
	for _, g := range d.groups {
		if isAnyOpen {
			delete(d.unfolded, groupID(g.path))
		} else {
			d.unfolded[groupID(g.path)] = true
		}
	}
	d.layOut()
}

func (m *model) detailAction(a action) {
	d := &m.detail
	l := d.current()
	isHeading := l.kind == headingLine && l.group != nil
	isFoldable := isHeading || l.hasParts()
	isOpen := isHeading && d.unfolded[l.id] || l.hasParts() && d.isOpen(l)
	switch {
	case d.move(a, len(d.lines), m.page()-noteLines):
	case a == foldAll:
		d.foldAll()
	case isFoldable && (a == choose || a == mark || a == right && !isOpen || a == left && isOpen):
		d.toggleFold(l)
	case a == left:
		m.inDetail = false
	default:
		m.fail(m.editAction(a))
	}
}
