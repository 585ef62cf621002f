package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ksbuild/internal/batch/watch"
	"ksbuild/internal/pipeline"
)

// watchScenes publishes scenes as they change. An interrupt is its normal end.
func watchScenes(cmd *cobra.Command, batch pipeline.Batch, args []string, projectFile, format string) error {
	ctx := cmd.Context()
	scenes := watch.NewScenes(func() *pipeline.Plan { return pipeline.NewPlan(args, projectFile) })
	for plan := scenes.Next(ctx); plan != nil; plan = scenes.Next(ctx) {
		p := startProgress(cmd.ErrOrStderr())
		batch.Build.Progress, batch.Only = p.shapes, scenes.Stale
		report := batch.Run(ctx, plan)
		p.stop()
		scenes.Done(report)
		if err := showReport(cmd, report, format, batch.Strict); err == nil || errors.Is(err, errReported) {
			fmt.Fprintln(cmd.ErrOrStderr(), "Watching for changes; Ctrl-C stops.")
		} else if !errors.Is(err, ctx.Err()) {
			return err
		}
	}
	return nil
}
