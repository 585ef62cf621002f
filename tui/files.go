package tui

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/tool/edit"
)

// Messages from work in the background.
type (
	filesChanged struct{}
	loadedMsg    struct {
		*edit.Loaded
		version string
		quiet   bool
		then    func() tea.Cmd // unless nil, it runs once the scene shows
	}
)

// watch follows the files of the scene that shows, and those of a newer one that did not load.
func (m *model) watch() {
	if m.watcher != nil {
		m.watcher.Set(slices.Concat(m.session.Inputs(), m.unreadInputs, []string{m.session.ProjectPath()}))
	}
}

func (m *model) waitForChange() tea.Cmd {
	if m.watcher == nil {
		return nil
	}
	m.watch()
	return func() tea.Msg {
		<-m.watcher.Changed
		return filesChanged{}
	}
}

// load reads the scene again in the background.
func (m *model) load(msg loadedMsg) tea.Cmd {
	if m.session == nil {
		return nil
	}
	load := m.session.Loader(edit.Quick)
	msg.version = m.session.Version()
	return func() tea.Msg {
		msg.Loaded = load(m.ctx)
		return msg
	}
}

func (m *model) loaded(msg loadedMsg) tea.Cmd {
	switch {
	case msg.version != m.session.Version(): // it was edited meanwhile
		msg.Close()
		return m.load(msg)
	case msg.Published == nil && m.session.Published != nil: // perhaps half written
		msg.Close()
		m.unreadable = slices.DeleteFunc(msg.Problems(), func(d diag.Diagnostic) bool { return d.Code.Severity != diag.Error })
		m.unreadInputs = msg.Inputs()
		m.watch()
		m.indexProblems()
		m.fail(errors.New("the files do not load, so this is the last scene that did; see Problems"))
		return nil
	}
	wasStale := m.unreadable != nil
	m.unreadable, m.unreadInputs = nil, nil
	var changed []string
	m.keepingPlace(func() { changed = m.session.Adopt(msg.Loaded) })
	m.watch()
	if changed != nil {
		m.question = nil // its answers were worked out for the files as they were
	}
	switch {
	case msg.then != nil:
		return msg.then()
	case changed != nil && m.session.Dirty():
		m.say("%s changed on disk; your unsaved edits are on top", fileNames(changed))
	case !msg.quiet && m.problems.all.Fails(false):
		m.fail(errors.New("reloaded with " + report.Totals(m.problems.all) + "; see Problems"))
	case !msg.quiet || wasStale:
		m.say("Reloaded")
	}
	return nil
}

// keepingPlace does something that may change or replace the scene, and keeps the cursor and the marks on their nodes.
func (m *model) keepingPlace(do func()) {
	path, before := "", m.session.Result
	if i := m.tree.current(); i >= 0 {
		path = m.doc.node(i).path
	}
	subject := m.subjectOfEdits()
	do()
	m.refresh.round++
	m.indexProblems()
	m.plan.forget()
	if tables := m.doc.tables(); tables != nil {
		m.rooms.at = min(m.rooms.at, len(tables.Rooms)-1)
		m.prefabs.move(none, len(tables.Prefabs), 0)
	}
	if m.session.Result == before {
		m.describe()
		return
	}
	m.followRenames(m.tree.marked)
	m.followRenames(m.tree.folded)
	isThere := m.returnTo(path)
	hasLostNode := m.tab == entitiesTab && len(m.tree.marked) == 0 && !isThere
	if hasLostNode || m.subjectOfEdits() != subject && m.tab != entitiesTab || !m.canShow(m.tab) {
		m.dialog = nil // what it was for is gone
		m.inDetail = false
	}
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

// fileNames lists files without their folders, which would crowd the status line.
func fileNames(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return strings.Join(names, " and ")
}

func (m *model) subjectOfEdits() string {
	if t := m.detail.target; t != nil {
		return t.name()
	}
	return ""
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
