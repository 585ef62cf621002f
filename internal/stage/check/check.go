// Package check finds physics that is valid and probably wrong. The thresholds
// are stated with the codes in internal/diag.
package check

import (
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Input is a level or a prefab with its shapes.
type Input struct {
	Authored *author.Scene
	Resolved *resolve.Scene
	Built    *build.Scene
	// Cooked is what budgets go by. The other checks are about what was authored, so they use Built.
	Cooked *cook.Scene
	// Incomplete says that there have been errors, so that entities may be missing.
	Incomplete bool
	Workers    *parallel.Workers
}

type checker struct {
	Input
	entities []resolve.Entity
	built    []build.Entity
	tables   *project.Tables
	// roomFilter is the filter of colliders without one, in the first room.
	roomFilter sceneconfig.Index
	diags      *diag.List
	looks      *sync.Map // from a lookKey to a func that returns points on that mesh
}

func newChecker(in Input, diags *diag.List) *checker {
	declared := in.Authored.Declared
	return &checker{
		Input:      in,
		entities:   in.Resolved.Entities,
		built:      in.Built.Entities,
		tables:     &declared.Tables,
		roomFilter: max(0, declared.Tables.Filter(declared.Rooms[0].Settings.Word(keys.RoomFilter))),
		diags:      diags,
		looks:      new(sync.Map),
	}
}

// Run makes every check. Its result is for Revise.
func Run(in Input, diags *diag.List) *Layout {
	c := newChecker(in, diags)
	c.checkShapes()
	c.checkMasses()
	layout := c.newLayout()
	c.checkLayout(layout, 0)
	total := c.checkColliderBudgets(0)
	if in.Resolved.IsPrefab {
		return layout
	}
	c.checkSceneBudget(total)
	c.checkFilters()
	for _, file := range in.Authored.Files() {
		UnusedRules(file.Own.Sidecar.Rules, file.Own.MatchedRules, diags)
	}
	if len(c.entities)+len(in.Resolved.Spawns) == 0 && !in.Incomplete {
		diags.Add(diag.EmptyScene, c.file(), "the scene has no entities")
	}
	return layout
}

// Revise makes the checks that look at one entity alone, for those from first on, and those of LayoutCodes.
func Revise(in Input, layout *Layout, first int, diags *diag.List) {
	c := newChecker(in, diags)
	s := &survey{}
	for e := first; e < len(c.entities); e++ {
		c.checkEntity(int32(e), s)
	}
	c.checkColliderBudgets(first)
	c.checkLayout(layout, first)
}

// UnusedRules warns of each rule that has not matched.
func UnusedRules(rules []project.Rule, matched []bool, diags *diag.List) {
	for i, rule := range rules {
		if !matched[i] {
			diags.Add(diag.UnusedRule, rule.Match.Place(), "no node matches %s", rule.Match.Key.Type.Format(rule.Match.Value))
		}
	}
}

func (c *checker) file() diag.Place { return diag.Place{File: c.Authored.Source.Path} }

func (c *checker) pathOf(entity int32) string {
	return c.Resolved.Graph.Nodes[c.entities[entity].Node].Path
}

func (c *checker) warn(code *diag.Code, node int32, format string, args ...any) {
	if !c.Resolved.Flawed(node) {
		c.Resolved.ReportNode(c.diags, code, node, format, args...)
	}
}
