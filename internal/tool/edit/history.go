package edit

import (
	"bytes"
	"context"
)

// texts are the two files that edits change.
type texts struct{ sidecar, project []byte }

func (s *Session) texts() texts { return texts{s.sidecar.text, s.project.text} }

func (t texts) equal(other texts) bool {
	return bytes.Equal(t.sidecar, other.sidecar) && bytes.Equal(t.project, other.project)
}

// step is one edit, and the texts on the other side of it.
type step struct {
	what string
	ops  []operation // where the sidecars differ
	texts
}

func (s *Session) record(made step) {
	s.undo = append(s.undo, made)
	s.redo = nil
}

// switchTo makes other texts the present ones. Unless ops is nil, their sidecar differs only where those act.
func (s *Session) switchTo(ctx context.Context, next texts, ops []operation) {
	hasSameProject := bytes.Equal(next.project, s.project.text)
	s.sidecar.text = next.sidecar
	s.project.text = next.project
	s.version++
	if hasSameProject && s.revise(ctx, ops) {
		return
	}
	proj := s.Project
	if !hasSameProject {
		proj = s.loadProject(s.ProjectFile != "")
	}
	s.runAgain(ctx, proj, s.Rebind(append([]byte{}, next.sidecar...), false))
}

// CanUndo reports whether there is an edit to take back.
func (s *Session) CanUndo() bool { return len(s.undo) > 0 }

// Undo takes back the last edit, if there is one, and says what it was.
func (s *Session) Undo(ctx context.Context) (what string, ok bool) {
	return s.move(ctx, &s.undo, &s.redo)
}

// Redo makes an undone edit again, if there is one, and says what it was.
func (s *Session) Redo(ctx context.Context) (what string, ok bool) {
	return s.move(ctx, &s.redo, &s.undo)
}

func (s *Session) move(ctx context.Context, from, to *[]step) (what string, ok bool) {
	if len(*from) == 0 {
		return "", false
	}
	last := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, step{last.what, last.ops, s.texts()})
	s.switchTo(ctx, last.texts, last.ops)
	return last.what, true
}

// rebaseHistory makes the steps fit files that may have changed on disk,
// so that no undo takes back someone else's work.
func (s *Session) rebaseHistory(l *Loaded) {
	hasNewSidecar := !bytes.Equal(l.sidecar.disk.text, s.sidecar.disk.text)
	hasNewProject := !bytes.Equal(l.project.disk.text, s.project.disk.text)
	editsProject := s.project.isEdited()
	for _, steps := range [][]step{s.undo, s.redo} {
		for _, made := range steps {
			editsProject = editsProject || !bytes.Equal(made.project, s.project.text)
		}
	}
	switch {
	case hasNewSidecar || hasNewProject && editsProject:
		// Older texts lack what was written on disk, so only the unsaved edits, as one, can be undone.
		s.undo, s.redo = nil, nil
		if l.sidecar.isEdited() || l.project.isEdited() {
			ops := difference(l.sidecar.disk.text, l.sidecar.text, l.Project.Scripts.Declared)
			s.record(step{"All edits since the last save", ops, texts{l.sidecar.disk.text, l.project.disk.text}})
		}
	case hasNewProject:
		for _, steps := range [][]step{s.undo, s.redo} {
			for i := range steps {
				steps[i].project = l.project.text
			}
		}
	}
}
