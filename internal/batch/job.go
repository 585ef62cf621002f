package batch

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/ledger"
)

// mostAttempts bounds how often a scene is run again because another run changed its lock.
const mostAttempts = 20

// job is one scene's part of a batch.
type job struct {
	batch   *batch
	target  Target
	opts    pipeline.Options
	dir     string
	clashes diag.List
	// recalled is what the scene's receipt gave, if that is known already.
	recalled *outcome
}

// outcome is what a scene gave.
type outcome struct {
	summary      Summary
	diagnostics  diag.List
	matchedRules []bool // nil if the scene was not read
}

func (b *batch) newJob(i int, shapes build.Options) *job {
	target := b.plan.Targets[i]
	j := &job{batch: b, target: target, opts: b.Pipeline, dir: b.dir(target.Project), clashes: b.clashes[i]}
	j.opts.Build = shapes
	j.opts.NamedParts = target.namedParts
	j.recalled = b.recalled[i]
	return j
}

func (j *job) run(ctx context.Context) *outcome {
	if j.recalled == nil {
		j.recalled = j.recall()
	}
	if j.recalled != nil {
		return j.withBatchProblems(*j.recalled)
	}
	for attempt := 1; ; attempt++ {
		out, staleLock := j.attempt(ctx)
		if !staleLock {
			return out
		}
		if attempt == mostAttempts {
			lock := diag.Place{File: project.Beside(j.target.Path, project.LockEnding)}
			out.diagnostics.Add(diag.Unwritable, lock, "other runs keep changing the ID lock").
				Fix("publish again when they have ended")
			return out
		}
	}
}

// attempt runs the pipeline once.
func (j *job) attempt(ctx context.Context) (_ *outcome, staleLock bool) {
	opts := j.opts
	if j.usesReceipts() {
		opts.Ledger = ledger.New()
	}
	result := pipeline.Run(ctx, j.target.Path, j.target.Project, opts)
	defer result.Close()
	own := outcome{summary: j.summarize(result), diagnostics: result.Diagnostics, matchedRules: result.MatchedRules}
	out := j.withBatchProblems(own)
	if !out.summary.OK || !j.batch.Publish {
		return out, false
	}

	var writeProblems diag.List
	written := pipeline.Write(ctx, result, &j.batch.folders, j.dir, &writeProblems)
	out.diagnostics.Join(writeProblems)
	out.summary.OK = written.OK
	out.summary.Output = written.Path
	out.summary.Changed = written.Changed
	out.summary.Bytes = written.Bytes

	isClean := written.OK && writeProblems == nil && result.Stats().CacheErr == nil
	nextMayDiffer := written.LockChanged && result.Level.Identity.DependsOnOldLock
	if j.usesReceipts() && isClean && !nextMayDiffer {
		own.summary = out.summary
		j.keepReceipt(own, opts.Ledger)
	}
	return out, written.StaleLock
}

func (j *job) summarize(result *pipeline.Result) Summary {
	stats := result.Stats()
	s := Summary{Scene: result.Path, Built: stats.Built, Cached: stats.Cached, Reused: stats.Reused}
	s.Inputs = result.Inputs()
	s.PartLocks = result.PartLocks()
	if result.Published == nil {
		return s
	}
	s.OK = !result.Diagnostics.Fails(j.opts.Strict)
	s.Entities = len(result.Published.Entities)
	s.Shapes = len(result.Published.Shapes)
	for i := range result.Level.Cooked.Entities {
		s.Colliders += len(result.Level.Cooked.Entities[i].Parts)
	}
	s.Cooked = result.Cooked()
	if j.batch.Measure {
		s.Generated = result.Generated()
	}
	return s
}

// withBatchProblems adds the problems that only the whole batch can see, and settles whether the
// scene may be published.
func (j *job) withBatchProblems(out outcome) *outcome {
	b := j.batch
	b.rules.record(j.target, out.matchedRules)
	out.diagnostics = slices.Concat(out.diagnostics, j.clashes)
	if len(b.plan.Targets) == 1 { // unused rules are then known in time for --strict to stop the write
		out.diagnostics.Join(b.rules.unused())
	}
	isBlocked := b.stopped[j.target.Project] || b.plan.blocks(j.target.Project, j.opts.Strict)
	if isBlocked || out.diagnostics.Fails(j.opts.Strict) {
		out.summary.OK = false
		out.summary.Output = ""
		out.summary.Bytes = 0
	}
	return &out
}
