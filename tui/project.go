package tui

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/explain"
)

// projectPane is the outline of the project file.
type projectPane struct {
	list
	of       *project.Project // what items were made from
	items    []declared.Item
	shown    []outlineLine
	unfolded map[string]bool // by the item's name
}

type outlineLine struct {
	*declared.Item
	depth int
}

// outline returns the pane, brought up to date with the project.
func (m *model) outline() *projectPane {
	p := &m.project
	if p.of != m.session.Project {
		p.of, p.items = m.session.Project, declared.Outline(m.session.Project)
		p.relist()
	}
	return p
}

func (p *projectPane) current() *declared.Item { return p.shown[p.at].Item }

// relist keeps the cursor on its item or, if that is gone, about where it was.
func (p *projectPane) relist() {
	was := &declared.Item{}
	if p.shown != nil {
		was = p.current()
	}
	p.shown = nil
	var add func(items []declared.Item, depth int)
	add = func(items []declared.Item, depth int) {
		for i := range items {
			p.shown = append(p.shown, outlineLine{&items[i], depth})
			if p.unfolded[items[i].Name()] {
				add(items[i].Below, depth+1)
			}
		}
	}
	add(p.items, 0)
	if i := p.successorOf(was); i >= 0 {
		p.at = i
	} else {
		p.at = max(0, min(p.at, len(p.shown))-1)
	}
}

// successorOf returns the line of an item of an earlier outline, or -1. A rule's name is its index, which
// another may have by now. So its text counts first, and then its globs.
func (p *projectPane) successorOf(was *declared.Item) int {
	hasName := func(l outlineLine) bool { return l.Name() == was.Name() }
	if !was.IsRecord() || was.Section.Shape != keys.Listed {
		return slices.IndexFunc(p.shown, hasName)
	}
	hasGlobs := func(l outlineLine) bool { return l.IsRecord() && l.Section == was.Section && l.Label == was.Label }
	hasText := func(l outlineLine) bool { return hasGlobs(l) && l.Text() == was.Text() }
	for _, test := range []func(outlineLine) bool{
		func(l outlineLine) bool { return hasName(l) && hasText(l) },
		hasText,
		func(l outlineLine) bool { return hasName(l) && hasGlobs(l) },
		hasGlobs,
		hasName,
	} {
		if i := slices.IndexFunc(p.shown, test); i >= 0 {
			return i
		}
	}
	return -1
}

// reveal puts the cursor on the last of some items, each of which is below the one before.
func (p *projectPane) reveal(way []*declared.Item) {
	for _, above := range way[:len(way)-1] {
		p.unfolded[above.Name()] = true
	}
	p.relist()
	p.at = slices.IndexFunc(p.shown, func(l outlineLine) bool { return l.Item == way[len(way)-1] })
}

// wayTo returns the items that lead to the first one that passes a test, or nil.
func wayTo(items []declared.Item, is func(*declared.Item) bool) []*declared.Item {
	for i := range items {
		if is(&items[i]) {
			return []*declared.Item{&items[i]}
		}
		if way := wayTo(items[i].Below, is); way != nil {
			return append([]*declared.Item{&items[i]}, way...)
		}
	}
	return nil
}

// showItem opens the Project tab on the item with a name, and reports whether there is one.
func (m *model) showItem(name string) bool {
	if !m.canShow(projectTab) {
		return false
	}
	p := m.outline()
	way := wayTo(p.items, func(it *declared.Item) bool { return it.Name() == name })
	if way != nil {
		p.reveal(way)
		m.openTab(projectTab)
	}
	return way != nil
}

// showItemOf opens the Project tab on the item that a problem in the project file is in.
func (m *model) showItemOf(d *diag.Diagnostic) {
	p, at := m.outline(), d.Place
	way := []*declared.Item{&p.items[0]}
	startsAbove := func(it *declared.Item) bool {
		return it.Place.File == at.File && it.Place.Line > 0 &&
			(it.Place.Line < at.Line || it.Place.Line == at.Line && it.Place.Column <= at.Column)
	}
	for items, depth := p.items, 0; items != nil; depth++ {
		var nearest *declared.Item
		for i := range items {
			if startsAbove(&items[i]) && (nearest == nil || items[i].Place.Line >= nearest.Place.Line) {
				nearest = &items[i]
			}
		}
		if nearest == nil {
			break
		}
		way, items = append(way[:depth], nearest), nearest.Below
	}
	// The project's own keys may lie between the sections. One with a wrong value has no place.
	isAbout := func(r explain.Row) bool { return r.Place == at || strings.HasPrefix(d.Message, r.Path+":") }
	if slices.ContainsFunc(p.items[0].Rows(m.session.Result), isAbout) {
		way = []*declared.Item{&p.items[0]}
	}
	p.reveal(way)
	m.openTab(projectTab)
}

