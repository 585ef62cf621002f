package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
)

// instantiator gives settings to the nodes of a scene whose instances have been filled in.
type instantiator struct {
	from, to *Scene
	moved    []int32 // by node of from: its copy
	shared   map[instanceKey]int32
}

// instanceKey is equal for the copies of one node of a prefab that have the same settings on top.
type instanceKey struct {
	prefab         *Scene
	node, override int32
}

// instantiate returns s with the nodes of each instance's prefab, or nil past a limit.
// prefabs has, by node, the prefab that the node is an instance of, or nil.
func (s *Scene) instantiate(prefabs []*Scene, diags *diag.List) *Scene {
	graphs := make([]*graph.Graph, len(prefabs))
	for i, prefab := range prefabs {
		if prefab != nil {
			graphs[i] = prefab.Graph
		}
	}
	// An instance's own mesh only shows where the prefab will be.
	isPlaceholder := func(i int32) bool { return s.Nodes[i].Adopted && prefabs[s.Graph.Nodes[i].Parent] != nil }
	g, origins := s.Graph.Graft(graphs, isPlaceholder, diags)
	if g == nil {
		return nil
	}
	in := instantiator{from: s, to: s.derive(g), moved: make([]int32, len(s.Nodes)), shared: map[instanceKey]int32{}}
	in.to.Profiles = slices.Clone(s.Profiles)
	for i, origin := range origins {
		if origin.Node != graph.None {
			in.moved[origin.Node] = int32(i)
		}
	}
	for i, origin := range origins {
		node := &in.to.Nodes[i]
		if origin.Node != graph.None {
			*node = in.ownNode(origin.Node)
			node.Adopted = node.Adopted && !isPlaceholder(origin.Node)
		}
		if origin.Inner != graph.None {
			*node = in.prefabNode(prefabs[origins[origin.Root].Node], origin, *node)
		}
	}
	return in.to
}

// ownNode returns the copy of one of the scene's own nodes.
func (in *instantiator) ownNode(i int32) Node {
	node, settings := in.from.Nodes[i], in.from.Settings(i)
	if target, ok := settings.Value(keys.StandsFor).(int32); ok && target != graph.None {
		standsFor := *settings.Get(keys.StandsFor)
		standsFor.Value = in.moved[target]
		node.Profile = in.to.addProfile(append(slices.Clone(settings), standsFor))
	}
	return node
}

// prefabNode returns the copy of a prefab's node, with the settings of override on top.
func (in *instantiator) prefabNode(prefab *Scene, origin graph.Origin, override Node) Node {
	node := prefab.Nodes[origin.Inner]
	node.Flawed = node.Flawed || override.Flawed
	node.inDetail = node.inDetail || override.inDetail
	key := instanceKey{prefab, origin.Inner, override.Profile}
	if profile, ok := in.shared[key]; ok {
		node.Profile = profile
		return node
	}
	instance := subtreeCopy{from: prefab, to: in.to, at: origin.Root}
	settings, refersToInstance := instance.redirect(prefab.Settings(origin.Inner))
	settings = without(settings, keys.ID) // it is local to the prefab
	if origin.Inner == 0 {
		settings = without(settings, keys.UID) // an instance is an object of its own
	}
	// How the placeholder is drawn says nothing of the prefab.
	overrides := without(in.to.Profiles[override.Profile], keys.EmptyShape, keys.EmptyRadius)
	node.Profile = in.to.addProfile(concat(settings, overrides))
	if !refersToInstance {
		in.shared[key] = node.Profile
	}
	return node
}
