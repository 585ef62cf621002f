package graph

import (
	"cmp"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
)

// mostGrafted limits the nodes that instances add to a graph of some size. Nested
// prefabs multiply, so a few small files could ask for billions.
func mostGrafted(nodes int) int { return min(100_000+200*nodes, 2_000_000) }

// Origin says which node a node of a new graph is a copy of.
type Origin struct {
	// Node is in the graph that was copied, or None inside an instance.
	Node int32
	// In an instance, Inner is the node of its prefab, and Root the instance in the new graph. Else both are None.
	Inner, Root int32
}

// Group returns a source whose only node is an empty with a name, to be a root for several.
func Group(path, name string) *Source {
	return &Source{Path: path, Unmarked: "none", File: &gltf.File{Nodes: []gltf.Node{{Name: name, Parent: -1, Mesh: -1, Rotation: [4]float64{3: 1}, Scale: [3]float64{1, 1, 1}}}}}
}

// Extract returns the graph of a prefab: one node of g and those below it, or,
// for None, all of g below the node of group. The root keeps its scale, which
// is part of its shape, and loses its position and rotation.
func (g *Graph) Extract(root int32, group *Source, diags *diag.List) (*Graph, []Origin) {
	b := newBuilder(0, diags)
	top, end := Node{Source: group, World: vec.Identity}, int32(len(g.Nodes))
	if root != None {
		top, end = g.Nodes[root], g.Nodes[root].End
		_, scale := top.World.M.Decompose()
		top.World = vec.Affine{M: vec.Diagonal(scale)}
	}
	top.local, top.Positional = new(top.World), false
	b.copy(top, None, escapeName.Replace(cmp.Or(top.Name(), "Root")))
	origins := []Origin{{root, None, None}}
	for i := root + 1; i < end; i++ {
		n := g.Nodes[i]
		n.Positional = n.Positional && (root == None || !g.Nodes[root].Positional)
		b.copyBelow(n, n.Parent-root, g.lastPart(i))
		origins = append(origins, Origin{i, None, None})
	}
	return b.close(), origins
}

// lastPart returns what a node's path adds to its parent's.
func (g *Graph) lastPart(i int32) string {
	n := &g.Nodes[i]
	if n.Parent == None {
		return "/" + n.Path
	}
	return n.Path[len(g.Nodes[n.Parent].Path):]
}

// Graft returns g with a copy of a prefab's graph at each instance, or nil past
// a limit. The instance takes the root's mesh and scale, and keeps its own name and children.
func (g *Graph) Graft(prefabAt func(node int32) *Graph, diags *diag.List) (*Graph, []Origin) {
	count := len(g.Nodes)
	for i := range g.Nodes {
		if prefab := prefabAt(int32(i)); prefab != nil {
			if count += len(prefab.Nodes) - 1; count > len(g.Nodes)+mostGrafted(len(g.Nodes)) {
				diags.Add(diag.TooLarge, g.Nodes[i].Place(), "prefab instances add more than the limit of %d nodes", mostGrafted(len(g.Nodes))).Fix("nest fewer instances")
				return nil, nil
			}
		}
	}
	b, origins, moved := newBuilder(count, diags), make([]Origin, 0, count), make([]int32, len(g.Nodes))
	for i, n := range g.Nodes {
		parent, prefab := int32(None), prefabAt(int32(i))
		if n.Parent != None {
			if parent = moved[n.Parent]; prefabAt(n.Parent) != nil { // undo the scale that the parent has taken
				back, _ := prefabAt(n.Parent).Nodes[0].World.Inverse()
				n.local = new(back.Mul(n.Local()))
			}
		}
		at := int32(len(b.Nodes))
		moved[i], origins = at, append(origins, Origin{int32(i), None, None})
		if prefab != nil {
			root := &prefab.Nodes[0]
			n.local, n.World, n.outer = new(n.Local().Mul(root.World)), n.World.Mul(root.World), g.Nodes[i].Written()
			n.Source, n.Index, n.HasMesh = root.Source, root.Index, root.HasMesh
			origins[at].Inner, origins[at].Root = 0, at
		}
		if parent == None {
			b.copy(n, None, n.Path)
		} else {
			b.copy(n, parent, b.Nodes[parent].Path+g.lastPart(int32(i)))
		}
		for j := int32(1); prefab != nil && int(j) < len(prefab.Nodes); j++ {
			b.copyBelow(prefab.Nodes[j], at+prefab.Nodes[j].Parent, prefab.lastPart(j))
			origins = append(origins, Origin{None, j, at})
		}
		if !b.withinLimits(at, 0) {
			return nil, nil
		}
	}
	return b.close(), origins
}

func (b *builder) copy(n Node, parent int32, path string) {
	n.Parent, n.End, n.nameBytes = parent, int32(len(b.Nodes)+1), 0
	b.Nodes = append(b.Nodes, n)
	b.name(n.End-1, path)
	b.settle()
	b.stored += len(path)
}

// copyBelow is copy for a node that moves with its new parent.
func (b *builder) copyBelow(n Node, parent int32, lastPart string) {
	n.World = b.Nodes[parent].World.Mul(n.Local())
	b.copy(n, parent, b.Nodes[parent].Path+lastPart)
}