func (m *model) projectSheet() sheet {
	it := m.outline().current()
	s := sheet{title: it.Label, target: recordTarget{it}}
	if it.IsRecord() {
		s.title = it.Title()
	}
	isProminent := func(*explain.Row) bool { return true }
	switch it.Section {
	case nil:
		isProminent = func(r *explain.Row) bool { return !r.Key.In(keys.Budgets) || isWritten(r) }
	case keys.Rooms:
		isProminent = func(r *explain.Row) bool { return isEssential(r) || isWritten(r) }
	}
	rows := it.Rows(m.session.Result)
	s.groups = groupsOf(rows, "settings", isProminent)
	if it.Section != nil && rows == nil {
		s.target = nil
	}
	s.facts = m.projectFacts(it)
	return s
}

func (m *model) projectFacts(it *declared.Item) (facts []line) {
	if it.Section == keys.Rules && it.IsRecord() {
		nodes := declared.Matching(m.session.Level.Authored, it.Globs()...)
		heading := line{kind: headingLine, label: "matches " + text.Count(len(nodes), "node") + " here"}
		return []line{heading, {text: m.namesOf(nodes)}}
	}
	if it.HasProperties() {
		facts = []line{{kind: headingLine, label: "properties"}}
	}
	for _, below := range it.Below {
		facts = append(facts, line{text: " " + below.Label})
	}
	if it.HasProperties() || it.Section != nil && !it.IsRecord() && it.Section != keys.Groups {
		facts = append(facts, line{kind: headingLine, text: "a adds " + withArticle(declared.Noun(sectionToAddTo(it)))})
	}
	return facts
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

func (m *model) projectNote() string {
	switch it := m.outline().current(); {
	case it.Section == nil:
		return keys.Project.Help
	case it.IsRecord() && it.At.Keys() != nil:
		return it.At.Keys().Help
	default:
		return it.Section.Help
	}
}

func (m *model) projectAction(a action) {
	p := m.outline()
	it := p.current()
	isOpen := p.unfolded[it.Name()]
	switch {
	case p.move(a, len(p.shown), m.page()):
	case it.Below != nil && (a == left && isOpen || a == right && !isOpen || a == choose && !it.IsRecord()):
		toggle(p.unfolded, it.Name())
		p.relist()
	case a == left:
		for depth := p.shown[p.at].depth; depth > 0 && p.shown[p.at].depth >= depth; {
			p.at--
		}
	case a == right || a == choose:
		m.inDetail = m.detail.target != nil
		return
	case a == foldAll:
		p.foldAll()
	case a == add:
		m.fail(m.declare())
		return
	case a == remove:
		m.fail(m.removeRecord(it))
	case a == rename:
		m.fail(m.askToRename(it))
	case a == moveUp:
		m.fail(m.moveRecord(it, -1))
	case a == moveDown:
		m.fail(m.moveRecord(it, 1))
	}
	m.describe()
}

func (p *projectPane) foldAll() {
	if len(p.unfolded) > 0 {
		for p.shown[p.at].depth > 0 {
			p.at--
		}
		clear(p.unfolded)
	} else {
		for _, it := range p.items {
			p.unfolded[it.Name()] = true
		}
	}
	p.relist()
}

func (m *model) outlineView(width, height int) []string {
	p := m.outline()
	line := func(i int) string {
		l := p.shown[i]
		lead, count := " ", ""
		if l.Below != nil {
			lead, count = "▸", strconv.Itoa(len(l.Below))
		}
		if l.Below != nil && p.unfolded[l.Name()] {
			lead = "▾"
		}
		if groups := len(p.of.Tables.Groups); l.Section == keys.Groups && groups > 0 {
			count = strconv.Itoa(groups)
		}
		return " " + strings.Repeat("  ", l.depth) + lead + " " + text.Safe(l.Label) + " " + m.theme.dim.Render(count)
	}
	title := filepath.Base(m.session.ProjectPath())
	if p.of.File == "" {
		title += " (new)"
	}
	return m.listView(listing{title: text.Safe(title), list: &p.list, length: len(p.shown), line: line}, width, height)
}
