package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// derive returns a scene like s for another graph, with no settings yet.
func (s *Scene) derive(g *graph.Graph) *Scene {
	out := *s
	out.Graph = g
	out.Nodes = make([]Node, len(g.Nodes))
	out.Profiles = []keys.Set{nil}
	out.history = nil
	return &out
}

// extract returns a prefab made from a node of s or, for graph.None, from all its roots.
// Its root is node 0, with the declaration's settings on top.
func (s *Scene) extract(prefab *project.Prefab, root int32, diags *diag.List) *Scene {
	g, origins := s.Graph.Extract(root, graph.Group(s.Source.Path, prefab.Name), diags)
	out := s.derive(g)
	out.Prefab = prefab
	for i, origin := range origins {
		if origin.Node == graph.None { // the group above several roots
			out.Nodes[i].Unmarked = Shape{None: true}
			continue
		}
		settings := s.located(origin.Node)
		if i == 0 { // these keep the root out of the scene that it is drawn in
			settings = without(settings, keys.Ignore, keys.DefinePrefab)
		}
		settings, _ = subtreeCopy{from: s, root: root, to: out}.redirect(settings)
		out.Nodes[i] = s.Nodes[origin.Node]
		out.Nodes[i].Profile = out.addProfile(settings)
	}
	s.Declared.checkNames(prefab.Set, diags)
	out.Nodes[0].Profile = out.addProfile(concat(out.Settings(0), prefab.Set))
	return out
}

// located returns a copy of a node's settings whose places no longer depend on the node.
func (s *Scene) located(node int32) keys.Set {
	settings := slices.Clone(s.Settings(node))
	for i := range settings {
		origin := *settings[i].Origin
		if origin.Doc.File != "" {
			continue
		}
		place := s.Graph.Nodes[node].Locate(diag.Place{Pointer: origin.Doc.Pointer})
		origin.Doc = &tree.Doc{File: place.File, Pointer: place.Pointer, Same: origin.Doc}
		settings[i].Origin = &origin
	}
	return settings
}

// subtreeCopy says that the nodes at and below root in one scene start at node at
// in another. With graph.None for root, they are all nodes, and at is their parent.
type subtreeCopy struct {
	from *Scene
	root int32
	to   *Scene
	at   int32
}

func (c subtreeCopy) contains(node int32) bool {
	if c.root == graph.None {
		return node >= c.root
	}
	return node >= c.root && node < c.from.Graph.Nodes[c.root].End
}

func (c subtreeCopy) copyOf(node int32) int32 { return c.at + node - c.root }

// target returns the node of the subtree that a reference names, by its path or by a name that is unique there.
func (c subtreeCopy) target(name string) (int32, bool) {
	if i, ok := c.from.Find(name); ok && c.contains(i) {
		return i, true
	}
	named := slices.DeleteFunc(slices.Clone(c.from.Graph.ByName(name)), func(i int32) bool { return !c.contains(i) })
	if len(named) != 1 {
		return graph.None, false
	}
	return named[0], true
}

// redirect returns settings whose references into the subtree name the copies.
func (c subtreeCopy) redirect(settings keys.Set) (out keys.Set, changed bool) {
	redirectRef := func(t *value.Type, ref value.Ref) value.Ref {
		if t.Kind != value.EntityRef {
			return ref
		}
		if i, ok := c.target(ref.Target); ok {
			ref.Target = c.to.Graph.Nodes[c.copyOf(i)].Path
			ref.Exact = true
			changed = true
		}
		return ref
	}
	out = slices.Clone(settings)
	for i := range out {
		s := &out[i]
		switch {
		case s.Key == keys.StandsFor:
			node := s.Value.(int32)
			s.Value = int32(graph.None)
			if c.contains(node) {
				s.Value = c.copyOf(node)
			}
			changed = true
		case s.Key.Type.HasRefs():
			s.Value = s.Key.Type.MapRefs(s.Value, redirectRef)
		}
	}
	return out, changed
}
