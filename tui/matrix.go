package tui

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

// matrixPane has a cursor on one cell: the list's on its row, and another on its column.
type matrixPane struct {
	list
	columns list
	edges   []int // the screen column where each of those that show ends, after that of the names
}

func (m *model) matrixAction(a action) {
	x, count := &m.matrix, len(m.doc.tables().Filters)
	switch {
	case x.move(a, count, m.page()):
	case a == left:
		x.columns.move(up, count, 1)
	case a == right:
		x.columns.move(down, count, 1)
	case a == choose || a == mark:
		m.fail(m.flip(declared.Collides))
	case a == toggleNotify:
		m.fail(m.flip(declared.Notifies))
	case a == add && m.showItem(keys.Filters.Name):
		m.fail(m.declare())
	}
}

// cell returns the filters under the cursor.
func (x *matrixPane) cell(filters []sceneconfig.Filter) (row, column sceneconfig.Filter) {
	x.at = min(x.at, len(filters)-1)
	x.columns.at = min(x.columns.at, len(filters)-1)
	return filters[x.at], filters[x.columns.at]
}

func relationSentence(r declared.Relation, holds bool, row, column string) string {
	switch {
	case r == declared.Notifies && holds:
		return row + " is notified of " + column
	case r == declared.Notifies:
		return row + " is not notified of " + column
	case holds:
		return row + " and " + column + " collide"
	}
	return row + " and " + column + " do not collide"
}

// flip toggles the cell under the cursor. It asks first if others must flip with it.
func (m *model) flip(r declared.Relation) error {
	if m.session == nil {
		return errReadOnly
	}
	row, column := m.matrix.cell(m.doc.tables().Filters)
	tables := &m.session.Project.Tables
	i, j := tables.Filter(row.Name), tables.Filter(column.Name)
	if i == sceneconfig.None || j == sceneconfig.None {
		return errors.New("one of these filters comes from the glTF file, so it is changed where that was made")
	}
	toggle, err := declared.Flip(tables, m.doc.tables().Filters, r, int(i), int(j))
	if err != nil {
		return err
	}
	for _, d := range m.problems.errors[""] {
		// Its mask would be written again without the part that is wrong.
		if strings.HasPrefix(d.Message, keys.Filters.Name+".") {
			return errors.New("a filter has an error; correct that first, from Problems")
		}
	}
	sentence := relationSentence(r, !r.Holds(row, column), row.Name, column.Name)
	b := edit.Batch{What: "Now " + sentence, Project: toggle.Changes}
	if len(toggle.Others) == 0 {
		return m.apply(b)
	}
	details := []string{"Masks name groups, and not filters. So if " + sentence + ", then also:", ""}
	for _, other := range toggle.Others {
		details = append(details, relationSentence(r, other.Holds, other.Row, other.Column))
	}
	m.question = &question{
		text:    fmt.Sprintf("Change %s too?", text.Count(len(toggle.Others), "other cell")),
		keys:    "y yes  esc cancel",
		details: details,
		answers: map[string]func() tea.Cmd{"y": func() tea.Cmd {
			m.fail(m.apply(b))
			return nil
		}},
	}
	return nil
}

// widestName is the most columns that a filter's name takes.
const widestName = 16

func nameWidth(f sceneconfig.Filter) int {
	return min(max(ansi.StringWidth(text.Safe(f.Name)), 2), widestName) + 2
}

// scroll moves the columns until the cursor's shows, and returns the filters of those that do.
func (x *matrixPane) scroll(filters []sceneconfig.Filter, start, width int) []sceneconfig.Filter {
	x.columns.top = min(x.columns.top, x.columns.at)
	for {
		x.edges = edgesOf(filters[x.columns.top:], start, width)
		end := x.columns.top + len(x.edges) - 1
		if x.columns.at < end {
			return filters[x.columns.top:end]
		}
		x.columns.top++
	}
}

// edgesOf returns start, and then where each of the columns that fit ends. The first always does.
func edgesOf(filters []sceneconfig.Filter, start, width int) []int {
	edges := []int{start}
	for i, f := range filters {
		edge := edges[i] + nameWidth(f)
		if i > 0 && edge > width {
			break
		}
		edges = append(edges, edge)
	}
	return edges
}

func (m *model) matrixView(width, height int) []string {
	x, filters := &m.matrix, m.doc.tables().Filters
	row, column := x.cell(filters)
	names := 0
	for _, f := range filters {
		names = max(names, nameWidth(f))
	}
	across := x.scroll(filters, names+2, width-2)

	heading := fit("", names+1)
	for j, f := range across {
		heading += m.matrixName(f, x.columns.top+j == x.columns.at, nameWidth(f))
	}
	if x.columns.top+len(across) < len(filters) {
		heading = fit(heading, width-3) + "▸"
	}
	line := func(i int) string {
		line := " " + m.matrixName(filters[i], i == x.at, names)
		for j, f := range across {
			line += fit(m.matrixCell(filters[i], f, i == x.at && x.columns.top+j == x.columns.at), nameWidth(f))
		}
		return line
	}
	sentences := relationSentence(declared.Collides, row.Collides(column), row.Name, column.Name)
	if row.Notifies(column) {
		sentences += "; " + relationSentence(declared.Notifies, true, row.Name, column.Name)
	}
	below := []string{
		m.theme.rule(width - 2),
		" " + text.Safe(sentences),
		m.theme.dim.Render(" ● the two collide   n the row is notified of the column   · neither"),
	}
	return m.listView(listing{
		title: "Collision matrix", list: &x.list, length: len(filters), line: line,
		above: []string{heading}, below: below, drawsCursor: true,
	}, width, height)
}

func (m *model) matrixName(f sceneconfig.Filter, isChosen bool, width int) string {
	name := strings.TrimRight(cell(f.Name, width-2), " ")
	if isChosen {
		name = m.theme.idleCursor.Render(name)
	}
	return fit(" "+name, width)
}

func (m *model) matrixCell(row, column sceneconfig.Filter, isChosen bool) string {
	mark, style := " ·", m.theme.dim
	if row.Collides(column) {
		mark, style = " ●", m.theme.good
	}
	if row.Notifies(column) {
		mark += "n"
	}
	if isChosen {
		style = m.theme.cursor
	}
	return style.Render(fit(mark, 3))
}
