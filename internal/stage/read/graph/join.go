package graph

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
)

// Escape returns a name as it stands in a path.
func Escape(name string) string { return escapeName.Replace(name) }

// Join returns the nodes of g, and then each group followed by the nodes of its part, or nil past
// a limit. No node moves. The groups' names must differ, also from the paths of g.
func (g *Graph) Join(parts []*Graph, groups []*Source, diags *diag.List) *Graph {
	count := len(g.Nodes)
	for _, part := range parts {
		count += 1 + len(part.Nodes)
	}
	b := newBuilder(count, diags)
	for _, n := range g.Nodes {
		b.copy(n, n.Parent, n.Path)
	}
	for i, part := range parts {
		root, name := int32(len(b.Nodes)), Escape(groups[i].Nodes[0].Name)
		b.copy(Node{Source: groups[i], World: vec.Identity}, None, name)
		for _, n := range part.Nodes {
			b.copy(n, root+1+n.Parent, name+"/"+n.Path) // which is the root for None
			if !b.withinLimits(int32(len(b.Nodes)-1), 0) {
				return nil
			}
		}
	}
	return b.close()
}
