package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ksbuild/cmd/ksbuild/internal/heap"
	"ksbuild/internal/diag"
	"ksbuild/publish"
)

// runScenes publishes or validates scenes, and shows the report.
func runScenes(cmd *cobra.Command, opts publish.Options, format string) error {
	opts.Measure = format == "json"
	progress := followProgress(cmd, &opts)
	result, err := publish.Run(cmd.Context(), opts)
	progress.stop()
	if result == nil {
		return usageError{err} // or an interrupt, which has the last word
	}
	return showReport(cmd, result, format, opts.Strict)
}

// watchScenes publishes scenes as they change. An interrupt is its normal end.
func watchScenes(cmd *cobra.Command, opts publish.Options, format string) error {
	opts.Measure = format == "json"
	progress := followProgress(cmd, &opts)
	defer progress.stop()
	started := false
	err := publish.Watch(cmd.Context(), opts, func(result *publish.Result) error {
		started = true
		progress.stop()
		if err := showReport(cmd, result, format, opts.Strict); err != nil && !errors.Is(err, errReported) {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Watching for changes; Ctrl-C stops.")
		return nil
	})
	if err != nil && !started {
		return usageError{err}
	}
	return err
}

func followProgress(cmd *cobra.Command, opts *publish.Options) *progress {
	p := &progress{w: cmd.ErrOrStderr()}
	opts.OnShape = p.shapes
	opts.OnScene = func(path string) {
		p.start()
		heap.ExpectScene(path)
	}
	return p
}

// diagnosticsOf returns a result's problems in the form that the renderers take.
func diagnosticsOf(result *publish.Result) (diags diag.List) {
	for _, d := range result.Diagnostics {
		code := diag.Lookup(d.Code)
		if d.Severity == publish.Note {
			code = code.AsNote()
		}
		place := diag.Place{File: d.File, Line: d.Line, Column: d.Column, Pointer: d.Pointer}
		diags.Add(code, place, "%s", d.Message).On(d.Entity).Fix("%s", d.Hint)
	}
	return diags
}
