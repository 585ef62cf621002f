// Package assemble puts resolved entities, their shapes and their IDs together
// as a sceneconfig.Scene. Equal things are stored once, in order of first use.
package assemble

import (
	"slices"
	"strings"

	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Part is a scene after every stage before this one.
type Part struct {
	*resolve.Scene
	Fits  []build.Fit
	Built []build.Entity
	IDs   *ids.Assignment
	// Fractures has, by node, the ID of the prefab of an entity's fragments.
	Fractures map[int32]uint32
}

// Prefab is a prefab after every stage before this one.
type Prefab struct {
	ID   uint32
	Name string
	Part
}

// Options says what to assemble.
type Options struct {
	Name, Coordinates string
	Workers           *parallel.Workers
	Debris            []Debris
}

type assembler struct {
	Options
	out      *sceneconfig.Scene
	shapes   shapeTable
	key      []byte
	known    map[string]sharedSettings
	interned map[string]sceneconfig.Index
}

func newAssembler(opts Options, out *sceneconfig.Scene) *assembler {
	return &assembler{Options: opts, out: out, shapes: newShapeTable(out), known: map[string]sharedSettings{}, interned: map[string]sceneconfig.Index{}}
}

// Scene returns the published scene, without the name of its geometry file.
func Scene(scene Part, prefabs []Prefab, opts Options) *sceneconfig.Scene {
	out := &sceneconfig.Scene{Header: sceneconfig.Header{
		Format: sceneconfig.Format, Version: sceneconfig.Version, Name: opts.Name, Coordinates: "gltf", Requires: []string{},
		Groups: scene.Tables.Groups, Filters: scene.Tables.Filters, Materials: scene.Tables.Materials, Inputs: scene.Project.Inputs,
	}}
	a := newAssembler(opts, out)
	for _, room := range scene.Rooms {
		out.Rooms = append(out.Rooms, a.room(scene, room))
	}
	a.declarations(scene.Project.Scripts)
	w := scriptWriter{Part: scene}
	for _, asset := range scene.Project.Scripts.Assets {
		if asset.Script != nil {
			out.Assets = append(out.Assets, sceneconfig.Asset{ID: asset.ID, Name: asset.Name, Script: w.scripts(asset.Settings, []*scripts.Script{asset.Script})[0]})
		}
	}
	out.Entities, out.Joints = a.entities(scene), joints(scene)
	for _, p := range prefabs {
		out.Prefabs = append(out.Prefabs, sceneconfig.Prefab{ID: p.ID, Name: p.Name, Entities: a.entities(p.Part), Joints: joints(p.Part)})
	}
	for _, d := range opts.Debris {
		at := prefabSlot(out.Prefabs, d.ID)
		out.Prefabs = slices.Insert(out.Prefabs, at, a.debris(d))
	}
	out.PlayerSpawns = slices.SortedFunc(slices.Values(scene.Spawns), func(a, b sceneconfig.PlayerSpawn) int { return strings.Compare(a.Path, b.Path) })
	if opts.Coordinates == "unity" {
		toUnity(out)
	}
	return out
}

// joints are in path order, which a new export does not change.
func joints(scene Part) (out []sceneconfig.Joint) {
	for _, j := range scene.Joints {
		for side, e := range j.Joined {
			if e != graph.None {
				j.Entities[side] = scene.IDs.IDs[e]
			}
		}
		out = append(out, j.Joint)
	}
	slices.SortFunc(out, func(a, b sceneconfig.Joint) int { return strings.Compare(a.Path, b.Path) })
	return out
}
