package assemble

import (
	"slices"

	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// The client's scene is assembled as the server's is, from the other side's entities and colliders.
// This file takes out what else only the server may know. None of that has entered a shared table.

// keepForClients runs before the scene is mirrored and its geometry is laid out.
func (s *sceneWriter) keepForClients() {
	out := s.out
	out.ForClients = true
	for i := range out.Rooms {
		out.Rooms[i].Cores = 0
		out.Rooms[i].Memory = 0
	}
	for i := range out.Network {
		out.Network[i].Existence = resolve.Everywhere.String() // loaders know no word for a client-only entity
	}
	keepSharedTypes(&out.Header)

	level := s.level()
	isSecret := level.Resolved.ServerOnlyNodes()
	out.PlayerSpawns = slices.DeleteFunc(out.PlayerSpawns, func(spawn sceneconfig.PlayerSpawn) bool {
		node, found := level.Authored.Find(spawn.Path)
		return found && isSecret[node] || out.PrefabByID(spawn.Prefab) == nil
	})
	tidyEntities(out, out.Entities)
	out.Rig = rigOf(out.Entities, out.Rig)
	for i := range out.Prefabs {
		prefab := &out.Prefabs[i]
		tidyEntities(out, prefab.Entities)
		prefab.Rig = rigOf(prefab.Entities, prefab.Rig)
	}
}

// tidyEntities removes what refers to a prefab or a collider that clients lack.
func tidyEntities(scene *sceneconfig.Scene, entities []sceneconfig.Entity) {
	for i := range entities {
		e := &entities[i]
		if e.Prefab != 0 && scene.PrefabByID(e.Prefab) == nil {
			e.Prefab = 0
		}
		if e.Gravity != nil && !hasGravityColliders(e) {
			e.Gravity = nil
		}
	}
}

func hasGravityColliders(e *sceneconfig.Entity) bool {
	isTrigger := func(c sceneconfig.Collider) bool { return c.Trigger }
	attracts := func(c sceneconfig.Collider) bool { return c.Name == e.Gravity.Collider }
	hasShape := e.Gravity.Collider == "" || slices.ContainsFunc(e.Colliders, attracts)
	return hasShape && slices.ContainsFunc(e.Colliders, isTrigger)
}

// sharedJoints leaves out those that are on a server-only node, or that hold a server-only entity.
func sharedJoints(scene *resolve.Scene) []resolve.Joint {
	isSecret := scene.ServerOnlyNodes()
	holdsSecret := func(e int32) bool { return e != graph.None && isSecret[scene.Entities[e].Node] }
	return slices.DeleteFunc(slices.Clone(scene.Joints), func(j resolve.Joint) bool {
		return isSecret[j.Node] || slices.ContainsFunc(j.Joined[:], holdsSecret)
	})
}

// sharedDebris returns the IDs of the prefabs that entities on clients shatter into.
func sharedDebris(in *Input) map[uint32]bool {
	ids := map[uint32]bool{}
	for e, id := range in.Debris.Of {
		ids[id] = ids[id] || e.Existence != resolve.ServerOnly
	}
	return ids
}

// rigOf returns as much of a rig as moves some entities, or nil.
func rigOf(entities []sceneconfig.Entity, whole *sceneconfig.Rig) *sceneconfig.Rig {
	if whole == nil {
		return nil
	}
	exists := map[uint32]bool{}
	for i := range entities {
		exists[entities[i].ID] = true
	}
	needed := make([]bool, len(whole.Pivots))
	for i, pivot := range slices.Backward(whole.Pivots) {
		needed[i] = needed[i] || exists[pivot.Entity]
		if needed[i] && pivot.Parent != sceneconfig.None {
			needed[pivot.Parent] = true
		}
	}

	out := &sceneconfig.Rig{}
	renumbered := map[sceneconfig.Index]sceneconfig.Index{sceneconfig.None: sceneconfig.None}
	for i, pivot := range whole.Pivots {
		if needed[i] {
			renumbered[sceneconfig.Index(i)] = sceneconfig.Index(len(out.Pivots))
			pivot.Parent = renumbered[pivot.Parent]
			out.Pivots = append(out.Pivots, pivot)
		}
	}
	for _, clip := range whole.Clips {
		var tracks []sceneconfig.Track
		for _, track := range clip.Tracks {
			if needed[track.Pivot] {
				track.Pivot = renumbered[track.Pivot]
				tracks = append(tracks, track)
			}
		}
		if tracks != nil {
			clip.Tracks = tracks
			out.Clips = append(out.Clips, clip)
		}
	}
	if out.Clips == nil {
		return nil
	}
	return out
}
