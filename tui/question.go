package tui

import (
	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/diag/text"
)

// question is asked on the status line, and answered with one key.
type question struct {
	text, keys string
	details    []string // unless nil, they take the place of the panes
	answers    map[string]func() tea.Cmd
}

func (m *model) questionView(width, height int) []string {
	var lines []string
	for _, detail := range m.question.details {
		lines = append(lines, styled(m.theme.plain, detail, width-2, 3)...)
	}
	if most := height - 2; len(lines) > most {
		lines[most-1] = " …"
	}
	return m.theme.frame(text.Safe(m.question.text), lines, width, height, true)
}
