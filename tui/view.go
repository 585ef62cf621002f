package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

// The screen is the tabs, the panes and the status line.
const (
	leastWidth, leastHeight = 50, 12
	// firstRow is the screen row of a pane's first line.
	firstRow = 2
)

func (m *model) page() int      { return m.height - 4 }
func (m *model) leftWidth() int { return min(max(m.width*3/8, 24), 56) }

// View draws the screen.
func (m *model) View() tea.View {
	v := tea.NewView(strings.Join(m.screenLines(), "\n"))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

func (m *model) screenLines() []string {
	if m.width < leastWidth || m.height < leastHeight {
		notice := "Enlarge the window"
		if m.question != nil {
			notice = m.question.keys
		}
		return append([]string{fit(notice, m.width)}, slices.Repeat([]string{fit("", m.width)}, max(0, m.height-1))...)
	}
	// A long status covers the bottom of the panes, and does not move them.
	footer := m.footer()
	lines := append([]string{m.header()}, m.body(m.width, m.height-2)[:m.height-1-len(footer)]...)
	for _, line := range footer {
		lines = append(lines, fit(line, m.width))
	}
	return lines
}

// tabLabels returns what stands for each tab. Only the open one has its name if all would not fit.
func (m *model) tabLabels() []string {
	var whole, short []string
	for t := range tab(len(tabNames)) {
		number, count := fmt.Sprint(t+1), ""
		if t == problemsTab && m.problems.faults > 0 {
			count = fmt.Sprintf("(%d)", m.problems.faults)
		}
		whole = append(whole, number+" "+tabNames[t]+count)
		short = append(short, number+count)
	}
	if len(strings.Join(whole, " "))+1+ansi.StringWidth(m.state()) <= m.width {
		return whole
	}
	short[m.tab] = whole[m.tab]
	return short
}

func (m *model) state() (state string) {
	if m.session == nil {
		state = m.theme.dim.Render(" read-only")
	} else if m.session.Dirty() {
		state = m.theme.severity[diag.Warning].Render(" unsaved")
	}
	if m.unreadable != nil {
		state += m.theme.severity[diag.Error].Render(" stale")
	}
	return state
}

func (m *model) header() string {
	var tabs string
	for t, label := range m.tabLabels() {
		if tab(t) == m.tab {
			tabs += " " + m.theme.cursor.Render(label)
		} else {
			tabs += " " + m.theme.accent.Render(label[:1]) + m.theme.dim.Render(label[1:])
		}
	}
	state := m.state()
	room := max(0, m.width-ansi.StringWidth(tabs+state)-1)
	name := ""
	if room > 8 {
		name = ansi.Truncate(text.Safe(m.name), room-1, "…")
	}
	return fit(tabs+strings.Repeat(" ", room-ansi.StringWidth(name))+m.theme.bold.Render(name)+state, m.width)
}

func (m *model) footer() []string {
	const mostLines = 3
	switch q := m.question; {
	case q != nil:
		asked := ansi.Truncate(" "+text.Safe(q.text)+" ", m.width-len(q.keys)-1, "…")
		return []string{m.theme.severity[diag.Warning].Render(asked) + " " + m.theme.bold.Render(q.keys)}
	case m.searching != nil && !m.searching.isForSettings:
		return []string{m.searching.View() + m.theme.dim.Render("   Props/  +dynamic -trigger +problem #ID")}
	case m.searching != nil:
		return []string{m.searching.View()}
	case m.status == "" || m.helping || m.dialog != nil:
		return []string{m.theme.dim.Render(" " + m.hints())}
	case m.failed:
		return styled(m.theme.severity[diag.Error], "✗ "+m.status, m.width, mostLines)
	}
	return styled(m.theme.good, m.status, m.width, mostLines)
}

func (m *model) hints() string {
	switch l := m.detail.current(); {
	case m.helping:
		return "any key closes this"
	case m.dialog != nil:
		return m.dialog.hints()
	case m.tab == mapTab:
		return "arrows move  enter select  space mark  +/- zoom  v labels  n agent  ? help"
	case m.tab == problemsTab:
		return "enter go to the field  e open in $EDITOR  ? help  q quit"
	case m.inDetail && m.wireframe.on:
		return "arrows turn  +/- zoom  tab tree  v settings  ? help"
	case m.session == nil:
		return "tab other pane  / search  v view  ? help  q quit"
	case m.tab == matrixTab:
		return "space collide or not  n notify or not  a add a filter  u undo  s save  ? help"
	case m.tab == prefabsTab:
		return "enter edit  a add a prefab  ? help  q quit"
	case m.inDetail && l.isInList():
		return "enter edit  a add an item  d remove it  K/J move it  u undo  s save  ? help"
	case m.inDetail:
		return "enter edit  +/- step  r reset  a add  d remove  / search  u undo  ? help"
	case m.tab == projectTab:
		return "a add  enter open  r rename  d remove  / go to  u undo  s save  ? help"
	case m.tab == roomsTab:
		return "enter edit  / search  a add a script  s save  p publish  ? help  q quit"
	case m.tab == entitiesTab && len(m.tree.marked) > 0:
		return "enter edit  space mark  * mark all  t make a rule  esc clear  ? help"
	}
	return "enter edit  / search  space mark  v view  s save  p publish  ? help  q quit"
}

func (m *model) body(width, height int) []string {
	switch {
	case m.question != nil && m.question.details != nil:
		return m.questionView(width, height)
	case m.helping:
		return m.helpView(width, height)
	case m.doc.tables() == nil && m.tab != problemsTab:
		return m.theme.frame(tabNames[m.tab], []string{" The scene cannot be read; see Problems."}, width, height, true)
	case !m.canShow(m.tab):
		return m.theme.frame(tabNames[m.tab], []string{" A published scene has no project file."}, width, height, true)
	}
	switch m.tab {
	case problemsTab:
		return m.problemsView(width, height)
	case prefabsTab:
		return m.prefabsView(width, height)
	case matrixTab:
		return m.matrixView(width, height)
	case mapTab:
		return m.mapView(width, height)
	}
	panes := m.leftPane(m.leftWidth(), height)
	for i, line := range m.rightPane(width-m.leftWidth(), height) {
		panes[i] += line
	}
	return panes
}

func (m *model) leftPane(width, height int) []string {
	switch m.tab {
	case projectTab:
		return m.outlineView(width, height)
	case roomsTab:
		rooms := m.doc.tables().Rooms
		line := func(i int) string { return " " + text.Safe(rooms[i].Name) }
		return m.listView(listing{title: "Rooms", list: &m.rooms, length: len(rooms), line: line}, width, height)
	}
	return m.treeView(width, height)
}

func (m *model) rightPane(width, height int) []string {
	switch {
	case m.dialog != nil:
		return m.dialogView(width, height)
	case m.wireframe.on:
		return m.wireframeView(width, height)
	}
	return m.detailView(width, height)
}
