// Package author gives each node of a level, and of its prefabs, its settings. Each
// dialect has an adapter that turns its input into the keys of internal/settings/keys,
// and later stages see only those.
package author

import (
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
)

// Input is everything that can hold settings.
type Input struct {
	Level   *read.File
	Project *project.Project
	// Open opens the file of a prefab, or returns nil.
	Open func(path string, diags *diag.List) *read.File
	// History, unless nil, returns what the lock knows of a graph of the level. uids is by node, or nil.
	History func(level *graph.Graph, uids []string) History
	// Unmarked overrides the project's, unless it is empty.
	Unmarked string
	Workers  *parallel.Workers
}

// Result is a level and its prefabs, with their settings.
type Result struct {
	// Scenes is the level, with its instances filled in, and then each prefab in ID order.
	Scenes []*Scene
	Pools  []project.Pool
	// MatchedRules marks the rules of the project that met a node of any file.
	MatchedRules []bool
}

// Declarations is what a level and its prefabs have in common.
type Declarations struct {
	Project *project.Project
	// Tables is the project's, and what physics extensions add.
	Tables project.Tables
	// Prefabs is the project's, and those that the level defines.
	Prefabs  project.Prefabs
	Rooms    []keys.Record
	Surfaces Surfaces
	// AnyAnimated says whether an animation moves a node of any file. In most levels none does.
	AnyAnimated bool

	surfaceIndex *project.RuleIndex
}

// Run layers the settings of a level and of every prefab. It returns nil if the
// level's instances pass a limit.
func Run(in Input, diags *diag.List) *Result {
	a := &author{
		Input:        in,
		diags:        diags,
		matchedRules: make([]bool, len(in.Project.Rules)),
		declared: &Declarations{
			Project:  in.Project,
			Tables:   in.Project.Tables.Clone(),
			Prefabs:  in.Project.Prefabs.Clone(),
			Surfaces: Surfaces{byFile: map[*graph.Source][]Surface{}},
		},
	}
	file := a.layer(in.Level)
	a.declared.Rooms = file.rooms
	a.declarePrefabs(file.Scene)
	for _, surface := range in.Project.Surfaces {
		a.declared.checkNames(surface.Settings, diags)
	}

	library := newLibrary(a, file)
	prefabs := library.all()
	level := library.expand(file.Scene)
	if level == nil {
		return nil
	}
	if in.History != nil && level != file.Scene {
		level.history = sync.OnceValue(func() History { return in.History(level.Graph, level.UIDs()) })
		level.bindPaths(diags) // again, for the paths into instances
	}
	level.placeEntries(file.unplaced, diags)
	level.redirectSettings()
	scenes := append([]*Scene{level}, prefabs...)
	for _, scene := range scenes {
		scene.anchorReferences()
	}
	return &Result{
		Scenes:       scenes,
		Pools:        in.Project.ScenePools(in.Level.Sidecar, &a.declared.Prefabs, diags),
		MatchedRules: a.matchedRules,
	}
}

// author is the state of one Run.
type author struct {
	Input
	diags        *diag.List
	declared     *Declarations
	matchedRules []bool
}

// declarePrefabs adds the prefabs that nodes of the level define.
func (a *author) declarePrefabs(level *Scene) {
	for i := range int32(len(level.Nodes)) {
		name := level.Settings(i).Get(keys.DefinePrefab)
		if name == nil || name.Value == "" {
			continue
		}
		a.declared.Prefabs.Add(project.Prefab{
			Name:  name.Value.(string),
			File:  level.Source.Path,
			Node:  level.Graph.Nodes[i].Path,
			Place: level.Place(i, name),
		}, a.diags)
	}
}
