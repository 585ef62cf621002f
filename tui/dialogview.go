package tui

import (
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

func (m *model) dialogView(width, height int) []string {
	d, inner := m.dialog, width-2
	d.input.SetWidth(inner - 5)
	var lines []string
	if d.isFresh {
		lines = []string{d.input.Prompt + m.theme.cursor.Render(text.Safe(d.input.Value()))}
	} else if d.kind != checkDialog {
		lines = []string{d.input.View()}
	}
	if d.caption != nil {
		lines = append(lines, "   "+d.caption(d.input.Value(), inner-6))
	}
	if d.kind != textDialog && len(d.shown) == 0 {
		lines = append(lines, m.theme.dim.Render(" Nothing to choose"))
	}

	var below []string
	problem := d.problem
	if d.outdated != nil {
		problem = d.outdated.Error()
	}
	if problem != "" {
		below = styled(m.theme.severity[diag.Error], "✗ "+problem, inner, 8)
	}
	about := d.about
	if d.at < len(d.shown) && d.shown[d.at].about != "" {
		about = d.shown[d.at].about
	}
	if about != "" {
		below = append(append(below, ""), styled(m.theme.dim, about, inner, 5)...)
	}

	d.firstRow = len(lines)
	from, end := d.window(len(d.shown), height-2-len(lines)-len(below))
	d.end = end
	for at := from; at < end; at++ {
		if d.shown[at].label != "" { // else it is only there for what it is about
			lines = append(lines, m.itemLine(at, inner))
		}
	}
	return m.theme.frame(text.Safe(d.title), append(lines, below...), width, height, true)
}

func (m *model) itemLine(at, width int) string {
	d := m.dialog
	line := " " + text.Safe(d.shown[at].label)
	if d.kind == checkDialog {
		line = " " + checkbox(d.shown[at].checked) + line
	}
	if at != d.at {
		return line
	}
	return m.theme.selected(line, width, d.kind != textDialog || d.hasMoved)
}

func (d *dialog) hints() string {
	parts := []string{"enter accept", "esc cancel"}
	switch {
	case d.kind == checkDialog:
		parts = append(parts, "space toggle")
	case d.kind == pickDialog:
		parts = append(parts, "type to filter")
	case d.complete != nil:
		parts = append(parts, "tab complete", "up/down choose")
	case d.step != nil:
		parts = append(parts, "up/down step")
	}
	return strings.Join(parts, "  ")
}
