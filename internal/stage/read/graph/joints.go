package graph

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Copies finds the nodes of a graph that stand for a node of a file. Each instance of a prefab has its own.
type Copies struct {
	graph *Graph
	nodes map[fileNode][]int32 // in order
}

type fileNode struct {
	source *Source
	index  int32
}

// Copies indexes the graph.
func (g *Graph) Copies() *Copies {
	c := &Copies{graph: g, nodes: make(map[fileNode][]int32, len(g.Nodes))}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if n.Instance > 0 {
			continue
		}
		key := fileNode{n.Source, n.Index}
		c.nodes[key] = append(c.nodes[key], int32(i))
		if written := n.Written(); written != n {
			key = fileNode{written.Source, written.Index}
			c.nodes[key] = append(c.nodes[key], int32(i))
		}
	}
	return c
}

// Nearest returns the copy of a glTF node that is most closely related to a node from the same file, or None.
func (c *Copies) Nearest(to, index int32) int32 {
	nodes := c.graph.Nodes
	copies := c.nodes[fileNode{nodes[to].Source, index}]
	if len(copies) == 0 {
		return None
	}
	// A subtree is a range, so it is the last copy before the node or the first after it.
	at, _ := slices.BinarySearch(copies, to)
	before, after := copies[max(at-1, 0)], copies[min(at, len(copies)-1)]
	for above := to; above != None && before != after; above = nodes[above].Parent {
		if c.graph.Contains(above, after) {
			return after
		}
		if c.graph.Contains(above, before) {
			break
		}
	}
	return before
}

// Contains reports whether a node is at or below another.
func (g *Graph) Contains(above, node int32) bool { return node >= above && node < g.Nodes[above].End }

// Placement returns what a prefab has done to a node: the transform from the world of its file to the graph's.
// A skinned mesh is read in the first of those. It is exactly the identity for a node that no prefab has moved.
func (g *Graph) Placement(node int32) vec.Affine {
	if g.Nodes[node].Instance > 0 {
		node = g.Nodes[node].Parent
	}
	if intoNode, ok := g.FromFileWorld(node); ok {
		return g.Nodes[node].World.Mul(intoNode)
	}
	return vec.Identity
}

// FromFileWorld returns the transform from the world of a node's file to the node's space, which is the same in
// every instance. ok is false for a node that no prefab has moved, for a GPU instance, and for a flattened node.
func (g *Graph) FromFileWorld(node int32) (_ vec.Affine, ok bool) {
	n, inFile := &g.Nodes[node], vec.Identity
	if n.Instance > 0 || !g.isInPrefab(node) {
		return vec.Identity, false
	}
	for at := n.Index; at >= 0; at = n.Source.Nodes[at].Parent {
		inFile = Local(&n.Source.Nodes[at]).Mul(inFile)
	}
	return inFile.Inverse()
}

// isInPrefab reports whether a node is at or below the root of a prefab, or an instance of one.
func (g *Graph) isInPrefab(node int32) bool {
	for ; node != None; node = g.Nodes[node].Parent {
		if g.Nodes[node].local != nil {
			return true
		}
	}
	return false
}
