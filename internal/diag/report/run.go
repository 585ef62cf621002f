package report

import (
	"path/filepath"

	"ksbuild/internal/diag"
)

// Run is the outcome of a check, for the formats that CI systems read.
type Run struct {
	Diagnostics diag.List // sorted, and located
	Scenes      []string
	Strict      bool
	Root        string // paths are relative to it; the working folder if empty
	Version     string
}

// path returns a file's name from the root, with forward slashes. It stays
// absolute only for a file on another drive.
func (r *Run) path(file string) string {
	root, rootErr := filepath.Abs(r.Root)
	abs, fileErr := filepath.Abs(file)
	if rel, err := filepath.Rel(root, abs); file != "" && rootErr == nil && fileErr == nil && err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

// place returns where d is, from the root.
func (r *Run) place(d *diag.Diagnostic) diag.Place {
	place := d.Place
	place.File = r.path(d.File)
	return place
}

// severity counts warnings as errors when they fail the run.
func (r *Run) severity(d *diag.Diagnostic) diag.Severity {
	if r.Strict && d.Code.Severity == diag.Warning {
		return diag.Error
	}
	return d.Code.Severity
}

// headline is the message with its entity.
func headline(d *diag.Diagnostic) string {
	if d.Entity == "" {
		return d.Message
	}
	return d.Entity + ": " + d.Message
}

// details is the whole of a diagnostic, on two safe lines.
func (r *Run) details(d *diag.Diagnostic) string {
	s := Plain(headline(d))
	if place := r.place(d).String(); place != "" {
		s = Plain(place) + ": " + s
	}
	if d.Hint != "" {
		s += "\nfix: " + Plain(d.Hint)
	}
	return s
}
