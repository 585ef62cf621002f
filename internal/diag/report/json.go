package report

import (
	"encoding/json"
	"io"
	"path/filepath"

	"ksbuild/internal/diag"
)

// Entry is a diagnostic in a JSON report.
type Entry struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	Hint     string `json:"hint,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Pointer  string `json:"pointer,omitempty"`
	Entity   string `json:"entity,omitempty"`
}

// Entries converts diagnostics for a JSON report. The result is never nil.
func Entries(diags diag.List) []Entry {
	out := make([]Entry, len(diags))
	for i, d := range diags {
		out[i] = Entry{
			Severity: d.Code.Severity.String(),
			Code:     d.Code.Name,
			Message:  d.Message,
			Hint:     d.Hint,
			File:     filepath.ToSlash(d.File),
			Line:     d.Line,
			Column:   d.Column,
			Pointer:  d.Pointer,
			Entity:   d.Entity,
		}
	}
	return out
}

// JSON writes one indented value.
func JSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
