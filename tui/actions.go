package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"
)

var errReadOnly = errors.New("a published scene is read-only; inspect the glTF file to edit it")

// needSession lists the actions that a published scene refuses on every tab.
var needSession = []action{undo, redo, save, publish, reload, add, remove, typeSetting, makeRule, openSource}

// do runs an action that means the same on every tab, or else passes it on.
func (m *model) do(a action) tea.Cmd {
	if m.session == nil && slices.Contains(needSession, a) {
		m.fail(errReadOnly)
		return nil
	}
	switch a {
	case quit:
		return m.quit()
	case publish:
		return m.saveThen(m.publish)
	case save:
		return m.saveThen(nil)
	case reload:
		return m.load(loadedMsg{})
	case openSource:
		return m.openSource()
	case undo, redo:
		m.travel(a)
	case help:
		m.helping = true
	case nextTab:
		m.openTab((m.tab + 1) % tab(len(tabNames)))
	case previousTab:
		m.openTab((m.tab + tab(len(tabNames)) - 1) % tab(len(tabNames)))
	case search:
		m.openSearch()
	default:
		m.tabAction(a)
	}
	return nil
}

// travel undoes or redoes an edit, and says which.
func (m *model) travel(a action) {
	if m.unreadable != nil {
		m.fail(errStale)
		return
	}
	step, verb, did := m.session.Undo, "undo", "Undid"
	if a == redo {
		step, verb, did = m.session.Redo, "redo", "Redid"
	}
	m.keepingPlace(func() {
		if what, ok := step(m.ctx); ok {
			m.say("%s: %s", did, what)
		} else {
			m.say("Nothing to %s", verb)
		}
	})
}

func (m *model) tabAction(a action) {
	switch {
	case m.tab == problemsTab:
		m.problemsAction(a)
	case !m.canShow(m.tab):
	case m.tab == prefabsTab:
		m.prefabsAction(a)
	case m.tab == matrixTab:
		m.matrixAction(a)
	case m.tab == mapTab:
		m.mapAction(a)
	default:
		m.panesAction(a)
	}
}

// panesAction is for the tabs that have a list beside the detail pane.
func (m *model) panesAction(a action) {
	rooms := m.doc.tables().Rooms
	switch {
	case a == otherPane:
		m.inDetail = !m.inDetail && len(m.detail.lines) > 0
	case a == back:
		m.stepBack()
	case a == nextRoom:
		m.rooms.at = (m.rooms.at + 1) % len(rooms)
		m.describe()
		m.say("Inheriting from the room %s", rooms[m.rooms.at].Name)
	case a == wireframe && m.tab == entitiesTab:
		m.wireframe.on = !m.wireframe.on
		m.inDetail = m.wireframe.on
	case a == makeRule:
		m.ifEditable(m.askForRule)
	case a == typeSetting:
		m.ifEditable(m.askForSetting)
	case m.inDetail && m.wireframe.on:
		m.wireframe.turn(a)
	case m.inDetail:
		m.detailAction(a)
	case m.tab == projectTab:
		m.projectAction(a)
	case a == add:
		m.ifEditable(m.addComponent)
	case m.tab == entitiesTab:
		m.treeAction(a)
	case m.rooms.move(a, len(rooms), m.page()):
		m.describe()
	default:
		m.inDetail = a == right || a == choose
	}
}

func (m *model) ifEditable(ask func() error) {
	err := m.checkEditable()
	if err == nil {
		err = ask()
	}
	m.fail(err)
}

func (m *model) stepBack() {
	switch {
	case m.detail.query != "":
		m.detail.query = ""
		m.detail.layOut()
	case m.inDetail || m.wireframe.on:
		m.inDetail, m.wireframe.on = false, false
	case m.tab != entitiesTab:
	case m.tree.query != "":
		m.tree.query = ""
		m.relist(m.tree.current())
	default:
		clear(m.tree.marked)
		m.describe()
	}
}
