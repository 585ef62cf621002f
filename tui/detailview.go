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
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/explain"
)

// noteLines is the height of the note on the selected setting, with its rule.
const noteLines = 4

func (m *model) detailView(width, height int) []string {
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
	title := d.title
	if d.query != "" {
		title += " /" + d.query
	}
	if d.query != "" && len(lines) == 0 {
		lines = styled(m.theme.dim, "No setting that applies here matches. With : you can set any.", inner, 3)
	}
	lines = append(lines, make([]string, max(0, page-len(lines)))...)
	lines = append(lines, m.theme.rule(inner))
	return m.theme.frame(text.Safe(title), append(lines, m.note(inner)...), width, height, m.inDetail)
}

func labelWidth(width int) int { return min(24, width*2/5) }
func valueWidth(width int) int { return width - labelWidth(width) - 12 }

func (m *model) detailLine(l *line, width int) string {
	switch l.kind {
	case headingLine:
		return " " + m.theme.accent.Render(text.Safe(l.label)) + "  " + m.theme.dim.Render(l.text)
	case adderLine:
		return strings.Repeat("  ", len(l.part)+2) + m.theme.dim.Render(l.label)
	case valueLine:
		return m.valueLine(l, width)
	}
	if l.label == "" {
		return " " + text.Safe(l.text)
	}
	column := 10 // beside the few short facts of an authored node
	if m.session == nil {
		column = labelWidth(width) + 1
	}
	return "  " + m.theme.dim.Render(cell(l.label, column-1)) + " " + text.Safe(l.text)
}

func (m *model) valueLine(l *line, width int) string {
	r := l.row
	flag := " "
	switch {
	case l.hasParts() && m.detail.isOpen(l):
		flag = "▾"
	case l.hasParts():
		flag = "▸"
	case r.Key.Field != nil && r.Key.Field.Warning != "":
		flag = m.theme.severity[diag.Warning].Render("!")
	}
	valueStyle := m.theme.dim
	if r.any(isSetOnNode) || r.any(isWritten) {
		valueStyle = m.theme.bold
	}
	indent := strings.Repeat("  ", min(len(l.part), labelWidth(width)/4))
	label := indent + flag + cell(l.label, labelWidth(width)-1-len(indent))
	if l.part != nil {
		return " " + label + " " + valueStyle.Render(text.Safe(shownValue(l)))
	}
	return " " + label + " " + valueStyle.Render(cell(shownValue(l), valueWidth(width))) + " " + m.sourceWord(r)
}

func shownValue(l *line) string {
	if l.row.isInvalid() {
		return "(invalid)"
	}
	if l.row.isMixed() {
		return "(mixed)"
	}
	switch v := l.value.(type) {
	case bool:
		return checkbox(v)
	case []bool:
		shown := ""
		for i, on := range v {
			shown += checkbox(on) + "xyzw"[i:i+1] + " "
		}
		return shown
	}
	return orDash(l.text)
}

func orDash(s string) string { return cmp.Or(s, "–") }

func checkbox(on bool) string {
	if on {
		return "[x]"
	}
	return "[ ]"
}

// sourceWord says in one word where a row's value is from.
func (m *model) sourceWord(r *row) string {
	word, _, _ := strings.Cut(r.From, " ")
	switch f := r.Key.Field; {
	case r.problem != nil:
		return m.theme.severity[diag.Error].Render("error")
	case r.isReadOnly():
		word = "read-only"
	case slices.ContainsFunc(r.variants, func(v variant) bool { return v.From != r.From }):
		word = "mixed"
	case f != nil && f.Required && !isWritten(&r.Row):
		return m.theme.severity[diag.Error].Render("required")
	case r.Layer == keys.FromHint:
		word = "hint"
	case m.detail.target != nil && m.canReset(&r.Row):
		return m.theme.good.Render(word)
	}
	return m.theme.dim.Render(word)
}

// note says more about the selected line or, from the tree, about the node and its first problem.
func (m *model) note(width int) []string {
	l, node := m.detail.current(), m.tree.current()
	switch {
	case m.inDetail && l.row != nil:
		return m.rowNote(l, width)
	case m.inDetail && l.group != nil:
		return styled(m.theme.plain, groupHelp(l.group), width, 3)
	case m.inDetail:
		return styled(m.theme.plain, l.text, width, 3)
	case m.tab == projectTab:
		return styled(m.theme.dim, m.projectNote(), width, 3)
	case m.tab == roomsTab && m.session != nil:
		return styled(m.theme.dim, "An edit here is for this scene alone. Under Project, it is for all.", width, 3)
	case m.tab != entitiesTab || node < 0:
		return nil
	case len(m.tree.marked) > 0 && m.session != nil:
		return styled(m.theme.dim, "Edits go to the marked nodes, until esc clears the marks.", width, 3)
	}
	lines := styled(m.theme.dim, m.doc.role(node), width, 1)
	if err := m.checkEditable(); err != nil && m.session != nil {
		return append(lines, styled(m.theme.dim, err.Error(), width, 2)...)
	}
	if d := m.problems.worst[m.doc.node(node).path]; d != nil {
		lines = append(lines, styled(m.theme.severity[d.Code.Severity], d.Message, width, 2)...)
	}
	return lines
}

func groupHelp(g *group) string {
	if g.isScript() {
		return "A script. d removes it."
	}
	return g.key.Help
}

func (m *model) rowNote(l *line, width int) (lines []string) {
	r := l.row
	say := func(style lipgloss.Style, upTo int, s string) {
		if len(lines) < upTo {
			lines = append(lines, styled(style, s, width, upTo-len(lines))...)
		}
	}
	if r.problem != nil {
		return styled(m.theme.severity[diag.Error], r.problem.Message, width, 3)
	}
	if f := r.Key.Field; f != nil && f.Warning != "" {
		say(m.theme.severity[diag.Warning], 1, f.Warning)
	}
	if r.isMixed() {
		say(m.theme.bold, 2, m.spread(r))
		say(m.theme.plain, 3, r.Key.Help)
		return lines
	}
	if l.kind == valueLine && ansi.StringWidth(l.text) > valueWidth(width) { // the line above cuts it short
		say(m.theme.bold, 2, l.text)
	}
	help := cmp.Or(helpOf(l), "Takes "+l.typ.String()+".")
	if r.From == explain.FromDefault && len(r.Overrode) == 0 { // the row says all of that
		say(m.theme.plain, 3, help)
		return lines
	}
	say(m.theme.plain, 2, help)
	source := strings.TrimSuffix("From "+r.From+", "+r.Place.String(), ", ")
	if len(r.Overrode) > 0 {
		source += fmt.Sprintf("; over %s (%s)", r.Overrode[0].Text, r.Overrode[0].From)
	}
	say(m.theme.dim, 3, source)
	return lines
}

// helpOf returns the help of a line's setting, or of its field in a struct.
func helpOf(l *line) string {
	if f := l.field(); f != nil {
		return f.Help
	}
	return l.row.Key.Help
}

// field returns the field of a struct that the line is, or nil.
func (l *line) field() *value.Field {
	if len(l.part) == 0 {
		return nil
	}
	if whole, _ := l.whole(); whole.Kind == value.Struct {
		return &whole.Fields[l.part[len(l.part)-1]]
	}
	return nil
}
