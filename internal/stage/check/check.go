// Package check finds physics that is valid and probably wrong. The thresholds
// are stated with the codes in internal/diag.
package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

type linter struct {
	*resolve.Scene
	fits    []build.Fit
	built   []build.Entity
	workers *parallel.Workers
	diags   *diag.List
	// roomFilter is the filter of colliders without one, in the first room.
	roomFilter sceneconfig.Index
}

// Scene runs every lint.
func Scene(scene *resolve.Scene, fits []build.Fit, built []build.Entity, workers *parallel.Workers, diags *diag.List) {
	l := &linter{scene, fits, built, workers, diags, max(0, scene.Filter(scene.Rooms[0].Settings.Word(keys.RoomFilter)))}
	l.checkShapes()
	l.checkMasses()
	l.checkBudgets(!scene.IsTemplate)
	if scene.IsTemplate {
		return
	}
	l.checkFilters()
	own := len(scene.Project.Rules)
	UnusedRules(scene.Rules[own:], scene.Matched[own:], diags)
}

// Shapes runs the lints that look at one entity alone.
func Shapes(scene *resolve.Scene, fits []build.Fit, built []build.Entity, diags *diag.List) {
	l := &linter{Scene: scene, fits: fits, built: built, diags: diags}
	s := &survey{}
	for e := range int32(len(built)) {
		l.checkEntity(e, s, false)
	}
	l.checkBudgets(false)
}

func (l *linter) warn(code *diag.Code, node int32, format string, args ...any) {
	if n := &l.Graph.Nodes[node]; !l.Flawed[node] {
		l.diags.Add(code, n.Place(), format, args...).On(n.Path)
	}
}

func (l *linter) filterIndex(c *resolve.Collider) sceneconfig.Index {
	if c.Filter == sceneconfig.None {
		return l.roomFilter
	}
	return c.Filter
}

func (l *linter) filter(c *resolve.Collider) sceneconfig.Filter {
	return l.Tables.Filters[l.filterIndex(c)]
}

// UnusedRules warns of each rule that has not matched.
func UnusedRules(rules []project.Rule, matched []bool, diags *diag.List) {
	for i, rule := range rules {
		if !matched[i] {
			diags.Add(diag.UnusedRule, rule.Match.Place(), "no node matches %s", rule.Match.Key.Type.Format(rule.Match.Value))
		}
	}
}

// checkFilters compares each filter in use with those in use and those declared,
// since a server may spawn things with any of them.
func (l *linter) checkFilters() {
	user := make([]int32, len(l.Tables.Filters)) // the first node to use each, plus 1
	for e := range l.Entities {
		for i := range l.Entities[e].Colliders {
			if c := &l.Entities[e].Colliders[i]; c.Spec.Published.Simulation && user[l.filterIndex(c)] == 0 {
				user[l.filterIndex(c)] = c.Node + 1
			}
		}
	}
	others := l.Tables.Filters
	if user[0] == 0 && len(others) > 2 {
		others = others[1:] // the default would meet nearly all
	}
	for i, f := range l.Tables.Filters {
		if user[i] > 0 && !slices.ContainsFunc(others, func(o sceneconfig.Filter) bool { return f.Collides(o) || f.Notifies(o) || o.Notifies(f) }) {
			l.warn(diag.DeadFilter, user[i]-1, "the filter %q collides with nothing", f.Name)
		}
	}
}

func (l *linter) checkMasses() {
	mass := func(e int32) float32 {
		if e < 0 || l.Entities[e].Body != sceneconfig.Dynamic || l.built[e].Body == nil {
			return 0
		}
		return l.built[e].Body.Mass
	}
	compare := func(heavy, light int32, most float32) bool {
		a, b := mass(heavy), mass(light)
		if b == 0 || a <= most*b {
			return false
		}
		l.warn(diag.MassRatio, l.Entities[heavy].Node, "at %.6g kg it is %.0f times as heavy as %q", a, a/b, l.Graph.Nodes[l.Entities[light].Node].Path)
		return true
	}
	for _, j := range l.Joints {
		_ = compare(j.Joined[0], j.Joined[1], 100) || compare(j.Joined[1], j.Joined[0], 100)
	}
	type extremes struct {
		filter       sceneconfig.Index
		heavy, light int32
	}
	var byFilter []extremes
	for e := range int32(len(l.Entities)) {
		if mass(e) == 0 {
			continue
		}
		for _, c := range l.built[e].From {
			i := slices.IndexFunc(byFilter, func(x extremes) bool { return x.filter == l.filterIndex(c) })
			switch {
			case !c.Spec.Solid():
			case i < 0:
				byFilter = append(byFilter, extremes{l.filterIndex(c), e, e})
			case mass(e) > mass(byFilter[i].heavy):
				byFilter[i].heavy = e
			case mass(e) < mass(byFilter[i].light):
				byFilter[i].light = e
			}
		}
	}
	for _, a := range byFilter {
		for _, b := range byFilter {
			if l.Tables.Filters[a.filter].Collides(l.Tables.Filters[b.filter]) && compare(a.heavy, b.light, 1000) {
				break
			}
		}
	}
}
