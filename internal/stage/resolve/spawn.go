package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// addPlayerSpawn lists node i if it is an instance that each player gets, and reports whether it is.
func (r *resolver) addPlayerSpawn(i int32) bool {
	spec := r.Spec(i)
	settings := spec.Settings
	if enabled := settings.Get(keys.AutoSpawnEnabled); enabled != nil && enabled.Value == false {
		return false
	}
	if spec.Prefab == 0 {
		if !r.Flawed(i) && !r.isPrefabRoot(i) {
			r.reportSetting(diag.BadAutoSpawn, i, settings.First(keys.AutoSpawn),
				"autoSpawn is only for the root of a prefab, and this node is not one")
		}
		return false
	}
	if r.IsPrefab || !settings.Bool(keys.SpawnOwned) {
		return false
	}
	r.checkSpawn(i)

	n := &r.nodes[i]
	world := n.Written().World
	rotation, scale := world.M.Decompose()
	if !world.T.Fits32() || !scale.Fits32() {
		r.reportNode(diag.BadTransform, i, "the node's world transform is too large")
		return true
	}
	r.Spawns = append(r.Spawns, sceneconfig.PlayerSpawn{
		Prefab:           spec.Prefab,
		Path:             n.Path,
		Position:         world.T.To32(),
		Rotation:         rotation.Quat().To32(),
		Scale:            scale.To32(),
		OwnerPermissions: sceneconfig.Permission(settings.Int(keys.SpawnPermissions)),
	})
	return true
}

// checkSpawn reports a spawn that no room allows, and the overrides that a spawned instance loses.
func (r *resolver) checkSpawn(i int32) {
	allowsSpawning := func(room keys.Record) bool { return room.Settings.Bool(keys.AllowSpawning) }
	if !slices.ContainsFunc(r.declared.Rooms, allowsSpawning) {
		r.reportNode(diag.BadAutoSpawn, i, "the instance is spawned for each player, and no room allows that").
			Fix("set `allowPlayerSpawning: true` in a room")
	}
	settings := r.Spec(i).Settings
	instance := settings.Get(keys.Prefab)
	for j := len(settings) - 1; j >= 0; j-- {
		s := &settings[j]
		// The prefab's settings come first, and have been given the name of their file.
		isInstances := s.Direct() && (s.Place().File == "" || s.Origin == instance.Origin)
		if !isInstances {
			break
		}
		isOfThePlace := s.Key == keys.Prefab || s.Key == keys.Silence || s.Key == keys.NavigationAgents
		if !isOfThePlace && !s.Key.In(keys.AutoSpawn) {
			r.reportSetting(diag.NoEffect, i, s, "%s does nothing: each player gets the prefab as it is", s.Path()).
				Fix("make a variant of the prefab")
		}
	}
}

// isPrefabRoot reports whether node i is a prefab's root, also when the prefab's file is opened as a scene.
func (r *resolver) isPrefabRoot(i int32) bool {
	if r.IsPrefab {
		return i == 0
	}
	n := &r.nodes[i]
	isDeclared := func(node string) bool { return r.declared.Prefabs.HasRoot(n.Source.Path, node) }
	path := r.authored.OwnPath(i)
	return isDeclared(path) || n.Name() != "" && isDeclared(n.Name()) || n.Parent == graph.None && isDeclared("")
}
