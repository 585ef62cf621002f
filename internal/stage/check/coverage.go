package check

import (
	"math"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
)

// How far, in metres, a mesh that is only for show may stick out of its entity's colliders.
// More may hang overhead, where nobody walks, as a tree's crown does around its trunk.
const (
	reachAtFoot   = 1
	reachOverhead = 5
	headHeight    = 2.5
)

// fewBoxes is how many are quicker to scan than to put in a tree.
const fewBoxes = 16

// cover is the boxes around an entity's solid parts, in its unscaled space.
type cover struct {
	boxes []bvh.Box
	tree  *bvh.Tree // made on first use
	up    vec.V3    // the world's
	base  float64   // how high the lowest box starts
}

// checkCoverage warns of the meshes that a marked collider has replaced and is nowhere near.
func (c *checker) checkCoverage(e int32, s *survey) {
	if len(c.entities[e].ForShow) == 0 {
		return
	}
	pose := c.built[e].Pose()
	c.fillCover(e, &pose, s)
	if len(s.cover.boxes) == 0 { // the collider has failed, and been reported
		return
	}
	for _, node := range c.entities[e].ForShow {
		n := &c.Resolved.Graph.Nodes[node]
		if n.Source.Skinned(int(n.Index)) { // a character's collider is not meant to hold its rest pose
			continue
		}
		toEntity := n.World.Within(pose)
		if s.cover.holdsBounds(n, &toEntity) {
			continue
		}
		if s.cover.misses(c.pointsOn(node), &toEntity) {
			c.warn(diag.UncoveredMesh, c.Resolved.MeshHolder(node),
				"the mesh has no collision: %q has only its marked colliders, and they are far from much of it", c.pathOf(e))
		}
	}
}

func (c *checker) fillCover(e int32, pose *vec.Affine, s *survey) {
	const endless = 1e9
	built, out := &c.built[e], &s.cover
	*out = cover{boxes: out.boxes[:0], up: pose.M.Transpose().Y, base: math.Inf(1)}
	for i, from := range built.From {
		if !from.Spec.Solid() {
			continue
		}
		part := &built.Parts[i]
		lo, hi := vec.V3{X: -endless, Z: -endless}, vec.V3{X: endless, Z: endless}
		if !shapes.Of(part.Shape.Type).Endless {
			lo, hi = s.bounds(part, from.Job)
		}
		within := vec.TRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation), vec.One)
		box := transformed(lo, hi, &within)
		out.boxes = append(out.boxes, box)

		lo, hi = vec.From32(box.Lo), vec.From32(box.Hi)
		bottom := out.up.Dot(lo.Add(hi)) - out.up.Abs().Dot(hi.Sub(lo))
		out.base = min(out.base, bottom/2)
	}
}

// holdsBounds reports whether a node's mesh is plainly near one box. Most are, and so are never read.
func (c *cover) holdsBounds(n *graph.Node, toEntity *vec.Affine) bool {
	lo, hi, declared := n.Source.DeclaredBounds(int(n.Raw().Mesh))
	if !declared {
		return false
	}
	mesh := transformed(vec.From32(lo), vec.From32(hi), toEntity)
	holds := func(box *bvh.Box) bool {
		return isNear(box, vec.From32(mesh.Lo), reachAtFoot) && isNear(box, vec.From32(mesh.Hi), reachAtFoot)
	}
	return c.any(mesh, holds)
}

// misses reports whether a quarter or more of some points are out of reach.
func (c *cover) misses(points []vec.V3, toEntity *vec.Affine) bool {
	missed := 0
	for _, p := range points {
		p = toEntity.Apply(p)
		reach := float64(reachAtFoot)
		if c.up.Dot(p)-c.base > headHeight {
			reach = reachOverhead
		}
		around := bvh.Around(p.Sub(vec.One.Scale(reach)), p.Add(vec.One.Scale(reach)))
		if !c.any(around, func(box *bvh.Box) bool { return isNear(box, p, reach) }) {
			missed++
		}
	}
	return missed > 0 && 4*missed >= len(points)
}

// any reports whether a box passes a test. It may pass over those that do not touch a region.
func (c *cover) any(region bvh.Box, test func(*bvh.Box) bool) (found bool) {
	if len(c.boxes) <= fewBoxes {
		for i := 0; i < len(c.boxes) && !found; i++ {
			found = test(&c.boxes[i])
		}
		return found
	}
	if c.tree == nil {
		c.tree = bvh.New(c.boxes)
	}
	c.tree.Query(region, func(i int32) bool {
		found = test(&c.boxes[i])
		return !found
	})
	return found
}

// isNear reports whether a point is within reach of a box along every axis.
func isNear(box *bvh.Box, p vec.V3, reach float64) bool {
	return vec.From32(box.Lo).Sub(p).Max(p.Sub(vec.From32(box.Hi))).Largest() <= reach
}
