package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// spawns reports whether node i is an instance that each player gets, and lists it if so.
func (r *resolver) spawns(i int32) bool {
	spec, n := r.Spec(i), &r.nodes[i]
	s := spec.Settings
	if at := s.Get(keys.AutoSpawnEnabled); at != nil && at.Value == false {
		return false
	}
	at := r.Place(i, s.First(keys.AutoSpawn))
	if spec.Prefab == 0 && !r.Flawed[i] && !r.isPrefabRoot(i) {
		r.diags.Add(diag.BadAutoSpawn, at, "autoSpawn is only for the root of a prefab, and this node is not one").On(n.Path)
	}
	if spec.Prefab == 0 || r.IsTemplate || !s.Bool(keys.SpawnOwned) {
		return false
	}
	if !slices.ContainsFunc(r.Rooms, func(room keys.Record) bool { return room.Settings.Bool(keys.AllowSpawning) }) {
		r.diags.Add(diag.BadAutoSpawn, n.Place(), "the instance is spawned for each player, and no room allows that").On(n.Path).Fix("set `allowPlayerSpawning: true` in a room")
	}
	// The instance's own layers start no later than its `prefab` key's.
	for j := len(s) - 1; j >= 0 && s[j].Origin.Layer >= keys.FromExtras && (s[j].Origin.Doc.File == "" || s[j].Origin == s.Get(keys.Prefab).Origin); j-- {
		if k := s[j].Key; k != keys.Prefab && k != keys.Silence && !k.In(keys.AutoSpawn) {
			r.diags.Add(diag.NoEffect, r.Place(i, &s[j]), "%s does nothing: each player gets the prefab as it is", s[j].Path()).On(n.Path).Fix("make a variant of the prefab")
		}
	}
	world := n.Written().World
	rotation, scale := world.M.Decompose()
	if !world.T.Fits32() || !scale.Fits32() {
		r.diags.Add(diag.BadTransform, n.Place(), "the node's world transform is too large").On(n.Path)
		return true
	}
	r.Spawns = append(r.Spawns, sceneconfig.PlayerSpawn{
		Prefab: spec.Prefab, Path: n.Path, Position: world.T.To32(), Rotation: rotation.Quat().To32(), Scale: scale.To32(),
		OwnerPermissions: sceneconfig.Permission(s.Int(keys.SpawnPermissions)),
	})
	return true
}

// isPrefabRoot reports whether node i is a prefab's root, also when the prefab's file is opened as a scene.
func (r *resolver) isPrefabRoot(i int32) bool {
	n := &r.nodes[i]
	if r.IsTemplate {
		return i == 0
	}
	return slices.ContainsFunc(r.Project.Prefabs, func(p project.Prefab) bool {
		return project.SameFile(p.File, n.Source.Path) && (p.Node == n.Path || p.Node == n.Name() || p.Node == "" && n.Parent == graph.None)
	})
}
