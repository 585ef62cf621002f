package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag/text"
)

// treePane lists nodes. Only folding and searching go through the whole scene.
type treePane struct {
	list
	shown  []int32
	query  string
	folded map[string]bool // by path, which outlasts a reload
	marked map[string]bool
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
	m.listNodes()
	m.tree.at = max(0, slices.Index(m.tree.shown, keep))
	m.describe()
}

func (m *model) listNodes() {
	t := &m.tree
	t.shown = t.shown[:0]
	if strings.TrimSpace(t.query) != "" {
		t.shown = m.matches(t.query)
	} else {
		for i := int32(0); i < m.doc.count(); i++ {
			t.shown = append(t.shown, i)
			if len(t.folded) > 0 && t.folded[m.doc.node(i).path] {
				i = m.doc.node(i).end - 1
			}
		}
	}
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

func (m *model) isFoldable(i int32) bool { return m.doc.node(i).end > i+1 && m.tree.query == "" }

func (m *model) toggleFold(i int32) {
	toggle(m.tree.folded, m.doc.node(i).path)
	m.relist(i)
}

func (m *model) toggleMark(i int32) {
	toggle(m.tree.marked, m.doc.node(i).path)
	m.plan.drawnFor = "" // the map stresses what is marked
}

func (m *model) treeAction(a action) {
	t, i := &m.tree, m.tree.current()
	if t.move(a, len(t.shown), m.page()) {
		m.wireframe.surfaces = nil
		if len(t.marked) == 0 || m.session == nil { // else the pane stays on the marked nodes
			m.describe()
		}
		return
	}
	if a == right || a == choose {
		m.inDetail = len(t.marked) > 0 || i >= 0
	}
	if i < 0 {
		return
	}
	n := m.doc.node(i)
	switch isFolded := t.folded[n.path]; {
	case m.isFoldable(i) && (a == left && !isFolded || a == right && isFolded):
		m.inDetail = false
		m.toggleFold(i)
	case a == left && n.parent >= 0 && t.query == "":
		m.reveal(n.parent)
	case a == mark:
		m.toggleMark(i)
		t.move(down, len(t.shown), 1)
		m.describe()
	case a == markAll:
		for _, j := range t.shown {
			if n := m.doc.node(j); n.style >= 0 && !t.marked[n.path] {
				m.toggleMark(j)
			}
		}
		m.describe()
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
	title := fmt.Sprintf("%d/%d", min(t.at+1, len(t.shown)), len(t.shown))
	if len(t.marked) > 0 {
		title += fmt.Sprintf(", %d marked", len(t.marked))
	}
	if t.query != "" {
		title += " /" + text.Safe(t.query)
	}
	line := func(at int) string { return m.treeLine(t.shown[at], width-2) }
	return m.listView(listing{title: title, list: &t.list, length: len(t.shown), line: line}, width, height)
}

// depthOf counts the nodes above one, up to a limit.
func (m *model) depthOf(n node, most int) (depth int) {
	for n.parent >= 0 && depth < most {
		n = m.doc.node(n.parent)
		depth++
	}
	return depth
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
		lead += strings.Repeat(" ", m.depthOf(n, width/4))
		switch hasChildren := n.end > i+1; {
		case hasChildren && t.folded[n.path]:
			lead += "▸"
		case hasChildren:
			lead += "▾"
		default:
			lead += " "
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
	if d := m.problems.worst[n.path]; d != nil {
		severity := d.Code.Severity
		return fit(lead+label, width-2) + " " + m.theme.severity[severity].Render(severityMarks[severity])
	}
	return lead + label
}
