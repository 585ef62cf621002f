package batch

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"ksbuild/internal/pipeline"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/check"
)

// ruleUse finds the project rules that match no node in any scene.
type ruleUse struct {
	plan    *Plan
	mu      sync.Mutex
	left    map[*project.Project]map[string]bool // scenes that have not been read
	matched map[*project.Project][]bool
}

func newRuleUse(plan *Plan) *ruleUse {
	u := &ruleUse{plan: plan, left: map[*project.Project]map[string]bool{}, matched: map[*project.Project][]bool{}}
	for _, t := range plan.Targets {
		if u.left[t.Project] == nil {
			u.left[t.Project] = map[string]bool{}
			u.matched[t.Project] = make([]bool, len(t.Project.Rules))
		}
		u.left[t.Project][t.Path] = true
	}
	return u
}

// record notes the rules that a scene matched. Nil says that it could not be read.
func (u *ruleUse) record(t Target, matched []bool) {
	if matched == nil {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.left[t.Project], t.Path)
	for i := range matched {
		u.matched[t.Project][i] = u.matched[t.Project][i] || matched[i]
	}
}

// hasUnmatched reports whether some rule of a project has matched nothing so far.
func (u *ruleUse) hasUnmatched(proj *project.Project) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Contains(u.matched[proj], false)
}

// unused returns the warnings for each project all of whose scenes were read.
func (u *ruleUse) unused() (all diag.List) {
	for proj := range u.matched { // the caller sorts
		all.Join(u.unusedIn(proj))
	}
	return all
}

func (u *ruleUse) unusedIn(proj *project.Project) (found diag.List) {
	if len(u.left[proj]) == 0 && u.hasUnmatched(proj) && u.plan.covers(proj) {
		check.UnusedRules(proj.Rules, u.matched[proj], &found)
	}
	return proj.Silence(found)
}

// projectsWithUnusedRules finds them before any scene is written. To hold every built scene until the last is
// known would take too much memory, so it reads scenes ahead of their turn, until each rule has matched.
func (b *batch) projectsWithUnusedRules(ctx context.Context) map[*project.Project]bool {
	canTell := map[*project.Project]bool{}
	for proj := range b.rules.matched {
		canTell[proj] = len(proj.Rules) > 0 && b.plan.covers(proj)
	}
	for _, t := range b.plan.Targets {
		canTell[t.Project] = canTell[t.Project] && b.runs(t)
	}
	b.Pipeline.Build.Workers.Each(len(b.plan.Targets), func(i int) {
		t := b.plan.Targets[i]
		if !canTell[t.Project] || !b.rules.hasUnmatched(t.Project) || ctx.Err() != nil {
			return
		}
		job := b.newJob(i, b.Pipeline.Build)
		b.recalled[i] = job.recall()
		if b.recalled[i] != nil {
			b.rules.record(t, b.recalled[i].matchedRules)
		} else {
			b.rules.record(t, pipeline.MatchedRules(ctx, t.Path, t.Project, job.opts))
		}
	})
	stopped := map[*project.Project]bool{}
	for proj := range canTell {
		stopped[proj] = b.rules.unusedIn(proj).Fails(true)
	}
	return stopped
}

// covers reports whether the plan has every scene of a project: those that it
// lists or, if it lists none, every glTF file under its folder.
func (p *Plan) covers(proj *project.Project) bool {
	patterns := proj.Settings.Words(keys.Scenes)
	if patterns == nil {
		patterns = []string{"**/*.{gltf,glb}"}
	}
	for _, pattern := range patterns {
		files, err := project.Glob(proj.Dir(), pattern)
		if err != nil { // it is reported where the pattern is used
			return false
		}
		scenes, _ := scenesAmong(files, pattern)
		for _, file := range scenes {
			abs, _ := filepath.Abs(file)
			if !p.seen[abs] && !proj.Prefabs.AreIn(file) && !p.hasLevelOf(proj, file) {
				return false
			}
		}
	}
	return true
}
