package tui

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/declared"
)

// A value that is refused as its file loads is left out, so its row has the value below it, or the default.
// The functions here give such a row its error, so that it does not pass for a sound one.

// isInvalid reports whether the row's value is not the one that its file has.
func (r *row) isInvalid() bool {
	if r.problem == nil {
		return false
	}
	refusesAValue := slices.Contains([]*diag.Code{diag.BadValue, diag.OutOfRange, diag.UnknownKey}, r.problem.Code)
	isUnread := r.Value == nil && isWritten(&r.Row)
	return isUnread || refusesAValue && r.Place != r.problem.Place
}

// subjectOf returns the key that a message starts with.
func subjectOf(message string) string {
	key, _, _ := strings.Cut(message, ": ")
	return key
}

// flagErrors gives the rows of a sheet their errors.
func (m *model) flagErrors(s *sheet) {
	switch t := s.target.(type) {
	case nodesTarget:
		for _, node := range t.nodes {
			for _, d := range m.problems.errors[m.doc.node(node).path] {
				s.flag(subjectOf(d.Message), d)
			}
		}
	case roomTarget:
		for _, d := range m.problems.errors[""] {
			if message, isOfRoom := strings.CutPrefix(d.Message, t.name()+": "); isOfRoom {
				s.flag(subjectOf(message), d)
			}
		}
	case recordTarget:
		for _, d := range m.problems.errors[""] {
			if d.File == m.session.Project.File {
				s.flagInItem(t.Item, d)
			}
		}
	}
}

func (s *sheet) flagInItem(it *declared.Item, d *diag.Diagnostic) {
	if !it.IsRecord() {
		s.flag(subjectOf(d.Message), d)
		return
	}
	// A rule lists only what it sets, so a refused key has no row.
	if key, isInside := it.KeyAt(d.Place); isInside && !s.flag(key, d) {
		s.lead = append(s.lead, line{text: "✗ " + d.Message})
	}
}

// flag gives an error to the row of a key, or of the struct that the key is in, and reports whether there is one.
func (s *sheet) flag(key string, d *diag.Diagnostic) bool {
	for r := range s.rows {
		isInStruct := r.Type.Kind == value.Struct && strings.HasPrefix(key, r.Path+".")
		if r.Path != key && !isInStruct {
			continue
		}
		if isOverridden := r.Layer == keys.FromSidecar && r.Place.File != d.File; !isOverridden {
			r.problem = d
			r.isProminent = true
		}
		return true
	}
	return false
}
