package tui

import (
	"slices"
	"strings"

	"ksbuild/internal/tool/look"
)

// action is what a key means.
type action int

const (
	none action = iota
	up
	down
	left
	right
	pageUp
	pageDown
	first
	last
	choose
	back
	otherPane
	nextTab
	previousTab
	search
	mark
	markAll
	foldAll
	increase
	decrease
	reset
	add
	remove
	typeSetting
	undo
	redo
	wireframe
	nextRoom
	nextAgent
	save
	publish
	reload
	help
	quit
)

// bindings declares each key once, with its help.
var bindings = []struct {
	action action
	keys   []string
	help   string
}{
	{up, []string{"up", "k"}, "up"}, {down, []string{"down", "j"}, "down"},
	{left, []string{"left", "h"}, "fold, or go back"}, {right, []string{"right", "l"}, "unfold, or go in"},
	{pageUp, []string{"pgup", "ctrl+u"}, "page up"}, {pageDown, []string{"pgdown", "ctrl+d"}, "page down"},
	{first, []string{"home", "g"}, "first"}, {last, []string{"end", "G"}, "last"},
	{otherPane, []string{"tab", "shift+tab"}, "other pane"},
	{nextTab, []string{"]"}, "next tab, or 1 to 6"}, {previousTab, []string{"["}, "previous tab"},
	{search, []string{"/"}, "search"}, {back, []string{"esc"}, "clear search, marks"},
	{foldAll, []string{"z"}, "fold or unfold all"},
	{mark, []string{"space"}, "mark, to edit many"}, {markAll, []string{"*"}, "mark all that show"},
	{choose, []string{"enter"}, "edit, or go to"},
	{increase, []string{"+", "="}, "step up, zoom in"}, {decrease, []string{"-"}, "step down, zoom out"},
	{reset, []string{"r", "delete"}, "reset to inherited"},
	{add, []string{"a"}, "add script, collider"}, {remove, []string{"d"}, "remove one of those"},
	{typeSetting, []string{":"}, "type KEY=VALUE"},
	{undo, []string{"u", "ctrl+z"}, "undo"}, {redo, []string{"U", "ctrl+r"}, "redo"},
	{wireframe, []string{"v"}, "wireframe"}, {nextRoom, []string{"m"}, "inherit from next room"},
	{nextAgent, []string{"n"}, "map: next agent"},
	{save, []string{"s", "ctrl+s"}, "save"}, {publish, []string{"p"}, "save and publish"}, {reload, []string{"R"}, "reload"},
	{help, []string{"?"}, "help"}, {quit, []string{"q", "ctrl+c"}, "quit"},
}

func actionOf(key string) action {
	for _, b := range bindings {
		if slices.Contains(b.keys, key) {
			return b.action
		}
	}
	return none
}

func (m *model) helpView(width, height int) []string {
	rows := (len(bindings) + 1) / 2
	lines := make([]string, rows)
	for i, b := range bindings {
		lines[i%rows] += " " + m.theme.accent.Render(fit(strings.Join(b.keys, " "), 14)) + fit(b.help, min(width/2-16, 30))
	}
	lines = append(lines, "", m.theme.dim.Render(" Search is fuzzy. Filters: +dynamic -trigger +Door +problem +edited #ID"), " "+m.legend())
	return m.theme.frame("Keys", lines, width, height, true)
}

func (m *model) legend() string {
	var parts []string
	for i, style := range look.Styles[:len(icons)] {
		parts = append(parts, m.theme.bodies[i].Render(icons[i]+" "+style.Name))
	}
	return strings.Join(parts, "  ")
}
