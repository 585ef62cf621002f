package pipeline

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/store/ledger"
)

// mostAttempts bounds how often a scene is run again because another run changed its lock.
const mostAttempts = 20

// outcome is what a scene gave by itself.
type outcome struct {
	Summary
	diagnostics diag.List
	matched     []bool // by rule of the project; nil if the scene was not read
}

// turn is one scene's part of a batch.
type turn struct {
	Batch
	Target
	// judge returns the problems that only the whole batch can see.
	judge   func(matched []bool) diag.List
	blocked bool // by the arguments or the project file
	folders *write.Folders
	wd      string // the working directory, or ""
}

func (t *turn) run(ctx context.Context) outcome {
	key, keeps := t.receiptKey(t.Target, t.wd)
	if keeps {
		if r, ok := t.recall(key, t.Project); ok && t.folders.Lists(t.dir(t.Project), project.Name(t.Path), sourceOf(t.Target)) {
			return t.admit(r.outcome())
		}
	}
	for attempt := 1; ; attempt++ {
		if keeps {
			t.seen = ledger.New()
		}
		out, overtaken := t.attempt(ctx, func(own outcome) {
			if keeps {
				t.keep(key, t.Project, t.seen, own)
			}
		})
		if overtaken && attempt == mostAttempts {
			out.diagnostics.Add(diag.Unwritable, diag.Place{File: project.Beside(t.Path, project.LockEnding)}, "other runs keep changing the ID lock").Fix("publish again when they have ended")
		}
		if !overtaken || attempt == mostAttempts {
			return out
		}
	}
}

// admit adds the batch's problems to a scene's, and settles whether it may be published.
func (t *turn) admit(out outcome) outcome {
	out.diagnostics = slices.Concat(out.diagnostics, t.judge(out.matched))
	if out.OK = out.OK && !t.blocked && !out.diagnostics.Fails(t.Strict); !out.OK {
		out.Output, out.Bytes = "", 0
	}
	return out
}

// attempt runs the pipeline. After a publish that a second one would only repeat, it calls settled.
func (t *turn) attempt(ctx context.Context, settled func(own outcome)) (_ outcome, overtaken bool) {
	r := Run(ctx, t.Path, t.Project, t.Options)
	defer r.Close()
	own := outcome{Summary: r.summary(), diagnostics: r.Diagnostics}
	if r.Scene != nil {
		own.matched = append([]bool{}, r.Matched[:len(t.Project.Rules)]...)
	}
	if t.Measure && r.Published != nil {
		own.Generated = r.generated()
	}
	out := t.admit(own)
	if !out.OK || !t.Publish {
		return out, false
	}
	var late diag.List
	done, ok := r.write(ctx, t.folders, t.dir(t.Project), &late)
	out.OK, out.Output, out.Changed, out.Bytes = ok, done.Path, done.Changed, done.Bytes
	if own.Summary = out.Summary; ok && late == nil && r.Stats.CacheErr == nil && (!done.LockChanged || !r.lock.mattered) {
		settled(own)
	}
	out.diagnostics.Join(late)
	return out, done.Overtaken
}
