package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"ksbuild/internal/diag"
)

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes a workflow command for each diagnostic. Errors come first, since
// GitHub shows only the first few annotations of a step.
func (r *Run) GitHub(out io.Writer) error {
	w := bufio.NewWriter(out)
	diags := slices.Clone(r.Diagnostics)
	slices.SortStableFunc(diags, func(a, b diag.Diagnostic) int { return int(a.Code.Severity) - int(b.Code.Severity) })
	for i := range diags {
		d := &diags[i]
		fmt.Fprintf(w, "::%s ", [...]string{"error", "warning", "notice"}[r.severity(d)])
		if d.File != "" {
			fmt.Fprintf(w, "file=%s,", propertyEscapes.Replace(Plain(r.path(d.File))))
		}
		if d.Line > 0 {
			fmt.Fprintf(w, "line=%d,col=%d,", d.Line, max(d.Column, 1))
		}
		// The job's log shows only the message, so it repeats the place.
		fmt.Fprintf(w, "title=ksbuild %s::%s\n", d.Code.Name, messageEscapes.Replace(r.details(d)))
	}
	return w.Flush()
}
