package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag/text"
)

// cell returns text from a scene, made safe, at exactly a width.
func cell(s string, width int) string { return fit(text.Safe(s), width) }

// fit pads or cuts our own text, which may have styles, to a width.
func fit(s string, width int) string {
	s = ansi.Truncate(s, max(width, 0), "…")
	return s + strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

// wrap returns text from a scene, made safe, as at most some lines of a width.
func wrap(s string, width, most int) []string {
	lines := strings.Split(ansi.Wrap(text.Safe(s), max(width, 1), ""), "\n")
	if len(lines) > most {
		lines[most-1] = fit(strings.Join(lines[most-1:], " "), width)
	}
	return lines[:min(len(lines), most)]
}

// styled returns text from a scene, made safe, as at most some lines for a pane of a width.
func styled(style lipgloss.Style, s string, width, most int) (lines []string) {
	for _, line := range wrap(s, width-2, most) {
		lines = append(lines, " "+style.Render(line))
	}
	return lines
}
