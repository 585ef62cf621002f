package tui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
	"ksbuild/sceneconfig"
)

// problemsPane lists the errors, then the warnings, and apart from those faults the notes.
type problemsPane struct {
	list
	all    diag.List
	faults int                           // how many of all are no notes
	worst  map[string]*diag.Diagnostic   // by path
	errors map[string][]*diag.Diagnostic // by path, which is "" for those of no node
}

var severityMarks = [...]string{diag.Error: "✗", diag.Warning: "!", diag.Note: "i"}

func (m *model) indexProblems() {
	p := &m.problems
	p.all = slices.Concat(m.unreadable, m.doc.problems())
	bySeverity := func(a, b diag.Diagnostic) int { return cmp.Compare(a.Code.Severity, b.Code.Severity) }
	slices.SortStableFunc(p.all, bySeverity)
	p.faults = 0
	p.worst = map[string]*diag.Diagnostic{}
	p.errors = map[string][]*diag.Diagnostic{}
	for i := range p.all {
		d := &p.all[i]
		if d.Code.Severity != diag.Note {
			p.faults++
		}
		if d.Code.Severity == diag.Error {
			p.errors[d.Entity] = append(p.errors[d.Entity], d)
		}
		if p.worst[d.Entity] == nil {
			p.worst[d.Entity] = d
		}
	}
}

// lines returns how many the list has: the faults or a word that there are none, then a heading and the notes.
func (p *problemsPane) lines() int {
	if notes := len(p.all) - p.faults; notes > 0 {
		return max(p.faults, 1) + 1 + notes
	}
	return max(p.faults, 1)
}

// on returns the problem on a line, or nil.
func (p *problemsPane) on(line int) *diag.Diagnostic {
	switch note := line - max(p.faults, 1) - 1; {
	case line < p.faults:
		return &p.all[line]
	case note >= 0 && p.faults+note < len(p.all):
		return &p.all[p.faults+note]
	}
	return nil
}

func (m *model) problemsAction(a action) {
	p := &m.problems
	if d := p.on(p.at); d != nil && a == choose {
		m.goToProblem(*d)
		return
	}
	hasMoved := p.move(a, p.lines(), m.page())
	isOnHeading := p.at > 0 && p.on(p.at) == nil
	switch {
	case hasMoved && isOnHeading && a == up:
		p.at--
	case hasMoved && isOnHeading:
		p.at++
	}
}

// problemNote returns the lines below the list. There are always as many, so that the list keeps its height.
func (m *model) problemNote(d *diag.Diagnostic, width int) []string {
	lines := make([]string, 6)
	if d != nil {
		lines[0] = m.theme.rule(width)
		lines[1] = " " + m.theme.dim.Render(text.Safe(d.Place.String()+"  ["+d.Code.Name+"]"))
		copy(lines[2:], styled(m.theme.plain, d.Message+". Fix: "+d.Hint, width, len(lines)-2))
	}
	return lines
}

func (m *model) problemsView(width, height int) []string {
	p := &m.problems
	p.at = min(p.at, p.lines()-1)
	below := m.problemNote(p.on(p.at), width-2)
	line := func(i int) string {
		d := p.on(i)
		switch {
		case d == nil && i == 0:
			return m.theme.good.Render(" No errors or warnings")
		case d == nil:
			return " " + m.theme.accent.Render("Notes") + m.theme.dim.Render("  advice, which never fails a check")
		}
		mark := m.theme.severity[d.Code.Severity].Render(severityMarks[d.Code.Severity])
		return " " + mark + " " + cell(cmp.Or(d.Entity, d.File), width/4) + " " + text.Safe(d.Message)
	}
	l := listing{title: "Problems", list: &p.list, length: p.lines(), line: line, below: below}
	return m.listView(l, width, height)
}

// goToProblem shows what a problem is about, with the cursor on its setting.
func (m *model) goToProblem(d diag.Diagnostic) {
	node, isOfNode := m.doc.find(d.Entity)
	room, isOfRoom := strings.CutPrefix(d.Message, "room ")
	switch {
	case isOfNode && d.Entity != "":
		clear(m.tree.marked) // or the pane would show those
		m.openTab(entitiesTab)
		m.reveal(node)
	case m.canShow(projectTab) && !m.session.Project.Broken && project.SameFile(d.File, m.session.ProjectPath()):
		m.showItemOf(&d)
	case m.canShow(roomsTab) && isOfRoom:
		isNamed := func(r sceneconfig.Room) bool { return strings.HasPrefix(room, r.Name+":") }
		m.rooms.at = max(0, slices.IndexFunc(m.doc.tables().Rooms, isNamed))
		m.openTab(roomsTab)
	default:
		m.say("This is in %s; e opens it, and a save there reloads", d.Place)
		return
	}
	m.inDetail = m.detail.goToSubjectOf(&d)
	m.fail(errors.New(d.Message))
}

// goToSubjectOf moves the cursor to the setting that a problem is about. What its message starts
// with counts before its place: a missing property has the place of whatever attached its script.
func (d *detailPane) goToSubjectOf(problem *diag.Diagnostic) bool {
	wordsOf := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" :,;`\"?", r) })
	}
	isSubject := func(r *row) bool {
		message := problem.Message
		followsAColon := strings.Contains(message, ": "+r.Path+":") || strings.Contains(message, ": "+r.Path+" is")
		return followsAColon || slices.Index(wordsOf(message), r.Path) == 0
	}
	isThere := func(r *row) bool { return isWritten(&r.Row) && r.Place == problem.Place }
	isNamedIn := func(s string) func(*row) bool {
		words := wordsOf(s)
		return func(r *row) bool { return slices.Contains(words, r.Path) }
	}
	isFlagged := func(r *row) bool { return r.problem != nil && r.problem.Identity() == problem.Identity() }
	if d.goTo(isFlagged) || d.goTo(isSubject) || d.goTo(isThere) {
		return true
	}
	for _, word := range wordsOf(problem.Message) { // a struct, or a script
		if strings.Contains(word, ".") && d.goToPath(word) {
			return true
		}
	}
	return d.goTo(isNamedIn(problem.Hint)) || d.goTo(isNamedIn(problem.Message))
}
