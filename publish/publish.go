// Package publish does what `ksbuild publish` and `ksbuild validate` do, for programs.
//
// It prints nothing and changes nothing in the process, so a server or an editor
// can call it, also from several goroutines at once. docs/library.md has an example.
package publish

import (
	"context"
	"errors"

	"ksbuild/internal/batch"
	"ksbuild/internal/batch/watch"
)

// ErrFailed is wrapped by the error of a run whose Result is not OK.
var ErrFailed = errors.New("the scenes have problems")

// Run publishes scenes. One that fails does not stop the others, and leaves its
// earlier output as it was.
//
// If any fails, Run returns both the result and an error that wraps ErrFailed and
// quotes the first problem. It returns no result if the options are wrong or ctx ends.
func Run(ctx context.Context, opts Options) (*Result, error) {
	batchOptions, err := opts.forBatch()
	if err != nil {
		return nil, err
	}
	report := batch.Run(ctx, batch.NewPlan(opts.Scenes, opts.Project), batchOptions)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := finish(report, &opts)
	return result, result.err(opts.Strict)
}

// Watch publishes scenes, and then each again whenever one of its inputs changes.
// It calls done after every run, with the scenes of that run. It returns nil when
// ctx ends, or else the first error from done or in the options.
func Watch(ctx context.Context, opts Options, done func(*Result) error) error {
	if opts.Depfile != "" {
		return errors.New("a depfile cannot be written while watching, since a run may leave scenes out")
	}
	batchOptions, err := opts.forBatch()
	if err != nil {
		return err
	}
	scenes := watch.NewScenes(func() *batch.Plan { return batch.NewPlan(opts.Scenes, opts.Project) })
	batchOptions.Only = scenes.Stale
	for plan := scenes.Next(ctx); plan != nil; plan = scenes.Next(ctx) {
		report := batch.Run(ctx, plan, batchOptions)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // ending ctx is how a watch is stopped
		}
		scenes.Done(report)
		if err := done(finish(report, &opts)); err != nil {
			return err
		}
	}
	return nil
}

func finish(report batch.Report, opts *Options) *Result {
	if opts.Depfile != "" && !report.Diagnostics.Fails(opts.Strict) {
		batch.WriteDepfile(opts.Depfile, report.Scenes, &report.Diagnostics)
	}
	return newResult(report, opts.Strict)
}
