package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
)

// Revise resolves again what the new settings of some nodes can affect: the
// subtrees at roots. Their entities are appended, and those that they replace,
// listed by node, stay in Entities with no node leading to them. It returns
// false for a node that acts on its siblings.
func (s *Scene) Revise(nodes []int32, diags *diag.List) (roots []int32, replaced map[int32]int32, ok bool) {
	r := s.resolver
	r.diags = diags
	for p := len(r.specs); p < len(r.Profiles); p++ {
		r.specs = append(r.specs, r.specOf(r.Profiles[p]))
	}
	for _, i := range nodes {
		spec := r.Spec(i)
		if spec.HasStandIn || spec.StandsFor != graph.None {
			return nil, nil, false
		}
		// A node that is an entity before and after, in its own right, cannot change the one above it.
		e, parent := r.EntityAt(i), r.nodes[i].Parent
		if stays := e != graph.None && r.Entities[e].Spec.Entity && spec.Entity; !stays && parent != graph.None && r.Owner[parent] >= 0 {
			i = r.Entities[r.Owner[parent]].Node
		}
		roots = append(roots, i)
	}
	slices.Sort(roots)
	replaced = map[int32]int32{}
	outermost, end := roots[:0], int32(0)
	for _, root := range roots {
		if root < end {
			continue
		}
		outermost, end = append(outermost, root), r.nodes[root].End
		for i := root; i < end; i++ {
			if e := r.EntityAt(i); e != graph.None {
				replaced[i] = e
			}
			r.Spec(i).checked, r.Spec(i).problems = false, nil
		}
		r.Joints = slices.DeleteFunc(r.Joints, func(j Joint) bool { return j.Node >= root && j.Node < end })
		r.resolve(root, end)
	}
	if slices.ContainsFunc(nodes, func(i int32) bool { return r.Spec(i).ID != 0 }) {
		r.checkIDs()
	}
	return outermost, replaced, true
}
