package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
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
func showReport(cmd *cobra.Command, r pipeline.Report, format string, strict bool) error {
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	out, failed := cmd.OutOrStdout(), r.Diagnostics.Fails(strict)
	var err error
	switch format {
	case "json":
		err = report.JSON(out, struct {
			Diagnostics []report.Entry     `json:"diagnostics"`
			OK          bool               `json:"ok"`
			Scenes      []pipeline.Summary `json:"scenes"`
			Removed     []string           `json:"removed,omitempty"`
		}{report.Entries(report.Locate(r.Diagnostics)), !failed, r.Scenes, r.Removed})
	case "sarif":
		err = ciRun(r, strict).SARIF(out)
	case "junit":
		err = ciRun(r, strict).JUnit(out)
	case "github":
		err = ciRun(r, strict).GitHub(out)
		showSummary(cmd.ErrOrStderr(), r, strict)
	default:
		_ = showDiagnostics(cmd, r.Diagnostics) // failed says it
		showSummary(out, r, strict)
	}
	if err == nil && failed {
		return errReported
	}
	return err
}

func ciRun(r pipeline.Report, strict bool) *report.Run {
	// GitHub resolves paths from the workspace, whichever folder a step runs in.
	run := &report.Run{Diagnostics: report.Locate(r.Diagnostics), Strict: strict, Root: os.Getenv("GITHUB_WORKSPACE"), Version: version()}
	for _, s := range r.Scenes {
		run.Scenes = append(run.Scenes, s.Scene)
	}
	return run
}

func showSummary(w io.Writer, r pipeline.Report, strict bool) {
	for _, s := range r.Scenes {
		counts := fmt.Sprintf("%s, %s, %s", text.Count(s.Entities, "entity"), text.Count(s.Colliders, "collider"), text.Count(s.Shapes, "shape"))
		switch scene := report.Plain(s.Scene); {
		case !s.OK:
			fmt.Fprintf(w, "Failed %s\n", scene)
		case s.Output == "":
			fmt.Fprintf(w, "Checked %s: %s\n", scene, counts)
		default:
			verb := "Published"
			if !s.Changed {
				verb = "Unchanged"
			}
			fmt.Fprintf(w, "%s %s -> %s\n  %s (%d built, %d cached), %s, %v\n", verb, scene, report.Plain(s.Output), counts, s.Built, s.Cached, text.Bytes(s.Bytes), s.Took.Round(time.Millisecond))
		}
	}
	for _, name := range r.Removed {
		fmt.Fprintf(w, "Removed the output of %s, whose scene is gone\n", report.Plain(name))
	}
	if totals := report.Totals(r.Diagnostics); strict && r.Diagnostics.Count(diag.Warning) > 0 {
		fmt.Fprintf(w, "%s; --strict fails on warnings\n", totals)
	} else if totals != "" {
		fmt.Fprintln(w, totals)
	}
}

// progress draws one line on a terminal, once a run has lasted long enough to need it.
type progress struct {
	w     io.Writer
	mu    sync.Mutex
	text  string
	drawn bool
	timer *time.Timer // nil when stopped
}

func startProgress(w io.Writer) *progress {
	p := &progress{w: w, text: "Reading"}
	if isTerminal(w) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timer = time.AfterFunc(300*time.Millisecond, p.draw)
	}
	return p
}

func (p *progress) shapes(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text = fmt.Sprintf("Building shapes: %d of %d", done, total); done == total {
		p.text = "Finishing"
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		fmt.Fprintf(p.w, "\r\x1b[K%s...", p.text)
		p.drawn = true
		p.timer.Reset(100 * time.Millisecond)
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer = nil; p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}

// runBatch runs the scenes that args name, with progress on a terminal.
func runBatch(cmd *cobra.Command, batch pipeline.Batch, args []string, projectFile string) pipeline.Report {
	p := startProgress(cmd.ErrOrStderr())
	defer p.stop()
	batch.Build.Progress, batch.Measure = p.shapes, cmd.Flag("format").Value.String() == "json"
	return batch.Run(cmd.Context(), pipeline.NewPlan(args, projectFile))
}
