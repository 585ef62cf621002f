package tui

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// keepingPlace does something that may change or replace the scene, and keeps the cursors and the marks where they are.
func (m *model) keepingPlace(do func()) {
	before, subject := m.session.Result, m.subjectOfEdits()
	path, room := "", ""
	if i := m.tree.current(); i >= 0 {
		path = m.doc.node(i).path
	}
	if tables := m.doc.tables(); tables != nil {
		room = tables.Rooms[m.rooms.at].Name
	}

	do()

	m.refresh.outdate()
	m.indexProblems()
	m.plan.forget()
	if tables := m.doc.tables(); tables != nil {
		m.returnToRoom(tables.Rooms, room)
		m.prefabs.move(none, len(tables.Prefabs), 0)
	}
	if m.session.Result == before {
		m.describe()
		return
	}
	hadMarks := len(m.tree.marked) > 0
	m.followRenames(m.tree.marked)
	m.followRenames(m.tree.folded)
	isThere := m.returnTo(path)

	hasLostSubject := m.subjectOfEdits() != subject
	if m.tab == entitiesTab {
		hasLostSubject = len(m.tree.marked) == 0 && (hadMarks || !isThere)
	}
	switch {
	case !m.canShow(m.tab):
		m.dialog = nil
		m.inDetail = false
	case hasLostSubject:
		m.dialog.outdate(errGone)
		m.inDetail = false
	}
}

var errChangedMeanwhile = errors.New("what this edit is for has changed on disk; press esc and look at it again")

// reloading is keepingPlace for a change that is not the user's own. It ends a dialog that the change has overtaken.
func (m *model) reloading(do func()) {
	before := m.underDialog()
	m.keepingPlace(do)
	if m.underDialog() != before {
		m.dialog.outdate(errChangedMeanwhile)
	}
}

// underDialog describes what an open dialog would change, so that two descriptions can be compared.
func (m *model) underDialog() (description string) {
	if m.dialog == nil {
		return ""
	}
	if r := m.detail.current().row; r != nil && m.inDetail {
		description = fmt.Sprint(r.Path, r.Text, r.isMixed())
	}
	// Two rules may have one title.
	if t, ok := m.detail.target.(recordTarget); ok && t.IsRecord() && t.Section.Shape == keys.Listed {
		description += t.Text()
	}
	return description
}

func (m *model) subjectOfEdits() string {
	if t := m.detail.target; t != nil {
		return t.name()
	}
	return ""
}

func (m *model) returnToRoom(rooms []sceneconfig.Room, name string) {
	if i := slices.IndexFunc(rooms, func(r sceneconfig.Room) bool { return r.Name == name }); i >= 0 {
		m.rooms.at = i
	}
	m.rooms.at = min(m.rooms.at, len(rooms)-1)
}

// returnTo lists the nodes of a new result, with the cursor on a path, and reports whether that is still there.
func (m *model) returnTo(path string) bool {
	t := &m.tree
	at := t.at
	i, isThere := m.doc.find(path)
	isThere = isThere && path != ""
	m.listNodes()
	t.at = slices.Index(t.shown, i)
	switch {
	case !isThere:
		t.at = max(0, min(at, len(t.shown)-1))
	case t.at < 0: // the search no longer finds it, but the next edit must not go to another node
		t.at = min(at, len(t.shown))
		t.shown = slices.Insert(t.shown, t.at, i)
	}
	m.describe()
	return isThere
}

// followRenames gives a set of nodes their present paths, and drops those that are gone.
func (m *model) followRenames(set map[string]bool) {
	old := slices.Collect(maps.Keys(set))
	clear(set)
	for _, path := range old {
		if i, ok := m.doc.find(path); ok {
			set[m.doc.node(i).path] = true
		}
	}
}
