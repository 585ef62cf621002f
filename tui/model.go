// Package tui is the terminal inspector. It exists for cmd/ksbuild, whose internal types it takes.
package tui

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/batch/watch"
	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

// Subject is what to inspect: a Session, or else a Published scene.
type Subject struct {
	Name    string
	Session *edit.Session
	Output  string // the folder to publish to, or "" for the project's

	Published  *sceneconfig.Scene
	Pools      map[string]int
	Navigation []*route.Mesh
}

type model struct {
	ctx          context.Context
	name, output string
	session      *edit.Session // nil when read-only
	doc          document
	watcher      *watch.Watcher
	refresh      refresh
	unreadable   diag.List // why the files on disk did not load, while an older scene shows
	unreadInputs []string  // the inputs of that attempt
	wrote        time.Time // when the inspector last saved or published

	theme         *theme
	width, height int
	tab           tab
	inDetail      bool

	tree           treePane
	detail         detailPane
	project        projectPane
	problems       problemsPane
	matrix         matrixPane
	plan           mapPane
	wireframe      wireframePane
	rooms, prefabs list

	// At most one of these takes the keys.
	searching *searchBox
	dialog    *dialog
	question  *question
	helping   bool

	status string
	failed bool
}

// Run shows the inspector until the user quits.
func Run(ctx context.Context, subject Subject) error {
	m := newModel(ctx, subject)
	if m.session != nil {
		var err error
		if m.watcher, err = watch.New(); err == nil {
			defer m.watcher.Close()
		} else {
			m.fail(fmt.Errorf("no live reload, use R: %w", err))
		}
	}
	_, err := tea.NewProgram(m, tea.WithContext(ctx)).Run()
	return err
}

// New returns the inspector as a model that watches no files, to be driven without a terminal.
func New(ctx context.Context, subject Subject) tea.Model { return newModel(ctx, subject) }

func newModel(ctx context.Context, subject Subject) *model {
	m := &model{
		ctx:       ctx,
		name:      subject.Name,
		output:    subject.Output,
		session:   subject.Session,
		refresh:   refresh{delay: refreshDelay},
		theme:     newTheme(true),
		width:     80,
		height:    24,
		tree:      treePane{folded: map[string]bool{}, marked: map[string]bool{}},
		detail:    detailPane{unfolded: map[string]bool{}},
		project:   projectPane{unfolded: map[string]bool{}},
		plan:      mapPane{zoom: 1},
		wireframe: wireframePane{yaw: -0.6, pitch: 0.4, zoom: 1},
	}
	if m.session == nil {
		m.doc = newPublished(subject)
	} else {
		m.doc = authored{m.session}
		m.session.Hurry()
	}
	m.indexProblems()
	m.relist(0)
	if m.doc.tables() == nil {
		m.tab = problemsTab
	}
	return m
}

func (m *model) say(format string, args ...any) {
	m.status, m.failed = fmt.Sprintf(format, args...), false
}

func (m *model) fail(err error) {
	if err != nil {
		m.status, m.failed = err.Error(), true
	}
}

// Init asks for the background colour without waiting for it.
func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.waitForChange(), m.scheduleRefresh())
}

// Update handles one message.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	next := m.update(msg)
	return m, tea.Batch(next, m.scheduleRefresh())
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme = newTheme(msg.IsDark())
		m.plan.forget()
	case filesChanged:
		quiet := time.Since(m.wrote) < time.Second // our own writes are no news
		return tea.Batch(m.load(loadedMsg{quiet: quiet}), m.waitForChange())
	case loadedMsg:
		return m.loaded(msg)
	case refreshDue:
		return m.beginRefresh(msg)
	case refreshedMsg:
		return m.refreshed(msg)
	case publishedMsg:
		return m.published(msg)
	case editorClosed:
		return m.editorClosed(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case tea.PasteMsg:
		m.typed(msg)
	case tea.KeyPressMsg:
		return m.key(msg)
	}
	return nil
}

// typed gives a key or pasted text to the input that is open, and reports whether one is.
func (m *model) typed(msg tea.Msg) bool {
	switch {
	case m.dialog != nil:
		m.updateDialog(msg)
	case m.searching != nil:
		m.updateSearch(msg)
	default:
		return false
	}
	return true
}

func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	name := msg.String()
	m.status = ""
	switch q := m.question; {
	case q != nil:
		m.question = nil
		if answer := q.answers[name]; answer != nil {
			return answer()
		}
	case m.helping:
		m.helping = false
	case m.typed(msg):
	case len(name) == 1 && name[0] >= '1' && int(name[0]-'1') < len(tabNames):
		m.openTab(tab(name[0] - '1'))
	default:
		return m.do(actionOf(name))
	}
	return nil
}
