// Package assemble puts entities, their IDs and their shapes together as the
// published files' contents. Equal things are stored once, in order of first use.
package assemble

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ksbuild/internal/format"
	"ksbuild/internal/format/geometry"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/build/motion"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Scene is what the earlier stages have made of a level or a prefab.
type Scene struct {
	Authored *author.Scene
	Resolved *resolve.Scene
	Identity *identify.Result
	Cooked   *cook.Scene
	Motion   *motion.Scene
}

// Coordinates is a published coordinate system.
type Coordinates string

// The coordinate systems. Unity negates X.
const (
	GLTF  Coordinates = "gltf"
	Unity Coordinates = "unity"
)

// Input is what to assemble.
type Input struct {
	Name        string
	Coordinates Coordinates
	Scenes      []Scene // the level, and then its prefabs in ID order
	Pools       []project.Pool
	Debris      *debris.Result
	// ClientScene asks for Result.ClientScene.
	ClientScene bool
	Workers     *parallel.Workers
}

func (in *Input) level() *Scene { return &in.Scenes[0] }

func (in *Input) prefabs() []Scene { return in.Scenes[1:] }

// Result is the contents of the published files.
type Result struct {
	Server *sceneconfig.Scene
	Client *sceneconfig.Client
	// ClientScene is nil unless it was asked for.
	ClientScene *sceneconfig.Scene
	Pools       []project.Pool
}

// Run assembles a level.
func Run(in Input) *Result {
	result := &Result{Pools: slices.Concat(in.Pools, in.Debris.Pools)}
	in.Workers.Do(
		func() { result.Server = sceneFile(&in, resolve.ClientOnly) },
		func() { result.Client = clientFile(&in) },
	)
	if in.ClientScene {
		result.ClientScene = sceneFile(&in, resolve.ServerOnly)
	}
	return result
}

// sceneWriter fills in the server's scene, or the client's.
type sceneWriter struct {
	*Input
	otherSide resolve.Existence // what is left out
	out       *sceneconfig.Scene
	shapes    *shapeTable
	settings  *settingsTables
	skeletons *skeletonTable
}

func (s *sceneWriter) isForClients() bool { return s.otherSide == resolve.ServerOnly }

// scriptWriter writes the values that the scene's side may see.
func (s *sceneWriter) scriptWriter(scene *Scene) *scriptWriter {
	return &scriptWriter{scene: scene, sharedOnly: s.isForClients()}
}

func sceneFile(in *Input, otherSide resolve.Existence) *sceneconfig.Scene {
	declared := in.level().Authored.Declared
	out := &sceneconfig.Scene{Header: sceneconfig.Header{
		Format:      sceneconfig.Format,
		Version:     sceneconfig.Version,
		Name:        in.Name,
		Coordinates: string(in.Coordinates),
		Groups:      declared.Tables.Groups,
		Filters:     declared.Tables.Filters,
		Materials:   declared.Tables.Materials,
		ScriptTypes: scriptTypes(declared.Project.Scripts),
		Enums:       enums(declared.Project.Scripts),
		Inputs:      declared.Project.Inputs,
	}}
	s := &sceneWriter{
		Input:     in,
		otherSide: otherSide,
		out:       out,
		shapes:    newShapeTable(),
		settings:  newSettingsTables(&out.Header),
		skeletons: newSkeletonTable(),
	}
	out.Rooms = rooms(in.level(), s.scriptWriter(in.level()))
	out.Assets = assets(in.level(), s.scriptWriter(in.level()))
	out.Entities = s.entities(in.level())
	out.Joints = s.joints(in.level())
	out.Rig = rig(in.level())
	out.Prefabs = s.allPrefabs()
	out.PlayerSpawns = slices.Clone(in.level().Resolved.Spawns)
	slices.SortFunc(out.PlayerSpawns, func(a, b sceneconfig.PlayerSpawn) int { return strings.Compare(a.Path, b.Path) })
	out.Shapes = s.shapes.shapes
	out.Meshes = s.shapes.meshes
	out.Heightfields = s.shapes.heightfields
	out.Skeletons = s.skeletons.list
	out.Requires = features(out)
	if s.isForClients() {
		s.keepForClients()
	} else {
		out.NavMeshes = navMeshes(in)
	}
	if in.Coordinates == Unity {
		mirrorScene(out)
	}
	geometry.LayOut(out)
	return out
}

// features lists what a scene uses that a reader may not skip.
func features(scene *sceneconfig.Scene) []string {
	used := map[string]bool{}
	for i := range scene.Shapes {
		if feature := shapes.Named(scene.Shapes[i].Type).Requires; feature != "" {
			used[feature] = true
		}
		for _, faces := range scene.FacesOf(&scene.Shapes[i]) {
			if faces.Entity != 0 {
				used[format.Joined] = true
			}
			if faces.TwoSided {
				used[format.TwoSided] = true
			}
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(used))...)
}

func (s *sceneWriter) allPrefabs() (prefabs []sceneconfig.Prefab) {
	for _, scene := range s.prefabs() {
		if s.isForClients() && scene.Resolved.IsServerOnlyPrefab() {
			continue
		}
		prefabs = append(prefabs, sceneconfig.Prefab{
			ID:       scene.Authored.Prefab.ID,
			Name:     scene.Authored.Prefab.Name,
			Entities: s.entities(&scene),
			Joints:   s.joints(&scene),
			Rig:      rig(&scene),
		})
		if s.isForClients() {
			prefabs[len(prefabs)-1].File = fileForClients(s.level().Authored, scene.Authored.Source.Path)
		}
	}
	isShared := sharedDebris(s.Input)
	for i := range s.Debris.Prefabs {
		if prefab := &s.Debris.Prefabs[i]; !s.isForClients() || isShared[prefab.ID] {
			prefabs = append(prefabs, s.debrisPrefab(prefab))
		}
	}
	slices.SortStableFunc(prefabs, func(a, b sceneconfig.Prefab) int { return cmp.Compare(a.ID, b.ID) })
	return prefabs
}

// joints are in path order, which a new export does not change.
func (s *sceneWriter) joints(scene *Scene) (out []sceneconfig.Joint) {
	resolved := scene.Resolved.Joints
	if s.isForClients() {
		resolved = sharedJoints(scene.Resolved)
	}
	for _, j := range resolved {
		published := j.Published
		for side, e := range j.Joined {
			if e != graph.None {
				published.Entities[side] = scene.Identity.IDs[e]
			}
		}
		if j.Mirrored {
			mirrorLimits(&published)
		}
		out = append(out, published)
	}
	slices.SortFunc(out, func(a, b sceneconfig.Joint) int { return strings.Compare(a.Path, b.Path) })
	return out
}
