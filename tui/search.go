package tui

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// searchBox is the input of a search, among the nodes or among the settings in the detail pane.
type searchBox struct {
	textinput.Model
	isForSettings bool
}

func (m *model) openSearch() {
	showsSettings := m.tab.hasPanes() && m.canShow(m.tab) && !m.wireframe.on
	switch {
	case showsSettings && (m.inDetail || m.tab == roomsTab):
		m.inDetail = true
		m.searching = &searchBox{newInput("/", m.detail.query), true}
	case showsSettings && m.tab == projectTab:
		m.askForRecord()
	default:
		m.openTab(entitiesTab)
		m.searching = &searchBox{newInput("/", m.tree.query), false}
	}
}

func (m *model) updateSearch(msg tea.Msg) {
	box := m.searching
	switch key, _ := msg.(tea.KeyPressMsg); {
	case key.Code == tea.KeyEnter || key.Code == tea.KeyTab:
		m.searching = nil
	case key.Code == tea.KeyEscape || key.String() == "ctrl+c":
		m.searching = nil
		m.setQuery(box, "")
	case key.Code == tea.KeyUp || key.Code == tea.KeyDown:
		m.tabAction(actionOf(key.String()))
	default:
		box.Model, _ = box.Update(msg)
		m.setQuery(box, strings.TrimSpace(box.Value()))
	}
}

func (m *model) setQuery(box *searchBox, query string) {
	switch {
	case box.isForSettings && query != m.detail.query:
		m.detail.search(query)
	case !box.isForSettings && query != m.tree.query:
		keep := int32(-1)
		if query == "" {
			keep = m.tree.current()
		}
		m.tree.query = query
		m.relist(keep)
	}
}

// matches returns the nodes that pass a query's filters, best match first.
func (m *model) matches(query string) []int32 {
	var words, filters []string
	for _, word := range strings.Fields(query) {
		if strings.ContainsAny(word[:1], "+-#") {
			filters = append(filters, word)
		} else {
			words = append(words, strings.ToLower(word))
		}
	}
	var found ranking[int32]
	for i := range m.doc.count() {
		n := m.doc.node(i)
		c := nodeCloseness(words, n)
		if c != isAbsent && !slices.ContainsFunc(filters, func(filter string) bool { return !m.passes(i, n, filter) }) {
			found.add(i, c)
		}
	}
	return found.best()
}

// nodeCloseness wants every word in the path, and one of them in the node's own name.
// Else a search for a group would find all below it, which a word with a slash asks for.
func nodeCloseness(words []string, n node) closeness {
	if len(words) == 0 {
		return isWhole
	}
	best := isAbsent
	for _, word := range words {
		inPath := closenessOf(word, n.path)
		if inPath == isAbsent {
			return isAbsent
		}
		best = min(best, closenessOf(word, n.label))
		if strings.Contains(word, "/") {
			best = min(best, inPath)
		}
	}
	return best
}

func (m *model) passes(i int32, n node, filter string) bool {
	var has bool
	switch name, problem := filter[1:], m.problems.worst[n.path]; {
	case name == "":
		return true
	case filter[0] == '#':
		has = n.id != 0 && strings.HasPrefix(strconv.Itoa(int(n.id)), name)
	case name == "problem":
		has = problem != nil && problem.Code.Severity != diag.Note
	case name == "note":
		has = problem != nil && problem.Code.Severity == diag.Note
	case name == "entity":
		has = n.id != 0 || n.style >= 0
	case name == "edited":
		isInSidecar := func(s keys.Setting) bool { return s.Origin.Layer == keys.FromSidecar }
		has = m.session != nil && slices.ContainsFunc(m.session.Level.Authored.Settings(i), isInSidecar)
	default:
		has = m.doc.has(i, name)
	}
	return has != (filter[0] == '-')
}
