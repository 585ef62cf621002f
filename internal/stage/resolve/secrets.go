package resolve

import "ksbuild/internal/stage/read/graph"

// ServerOnlyNodes marks the nodes that exist only on the server, with all below them. Unlike
// an entity's Existence, it covers those that are left out, such as a spawn or a prefab's template.
func (s *Scene) ServerOnlyNodes() []bool {
	marked := make([]bool, len(s.Graph.Nodes))
	for i := range int32(len(marked)) {
		parent, owner := s.Graph.Nodes[i].Parent, s.Owner[i]
		isBelowOne := parent != graph.None && marked[parent]
		belongsToOne := owner >= 0 && s.Entities[owner].Existence == ServerOnly
		marked[i] = isBelowOne || belongsToOne || s.Spec(i).Existence == ServerOnly
	}
	return marked
}

// IsServerOnlyPrefab reports whether the scene is a prefab of which clients have nothing.
func (s *Scene) IsServerOnlyPrefab() bool {
	return s.IsPrefab && len(s.Entities) > 0 && s.Entities[0].Existence == ServerOnly
}
