package batch

import (
	"path/filepath"
	"slices"
	"sync"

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

// unused returns the warnings for each project all of whose scenes were read.
func (u *ruleUse) unused() (all diag.List) {
	for proj, matched := range u.matched { // the caller sorts
		if len(u.left[proj]) == 0 && slices.Contains(matched, false) && u.plan.covers(proj) {
			var found diag.List
			check.UnusedRules(proj.Rules, matched, &found)
			all.Join(proj.Silence(found))
		}
	}
	return all
}

// covers reports whether the plan has every scene of a project: those that it
// lists or, if it lists none, every glTF file under its folder.
func (p *Plan) covers(proj *project.Project) bool {
	patterns := proj.Settings.Words(keys.Scenes)
	if patterns == nil {
		patterns = []string{"**/*.{gltf,glb}"}
	}
	for _, pattern := range patterns {
		files, _ := project.Glob(proj.Dir(), pattern) // a bad pattern is reported where it is used
		for _, file := range files {
			abs, _ := filepath.Abs(file)
			holdsPrefab := func(prefab project.Prefab) bool { return project.SameFile(prefab.File, file) }
			if IsScene(file) && !p.seen[abs] && !slices.ContainsFunc(proj.Prefabs, holdsPrefab) {
				return false
			}
		}
	}
	return true
}
