package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// checkAnimated warns of each animated node that leaves a solid, static collider behind.
// A trigger is not reported: the look of a pickup often spins or bobs in place.
func (c *checker) checkAnimated() {
	movers := c.nearestAnimated()
	if movers == nil {
		return
	}
	reported := map[int32]bool{}
	for e := range c.serverEntities() {
		entity := &c.entities[e]
		if entity.Body != sceneconfig.Static {
			continue
		}
		for i := range entity.Colliders {
			from := &entity.Colliders[i]
			mover := max(movers[from.Node], movers[entity.Node]) // a stand-in need not lie below its entity
			if mover == graph.None || reported[mover] || !from.Spec.Solid() || c.followsSkin(from) {
				continue
			}
			reported[mover] = true
			if mover == from.Node {
				c.warn(diag.AnimatedStatic, mover, "the node is animated, and its collider is static")
			} else {
				c.warn(diag.AnimatedStatic, mover, "the node is animated, and the collider of %q is static",
					c.Resolved.Graph.Nodes[from.Node].Path)
			}
		}
	}
}

// followsSkin reports whether a collider's mesh is posed by joints, which its own node does not move.
func (c *checker) followsSkin(from *resolve.Collider) bool {
	n := &c.Resolved.Graph.Nodes[from.Node]
	return n.Source.Skinned(int(n.Index))
}

// nearestAnimated returns, for each node, the animated one at or above it, or graph.None. It is nil if none is.
func (c *checker) nearestAnimated() (movers []int32) {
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
