package tui

import (
	"slices"
	"testing"

	"charm.land/lipgloss/v2"
)

func TestTheLightThemeCanBeReadOnWhite(t *testing.T) {
	light := newTheme(false)
	inks := slices.Concat([]lipgloss.Style{light.accent, light.dim, light.good, light.cursor}, light.severity[:], light.bodies)
	for i, ink := range inks {
		if contrast := contrastOnWhite(ink.GetForeground()); contrast < 4.5 {
			t.Errorf("ink %d, %v, has a contrast of %.2f", i, ink.GetForeground(), contrast)
		}
	}
}
