// Package author gives each node of a level, and of its prefabs, its settings. Each
// dialect has an adapter that turns its input into the keys of internal/settings/keys,
// and later stages see only those.
package author

import (
	"slices"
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
	Parts   []read.Part // the files that it includes
	Project *project.Project
	// Open opens the file of a prefab, or returns nil.
	Open func(path string, diags *diag.List) *read.File
	// History, unless nil, returns what the lock of the level or of a part
	// knows of a graph of that file. uids is by node, or nil.
	History func(scene string, g *graph.Graph, uids []string) History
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
	parts := a.layerParts()
	for _, surface := range in.Project.Surfaces {
		a.declared.checkNames(surface.Settings, diags)
	}
	for _, record := range slices.Concat(in.Project.Agents, in.Project.Areas) {
		a.declared.checkNames(record.Settings, diags)
	}

	library := newLibrary(a, file, parts)
	prefabs := library.all()
	level := a.completeLevel(library, file, parts)
	if level == nil {
		return nil
	}
	for _, prefab := range prefabs {
		prefab.anchorReferences()
	}
	return &Result{
		Scenes:       append([]*Scene{level}, prefabs...),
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

// completeLevel completes each file of the level, and joins them. It returns nil past a limit.
func (a *author) completeLevel(library *library, own *layeredFile, parts []*layeredFile) *Scene {
	level := a.complete(library, own)
	if level == nil || parts == nil {
		return level
	}
	files := []Part{{Own: level}}
	for i, part := range a.Parts {
		first := len(*a.diags)
		scene := a.complete(library, parts[i])
		(*a.diags)[first:].Prefix(part.Prefix)
		if scene == nil {
			return nil
		}
		files = append(files, Part{Own: scene, Name: part.Name, Prefix: part.Prefix})
	}
	return join(files, a.diags)
}

// complete fills in the instances of one file of the level, and settles its paths. It returns nil past a limit.
func (a *author) complete(library *library, file *layeredFile) *Scene {
	scene := library.expand(file.Scene)
	if scene == nil {
		return nil
	}
	if a.History != nil && scene != file.Scene {
		scene.history = sync.OnceValue(func() History { return a.History(scene.Source.Path, scene.Graph, scene.UIDs()) })
		scene.bindPaths(a.diags) // again, for the paths into instances
	}
	scene.placeEntries(a.withoutEntriesOfParts(file.unplaced, scene), a.diags)
	scene.redirectSettings()
	scene.anchorReferences()
	return scene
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
