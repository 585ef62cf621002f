package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
)

// treePane lists nodes. Only folding and searching go through the whole scene.
type treePane struct {
	list
	shown  []int32
	query  string
	folded map[string]bool // by path, which outlasts a reload
	marked map[string]bool
	worst  map[string]diag.Severity
}

// current returns the node under the cursor, or -1.
func (t *treePane) current() int32 {
	if t.at >= len(t.shown) {
		return -1
	}
	return t.shown[t.at]
}

// relist works out which nodes show, and keeps the cursor on a node if that still does.
func (m *model) relist(keep int32) {
	t := &m.tree
	t.shown = t.shown[:0]
	if strings.TrimSpace(t.query) != "" {
		t.shown = m.matches(t.query)
	} else {
		for i := int32(0); i < m.doc.count(); i++ {
			if t.shown = append(t.shown, i); len(t.folded) > 0 && t.folded[m.doc.node(i).path] {
				i = m.doc.node(i).end - 1
			}
		}
	}
	t.at = max(0, slices.Index(t.shown, keep))
	m.describe()
}

// matches returns the nodes that pass a query's filters, best match first.
func (m *model) matches(query string) (nodes []int32) {
	var pattern string
	var filters []string
	for _, word := range strings.Fields(query) {
		if strings.ContainsAny(word[:1], "+-#") {
			filters = append(filters, word)
		} else {
			pattern += word
		}
	}
	var paths []string
	for i := range m.doc.count() {
		if n := m.doc.node(i); !slices.ContainsFunc(filters, func(filter string) bool { return !m.passes(i, n, filter) }) {
			nodes, paths = append(nodes, i), append(paths, strings.ReplaceAll(n.path, "\x00", " "))
		}
	}
	if pattern == "" {
		return nodes
	}
	found := fuzzy.Find(pattern, paths)
	// A name that holds the very letters beats a path that merely has them in order.
	exact := func(match fuzzy.Match) int {
		if strings.Contains(strings.ToLower(match.Str[strings.LastIndexByte(match.Str, '/')+1:]), strings.ToLower(pattern)) {
			return 1
		}
		return 0
	}
	var ranked [2][]int32
	slices.SortFunc(found, func(a, b fuzzy.Match) int { return cmp.Or(b.Score-a.Score, a.Index-b.Index) })
	for _, match := range found {
		ranked[exact(match)] = append(ranked[exact(match)], nodes[match.Index])
	}
	return append(ranked[1], ranked[0]...)
}

func (m *model) passes(i int32, n node, filter string) bool {
	var has bool
	switch name := filter[1:]; {
	case name == "":
		return true
	case filter[0] == '#':
		has = n.id != 0 && strings.HasPrefix(strconv.Itoa(int(n.id)), name)
	case name == "problem":
		_, has = m.tree.worst[n.path]
	case name == "entity":
		has = n.id != 0 || n.style >= 0
	case name == "edited":
		has = m.session != nil && slices.ContainsFunc(m.session.Level.Authored.Settings(i), func(s keys.Setting) bool { return s.Origin.Layer == keys.FromSidecar })
	default:
		has = m.doc.has(i, name)
	}
	return has != (filter[0] == '-')
}

// reveal puts the cursor on a node, unfolding and clearing the search if need be.
func (m *model) reveal(i int32) {
	if !slices.Contains(m.tree.shown, i) {
		m.tree.query = ""
		for above := m.doc.node(i).parent; above >= 0; above = m.doc.node(above).parent {
			delete(m.tree.folded, m.doc.node(above).path)
		}
	}
	m.relist(i)
}

func (m *model) treeAction(a action) {
	t, i := &m.tree, m.tree.current()
	if t.move(a, len(t.shown), m.page()) {
		m.describe()
		return
	}
	if i < 0 {
		return
	}
	n := m.doc.node(i)
	foldable := n.end > i+1 && t.query == ""
	switch {
	case a == left && foldable && !t.folded[n.path], a == right && foldable && t.folded[n.path]:
		toggle(t.folded, n.path)
		m.relist(i)
	case a == left && n.parent >= 0 && t.query == "":
		m.reveal(n.parent)
	case a == right, a == choose:
		m.inDetail = true
	case a == mark:
		toggle(t.marked, n.path)
		m.treeAction(down)
	case a == markAll:
		for _, j := range t.shown {
			if n := m.doc.node(j); n.style >= 0 {
				t.marked[n.path] = true
			}
		}
	case a == foldAll:
		m.foldAll(i)
	}
}

func (m *model) foldAll(keep int32) {
	if len(m.tree.folded) > 0 {
		clear(m.tree.folded)
	} else {
		for i := range m.doc.count() {
			if n := m.doc.node(i); n.end > i+1 {
				m.tree.folded[n.path] = true
			}
		}
		for m.doc.node(keep).parent >= 0 {
			keep = m.doc.node(keep).parent
		}
	}
	m.relist(keep)
}

func toggle(set map[string]bool, key string) {
	if set[key] {
		delete(set, key)
	} else {
		set[key] = true
	}
}

func (m *model) treeView(width, height int) []string {
	t := &m.tree
	var lines []string
	for at, end := t.window(len(t.shown), height-2); at < end; at++ {
		line := m.treeLine(t.shown[at], width-2)
		if at == t.at {
			line = m.theme.selected(line, width-2, !m.inDetail)
		}
		lines = append(lines, line)
	}
	title := fmt.Sprintf("%d/%d", min(t.at+1, len(t.shown)), len(t.shown))
	if len(t.marked) > 0 {
		title += fmt.Sprintf(", %d marked", len(t.marked))
	}
	if t.query != "" {
		title += " /" + text.Safe(t.query)
	}
	if len(lines) == 0 {
		lines = []string{m.theme.dim.Render(" Nothing to show")}
	}
	return m.theme.frame(title, lines, width, height, !m.inDetail)
}

func (m *model) treeLine(i int32, width int) string {
	t, n := &m.tree, m.doc.node(i)
	lead, label := " ", text.Safe(n.label)
	if t.marked[n.path] {
		lead = m.theme.accent.Render("*")
	}
	switch {
	case t.query != "":
		label = text.Safe(n.path)
		if over := ansi.StringWidth(label) - (width - 5); over > 0 {
			label = ansi.TruncateLeft(label, over+1, "…")
		}
	default:
		for above, depth := n.parent, 0; above >= 0 && depth < width/4; above, depth = m.doc.node(above).parent, depth+1 {
			lead += " "
		}
		if lead += " "; n.end > i+1 && t.folded[n.path] {
			lead = lead[:len(lead)-1] + "▸"
		} else if n.end > i+1 {
			lead = lead[:len(lead)-1] + "▾"
		}
	}
	switch n.style {
	case hidden:
		label = m.theme.dim.Render("× " + label)
	case plain:
		label = " " + label
	default:
		label = m.theme.bodies[n.style].Render(icons[n.style]) + " " + label
	}
	if severity, ok := t.worst[n.path]; ok {
		return fit(lead+label, width-2) + " " + m.theme.severity[severity].Render(severityMarks[severity])
	}
	return lead + label
}

var severityMarks = [...]string{diag.Error: "✗", diag.Warning: "!", diag.Note: "i"}
