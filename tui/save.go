package tui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/edit"
)

// saveThen saves, and goes on with next, which may be nil. Whatever someone
// else has written meanwhile stays; where both have changed one key, it asks.
func (m *model) saveThen(next func() tea.Cmd) tea.Cmd {
	unsaved := m.session.Unsaved()
	err := m.session.Save()
	conflicts, hasConflicts := errors.AsType[edit.Conflicts](err)
	switch {
	case errors.Is(err, edit.ErrChanged):
		m.askToMerge(err, next)
	case hasConflicts:
		m.askToSettle(conflicts, next)
	case err != nil:
		m.fail(err)
	case unsaved == nil:
		m.say("Nothing to save")
	default:
		m.wrote = time.Now()
		m.say("Saved %s", fileNames(unsaved))
	}
	if err != nil || next == nil {
		return nil
	}
	return next()
}

func (m *model) askToMerge(cause error, next func() tea.Cmd) {
	again := func() tea.Cmd { return m.saveThen(next) }
	m.question = &question{
		text:    cause.Error() + ".",
		keys:    "m merge and save  esc cancel",
		answers: map[string]func() tea.Cmd{"m": func() tea.Cmd { return m.load(loadedMsg{then: again}) }},
	}
}

func (m *model) askToSettle(conflicts edit.Conflicts, next func() tea.Cmd) {
	var details []string
	for _, c := range conflicts {
		place := c.Key + ", in " + filepath.Base(c.File)
		details = append(details, place, "  yours:  "+c.Mine, "  theirs: "+c.Theirs, "")
	}
	settle := func(keepMine bool) func() tea.Cmd {
		return func() tea.Cmd {
			var err error
			m.keepingPlace(func() { err = m.session.Settle(m.ctx, keepMine) })
			if err != nil {
				m.fail(err)
				return nil
			}
			hasOtherEdits := m.session.Dirty()
			cmd := m.saveThen(next)
			if !hasOtherEdits && next == nil {
				m.say("Kept theirs, which leaves nothing to save")
			}
			return cmd
		}
	}
	m.question = &question{
		text:    fmt.Sprintf("Someone else has changed %s too.", text.Count(len(conflicts), "key")),
		keys:    "y keep yours  t keep theirs  esc cancel",
		details: details,
		answers: map[string]func() tea.Cmd{"y": settle(true), "t": settle(false)},
	}
}

type publishedMsg batch.Report

func (m *model) publish() tea.Cmd {
	m.say("Publishing...")
	opts := batch.Options{Pipeline: m.session.Options, Publish: true, Dir: m.output}
	scenes, projectFile := []string{m.session.Scene}, m.session.ProjectFile
	return func() tea.Msg { return publishedMsg(batch.Run(m.ctx, batch.NewPlan(scenes, projectFile), opts)) }
}

func (m *model) published(r publishedMsg) tea.Cmd {
	m.wrote = time.Now()
	isError := func(d diag.Diagnostic) bool { return d.Code.Severity == diag.Error }
	if i := slices.IndexFunc(r.Diagnostics, isError); i >= 0 {
		m.fail(errors.New("Not published: " + report.Totals(r.Diagnostics) + ". " + r.Diagnostics[i].Message))
	} else if len(r.Scenes) > 0 && r.Scenes[0].OK {
		m.say("Published %s, %s", r.Scenes[0].Output, text.Count(r.Scenes[0].Entities, "entity"))
	}
	return m.load(loadedMsg{quiet: true})
}

func (m *model) quit() tea.Cmd {
	if m.session == nil || !m.session.Dirty() {
		return tea.Quit
	}
	leave := func() tea.Cmd { return tea.Quit }
	m.question = &question{
		text:    "Quit with unsaved edits?",
		keys:    "s save  d discard  esc cancel",
		answers: map[string]func() tea.Cmd{"d": leave, "s": func() tea.Cmd { return m.saveThen(leave) }},
	}
	return nil
}
