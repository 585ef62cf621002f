package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/tool/edit"
)

// survey is the latest edit.Survey, and the one that is under way.
type survey struct {
	edit.Survey
	agent  int // whose mesh the map shows, in Navigation; past the end for none
	round  int // counts the changes of the scene
	begun  int // the round that the last survey was begun in
	cancel context.CancelFunc
}

type surveyedMsg struct {
	edit.Survey
	round int
}

// resurvey begins a survey in the background if the scene has changed, and gives up the one before.
func (m *model) resurvey() tea.Cmd {
	s := &m.survey
	if m.session == nil || s.begun == s.round {
		return nil
	}
	if s.cancel != nil {
		s.cancel()
	}
	s.begun, s.cancel = s.round, nil
	run, round := m.session.Surveyor(), s.round
	if run == nil {
		m.surveyed(surveyedMsg{round: round})
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	s.cancel = cancel
	return func() tea.Msg {
		defer cancel()
		return surveyedMsg{run(ctx), round}
	}
}

func (m *model) surveyed(msg surveyedMsg) {
	s := &m.survey
	if msg.round != s.round {
		return
	}
	hadNews := s.Navigation != nil || s.Problems != nil
	s.Survey, s.cancel = msg.Survey, nil
	if hadNews || s.Navigation != nil || s.Problems != nil {
		m.drawing.footprint = nil
		m.indexProblems()
	}
}
