// Package report renders diagnostics for people and for machines.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

// Repeats of a code in a file are shown in full up to these counts. The machine formats have them all.
const (
	mostErrors = 100
	mostOthers = 5
)

// Text renders diagnostics for a terminal or a log.
type Text struct {
	Colour bool
}

// kind is the diagnostics of one code in one file, of which only so many are shown.
type kind struct {
	code *diag.Code
	file string
}

// Write renders a sorted list. It reads the files, to quote their lines.
func (t Text) Write(w io.Writer, diags diag.List) {
	shown, hidden := map[kind]int{}, map[kind]int{}
	var cut []kind
	var chosen diag.List
	var repeats [][]*diag.Diagnostic // of each that is chosen
	for _, group := range foldRepeats(diags) {
		first := group[0]
		k := kind{first.Code, first.File}
		most := mostOthers
		if first.Code.Severity == diag.Error {
			most = mostErrors
		}
		if shown[k] < most {
			shown[k]++
			chosen = append(chosen, *first)
			repeats = append(repeats, group[1:])
			continue
		}
		if hidden[k] == 0 {
			cut = append(cut, k)
		}
		hidden[k] += len(group)
	}
	chosen, excerpts := locate(chosen, true)
	for i := range chosen {
		t.one(w, &chosen[i], excerpts[i], repeats[i])
	}
	for _, k := range cut {
		count := text.Count(hidden[k], "more "+k.code.Severity.String())
		fmt.Fprintf(w, "%s: %s [%s] not shown; --format json lists all\n", location(k.file), count, k.code.Name)
	}
}

// foldRepeats groups equal warnings and notes with the first of them. Each error keeps its own place.
func foldRepeats(diags diag.List) (groups [][]*diag.Diagnostic) {
	type repeat struct {
		kind
		message string
	}
	groupOf := map[repeat]int{}
	for i := range diags {
		d := &diags[i]
		key := repeat{kind{d.Code, d.File}, d.Message}
		if g, isRepeat := groupOf[key]; isRepeat && d.Code.Severity != diag.Error {
			groups[g] = append(groups[g], d)
			continue
		}
		groupOf[key] = len(groups)
		groups = append(groups, []*diag.Diagnostic{d})
	}
	return groups
}

// location makes a place safe to start a line: CI systems obey lines that start with :: or ##.
func location(place string) string {
	if trimmed := strings.TrimSpace(place); strings.HasPrefix(trimmed, "::") || strings.HasPrefix(trimmed, "##") {
		place = "./" + place
	}
	return Plain(place)
}

func (t Text) paint(code, s string) string {
	if !t.Colour {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (t Text) one(w io.Writer, d *diag.Diagnostic, line excerpt, equal []*diag.Diagnostic) {
	severity := t.paint([...]string{"1;31", "1;33", "1;36"}[d.Code.Severity], d.Code.Severity.String())
	fmt.Fprintf(w, "%s: %s: %s %s\n",
		t.paint("1", location(d.Place.String())), severity, Plain(headline(d)), t.paint("2", "["+d.Code.Name+"]"))
	if line.found {
		t.show(w, d.Line, line)
	}
	if len(equal) > 0 {
		var others []string
		for _, other := range equal[:min(3, len(equal))] {
			others = append(others, cmp.Or(other.Entity, other.Place.String()))
		}
		if len(equal) > len(others) {
			others = append(others, "...")
		}
		fmt.Fprintf(w, "  and %d more like it: %s\n", len(equal), Plain(strings.Join(others, ", ")))
	}
	if d.Hint != "" {
		fmt.Fprintf(w, "  %s %s\n", t.paint("32", "fix:"), Plain(d.Hint))
	}
}

// Totals returns "2 errors, 1 warning", or "" when there are neither.
func Totals(diags diag.List) string {
	var parts []string
	for _, s := range []diag.Severity{diag.Error, diag.Warning} {
		if n := diags.Count(s); n > 0 {
			parts = append(parts, text.Count(n, s.String()))
		}
	}
	return strings.Join(parts, ", ")
}
