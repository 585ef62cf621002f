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
	moveUp
	moveDown
	typeSetting
	makeRule
	openSource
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

// Keys that mean something else on one tab.
const (
	toggleNotify = nextAgent // on the matrix
	toggleLabels = wireframe // on the map
	rename       = reset     // in the project's outline
)

// bindings declares each key once, with its help. One without help shares the line of the one before.
var bindings = []struct {
	action action
	keys   []string
	help   string
}{
	{up, []string{"up", "k"}, "move; also k j"},
	{down, []string{"down", "j"}, ""},
	{left, []string{"left", "h"}, "fold, unfold; also h l"},
	{right, []string{"right", "l"}, ""},
	{pageUp, []string{"pgup", "ctrl+u"}, "a page"},
	{pageDown, []string{"pgdown", "ctrl+d"}, ""},
	{first, []string{"g", "home"}, "first, last"},
	{last, []string{"G", "end"}, ""},
	{otherPane, []string{"tab", "shift+tab"}, "other pane"},
	{previousTab, []string{"["}, "other tab; also 1 to 7"},
	{nextTab, []string{"]"}, ""},
	{search, []string{"/"}, "search this pane"},
	{back, []string{"esc"}, "clear search, marks"},
	{foldAll, []string{"z"}, "fold or unfold all"},
	{mark, []string{"space"}, "mark, to edit many"},
	{markAll, []string{"*"}, "mark all that show"},
	{wireframe, []string{"v"}, "wireframe; map: labels"},
	{nextRoom, []string{"m"}, "inherit from next room"},
	{nextAgent, []string{"n"}, "next agent; notify"},
	{help, []string{"?"}, "help"},

	{choose, []string{"enter"}, "edit, or go to"},
	{increase, []string{"+", "="}, "step a number; zoom"},
	{decrease, []string{"-"}, ""},
	{reset, []string{"r", "delete"}, "reset; project: rename"},
	{add, []string{"a"}, "add"},
	{remove, []string{"d"}, "remove"},
	{moveUp, []string{"K"}, "move an item or a rule"},
	{moveDown, []string{"J"}, ""},
	{typeSetting, []string{":"}, "type KEY=VALUE"},
	{makeRule, []string{"t"}, "turn marks into a rule"},
	{openSource, []string{"e"}, "open line in $EDITOR"},
	{undo, []string{"u", "ctrl+z"}, "undo, redo"},
	{redo, []string{"U", "ctrl+r"}, ""},
	{save, []string{"s", "ctrl+s"}, "save"},
	{publish, []string{"p"}, "save and publish"},
	{reload, []string{"R"}, "reload"},
	{quit, []string{"q", "ctrl+c"}, "quit"},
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
	var entries [][2]string
	for _, b := range bindings {
		if b.help == "" {
			entries[len(entries)-1][0] += " " + b.keys[0]
		} else {
			entries = append(entries, [2]string{b.keys[0], b.help})
		}
	}
	rows := (len(entries) + 1) / 2
	lines := make([]string, rows)
	for i, entry := range entries {
		lines[i%rows] += " " + m.theme.accent.Render(fit(entry[0], 13)) + fit(entry[1], min(width/2-15, 30))
	}
	filters := " Filters in a search: +dynamic -trigger +Door +problem +note +edited #ID"
	lines = append(lines, "", m.theme.dim.Render(filters), " "+m.legend())
	return m.theme.frame("Keys", lines, width, height, true)
}

func (m *model) legend() string {
	var parts []string
	for i, style := range look.Styles[:len(icons)] {
		parts = append(parts, m.theme.bodies[i].Render(icons[i]+" "+style.Name))
	}
	return strings.Join(parts, "  ")
}
