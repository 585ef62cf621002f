package tui

import (
	"errors"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/edit"
)

// Messages from work in the background.
type (
	filesChanged struct{}
	loadedMsg    struct {
		*edit.Loaded
		version string
		// thenSave is set when a save found the sidecar changed, and the user chose to merge.
		thenSave, quiet bool
	}
	publishedMsg batch.Report
)

// watch follows the files of the scene that shows, and those of a newer one that did not load.
func (m *model) watch() {
	if m.watcher != nil {
		m.watcher.Set(slices.Concat(m.session.Inputs(), m.unreadInputs))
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
	load := m.session.Loader()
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
	merged, mended := false, m.unreadable != nil
	m.unreadable, m.unreadInputs = nil, nil
	m.keepingPlace(func() { merged = m.session.Adopt(msg.Loaded) })
	m.watch()
	switch {
	case msg.thenSave:
		m.fail(m.save())
	case merged && m.session.Dirty():
		m.say("The sidecar changed on disk; your unsaved edits are on top of it")
	case !msg.quiet && m.problems.Fails(false):
		m.fail(errors.New("reloaded with " + report.Totals(m.problems) + "; see Problems"))
	case !msg.quiet || mended:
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
	do()
	m.survey.round++
	m.indexProblems()
	if m.drawing.footprint = nil; m.session.Result == before {
		m.describe()
		return
	}
	for _, set := range []map[string]bool{m.tree.marked, m.tree.folded} {
		for _, old := range slices.Collect(maps.Keys(set)) {
			delete(set, old)
			if i, ok := m.doc.find(old); ok {
				set[m.doc.node(i).path] = true
			}
		}
	}
	at := m.tree.at
	i, ok := m.doc.find(path)
	if m.relist(i); !ok && path != "" {
		m.tree.at = max(0, min(at, len(m.tree.shown)-1))
		m.describe()
	}
	if now := m.tree.current(); m.tab == entitiesTab && (!ok || now != i) {
		m.dialog = nil // it was for a node that is gone, or that the search no longer finds
	}
}

func (m *model) indexProblems() {
	m.problems, m.tree.worst, m.firstProblem = slices.Concat(m.unreadable, m.doc.problems(), m.survey.Problems), map[string]diag.Severity{}, map[string]*diag.Diagnostic{}
	for i := range m.problems {
		if d := &m.problems[i]; m.firstProblem[d.Entity] == nil || d.Code.Severity < m.tree.worst[d.Entity] {
			m.firstProblem[d.Entity], m.tree.worst[d.Entity] = d, d.Code.Severity
		}
	}
}

func (m *model) save() error {
	if !m.session.Dirty() {
		m.say("Nothing to save")
		return nil
	}
	err := m.session.Save()
	if errors.Is(err, edit.ErrChanged) {
		m.question = &question{"The sidecar has changed on disk.", "m merge and save  esc cancel", map[string]func() tea.Cmd{
			"m": func() tea.Cmd { return m.load(loadedMsg{thenSave: true}) },
		}}
	} else if err == nil {
		m.wrote = time.Now()
		m.say("Saved %s", m.session.SidecarPath())
	}
	return err
}

func (m *model) publish() tea.Cmd {
	if err := m.save(); err != nil {
		m.fail(err)
		return nil
	}
	m.say("Publishing...")
	opts := batch.Options{Pipeline: m.session.Options, Publish: true, Dir: m.output}
	opts.Pipeline.WithoutNavigation = false
	scenes, projectFile := []string{m.session.Scene}, m.session.ProjectFile
	return func() tea.Msg { return publishedMsg(batch.Run(m.ctx, batch.NewPlan(scenes, projectFile), opts)) }
}

func (m *model) published(r publishedMsg) tea.Cmd {
	m.wrote = time.Now()
	if i := slices.IndexFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Code.Severity == diag.Error }); i >= 0 {
		m.fail(errors.New("Not published: " + report.Totals(r.Diagnostics) + ". " + r.Diagnostics[i].Message))
	} else if len(r.Scenes) > 0 && r.Scenes[0].OK {
		m.say("Published %s, %s", r.Scenes[0].Output, text.Count(r.Scenes[0].Entities, "entity"))
	}
	return m.load(loadedMsg{quiet: true})
}

// question is asked on the status line, and answered with one key.
type question struct {
	text, keys string
	answers    map[string]func() tea.Cmd
}

func (m *model) quit() tea.Cmd {
	if m.session == nil || !m.session.Dirty() {
		return tea.Quit
	}
	m.question = &question{"Quit with unsaved edits?", "s save  d discard  esc cancel", map[string]func() tea.Cmd{
		"d": func() tea.Cmd { return tea.Quit },
		"s": func() tea.Cmd {
			if err := m.save(); err != nil {
				m.fail(err)
				return nil
			}
			return tea.Quit
		},
	}}
	return nil
}
