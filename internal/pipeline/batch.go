package pipeline

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/write"
)

// Summary is what happened to one scene. It is part of the JSON report.
type Summary struct {
	Scene     string `json:"scene"`
	OK        bool   `json:"ok"`
	Output    string `json:"output,omitempty"`
	Changed   bool   `json:"changed,omitempty"`
	Bytes     int64  `json:"bytes,omitempty"`
	Entities  int    `json:"entities"`
	Colliders int    `json:"colliders"`
	Shapes    int    `json:"shapes"`
	Built     int    `json:"built"`
	Cached    int    `json:"cached"`
	// Generated is set by Batch.Measure.
	Generated []build.Generated `json:"generated,omitempty"`

	Took   time.Duration `json:"-"`
	Inputs []string      `json:"-"` // see Result.Inputs
}

// Batch is a run over a plan.
type Batch struct {
	Options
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

// Run takes every scene of a plan through the pipeline. They share the workers
// and the cache, and one that fails does not stop the others.
func (b Batch) Run(ctx context.Context, plan *Plan) Report {
	report := Report{Diagnostics: plan.Diagnostics, Scenes: make([]Summary, len(plan.Targets))}
	found, rules := b.clashes(plan), newRuleUse(plan)
	stopped := b.Strict && plan.Diagnostics.Count(diag.Warning) > 0
	b.Build.Searches = new(build.Searches)
	var folders write.Folders
	wd, _ := os.Getwd() // without one, no receipt is used
	b.Build.EachScene(len(plan.Targets), func(i int, shapes build.Options) {
		t, start := turn{Batch: b, Target: plan.Targets[i], folders: &folders, wd: wd}, time.Now()
		if b.Only != nil && !b.Only(t.Path) {
			found[i] = nil
			return
		}
		t.Build, t.blocked = shapes, stopped || plan.blocked(t.Project, b.Strict)
		t.judge = func(matched []bool) diag.List {
			if rules.record(t.Target, matched); len(plan.Targets) == 1 { // known in time for --strict to stop the write
				return slices.Concat(found[i], rules.unused())
			}
			return found[i]
		}
		out := t.run(ctx)
		out.Took = time.Since(start)
		report.Scenes[i], found[i] = out.Summary, out.diagnostics
	})
	report.Scenes = slices.DeleteFunc(report.Scenes, func(s Summary) bool { return s.Scene == "" })
	if len(plan.Targets) > 1 {
		found = append(found, rules.unused())
	}
	for _, diags := range found {
		report.Diagnostics.Join(diags)
	}
	if whole := plan.Whole; whole != nil && b.Publish && ctx.Err() == nil && !report.Diagnostics.Fails(b.Strict) {
		var err error
		report.Removed, err = write.RemoveGone(ctx, b.dir(whole), whole.Dir(), func(rel string) bool { return lists(whole, rel) })
		if err != nil {
			report.Diagnostics.Add(diag.Unwritable, diag.Place{File: b.dir(whole)}, "cannot remove old output: %v", err)
		}
	}
	if len(plan.Targets) > 0 {
		first := plan.Targets[0]
		report.Diagnostics.Join(first.Project.Silence(b.Build.Finish(first.Path, b.Strict)))
	}
	report.Diagnostics = report.Diagnostics.Sorted()
	return report
}

func (b Batch) dir(proj *project.Project) string { return cmp.Or(b.Dir, proj.Output()) }

// clashes returns, for each scene, an error if it would overwrite another's output.
func (b Batch) clashes(plan *Plan) []diag.List {
	found, first := make([]diag.List, len(plan.Targets)), map[[2]string]int{}
	dirs := map[*project.Project]string{}
	for i, t := range plan.Targets {
		if !b.Publish && t.Project.File == "" {
			continue // nothing says that these will share a folder
		}
		if dirs[t.Project] == "" {
			dirs[t.Project], _ = filepath.Abs(b.dir(t.Project))
		}
		key := [2]string{dirs[t.Project], strings.ToLower(project.Name(t.Path))}
		j, taken := first[key]
		if !taken {
			first[key] = i
			continue
		}
		for _, pair := range [][2]int{{i, j}, {j, i}} {
			found[pair[0]].Add(diag.OutputClash, diag.Place{File: plan.Targets[pair[0]].Path}, "%s would publish to the same files", plan.Targets[pair[1]].Path)
		}
	}
	return found
}

// generated lists the scene's colliders, then those of its prefabs.
func (r *Result) generated() []build.Generated {
	all := build.Measure(r.Scene, r.Fits, r.Built, r.opts.Build.Workers)
	for _, p := range r.Prefabs {
		for _, g := range build.Measure(p.Scene, p.Fits, p.Built, r.opts.Build.Workers) {
			g.Prefab = p.Name
			all = append(all, g)
		}
	}
	return all
}

func (r *Result) summary() Summary {
	s := Summary{Scene: r.Path, Built: r.Stats.Built, Cached: r.Stats.Cached, Inputs: r.Inputs()}
	if r.Published != nil {
		s.OK, s.Entities, s.Shapes = !r.Diagnostics.Fails(r.opts.Strict), len(r.Published.Entities), len(r.Published.Shapes)
		for i := range r.Built {
			s.Colliders += len(r.Built[i].Parts)
		}
	}
	return s
}
