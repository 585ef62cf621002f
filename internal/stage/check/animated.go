package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// checkAnimated warns once of each animated node that leaves a collider behind.
func (c *checker) checkAnimated(layout *Layout) {
	reported := map[int32]bool{}
	for _, p := range c.current(layout.animated) {
		mover, node := c.moverOf(layout, p), c.colliderOf(p).Node
		switch {
		case reported[mover]:
		case mover == node:
			c.warn(diag.AnimatedStatic, mover, "the node is animated, and its collider is static")
		default:
			c.warn(diag.AnimatedStatic, mover, "the node is animated, and the collider of %q is static",
				c.Resolved.Graph.Nodes[node].Path)
		}
		reported[mover] = true
	}
}

// staysBehind reports whether a collider is solid and static, and an animation moves its node.
// A trigger does not count: the look of a pickup often spins or bobs in place.
func (c *checker) staysBehind(layout *Layout, p placed) bool {
	from := c.colliderOf(p)
	if c.entities[p.entity].Body != sceneconfig.Static || !from.Spec.Solid() || c.moverOf(layout, p) == graph.None {
		return false
	}
	n := &c.Resolved.Graph.Nodes[from.Node]
	return !n.Source.Skinned(int(n.Index)) // joints pose such a mesh, and its own node does not move it
}

// moverOf returns the nearest animated node at or above a collider, or graph.None.
func (c *checker) moverOf(layout *Layout, p placed) int32 {
	// A stand-in need not lie below its entity.
	return max(layout.movers[c.colliderOf(p).Node], layout.movers[c.entities[p.entity].Node])
}

// nearestAnimated returns, for each node, the animated one at or above it, or graph.None. It is nil if none is.
func (c *checker) nearestAnimated() (movers []int32) {
	if !c.Authored.Declared.AnyAnimated {
		return nil
	}
	var source *graph.Source
	var animated []int32 // in source, which changes only at a prefab's instance
	isAnimated := func(n *graph.Node) bool {
		if n.Source != source {
			source = n.Source
			animated = source.Animated()
		}
		_, found := slices.BinarySearch(animated, n.Index)
		return found
	}
	nodes := c.Resolved.Graph.Nodes
	for i := range nodes {
		n := &nodes[i]
		if n.Instance == 0 && (isAnimated(n) || isAnimated(n.Written())) {
			if movers == nil {
				movers = slices.Repeat([]int32{graph.None}, len(nodes))
			}
			movers[i] = int32(i)
		} else if movers != nil && n.Parent != graph.None {
			movers[i] = movers[n.Parent]
		}
	}
	return movers
}
