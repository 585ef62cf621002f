package tui

import (
	"errors"
	"fmt"
	"path/filepath"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/editor"

	"ksbuild/internal/diag"
)

type editorClosed struct{ err error }

// sourceOfSelection returns where what is under the cursor was written.
func (m *model) sourceOfSelection() (diag.Place, error) {
	var place diag.Place
	switch l := m.detail.current(); {
	case m.tab == problemsTab && m.problems.on(m.problems.at) != nil:
		place = m.problems.on(m.problems.at).Place
	case m.inDetail && l.row != nil && l.row.problem != nil:
		place = l.row.problem.Place
	case m.inDetail && l.row != nil && !isWritten(&l.row.Row):
		return place, fmt.Errorf("%s has its default, which no file gives", l.row.Path)
	case m.inDetail && l.row != nil:
		place = l.row.Place
	case m.tab == projectTab && m.canShow(projectTab):
		place = diag.Place{File: m.session.ProjectPath(), Line: 1}
		if at := m.outline().current().Place; at.Line > 0 {
			place = at
		}
	default:
		return place, errors.New("choose a setting, a part of the project or a problem to open")
	}
	if place.Line == 0 {
		return place, fmt.Errorf("this is in %s, which has no lines to edit; change it in Blender", place)
	}
	return place, nil
}

// openSource opens that line in $EDITOR. The lines are those of the edited files, so it needs them saved.
func (m *model) openSource() tea.Cmd {
	place, err := m.sourceOfSelection()
	if err != nil {
		m.fail(err)
		return nil
	}
	open := func() tea.Cmd { return m.runEditor(place) }
	if !m.session.Dirty() {
		return open()
	}
	m.question = &question{
		text:    "Save the edits first?",
		keys:    "s save and open  esc cancel",
		answers: map[string]func() tea.Cmd{"s": func() tea.Cmd { return m.saveThen(open) }},
	}
	return nil
}

func (m *model) runEditor(place diag.Place) tea.Cmd {
	path, err := filepath.Abs(place.File) // which no editor takes for a flag
	if err != nil {
		m.fail(err)
		return nil
	}
	cmd, err := editor.CommandContext(m.ctx, "ksbuild", path, editor.LineNumber(place.Line))
	if err != nil {
		m.fail(err)
		return nil
	}
	return tea.ExecProcess(cmd, func(err error) tea.Msg { return editorClosed{err} })
}

func (m *model) editorClosed(msg editorClosed) tea.Cmd {
	if msg.err != nil {
		m.fail(fmt.Errorf("the editor failed: %w; set EDITOR to one that is installed", msg.err))
	}
	return m.load(loadedMsg{quiet: msg.err != nil})
}
