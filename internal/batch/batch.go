// Package batch takes many scenes through the pipeline: it finds them, shares the
// workers and the caches between them, and skips those that are unchanged.
package batch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/write"
)

// Options are the choices of a batch.
type Options struct {
	Pipeline pipeline.Options
	// Publish adds the last stage. Dir overrides each project's output folder.
	Publish bool
	Dir     string
	// Measure lists the generated colliders with their errors, which takes time.
	Measure bool
	// Only, unless nil, picks the scenes to run. The others still count for clashes.
	Only func(scene string) bool
}

// Report is the outcome of a batch.
type Report struct {
	Diagnostics diag.List // sorted
	Scenes      []Summary
	Removed     []string // the names of scenes that are gone, whose output was removed
}

// Summary is what happened to one scene.
type Summary struct {
	Scene   string
	OK      bool
	Output  string // the scene file, if it was published
	Changed bool
	Bytes   int64

	Entities, Colliders, Shapes int
	Built, Cached, Reused       int
	Generated                   []build.Generated // see Options.Measure
	Cooked                      *cook.Report      // nil if cooking is off

	Took      time.Duration
	Inputs    []string // the files that decide the result
	PartLocks []string // the locks of the files that it includes
}

// Locks returns the paths of the scene's lock, and of those of its parts.
func (s *Summary) Locks() []string {
	return append([]string{project.Beside(s.Scene, project.LockEnding)}, s.PartLocks...)
}

// batch is the state of one Run, which its scenes share.
type batch struct {
	Options
	plan    *Plan
	clashes []diag.List // by target
	rules   *ruleUse
	folders write.Folders
	wd      string // the working directory; without one, no receipt is used

	stopped  map[*project.Project]bool // by a warning that only all of its scenes together give
	recalled []*outcome                // by target: what a receipt gave, if it was checked ahead of the scene's turn
}

// Run takes every scene of a plan through the pipeline. One that fails does not stop the others.
func Run(ctx context.Context, plan *Plan, opts Options) Report {
	opts.Pipeline.Build.Searches = new(build.Searches)
	b := &batch{Options: opts, plan: plan, rules: newRuleUse(plan)}
	b.clashes = b.findClashes()
	b.wd, _ = os.Getwd()
	b.recalled = make([]*outcome, len(plan.Targets))
	if opts.Publish && opts.Pipeline.Strict && len(plan.Targets) > 1 {
		b.stopped = b.projectsWithUnusedRules(ctx)
	}

	outcomes := make([]*outcome, len(plan.Targets))
	opts.Pipeline.Build.EachScene(len(plan.Targets), func(i int, shapes build.Options) {
		if !b.runs(plan.Targets[i]) {
			return
		}
		start := time.Now()
		outcomes[i] = b.newJob(i, shapes).run(ctx)
		outcomes[i].summary.Took = time.Since(start)
	})

	report := Report{Diagnostics: slices.Clone(plan.Diagnostics), Scenes: []Summary{}}
	for _, out := range outcomes {
		if out != nil {
			report.Scenes = append(report.Scenes, out.summary)
			report.Diagnostics.Join(out.diagnostics)
		}
	}
	if len(plan.Targets) > 1 {
		report.Diagnostics.Join(b.rules.unused())
	}
	succeeded := ctx.Err() == nil && !report.Diagnostics.Fails(opts.Pipeline.Strict)
	if opts.Publish && succeeded && plan.Whole != nil {
		report.Removed = b.removeGone(ctx, plan.Whole, &report.Diagnostics)
	}
	b.folders.Close()
	if len(plan.Targets) > 0 {
		first := plan.Targets[0]
		remoteProblems := opts.Pipeline.Build.Finish(first.Path, opts.Pipeline.Strict)
		report.Diagnostics.Join(first.Project.Silence(remoteProblems))
	}
	report.Diagnostics = report.Diagnostics.Sorted()
	return report
}

func (b *batch) runs(t Target) bool { return b.Only == nil || b.Only(t.Path) }

func (b *batch) dir(proj *project.Project) string { return cmp.Or(b.Dir, proj.Output()) }

// removeGone removes the output of a project's scenes that no longer exist, and returns their names.
func (b *batch) removeGone(ctx context.Context, proj *project.Project, diags *diag.List) []string {
	isListed := func(rel string) bool { return lists(proj, rel) }
	removed, err := b.folders.RemoveGone(ctx, b.dir(proj), proj.Dir(), isListed)
	if err != nil {
		diags.Add(diag.Unwritable, diag.Place{File: b.dir(proj)}, "cannot remove old output: %v", err)
	}
	return removed
}

// findClashes returns, for each scene, an error if it would overwrite another's output.
func (b *batch) findClashes() []diag.List {
	type output struct{ dir, name string }
	targets := b.plan.Targets
	clashes := make([]diag.List, len(targets))
	report := func(i, other int) {
		clashes[i].Add(diag.OutputClash, diag.Place{File: targets[i].Path}, "%s would publish to the same files",
			targets[other].Path)
	}
	firstTo := map[output]int{}
	dirs := map[*project.Project]string{}
	for i, t := range targets {
		if !b.Publish && t.Project.File == "" {
			continue // nothing says that these will share a folder
		}
		if dirs[t.Project] == "" {
			dirs[t.Project], _ = filepath.Abs(b.dir(t.Project))
		}
		key := output{dirs[t.Project], strings.ToLower(project.Name(t.Path))}
		if first, taken := firstTo[key]; taken {
			report(i, first)
			report(first, i)
		} else {
			firstTo[key] = i
		}
	}
	return clashes
}
