package tui

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"ksbuild/internal/diag"
	"ksbuild/internal/tool/look"
)

// theme is the styles in use. Nothing is told by colour alone, so NO_COLOR loses no meaning.
type theme struct {
	plain, accent, dim, bold, good lipgloss.Style
	cursor, idleCursor             lipgloss.Style
	severity                       [3]lipgloss.Style
	bodies                         []lipgloss.Style
}

func newTheme(dark bool) *theme {
	pick := lipgloss.LightDark(dark)
	ink := func(onLight, onDark string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	t := &theme{
		accent:     ink("25", "75").Bold(true),
		dim:        ink("242", "245"),
		bold:       lipgloss.NewStyle().Bold(true),
		good:       ink("28", "114"),
		cursor:     ink("25", "75").Reverse(true),
		idleCursor: lipgloss.NewStyle().Bold(true).Underline(true),
	}
	t.severity[diag.Error] = ink("160", "203")
	t.severity[diag.Warning] = ink("130", "221")
	t.severity[diag.Note] = t.dim
	for _, style := range look.Styles {
		c := color.RGBA{style.Colour[0], style.Colour[1], style.Colour[2], 255}
		t.bodies = append(t.bodies, lipgloss.NewStyle().Foreground(pick(readableOnWhite(c), c)))
	}
	return t
}

// leastContrast is what WCAG asks of text. The map writes names in the colours of its lines.
const leastContrast = 4.5

func contrastOnWhite(c color.Color) float64 {
	rgb, _ := colorful.MakeColor(c)
	_, luminance, _ := rgb.Xyz()
	return 1.05 / (luminance + 0.05)
}

// readableOnWhite darkens a colour as far as it needs. One amount for all would leave yellow pale, or make blue black.
func readableOnWhite(c color.Color) color.Color {
	for contrastOnWhite(c) < leastContrast {
		c = lipgloss.Darken(c, 0.05)
	}
	return c
}

// icons has a mark for each of look.Styles that a collider can have.
var icons = []string{"■", "▲", "●", "◆", "○"}

func (t *theme) rule(width int) string { return t.dim.Render(strings.Repeat("─", max(width, 0))) }

// frame draws lines inside a border with a title, at exactly a size.
func (t *theme) frame(title string, lines []string, width, height int, focused bool) []string {
	border := t.dim
	if focused {
		border = t.accent
	}
	title = ansi.Truncate(" "+title+" ", max(width-4, 0), "…")
	rest := strings.Repeat("─", max(0, width-3-ansi.StringWidth(title)))
	out := []string{border.Render("╭─") + t.bold.Render(title) + border.Render(rest+"╮")}
	side := border.Render("│")
	for i := range max(0, height-2) {
		content := ""
		if i < len(lines) {
			content = lines[i]
		}
		out = append(out, side+fit(content, width-2)+side)
	}
	return append(out, border.Render("╰"+strings.Repeat("─", max(0, width-2))+"╯"))
}

// selected shows a line as the one under a cursor.
func (t *theme) selected(line string, width int, focused bool) string {
	if focused {
		return t.cursor.Render(fit(ansi.Strip(line), width))
	}
	return t.idleCursor.Render(strings.TrimRight(ansi.Strip(line), " "))
}
