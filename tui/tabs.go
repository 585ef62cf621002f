package tui

import (
	"fmt"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

// tab is a page of the inspector.
type tab int

const (
	entitiesTab tab = iota
	roomsTab
	prefabsTab
	matrixTab
	problemsTab
	mapTab
	projectTab
)

var tabNames = []string{"Entities", "Rooms", "Prefabs", "Matrix", "Problems", "Map", "Project"}

// hasPanes reports whether the tab has a list beside the detail pane.
func (t tab) hasPanes() bool { return t == entitiesTab || t == roomsTab || t == projectTab }

// canShow reports whether there is anything to put on a tab.
func (m *model) canShow(t tab) bool {
	return t == problemsTab || m.doc.tables() != nil && (t != projectTab || m.session != nil)
}

func (m *model) openTab(t tab) {
	m.tab = t
	m.inDetail, m.wireframe.on = false, false
	m.detail.query = ""
	m.describe()
}

// listing is a list with a cursor, between some fixed lines.
type listing struct {
	*list
	title        string
	length       int
	line         func(int) string
	above, below []string
	drawsCursor  bool // line does that itself
}

func (m *model) listView(l listing, width, height int) []string {
	page := height - 2 - len(l.above) - len(l.below)
	hasFocus := !m.inDetail && m.dialog == nil
	var lines []string
	for at, end := l.window(l.length, page); at < end; at++ {
		line := l.line(at)
		if at == l.at && !l.drawsCursor {
			line = m.theme.selected(line, width-2, hasFocus)
		}
		lines = append(lines, line)
	}
	if l.length == 0 {
		lines = []string{m.theme.dim.Render(" None")}
	}
	padding := make([]string, max(0, page-len(lines)))
	return m.theme.frame(l.title, slices.Concat(l.above, lines, padding, l.below), width, height, hasFocus)
}

func (m *model) prefabsAction(a action) {
	prefabs := m.doc.tables().Prefabs
	switch {
	case m.prefabs.move(a, len(prefabs), m.page()):
	case a == add && m.showItem(keys.Prefabs.Name):
		m.fail(m.declare())
	case a == choose && m.session != nil && len(prefabs) > 0:
		name := prefabs[m.prefabs.at].Name
		if !m.showItem(declared.NameOf(edit.Address{}.In(keys.Prefabs, name))) {
			m.say("%s is defined by a node of this scene, with definePrefab", name)
		}
	}
}

func (m *model) prefabsView(width, height int) []string {
	s, pools := m.doc.tables(), m.doc.pools()
	nameWidth := max(10, width-44)
	heading := " " + fit("name", nameWidth) + fmt.Sprintf("%11s %9s %6s %6s", "ID", "entities", "pool", "spawns")
	line := func(i int) string {
		p, pool, spawns := &s.Prefabs[i], "–", 0
		if count, ok := pools[p.Name]; ok {
			pool = fmt.Sprint(count)
		}
		for _, spawn := range s.PlayerSpawns {
			if spawn.Prefab == p.ID {
				spawns++
			}
		}
		return " " + cell(p.Name, nameWidth) + fmt.Sprintf("%11d %9d %6s %6d", p.ID, len(p.Entities), pool, spawns)
	}
	return m.listView(listing{
		title: "Prefabs and pools", list: &m.prefabs, length: len(s.Prefabs), line: line,
		above: []string{m.theme.dim.Render(heading)},
	}, width, height)
}
