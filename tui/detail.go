package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/explain"
)

// detailPane lists the settings of the node or the room under the cursor.
type detailPane struct {
	list
	lines []line
}

// noteLines is the height of the note on the selected setting, with its rule.
const noteLines = 4

func (d *detailPane) row() *explain.Row {
	if d.at >= len(d.lines) {
		return nil
	}
	return d.lines[d.at].row
}

// goTo puts the cursor on a setting, and reports whether it is listed.
func (d *detailPane) goTo(match func(*explain.Row) bool) bool {
	i := slices.IndexFunc(d.lines, func(l line) bool { return l.row != nil && match(l.row) })
	if i >= 0 {
		d.at = i
	}
	return i >= 0
}

// describe fills the detail pane. The cursor stays on its setting from node to node.
func (m *model) describe() {
	d, was := &m.detail, m.detail.row()
	d.lines, m.drawing.surfaces = nil, nil
	if tables := m.doc.tables(); tables != nil {
		if m.rooms.at = min(m.rooms.at, len(tables.Rooms)-1); m.tab == roomsTab {
			d.lines = m.doc.roomLines(m.rooms.at)
		} else if i := m.tree.current(); i >= 0 {
			d.lines = m.doc.lines(i, m.rooms.at)
		}
	}
	if !m.inDetail || was == nil || !d.goTo(func(row *explain.Row) bool { return row.Path == was.Path }) {
		d.list = list{}
		d.goTo(func(*explain.Row) bool { return true })
	}
}

func (m *model) detailAction(a action) {
	d := &m.detail
	switch {
	case d.move(a, len(d.lines), m.page()-noteLines):
		if len(d.lines) > 0 && d.lines[d.at].heading {
			if (a == up || a == pageUp) && d.at > 0 {
				d.at--
			} else {
				d.move(down, len(d.lines), 1)
			}
		}
	case a == left:
		m.inDetail = false
	default:
		m.editAction(a)
	}
}

func (m *model) detailView(title string, width, height int) []string {
	d, inner := &m.detail, width-2
	page := height - 2 - noteLines
	lines := make([]string, 0, height)
	for at, end := d.window(len(d.lines), page); at < end; at++ {
		line := m.detailLine(&d.lines[at], inner)
		if at == d.at && m.inDetail {
			line = m.theme.selected(line, inner, true)
		}
		lines = append(lines, line)
	}
	lines = append(lines, make([]string, max(0, page-len(lines)))...)
	lines = append(lines, m.theme.dim.Render(strings.Repeat("─", max(inner, 0))))
	return m.theme.frame(title, append(lines, m.note(inner)...), width, height, m.inDetail)
}

func labelWidth(width int) int { return min(24, width*2/5) }
func valueWidth(width int) int { return width - labelWidth(width) - 12 }

func (m *model) detailLine(l *line, width int) string {
	switch {
	case l.heading:
		return " " + m.theme.accent.Render(text.Safe(l.label))
	case l.row == nil:
		column := 10 // beside the few short facts of an authored node
		if m.session == nil {
			column = labelWidth(width) + 1
		}
		return " " + m.theme.dim.Render(cell(l.label, column-1)) + " " + text.Safe(l.text)
	}
	from, shown, flag := strings.Fields(l.row.From + " ")[0], cmp.Or(l.text, "–"), " "
	switch {
	case l.row.Key.Attaches && l.row.Place.File == "":
		from = ""
	case l.row.Layer == keys.FromHint:
		from = "hint"
	}
	switch v := l.row.Value.(type) {
	case bool:
		shown = checkbox(v)
	case []bool:
		shown = ""
		for i, on := range v {
			shown += checkbox(on) + "xyzw"[i:i+1] + " "
		}
	}
	if f := l.row.Key.Field; f != nil && f.ReadOnly {
		from = "read-only"
	} else if f != nil && f.Warning != "" {
		flag = m.theme.severity[diag.Warning].Render("!")
	}
	valueStyle, fromStyle := m.theme.dim, m.theme.dim
	if l.row.Layer != keys.FromProject || l.row.Place.File != "" {
		valueStyle = m.theme.bold
	}
	if l.row.Layer == keys.FromSidecar {
		fromStyle = m.theme.good
	}
	return " " + flag + cell(l.label, labelWidth(width)-1) + " " + valueStyle.Render(cell(shown, valueWidth(width))) + " " + fromStyle.Render(from)
}

func checkbox(on bool) string {
	if on {
		return "[x]"
	}
	return "[ ]"
}

// note says more about the selected setting or, from the tree, the node's first problem.
func (m *model) note(width int) (lines []string) {
	say := func(style lipgloss.Style, most int, s string) {
		for _, line := range wrap(s, width-2, most) {
			lines = append(lines, " "+style.Render(line))
		}
	}
	row := m.detail.row()
	switch i := m.tree.current(); {
	case m.inDetail && row != nil:
		source := strings.TrimSuffix("From "+row.From+", "+row.Place.String(), ", ")
		if len(row.Overrode) > 0 {
			source += fmt.Sprintf("; over %s (%s)", row.Overrode[0].Text, row.Overrode[0].From)
		}
		if f := row.Key.Field; f != nil && f.Warning != "" {
			say(m.theme.severity[diag.Warning], 1, f.Warning)
		}
		if ansi.StringWidth(row.Text) > valueWidth(width) { // the line above cuts it short
			say(m.theme.bold, 2-len(lines), row.Text)
		}
		if len(lines) < 2 {
			say(lipgloss.Style{}, 2-len(lines), cmp.Or(row.Key.Help, "Takes "+row.Type.String()+"."))
		}
		say(m.theme.dim, 3-len(lines), source)
	case m.inDetail && m.detail.at < len(m.detail.lines):
		say(lipgloss.Style{}, 3, m.detail.lines[m.detail.at].text)
	case m.tab == entitiesTab && i >= 0:
		say(m.theme.dim, 1, m.doc.role(i))
		if d := m.firstProblem[m.doc.node(i).path]; d != nil {
			say(m.theme.severity[d.Code.Severity], 2, d.Message)
		}
	}
	return lines
}
