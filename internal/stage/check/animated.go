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
		mover, node, entity := c.moverOf(layout, p), c.colliderOf(p).Node, &c.entities[p.entity]
		switch {
		case reported[mover]:
		case entity.Body == sceneconfig.Kinematic:
			c.warn(diag.AnimatedStatic, mover, "the node is animated, and its collision stays fixed to the entity %q",
				c.Resolved.Graph.Nodes[entity.Node].Path)
		case mover == node:
			c.warn(diag.AnimatedStatic, mover, "the node is animated, and its collider is static")
		default:
			c.warn(diag.AnimatedStatic, mover, "the node is animated, and the collider of %q is static",
				c.Resolved.Graph.Nodes[node].Path)
		}
		reported[mover] = true
	}
}

// staysBehind reports whether an animation moves the node of a solid collider, and not its body.
// A trigger does not count: the look of a pickup often spins or bobs in place. Nor does a part of
// a body that physics moves, such as a wheel.
func (c *checker) staysBehind(layout *Layout, p placed) bool {
	from, entity, mover := c.colliderOf(p), &c.entities[p.entity], c.moverOf(layout, p)
	movesAPart := mover != layout.movers[entity.Node]
	isLeft := entity.Body == sceneconfig.Static || entity.Body == sceneconfig.Kinematic && movesAPart
	if mover == graph.None || !isLeft || !from.Spec.Solid() {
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
	nodes := c.Resolved.Graph.Nodes
	for i := range nodes {
		n := &nodes[i]
		if n.IsAnimated() {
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
