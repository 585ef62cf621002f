package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/explain"
	"ksbuild/sceneconfig"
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
)

var tabNames = []string{"Entities", "Rooms", "Prefabs", "Matrix", "Problems", "Map"}

func (m *model) tabLabel(t tab) string {
	label := fmt.Sprintf(" %d ", t+1)
	if t == m.tab || m.width >= 80 {
		label += tabNames[t] + " "
	}
	if t == problemsTab && len(m.problems) > 0 {
		label += fmt.Sprintf("(%d) ", len(m.problems))
	}
	return label
}

func (m *model) openTab(t tab) {
	m.tab, m.inDetail, m.other, m.drawing.on = t, false, list{}, false
	m.describe()
}

// listView draws a list with a cursor, between some fixed lines.
func (m *model) listView(title string, l *list, length int, line func(int) string, above, below []string, width, height int) []string {
	page := height - 2 - len(above) - len(below)
	var lines []string
	for at, end := l.window(length, page); at < end; at++ {
		if lines = append(lines, line(at)); at == l.at {
			lines[len(lines)-1] = m.theme.selected(line(at), width-2, !m.inDetail)
		}
	}
	if length == 0 {
		lines = []string{m.theme.dim.Render(" None")}
	}
	return m.theme.frame(title, slices.Concat(above, lines, make([]string, max(0, page-len(lines))), below), width, height, !m.inDetail)
}

func (m *model) problemsView(width, height int) []string {
	below := make([]string, 0, 5)
	if m.other.move(none, len(m.problems), 0); len(m.problems) > 0 {
		d := &m.problems[m.other.at]
		below = append(below, m.theme.dim.Render(strings.Repeat("─", max(0, width-2))), " "+m.theme.dim.Render(text.Safe(d.Place.String()+"  ["+d.Code.Name+"]")))
		for _, line := range wrap(d.Message+". Fix: "+d.Hint, width-4, 3) {
			below = append(below, " "+line)
		}
	}
	return m.listView("Problems", &m.other, len(m.problems), func(i int) string {
		d := &m.problems[i]
		return " " + m.theme.severity[d.Code.Severity].Render(severityMarks[d.Code.Severity]) + " " + cell(cmp.Or(d.Entity, d.File), width/4) + " " + text.Safe(d.Message)
	}, nil, below[:5], width, height)
}

// goToProblem shows the node of a problem, with the cursor on the setting that it is about.
func (m *model) goToProblem(d *diag.Diagnostic) {
	if i, ok := m.doc.find(d.Entity); ok {
		m.openTab(entitiesTab)
		m.reveal(i)
	} else if rest, ok := strings.CutPrefix(d.Message, "room "); ok && m.doc.tables() != nil {
		m.rooms.at = max(0, slices.IndexFunc(m.doc.tables().Rooms, func(r sceneconfig.Room) bool { return strings.HasPrefix(rest, r.Name+":") }))
		m.openTab(roomsTab)
	} else {
		m.say("This is in %s; edit that file and it reloads", d.Place)
		return
	}
	names := func(s string) func(*explain.Row) bool {
		words := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" :,;`\"?", r) })
		return func(row *explain.Row) bool { return slices.Contains(words, row.Path) }
	}
	m.inDetail = m.detail.goTo(func(row *explain.Row) bool { return row.Place.String() == d.Place.String() }) ||
		m.detail.goTo(func(row *explain.Row) bool {
			return strings.Contains(d.Message, row.Path+":") || strings.HasPrefix(d.Message, row.Path+" ")
		}) ||
		m.detail.goTo(names(d.Hint)) || m.detail.goTo(names(d.Message))
	m.fail(errors.New(d.Message))
}

func (m *model) prefabsView(width, height int) []string {
	s := m.doc.tables()
	nameWidth := max(10, width-44)
	above := []string{m.theme.dim.Render(" " + fit("name", nameWidth) + fmt.Sprintf("%11s %9s %6s %6s", "ID", "entities", "pool", "spawns"))}
	return m.listView("Prefabs and pools", &m.other, len(s.Prefabs), func(i int) string {
		p, pool, spawns := &s.Prefabs[i], "–", 0
		if count, ok := m.pools()[p.Name]; ok {
			pool = fmt.Sprint(count)
		}
		for _, spawn := range s.PlayerSpawns {
			if spawn.Prefab == p.ID {
				spawns++
			}
		}
		return " " + cell(p.Name, nameWidth) + fmt.Sprintf("%11d %9d %6s %6d", p.ID, len(p.Entities), pool, spawns)
	}, above, nil, width, height)
}

func (m *model) pools() map[string]int {
	if m.session == nil {
		return m.publishedPools
	}
	counts := map[string]int{}
	for _, pool := range m.session.Pools {
		counts[pool.Prefab] = pool.Count
	}
	return counts
}

func (m *model) matrixView(width, height int) []string {
	filters := m.doc.tables().Filters
	const nameWidth, cellWidth = 20, 3
	columns := max(1, (width-3-nameWidth)/cellWidth)
	from := max(0, min(m.other.at-columns/2, len(filters)-columns))
	across := filters[from:min(len(filters), from+columns)]
	numbers := strings.Repeat(" ", nameWidth+1)
	for j := range across {
		numbers += fit(fmt.Sprint(from+j+1), cellWidth)
	}
	below := []string{m.theme.dim.Render(" ● the two collide   n the row is notified of the column   · neither")}
	return m.listView("Collision matrix", &m.other, len(filters), func(i int) string {
		line := " " + cell(fmt.Sprintf("%2d %s", i+1, filters[i].Name), nameWidth-1) + " "
		for _, other := range across {
			mark := m.theme.dim.Render("·")
			if filters[i].Collides(other) {
				mark = m.theme.good.Render("●")
			}
			if filters[i].Notifies(other) {
				mark += "n"
			}
			line += fit(mark, cellWidth)
		}
		return line
	}, []string{m.theme.dim.Render(numbers)}, below, width, height)
}

// pageLength returns the length of the list on a tab that has only one.
func (m *model) pageLength() int {
	switch s := m.doc.tables(); {
	case m.tab == problemsTab:
		return len(m.problems)
	case s == nil:
		return 0
	case m.tab == prefabsTab:
		return len(s.Prefabs)
	default:
		return len(s.Filters)
	}
}
