package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// mouse selects with a click, opens with a second one, and scrolls with the wheel.
func (m *model) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, isClick := msg.(tea.MouseClickMsg)
	isClick = isClick && at.Button == tea.MouseLeft
	turn := map[tea.MouseButton]action{tea.MouseWheelUp: up, tea.MouseWheelDown: down}[at.Button]
	switch {
	case !isClick && turn == none, m.question != nil:
	case m.helping:
		m.helping = false
	case m.dialog != nil && isClick:
		m.clickDialog(at)
	case m.dialog != nil:
		m.dialog.move(turn, len(m.dialog.shown), 1)
	case isClick && at.Y == 0:
		m.searching = nil
		m.clickTab(at.X)
	default:
		m.searching, m.status = nil, ""
		m.inDetail = m.tab.hasPanes() && at.X >= m.leftWidth()
		switch {
		case isClick:
			m.click(at.X, at.Y-firstRow)
		case m.tab == mapTab:
			m.tabAction(map[action]action{up: increase, down: decrease}[turn])
		default:
			m.tabAction(turn)
		}
	}
}

func (m *model) clickDialog(at tea.Mouse) {
	d := m.dialog
	i := d.top + at.Y - firstRow - d.firstRow
	if at.X < m.leftWidth() || i < d.top || i >= d.end {
		return
	}
	d.at, d.hasMoved = i, true
	if d.kind == checkDialog {
		d.toggleItem()
	} else {
		m.submit()
	}
}

func (m *model) clickTab(x int) {
	for t, label := range m.tabLabels() {
		x -= 1 + len(label)
		if x < 0 {
			m.openTab(tab(t))
			return
		}
	}
}

// click takes a screen column, and a line of the panes.
func (m *model) click(x, row int) {
	if !m.canShow(m.tab) || row < 0 || row >= m.page() {
		return
	}
	var l *list
	var length int
	switch tables := m.doc.tables(); {
	case m.tab == mapTab:
		m.clickMap(x-1, row)
		return
	case m.tab == matrixTab:
		m.clickMatrix(x, row-1)
		return
	case m.inDetail && (m.wireframe.on || row >= m.page()-noteLines):
		return
	case m.inDetail:
		l, length = &m.detail.list, len(m.detail.lines)
	case m.tab == entitiesTab:
		l, length = &m.tree.list, len(m.tree.shown)
	case m.tab == roomsTab:
		l, length = &m.rooms, len(tables.Rooms)
	case m.tab == projectTab:
		l, length = &m.outline().list, len(m.outline().shown)
	case m.tab == prefabsTab:
		l, length = &m.prefabs, len(tables.Prefabs)
		row-- // the heading
	default:
		l, length = &m.problems.list, m.problems.lines()
	}
	switch at := l.top + row; {
	case row < 0 || at >= length:
	case at != l.at:
		l.at = at
		if !m.inDetail {
			m.describe()
		}
	case l == &m.tree.list && m.isFoldable(m.tree.current()):
		m.toggleFold(m.tree.current())
	default:
		m.tabAction(choose)
	}
}

func (m *model) clickMatrix(x, row int) {
	p := &m.matrix
	column := slices.IndexFunc(p.edges, func(edge int) bool { return x < edge }) - 1
	if row < 0 || p.top+row >= len(m.doc.tables().Filters) || column < 0 {
		return
	}
	isSecond := p.at == p.top+row && p.columns.at == p.columns.top+column
	p.at, p.columns.at = p.top+row, p.columns.top+column
	if isSecond {
		m.matrixAction(choose)
	}
}
