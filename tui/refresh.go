package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/tool/edit"
)

// refresh runs the whole pipeline in the background once the edits pause. An edit itself resolves only
// what it affects, and waits neither for cooking nor for navigation.
type refresh struct {
	delay       time.Duration
	round       int  // counts the changes of the scene
	isScheduled bool // for the present round
	cancel      context.CancelFunc
}

// refreshDelay is long enough that a held key starts no runs.
const refreshDelay = 200 * time.Millisecond

type (
	refreshDue   struct{ round int }
	refreshedMsg struct {
		loadedMsg
		round int
	}
)

// outdate follows a change of the scene, after which the result of an earlier round is of no use.
func (r *refresh) outdate() {
	r.round++
	r.isScheduled = false
}

// scheduleRefresh follows a change of the scene, and gives up the refresh of the one before.
func (m *model) scheduleRefresh() tea.Cmd {
	r := &m.refresh
	if m.session == nil || r.isScheduled {
		return nil
	}
	r.isScheduled = true
	if r.cancel != nil {
		r.cancel()
	}
	if !m.session.IsRough() {
		return nil
	}
	due := refreshDue{r.round}
	return tea.Tick(r.delay, func(time.Time) tea.Msg { return due })
}

func (m *model) beginRefresh(due refreshDue) tea.Cmd {
	if due.round != m.refresh.round {
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.refresh.cancel = cancel
	load := m.session.Loader(edit.Thorough)
	msg := refreshedMsg{loadedMsg{version: m.session.Version(), quiet: true}, due.round}
	return func() tea.Msg {
		defer cancel()
		msg.Loaded = load(ctx)
		return msg
	}
}

func (m *model) refreshed(msg refreshedMsg) tea.Cmd {
	switch {
	case msg.round != m.refresh.round: // another has been scheduled
		msg.Close()
		return nil
	case msg.version != m.session.Version(): // it was saved meanwhile
		msg.Close()
		return m.beginRefresh(refreshDue{msg.round})
	}
	return m.loaded(msg.loadedMsg)
}
