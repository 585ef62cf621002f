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
	empty := gltf.Node{Name: name, Parent: -1, Mesh: -1, Rotation: vec.NoRotation.To64(), Scale: vec.One.To64()}
	return &Source{Path: path, File: &gltf.File{Nodes: []gltf.Node{empty}}}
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

// Graft returns g with a copy of a prefab's graph at each instance, or nil past a
// limit. prefabs has, by node, the prefab that the node is an instance of, or nil.
// An instance takes the root's mesh and scale, and keeps its own name and children.
// The nodes that isPlaceholder picks lose their meshes.
func (g *Graph) Graft(prefabs []*Graph, isPlaceholder func(node int32) bool, diags *diag.List) (*Graph, []Origin) {
	count, ok := g.countGrafted(prefabs, diags)
	if !ok {
		return nil, nil
	}
	b := newBuilder(count, diags)
	origins := make([]Origin, 0, count)
	moved := make([]int32, len(g.Nodes))
	for i := range int32(len(g.Nodes)) {
		n, at := g.Nodes[i], int32(len(b.Nodes))
		moved[i] = at
		parent, path := int32(None), n.Path
		if n.Parent != None {
			parent = moved[n.Parent]
			path = b.Nodes[parent].Path + g.lastPart(i)
			if above := prefabs[n.Parent]; above != nil { // undo the scale that the parent has taken
				back, _ := above.Nodes[0].World.Inverse()
				n.local = new(back.Mul(n.Local()))
			}
		}
		origin, prefab := Origin{Node: i, Inner: None, Root: None}, prefabs[i]
		if prefab != nil {
			n.standFor(&prefab.Nodes[0], g.Nodes[i].Written())
			origin.Inner, origin.Root = 0, at
		}
		n.HasMesh = n.HasMesh && !isPlaceholder(i)
		b.copy(n, parent, path)
		origins = append(origins, origin)
		for j := int32(1); prefab != nil && int(j) < len(prefab.Nodes); j++ {
			b.copyBelow(prefab.Nodes[j], at+prefab.Nodes[j].Parent, prefab.lastPart(j))
			origins = append(origins, Origin{Node: None, Inner: j, Root: at})
		}
		if !b.withinLimits(at, 0) {
			return nil, nil
		}
	}
	return b.close(), origins
}

// countGrafted returns how many nodes there are once the instances are filled in.
func (g *Graph) countGrafted(prefabs []*Graph, diags *diag.List) (count int, ok bool) {
	added, limit := 0, mostGrafted(len(g.Nodes))
	for i, prefab := range prefabs {
		if prefab == nil {
			continue
		}
		added += len(prefab.Nodes) - 1
		if added > limit {
			diags.Add(diag.TooLarge, g.Nodes[i].Place(), "prefab instances add more than the limit of %d nodes", limit).
				Fix("nest fewer instances")
			return 0, false
		}
	}
	return len(g.Nodes) + added, true
}

// standFor makes n an instance of the prefab with a root. written is n as its own file has it.
func (n *Node) standFor(root, written *Node) {
	n.local = new(n.Local().Mul(root.World))
	n.World = n.World.Mul(root.World)
	n.outer = &placement{Node: written, prefabScale: &root.World}
	n.Source, n.Index = root.Source, root.Index
	n.HasMesh = root.HasMesh
}

func (b *builder) copy(n Node, parent int32, path string) {
	n.Parent, n.End, n.nameBytes = parent, int32(len(b.Nodes)+1), 0
	b.Nodes = append(b.Nodes, n)
	b.name(n.End-1, path)
	b.stored += len(path)
}

// copyBelow is copy for a node that moves with its new parent.
func (b *builder) copyBelow(n Node, parent int32, lastPart string) {
	n.World = b.Nodes[parent].World.Mul(n.Local())
	b.copy(n, parent, b.Nodes[parent].Path+lastPart)
}
