// Package diag holds the problems that a run finds, as data. Stages add to a
// List and go on; internal/diag/report turns the list into text and other formats.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Severity says whether a problem stops a publish.
type Severity uint8

// An Error stops a publish, a Warning does with --strict, and a Note never does.
const (
	Error Severity = iota
	Warning
	Note
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Place is a spot in a file: a line and column from 1, a JSON pointer, or neither.
type Place struct {
	File         string
	Line, Column int
	Pointer      string
}

func (p Place) String() string {
	switch {
	case p.Pointer != "":
		return p.File + "#" + p.Pointer
	case p.Line > 0:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, max(p.Column, 1))
	}
	return p.File
}

// Diagnostic is one problem. Its text may hold anything that a scene does, so
// renderers escape it.
type Diagnostic struct {
	Code *Code
	Place
	Entity  string // a node's path, when the problem has one
	Message string
	Hint    string
}

// Identity tells problems apart without their place, which moves as a file is edited.
type Identity struct{ entity, message string }

// Identity returns what d is known by from one run to the next.
func (d *Diagnostic) Identity() Identity { return Identity{d.Entity, d.Message} }

// Fix sets the hint.
func (d *Diagnostic) Fix(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// On sets the entity.
func (d *Diagnostic) On(entity string) *Diagnostic {
	d.Entity = entity
	return d
}

// List collects diagnostics. It is not safe for concurrent use.
type List []Diagnostic

// Add appends a diagnostic whose hint is its code's general fix. The result is
// valid until the next Add.
func (l *List) Add(code *Code, place Place, format string, args ...any) *Diagnostic {
	*l = append(*l, Diagnostic{Code: code, Place: place, Message: fmt.Sprintf(format, args...), Hint: code.Fix})
	return &(*l)[len(*l)-1]
}

// Join appends the diagnostics of other.
func (l *List) Join(other List) { *l = append(*l, other...) }

// Prefix puts text before the path of each entity, in place.
func (l List) Prefix(text string) {
	for i := range l {
		if l[i].Entity != "" {
			l[i].Entity = text + l[i].Entity
		}
	}
}

// Count returns how many diagnostics have the severity.
func (l List) Count(s Severity) int {
	n := 0
	for i := range l {
		if l[i].Code.Severity == s {
			n++
		}
	}
	return n
}

// Fails reports whether the list stops a publish.
func (l List) Fails(strict bool) bool { return l.Count(Error) > 0 || strict && l.Count(Warning) > 0 }

// Sorted returns the list in file order, without exact repeats.
func (l List) Sorted() List {
	out := slices.Clone(l)
	slices.SortFunc(out, func(a, b Diagnostic) int {
		inText := cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
		if c := cmp.Or(inText, comparePointers(a.Pointer, b.Pointer)); c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(a.Code.Name, b.Code.Name), strings.Compare(a.Entity, b.Entity),
			strings.Compare(a.Message, b.Message), strings.Compare(a.Hint, b.Hint))
	})
	return slices.Compact(out)
}

// comparePointers puts /nodes/9 before /nodes/10.
func comparePointers(a, b string) int {
	for a != b {
		var x, y string
		x, a, _ = strings.Cut(a, "/")
		y, b, _ = strings.Cut(b, "/")
		if c := cmp.Or(len(x)-len(y), strings.Compare(x, y)); c != 0 {
			return c
		}
	}
	return 0
}

// Cause returns a file error's reason without its path, which the place has.
func Cause(err error) string {
	var path *fs.PathError
	var link *os.LinkError
	switch {
	case errors.As(err, &path):
		return path.Err.Error()
	case errors.As(err, &link):
		return link.Err.Error()
	}
	return err.Error()
}
