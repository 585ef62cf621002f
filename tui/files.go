package tui

import (
	"errors"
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
		version int
		quiet   bool
		then    func() tea.Cmd // unless nil, it runs once the scene shows
	}
)

var errStale = errors.New("the files do not load, so this is the last scene that did; see Problems")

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
		isNoError := func(d diag.Diagnostic) bool { return d.Code.Severity != diag.Error }
		m.unreadable = slices.DeleteFunc(msg.Problems(), isNoError)
		m.unreadInputs = msg.Inputs()
		m.watch()
		m.indexProblems()
		m.fail(errStale)
		return nil
	}
	wasStale := m.unreadable != nil
	m.unreadable, m.unreadInputs = nil, nil
	var changed []string
	m.reloading(func() { changed = m.session.Adopt(msg.Loaded) })
	m.watch()
	if changed != nil && m.question != nil && m.question.details != nil {
		m.question = nil // those were worked out for the files as they were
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

// fileNames lists files without their folders, which would crowd the status line.
func fileNames(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return strings.Join(names, " and ")
}
