package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"ksbuild/internal/diag/text"
)

// A long line is cut to this many terminal cells, of which some are kept for
// what follows the caret.
const (
	lineCells  = 100
	afterCells = 40
)

// logCommands are obeyed by GitHub Actions and Azure Pipelines anywhere in a line.
var logCommands = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)

// Plain makes text safe for a terminal and for a CI log.
func Plain(s string) string { return logCommands.Replace(text.Safe(s)) }

// show prints the line with a caret under the column.
func (t Text) show(w io.Writer, line int, e excerpt) {
	printable := func(s string) string { return text.Safe(strings.ReplaceAll(s, "\t", "    ")) }
	before, after := printable(e.before), printable(e.after)
	if strings.TrimSpace(before+after) == "" {
		return
	}
	room := max(lineCells-uniseg.StringWidth(after), lineCells-afterCells)
	if extra := uniseg.StringWidth(before) - room; extra > 0 {
		before = "..." + before[fit(before, extra+len("...")):]
	}
	if n := fit(after, lineCells-uniseg.StringWidth(before)); n < len(after) {
		after = after[:n] + "..."
	}
	// An escape may straddle the caret, so the whole line is escaped at once.
	whole := logCommands.Replace(before + after)
	cells := uniseg.StringWidth(logCommands.Replace(before))
	number := fmt.Sprintf("%4d", line)
	fmt.Fprintf(w, "%s %s\n", t.paint("2", number+" |"), whole)
	fmt.Fprintf(w, "%s %s%s\n",
		t.paint("2", strings.Repeat(" ", len(number))+" |"), strings.Repeat(" ", cells), t.paint("1", "^"))
}

// fit returns how many bytes of s, in whole characters, fill at most the cells.
func fit(s string, cells int) int {
	n := 0
	for g := uniseg.NewGraphemes(s); g.Next(); n += len(g.Str()) {
		cells -= g.Width()
		if cells < 0 {
			break
		}
	}
	return n
}
