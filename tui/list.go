package tui

import (
	"slices"
)

// list is a cursor and a scroll position.
type list struct{ at, top int }

// move does a movement in a list of a length, of which page lines show, and reports whether a was one.
func (l *list) move(a action, length, page int) bool {
	steps, ok := map[action]int{up: -1, down: 1, pageUp: -page, pageDown: page, first: -length, last: length}[a]
	l.at = max(0, min(l.at+steps, length-1))
	return ok
}

// window scrolls the cursor into view, and returns the range that shows.
func (l *list) window(length, page int) (from, to int) {
	page = max(page, 1)
	margin := min(2, (page-1)/2)
	l.at = max(0, min(l.at, length-1))
	l.top = max(0, min(max(l.top, l.at+margin-page+1), l.at-margin, length-page))
	return l.top, min(length, l.top+page)
}

// listing is a list with a cursor, between some fixed lines.
type listing struct {
	*list
	title        string
	length       int
	line         func(int) string
	above, below []string
	drawsCursor  bool // line does that itself
}

func (m *model) listView(l listing, width, height int) []string {
	page := height - 2 - len(l.above) - len(l.below)
	hasFocus := !m.inDetail && m.dialog == nil
	var lines []string
	for at, end := l.window(l.length, page); at < end; at++ {
		line := l.line(at)
		if at == l.at && !l.drawsCursor {
			line = m.theme.selected(line, width-2, hasFocus)
		}
		lines = append(lines, line)
	}
	if l.length == 0 {
		lines = []string{m.theme.dim.Render(" None")}
	}
	padding := make([]string, max(0, page-len(lines)))
	return m.theme.frame(l.title, slices.Concat(l.above, lines, padding, l.below), width, height, hasFocus)
}
