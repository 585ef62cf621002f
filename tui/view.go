package tui

import (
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
	var screen string
	if m.width < leastWidth || m.height < leastHeight {
		notice := "Enlarge the window"
		if m.question != nil {
			notice = m.question.keys
		}
		screen = fit(notice, m.width) + strings.Repeat("\n"+fit("", m.width), max(0, m.height-1))
	} else {
		screen = m.header() + "\n" + strings.Join(m.body(m.width, m.height-2), "\n") + "\n" + fit(m.footer(), m.width)
	}
	v := tea.NewView(screen)
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

func (m *model) header() string {
	var tabs string
	for t := range tab(len(tabNames)) {
		if t == m.tab {
			tabs += m.theme.cursor.Render(m.tabLabel(t))
		} else {
			tabs += m.theme.dim.Render(m.tabLabel(t))
		}
	}
	state := ""
	if m.session == nil {
		state = m.theme.dim.Render(" read-only")
	} else if m.session.Dirty() {
		state = m.theme.severity[diag.Warning].Render(" unsaved")
	}
	if m.unreadable != nil {
		state += m.theme.severity[diag.Error].Render(" stale")
	}
	room := max(0, m.width-ansi.StringWidth(tabs+state)-1)
	name := ansi.Truncate(text.Safe(m.name), room, "…")
	return fit(tabs+strings.Repeat(" ", room-ansi.StringWidth(name))+m.theme.bold.Render(name)+state, m.width)
}

func (m *model) footer() string {
	hints := "enter edit  / search  space mark  v view  s save  p publish  ? help  q quit"
	switch {
	case m.question != nil:
		keys := " " + m.question.keys
		return m.theme.severity[diag.Warning].Render(ansi.Truncate(" "+m.question.text+" ", m.width-len(keys), "…")) + m.theme.bold.Render(keys)
	case m.helping:
		hints = "any key closes this"
	case m.searching != nil:
		return m.searching.View() + m.theme.dim.Render("   +dynamic -trigger +problem #ID")
	case m.dialog != nil:
		hints = m.dialog.hints()
	case m.status != "" && m.failed:
		return m.theme.severity[diag.Error].Render(" ✗ " + text.Safe(m.status))
	case m.status != "":
		return m.theme.good.Render(" " + text.Safe(m.status))
	case m.tab == mapTab:
		hints = "arrows pan  +/- zoom  r reset  n agent  ? help  q quit"
	case m.tab == problemsTab:
		hints = "enter go to the field  ? help  q quit"
	case m.tab > roomsTab:
		hints = "1-6 tabs  ? help  q quit"
	case m.inDetail && m.drawing.on:
		hints = "arrows turn  +/- zoom  tab tree  v settings  ? help"
	case m.session == nil:
		hints = "tab other pane  / search  v view  ? help  q quit"
	case m.inDetail:
		hints = "enter edit  +/- step  r reset  a add  d remove  u undo  s save  ? help"
	}
	return m.theme.dim.Render(" " + hints)
}

func (m *model) body(width, height int) []string {
	tables := m.doc.tables()
	switch {
	case m.helping:
		return m.helpView(width, height)
	case m.tab == problemsTab:
		return m.problemsView(width, height)
	case tables == nil:
		return m.theme.frame(tabNames[m.tab], []string{" The scene cannot be read; see Problems."}, width, height, true)
	case m.tab == prefabsTab:
		return m.prefabsView(width, height)
	case m.tab == matrixTab:
		return m.matrixView(width, height)
	case m.tab == mapTab:
		return m.mapView(width, height)
	}
	var panes, right []string
	title, left := "", m.leftWidth()
	if m.tab == roomsTab {
		title = tables.Rooms[m.rooms.at].Name
		panes = m.listView("Rooms", &m.rooms, len(tables.Rooms), func(i int) string { return " " + text.Safe(tables.Rooms[i].Name) }, nil, nil, left, height)
	} else if panes = m.treeView(left, height); m.tree.current() >= 0 {
		title = m.doc.node(m.tree.current()).path
	}
	switch title = text.Safe(title); {
	case m.dialog != nil:
		right = m.dialogView(width-left, height)
	case m.drawing.on:
		right = m.wireframeView(title, width-left, height)
	default:
		right = m.detailView(title, width-left, height)
	}
	for i := range panes {
		panes[i] += right[i]
	}
	return panes
}

// mouse selects with a click, opens with a second one, and scrolls with the wheel.
func (m *model) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, click := msg.(tea.MouseClickMsg)
	_, wheel := msg.(tea.MouseWheelMsg)
	direction := map[tea.MouseButton]action{tea.MouseWheelUp: up, tea.MouseWheelDown: down}[at.Button]
	switch d := m.dialog; {
	case !wheel && (!click || at.Button != tea.MouseLeft), m.question != nil:
		return
	case m.helping:
		m.helping = false
		return
	case d != nil:
		if row := d.top + at.Y - firstRow - map[bool]int{false: 1}[d.checks]; wheel {
			d.move(direction, len(d.shown), 1)
		} else if at.X >= m.leftWidth() && row >= d.top && row < d.end {
			if d.at = row; d.checks {
				d.items[row].checked = !d.items[row].checked
			} else {
				m.submit()
			}
		}
		return
	case click && at.Y == 0:
		for t, x := tab(0), 0; int(t) < len(tabNames); t++ {
			if x += len(m.tabLabel(t)); at.X < x {
				m.openTab(t)
				break
			}
		}
		return
	}
	m.searching, m.status = nil, ""
	if m.inDetail = m.tab <= roomsTab && at.X >= m.leftWidth(); wheel {
		m.tabAction(direction)
	} else {
		m.click(at.Y - firstRow)
	}
}

func (m *model) click(row int) {
	l, length, page := &m.other, m.pageLength(), m.page()
	switch {
	case m.doc.tables() == nil && m.tab != problemsTab, m.tab == mapTab, m.inDetail && m.drawing.on:
		return
	case m.inDetail:
		l, length, page = &m.detail.list, len(m.detail.lines), page-noteLines
	case m.tab == entitiesTab:
		l, length = &m.tree.list, len(m.tree.shown)
	case m.tab == roomsTab:
		l, length = &m.rooms, len(m.doc.tables().Rooms)
	case m.tab != problemsTab:
		row-- // the heading
	}
	switch {
	case row < 0 || row >= page || l.top+row >= length:
	case m.inDetail && m.detail.lines[l.top+row].heading:
	case l == &m.tree.list && l.at == l.top+row && m.tree.query == "" && m.doc.node(m.tree.current()).end > m.tree.current()+1:
		toggle(m.tree.folded, m.doc.node(m.tree.current()).path)
		m.relist(m.tree.current())
	case l.at == l.top+row:
		m.tabAction(choose)
	default:
		if l.at = l.top + row; !m.inDetail {
			m.describe()
		}
	}
}
