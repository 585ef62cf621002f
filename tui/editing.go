package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

// targets returns the nodes that an edit is for: the marked ones, else the one under the cursor.
func (m *model) targets() (nodes []int32) {
	if m.session != nil {
		for path := range m.tree.marked {
			if i, ok := m.doc.find(path); ok {
				nodes = append(nodes, i)
			}
		}
	}
	if nodes == nil && m.tree.current() >= 0 {
		return []int32{m.tree.current()}
	}
	slices.Sort(nodes)
	return nodes
}

// apply makes a batch of changes, and says what it did.
func (m *model) apply(b edit.Batch) error {
	return m.reporting(b.What, func() error { return m.session.Apply(m.ctx, b) })
}

func (m *model) applyToProject(what string, changes ...edit.ProjectChange) error {
	return m.apply(edit.Batch{What: what, Project: changes})
}

// reporting makes an edit, and says what it was and what else it did.
func (m *model) reporting(what string, do func() error) (err error) {
	if m.unreadable != nil { // an edit may read them again
		return errStale
	}
	version, faults := m.session.Version(), m.problems.faults
	m.keepingPlace(func() { err = do() })
	if err != nil {
		return err
	}
	if m.session.Version() == version {
		m.say("Nothing changed")
		return nil
	}
	sentences := append([]string{what}, m.session.Remarks()...)
	if more := m.problems.faults - faults; more > 0 {
		sentences = append(sentences, "Problems has "+text.Count(more, "new fault"))
	}
	m.say("%s", strings.Join(sentences, ". "))
	return nil
}

var errGone = errors.New("what this edit was for is gone; press esc")

// edit changes what the detail pane shows. what starts the sentence about it.
func (m *model) edit(what string, changes ...edit.Change) error {
	t := m.detail.target
	if t == nil {
		return errGone
	}
	b := t.batch(changes...)
	b.What = what + " on " + t.name()
	return m.apply(b)
}

// set gives a key a typed value.
func (m *model) set(key, typed string) error {
	what := fmt.Sprintf("Set %s to %s", key, cmp.Or(typed, "nothing"))
	if r := m.detail.row(key); r != nil && r.Text != "" && !r.isMixed() && !r.isInvalid() {
		what += fmt.Sprintf(" (was %s)", r.Text)
	}
	return m.edit(what, edit.Change{Key: key, Value: typed})
}

// setter returns the function that gives a line a typed value.
func (m *model) setter(l line) func(string) error {
	if l.part == nil {
		return func(typed string) error { return m.set(l.row.Path, typed) }
	}
	if l.row.Key == keys.Groups {
		group := edit.Address{}.In(keys.Groups, l.text)
		return func(typed string) error { return m.rename(group, strings.TrimSpace(typed)) }
	}
	return decoding(l.typ, func(v any) error {
		what := fmt.Sprintf("Set %s to %s", partName(l.row, l.part), orDash(l.typ.Format(v)))
		return m.changePart(what, l, edit.SetPart, v)
	})
}

var editActions = []action{choose, mark, increase, decrease, reset, add, remove, moveUp, moveDown}

// editAction runs an action on the line under the cursor of the detail pane.
func (m *model) editAction(a action) error {
	l := *m.detail.current()
	isList := l.kind == adderLine || l.hasParts() && l.typ.Kind == value.Array
	if !slices.Contains(editActions, a) {
		return nil
	}
	if err := m.checkEditable(); err != nil {
		return err
	}
	switch f := l.field(); {
	case a == add && !isList && !l.isInList():
		return m.addComponent()
	case a == remove && !l.isItem():
		return m.removeComponent(l)
	case l.row == nil:
		return errors.New("this is no setting; choose one to edit")
	case l.row.isReadOnly() || f != nil && f.ReadOnly:
		return fmt.Errorf("%s is read-only", partName(l.row, l.part))
	case l.kind == adderLine && (a == choose || a == mark), a == add && isList:
		return m.addItem(l)
	case l.kind == adderLine:
		return nil
	}

	switch a {
	case add:
		return m.addItem(l.listAround())
	case remove:
		return m.removeItem(l)
	case moveUp:
		return m.moveItem(l, -1)
	case moveDown:
		return m.moveItem(l, 1)
	case reset:
		return m.reset(l)
	case increase:
		return m.step(l, 1)
	case decrease:
		return m.step(l, -1)
	}
	return m.openControl(m.controlOf(l))
}

// checkEditable says why the detail pane takes no edits, before the user has typed one.
func (m *model) checkEditable() error {
	if m.session == nil {
		return errReadOnly
	}
	if t, ok := m.detail.target.(nodesTarget); ok {
		return m.session.CheckEditable(t.nodes)
	}
	return nil
}

// isEditedFile reports whether the edits in the detail pane go to a file.
func (m *model) isEditedFile(file string) bool {
	if _, ok := m.detail.target.(recordTarget); ok {
		return file == m.session.Project.File
	}
	return file == m.session.SidecarFile()
}

// canReset reports whether a setting is written where the edits go.
func (m *model) canReset(r *explain.Row) bool {
	isThere := func(s explain.Source) bool {
		isInherited := m.tab == entitiesTab && s.Layer == keys.FromProject
		isOfARule := m.tab != projectTab && s.Layer == keys.FromRule
		return s.Place.File != "" && !isInherited && !isOfARule && m.isEditedFile(s.Place.File)
	}
	return isThere(r.Source) || slices.ContainsFunc(r.Overrode, isThere) // such as a value that says to inherit
}

func (m *model) reset(l line) error {
	r := l.row
	switch {
	case l.field() != nil:
		return m.changePart("Reset "+partName(r, l.part), l, edit.RemovePart, nil)
	case l.part != nil:
		return errors.New("an item has no default; d removes it")
	case r.any(m.canReset) || r.problem != nil && m.isEditedFile(r.problem.File):
		return m.edit("Reset "+r.Path, edit.Change{Key: edit.KeyAlone(r.Key, r.Name), Unset: true})
	case r.isInvalid():
		m.say("%s is not set here, but in %s", r.Path, r.problem.Place)
	case isWritten(&r.Row):
		m.say("%s is not set here, but in %s", r.Path, r.Place)
	default:
		m.say("%s is not set", r.Path)
	}
	return nil
}
