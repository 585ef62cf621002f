package gltf

import (
	"cmp"
	"fmt"
	"slices"
)

// checkScenes drops the roots that a scene holds already: one that it lists twice, and
// one below another. The second needs a sound forest, as a cycle has no top.
func (p *parser) checkScenes(parents []int32, sound bool) {
	f := p.f
	if f.Scene >= len(f.Scenes) {
		p.add(f.outOfRange("/scene", "scene", int32(f.Scene), len(f.Scenes)))
	}
	if f.Scene < 0 && len(f.Scenes) > 0 {
		f.Scene = 0
	}
	listed := make([]int32, len(parents)) // the last scene to list each node, from 1
	var subtrees []subtree                // made on first use
	hasParent := func(node int32) bool { return parents[node] >= 0 }
	for i := range f.Scenes {
		scene := &f.Scenes[i]
		roots := scene.Nodes[:0]
		for k, node := range scene.Nodes {
			switch {
			case p.full():
				return
			case int(node) >= len(parents):
				p.add(f.outOfRange(fmt.Sprintf("/scenes/%d/nodes/%d", i, k), "node", node, len(parents)))
			case listed[node] != int32(i+1):
				listed[node] = int32(i + 1)
				roots = append(roots, node)
			}
		}
		scene.Nodes = roots
		if !sound || !slices.ContainsFunc(roots, hasParent) {
			continue
		}
		if subtrees == nil {
			subtrees = f.subtrees()
		}
		scene.Nodes = topmost(roots, subtrees)
		if i == f.Scene {
			f.detach(scene.Nodes)
		}
	}
}

// subtree is a node and all below it, as a range of the depth-first order.
type subtree struct{ start, end int32 }

// subtrees returns that of each node. Walking up from every root of every scene would take quadratic time.
func (f *File) subtrees() []subtree {
	var order, stack []int32
	for i := range f.Nodes {
		if f.Nodes[i].Parent < 0 {
			stack = append(stack, int32(i))
		}
	}
	out := make([]subtree, len(f.Nodes))
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], f.Nodes[node].Children...)
		out[node] = subtree{int32(len(order)), int32(len(order) + 1)}
		order = append(order, node)
	}
	for _, node := range slices.Backward(order) {
		if parent := f.Nodes[node].Parent; parent >= 0 {
			out[parent].end = max(out[parent].end, out[node].end)
		}
	}
	return out
}

// topmost returns, in their order, the nodes that lie below none of the others.
func topmost(nodes []int32, subtrees []subtree) []int32 {
	byStart := func(a, b int32) int { return cmp.Compare(subtrees[a].start, subtrees[b].start) }
	isBelow := map[int32]bool{}
	end := int32(0)
	for _, node := range slices.SortedFunc(slices.Values(nodes), byStart) {
		isBelow[node] = subtrees[node].start < end
		end = max(end, subtrees[node].end)
	}
	return slices.DeleteFunc(nodes, func(node int32) bool { return isBelow[node] })
}

// detach keeps the parents of the default scene's roots from moving the joints of its skins.
func (f *File) detach(roots []int32) {
	for _, root := range roots {
		f.worlds[root] = f.Nodes[root].local()
	}
}
