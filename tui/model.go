// Package tui is the terminal inspector. It exists for cmd/ksbuild, whose internal types it takes.
package tui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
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
	ctx            context.Context
	name, output   string
	session        *edit.Session // nil when read-only
	doc            document
	publishedPools map[string]int
	watcher        *watch.Watcher
	problems       diag.List
	unreadable     diag.List                   // why the files on disk did not load, while an older scene shows
	unreadInputs   []string                    // the inputs of that attempt
	firstProblem   map[string]*diag.Diagnostic // by path

	theme         *theme
	width, height int
	tab           tab
	inDetail      bool
	tree          treePane
	detail        detailPane
	rooms, other  list // other is the list of the open tab
	drawing       drawing
	survey        survey

	// At most one of these takes the keys.
	searching *textinput.Model
	dialog    *dialog
	question  *question
	helping   bool

	status string
	failed bool
	wrote  time.Time // when the inspector last saved or published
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
		ctx: ctx, name: subject.Name, output: subject.Output, session: subject.Session, publishedPools: subject.Pools,
		theme: newTheme(true), width: 80, height: 24,
		tree:    treePane{folded: map[string]bool{}, marked: map[string]bool{}},
		drawing: drawing{yaw: -0.6, pitch: 0.4, zoom: 1, mapZoom: 1},
		survey:  survey{Survey: edit.Survey{Navigation: subject.Navigation}, round: 1},
	}
	if m.doc = (authored{m.session}); m.session == nil {
		m.doc = newPublished(subject.Published)
	}
	m.indexProblems()
	if m.relist(0); m.doc.tables() == nil {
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
	return tea.Batch(tea.RequestBackgroundColor, m.waitForChange(), m.resurvey())
}

// Update handles one message.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	next := m.update(msg)
	return m, tea.Batch(next, m.resurvey())
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme, m.drawing.mapFor = newTheme(msg.IsDark()), ""
	case filesChanged:
		quiet := time.Since(m.wrote) < time.Second // our own writes are no news
		return tea.Batch(m.load(loadedMsg{quiet: quiet}), m.waitForChange())
	case loadedMsg:
		return m.loaded(msg)
	case surveyedMsg:
		m.surveyed(msg)
	case publishedMsg:
		return m.published(msg)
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
	switch key, _ := msg.(tea.KeyPressMsg); {
	case m.dialog != nil:
		m.updateDialog(msg)
	case m.searching == nil:
		return false
	case key.Code == tea.KeyEnter || key.Code == tea.KeyTab:
		m.searching = nil
	case key.Code == tea.KeyEscape || key.String() == "ctrl+c":
		m.searching, m.tree.query = nil, ""
		m.relist(m.tree.current())
	case key.Code == tea.KeyUp || key.Code == tea.KeyDown:
		m.treeAction(actionOf(key.String()))
	default:
		*m.searching, _ = m.searching.Update(msg)
		if query := strings.TrimSpace(m.searching.Value()); query != m.tree.query {
			m.tree.query = query
			m.relist(-1)
		}
	}
	return true
}

func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	name := msg.String()
	m.status = ""
	switch q := m.question; {
	case q != nil:
		if m.question = nil; q.answers[name] != nil {
			return q.answers[name]()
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

// do runs an action that means the same on every tab, or else passes it on.
func (m *model) do(a action) tea.Cmd {
	if m.session == nil && (a == undo || a == redo || a == save || a == publish || a == reload) {
		m.fail(errReadOnly)
		return nil
	}
	switch a {
	case quit:
		return m.quit()
	case publish:
		return m.publish()
	case reload:
		return m.load(loadedMsg{})
	case save:
		m.fail(m.save())
	case undo, redo:
		m.keepingPlace(func() {
			step, said := m.session.Undo, [2]string{"Undone", "Nothing to undo"}
			if a == redo {
				step, said = m.session.Redo, [2]string{"Redone", "Nothing to redo"}
			}
			if m.say("%s", said[0]); !step(m.ctx) {
				m.say("%s", said[1])
			}
		})
	case help:
		m.helping = true
	case nextTab:
		m.openTab((m.tab + 1) % tab(len(tabNames)))
	case previousTab:
		m.openTab((m.tab + tab(len(tabNames)) - 1) % tab(len(tabNames)))
	case search:
		m.openTab(entitiesTab)
		m.searching = new(newInput("/", m.tree.query))
	default:
		m.tabAction(a)
	}
	return nil
}

func (m *model) tabAction(a action) {
	switch {
	case m.tab == mapTab && a == nextAgent:
		m.survey.agent = (m.survey.agent + 1) % (len(m.survey.Navigation) + 1)
		m.drawing.footprint = nil
	case m.tab == mapTab:
		m.drawing.moveMap(a)
	case m.tab > roomsTab:
		if !m.other.move(a, m.pageLength(), m.page()) && a == choose && m.tab == problemsTab && len(m.problems) > 0 {
			m.goToProblem(&m.problems[min(m.other.at, len(m.problems)-1)])
		}
	case m.doc.tables() == nil:
	case a == otherPane:
		m.inDetail = !m.inDetail
	case a == nextRoom:
		m.rooms.at = (m.rooms.at + 1) % len(m.doc.tables().Rooms)
		m.describe()
		m.say("Inheriting from the room %s", m.doc.tables().Rooms[m.rooms.at].Name)
	case a == wireframe && m.tab == entitiesTab:
		m.drawing.on, m.inDetail = !m.drawing.on, !m.drawing.on
	case a == back:
		m.stepBack()
	case m.inDetail && m.drawing.on:
		m.drawing.turn(a)
	case m.inDetail:
		m.detailAction(a)
	case a == add || a == typeSetting:
		m.editAction(a)
	case m.tab == entitiesTab:
		m.treeAction(a)
	case m.rooms.move(a, len(m.doc.tables().Rooms), m.page()):
		m.describe()
	default:
		m.inDetail = a == right || a == choose
	}
}

func (m *model) stepBack() {
	switch {
	case m.inDetail || m.drawing.on:
		m.inDetail, m.drawing.on = false, false
	case m.tree.query != "":
		m.tree.query = ""
		m.relist(m.tree.current())
	default:
		clear(m.tree.marked)
	}
}
