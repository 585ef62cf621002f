package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/publish"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// showDiagnostics prints a list on standard error, and returns errReported if it has errors.
func showDiagnostics(cmd *cobra.Command, diags diag.List) error {
	w := bufio.NewWriter(cmd.ErrOrStderr())
	report.Text{Colour: isTerminal(cmd.ErrOrStderr()) && os.Getenv("NO_COLOR") == ""}.Write(w, diags.Sorted())
	if err := w.Flush(); err != nil || !diags.Fails(false) {
		return err
	}
	return errReported
}

// showReport prints the outcome of publish or validate.
func showReport(cmd *cobra.Command, r *publish.Result, format string, strict bool) error {
	out := cmd.OutOrStdout()
	var err error
	switch format {
	case "json":
		err = report.JSON(out, struct {
			Diagnostics []report.Entry  `json:"diagnostics"`
			OK          bool            `json:"ok"`
			Scenes      []publish.Scene `json:"scenes"`
			Removed     []string        `json:"removed,omitempty"`
		}{report.Entries(report.Locate(diagnosticsOf(r))), r.OK, r.Scenes, r.Removed})
	case "sarif":
		err = ciRun(r, strict).SARIF(out)
	case "junit":
		err = ciRun(r, strict).JUnit(out)
	case "github":
		err = ciRun(r, strict).GitHub(out)
		showSummary(cmd.ErrOrStderr(), r, strict)
	default:
		_ = showDiagnostics(cmd, diagnosticsOf(r)) // r.OK says whether it fails
		showSummary(out, r, strict)
	}
	if err == nil && !r.OK {
		return errReported
	}
	return err
}

func ciRun(r *publish.Result, strict bool) *report.Run {
	// GitHub resolves paths from the workspace, whichever folder a step runs in.
	run := &report.Run{
		Diagnostics: report.Locate(diagnosticsOf(r)),
		Strict:      strict,
		Root:        os.Getenv("GITHUB_WORKSPACE"),
		Version:     version(),
	}
	for _, s := range r.Scenes {
		run.Scenes = append(run.Scenes, s.Path)
	}
	return run
}

func showSummary(w io.Writer, r *publish.Result, strict bool) {
	for _, s := range r.Scenes {
		counts := fmt.Sprintf("%s, %s, %s", text.Count(s.Entities, "entity"),
			text.Count(s.Colliders, "collider"), text.Count(s.Shapes, "shape"))
		switch scene := report.Plain(s.Path); {
		case !s.OK:
			fmt.Fprintf(w, "Failed %s\n", scene)
		case s.Output == "":
			fmt.Fprintf(w, "Checked %s: %s\n", scene, counts)
		default:
			verb := "Published"
			if !s.Changed {
				verb = "Unchanged"
			}
			fmt.Fprintf(w, "%s %s -> %s\n  %s (%d built, %d cached), %s, %v\n", verb, scene, report.Plain(s.Output),
				counts, s.Built, s.Cached, text.Bytes(s.Bytes), s.Took.Round(time.Millisecond))
		}
		if s.OK && s.Cooked != nil {
			fmt.Fprintf(w, "  %s\n", cookingSummary(s.Cooked))
		}
	}
	for _, name := range r.Removed {
		fmt.Fprintf(w, "Removed the output of %s, whose scene is gone\n", report.Plain(name))
	}
	diags := diagnosticsOf(r)
	if totals := report.Totals(diags); strict && diags.Count(diag.Warning) > 0 {
		fmt.Fprintf(w, "%s; --strict fails on warnings\n", totals)
	} else if totals != "" {
		fmt.Fprintln(w, totals)
	}
}

// cookingSummary says what cooking saved, and what else it did.
func cookingSummary(c *publish.Cooked) string {
	after := text.Count(c.After.Triangles, "triangle")
	if c.After.Heightfields > 0 {
		after += " and " + text.Count(c.After.Heightfields, "heightfield")
	}
	summary := fmt.Sprintf("cooked %s (%s) to %s (%s)",
		text.Count(c.Before.Triangles, "triangle"), text.Bytes(c.Before.Bytes), after, text.Bytes(c.After.Bytes))
	if c.Joined > 0 {
		summary += ", joined " + text.Count(c.Joined, "entity")
	}
	if c.ThinBodies > 0 {
		summary += ", made " + text.Count(c.ThinBodies, "thin body") + " continuous"
	}
	return summary
}
