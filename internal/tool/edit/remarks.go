package edit

import (
	"fmt"
	"slices"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
)

// Remarks returns sentences about what the last edit did besides what it was asked to.
func (s *Session) Remarks() []string { return s.remarks }

// firstAndOthers names some nodes by the first.
func firstAndOthers(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " and " + text.Count(count-1, "other node")
}

// OwnCollider is the collider that a mesh has without any setting. A solid collider that is
// marked anywhere in its entity takes its place.
type OwnCollider struct {
	Node  int32
	Path  string
	Shape string // the word of `collider` that keeps it
}

// OwnColliders returns those of the entities that some nodes belong to.
func (s *Session) OwnColliders(nodes []int32) (own []OwnCollider) {
	resolved := s.Level.Resolved
	isListed := map[int32]bool{}
	for _, node := range nodes {
		e := resolved.Owner[node]
		if e < 0 || isListed[e] {
			continue
		}
		isListed[e] = true
		for _, c := range resolved.Entities[e].Colliders {
			if !c.Spec.Marked {
				shape := resolved.Jobs[c.Job].Request.Type
				own = append(own, OwnCollider{c.Node, resolved.Graph.Nodes[c.Node].Path, shape.String()})
			}
		}
	}
	return own
}

// meshesAtRisk returns the meshes' own colliders that changes may replace.
func (s *Session) meshesAtRisk(changes []NodeChange) []OwnCollider {
	var nodes []int32
	for _, c := range changes {
		k, _ := keys.Entity.Lookup(c.Key, s.Project.Scripts.Declared)
		if k.In(keys.Collider) && c.Value != keys.NoShape {
			nodes = append(nodes, c.Node)
		}
	}
	if nodes == nil {
		return nil
	}
	return s.OwnColliders(nodes)
}

func (s *Session) remarkOnReplaced(atRisk []OwnCollider) {
	if len(atRisk) == 0 || s.Published == nil {
		return
	}
	resolved := s.Level.Resolved
	hasOwn, isListed := map[string]bool{}, map[int32]bool{}
	for _, own := range atRisk {
		node, ok := s.Level.Authored.Find(own.Path)
		if !ok || resolved.Owner[node] < 0 {
			hasOwn[own.Path] = true // the node has left the level, as a prefab's does, so nothing replaced it
			continue
		}
		if isListed[resolved.Owner[node]] {
			continue
		}
		isListed[resolved.Owner[node]] = true
		for _, c := range resolved.Entities[resolved.Owner[node]].Colliders {
			if c.Spec.Name == "" {
				hasOwn[resolved.Graph.Nodes[c.Node].Path] = true
			}
		}
	}
	lost := slices.DeleteFunc(atRisk, func(own OwnCollider) bool { return hasOwn[own.Path] })
	if len(lost) == 0 {
		return
	}
	meshes, them := firstAndOthers(lost[0].Path, len(lost)), "it"
	if len(lost) > 1 {
		them = "each"
	}
	fix := fmt.Sprintf("to keep that too, set collider=%s on %s", lost[0].Shape, them)
	s.remarks = append(s.remarks, "This replaces the mesh's own collider on "+meshes+"; "+fix)
}
