package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
)

// Revision is what Revise changed.
type Revision struct {
	Roots []int32 // of the subtrees that were resolved again
	// Their entities are those from First on. The ones that they replace stay in
	// Entities, with no node leading to them, and Replaced lists them by node.
	First    int
	Replaced map[int32]int32
}

// Revise resolves again what the new settings of some nodes can affect. It
// returns nil for a node that acts on its siblings.
func (s *Scene) Revise(nodes []int32, diags *diag.List) *Revision {
	r := s.resolver
	r.diags = diags
	for _, settings := range r.authored.Profiles[len(s.specs):] {
		s.specs = append(s.specs, r.specOf(settings))
	}
	var roots []int32
	for _, i := range nodes {
		if spec := s.Spec(i); spec.HasStandIn || spec.StandsFor != graph.None {
			return nil
		}
		roots = append(roots, s.affectedRoot(i))
	}
	slices.Sort(roots)

	revision := &Revision{First: len(s.Entities), Replaced: map[int32]int32{}}
	end := int32(0)
	for _, root := range roots {
		if root < end {
			continue
		}
		end = r.nodes[root].End
		revision.Roots = append(revision.Roots, root)
		s.forget(root, end, revision)
		r.resolve(root, end)
	}
	if slices.ContainsFunc(nodes, func(i int32) bool { return s.Spec(i).ID != 0 }) {
		r.checkIDs()
	}
	return revision
}

// affectedRoot returns the top of the subtree that a node's new settings can change.
func (s *Scene) affectedRoot(i int32) int32 {
	// A node that is an entity before and after, in its own right, cannot change the one above it.
	if e := s.EntityAt(i); e != graph.None && s.Entities[e].Spec.Entity && s.Spec(i).Entity {
		return i
	}
	if parent := s.Graph.Nodes[i].Parent; parent != graph.None && s.Owner[parent] >= 0 {
		return s.Entities[s.Owner[parent]].Node
	}
	return i
}

// forget drops what was found for a range of nodes.
func (s *Scene) forget(lo, hi int32, revision *Revision) {
	for i := lo; i < hi; i++ {
		if e := s.EntityAt(i); e != graph.None {
			revision.Replaced[i] = e
		}
		spec := s.Spec(i)
		spec.checked = false
		spec.problems = nil
	}
	s.Joints = slices.DeleteFunc(s.Joints, func(j Joint) bool { return j.Node >= lo && j.Node < hi })
	s.AgentLinks = slices.DeleteFunc(s.AgentLinks, func(l AgentLink) bool { return l.From >= lo && l.From < hi })
}
