package watch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ksbuild/internal/batch"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read"
)

// stamps has the state of some files; a missing one has nil.
type stamps map[string]os.FileInfo

func (s stamps) take(files ...string) {
	for _, file := range files {
		if _, ok := s[file]; !ok {
			s[file], _ = os.Stat(file) // one that cannot be seen is as good as missing
		}
	}
}

func same(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b)
}

// lastRun is what a scene was last run on.
type lastRun struct {
	inputs  []string
	before  stamps   // taken before anything was read, so a change during the run shows
	planned []string // the inputs that the plan named
	failed  bool
}

// survey is the scenes and their files at one moment.
type survey struct {
	plan    *batch.Plan
	outline string // the plan's scenes and problems
	files   stamps
	planned map[string][]string // by scene
	stale   map[string]bool
}

// Scenes says which scenes need to be run again. It polls instead of using a
// Watcher, since a glob can match in a folder that does not exist yet, and
// shared and container folders send no events.
type Scenes struct {
	plan    func() *batch.Plan
	runs    map[string]lastRun
	current survey
}

// NewScenes follows the scenes that plan finds. All are stale at first.
func NewScenes(plan func() *batch.Plan) *Scenes {
	return &Scenes{plan: plan, runs: map[string]lastRun{}}
}

// Next waits until something has changed and is quiet again, and returns the plan. It returns nil when ctx ends.
func (s *Scenes) Next(ctx context.Context) *batch.Plan {
	for last := (survey{}); ctx.Err() == nil; {
		start := time.Now()
		now := s.survey()
		pause := quiet
		switch {
		case s.current.plan != nil && now.outline == s.current.outline && len(now.stale) == 0:
			pause = max(quiet, min(10*time.Since(start), 2*time.Second))
		case last.plan != nil && now.outline == last.outline && maps.EqualFunc(now.files, last.files, same):
			s.current = now
			return now.plan
		}
		last = now
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return nil
}

// Stale reports whether a scene of Next's plan needs to be run.
func (s *Scenes) Stale(scene string) bool { return s.current.stale[scene] }

// Done records the run of Next's plan.
func (s *Scenes) Done(report batch.Report) {
	maps.DeleteFunc(s.runs, func(scene string, _ lastRun) bool { return s.current.planned[scene] == nil })
	for _, scene := range report.Scenes {
		run := lastRun{
			inputs:  scene.Inputs,
			before:  stamps{},
			planned: s.current.planned[scene.Scene],
			failed:  !scene.OK,
		}
		if run.failed { // it may not have reached all its inputs, and the lock may be the cause
			run.inputs = slices.Concat(run.inputs, s.runs[scene.Scene].inputs, scene.Locks())
			slices.Sort(run.inputs)
			run.inputs = slices.Compact(run.inputs)
		}
		for _, file := range run.inputs {
			if info, ok := s.current.files[file]; ok {
				run.before[file] = info
			}
		}
		s.runs[scene.Scene] = run
	}
}

func (s *Scenes) survey() survey {
	v := survey{plan: s.plan(), files: stamps{}, planned: map[string][]string{}, stale: map[string]bool{}}
	var outline strings.Builder
	for _, t := range v.plan.Targets {
		fmt.Fprintln(&outline, t.Path)
	}
	for _, d := range v.plan.Diagnostics.Sorted() {
		fmt.Fprintln(&outline, d.Place.String(), d.Message)
	}
	v.outline = outline.String()
	for _, t := range v.plan.Targets {
		planned := read.KnownInputs(t.Path, t.Project)
		run, known := s.runs[t.Path]
		v.planned[t.Path] = planned
		v.files.take(planned...)
		v.files.take(run.inputs...)
		// An input that was not stamped before the run may have changed during it.
		changed := slices.ContainsFunc(run.inputs, func(file string) bool {
			before, ok := run.before[file]
			return !ok || !same(before, v.files[file])
		})
		if !known || changed || !slices.Equal(planned, run.planned) || run.failed && v.outline != s.current.outline {
			v.stale[t.Path] = true
			v.files.take(project.Beside(t.Path, project.LockEnding))
			for _, file := range planned {
				if batch.IsScene(file) { // its likely buffer, which saves a second run
					v.files.take(strings.TrimSuffix(file, filepath.Ext(file)) + ".bin")
				}
			}
		}
	}
	return v
}
