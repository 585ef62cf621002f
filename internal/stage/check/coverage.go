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
				"the mesh has no collision: %q has only its marked colliders, and they are far from much of it",
				c.pathOf(e))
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
		out.base = min(out.base, out.bottomOf(box))
	}
}

// holdsBounds reports whether a node's mesh is plainly near one box. Most are, and so are never read.
func (c *cover) holdsBounds(n *graph.Node, toEntity *vec.Affine) bool {
	lo, hi, declared := n.Source.DeclaredBounds(int(n.Raw().Mesh))
	if !declared {
		return false
	}
	mesh := transformed(vec.From32(lo), vec.From32(hi), toEntity)
	reach := c.reachAt(c.bottomOf(mesh))
	return c.holds(&mesh, reach)
}

// bottomOf returns the height of a box's lowest corner.
func (c *cover) bottomOf(box bvh.Box) float64 {
	lo, hi := vec.From32(box.Lo), vec.From32(box.Hi)
	return (c.up.Dot(lo.Add(hi)) - c.up.Abs().Dot(hi.Sub(lo))) / 2
}

func (c *cover) reachAt(height float64) float32 {
	if height-c.base > headHeight {
		return reachOverhead
	}
	return reachAtFoot
}

// misses reports whether a quarter or more of some points are out of reach.
func (c *cover) misses(points []vec.V3, toEntity *vec.Affine) bool {
	missed := 0
	for _, p := range points {
		p = toEntity.Apply(p)
		at := [3]float32{float32(p.X), float32(p.Y), float32(p.Z)}
		if !c.holds(&bvh.Box{Lo: at, Hi: at}, c.reachAt(c.up.Dot(p))) {
			missed++
		}
	}
	return missed > 0 && 4*missed >= len(points)
}

// holds reports whether all of a region is within reach of one box.
func (c *cover) holds(region *bvh.Box, reach float32) bool {
	if len(c.boxes) > fewBoxes {
		return c.treeHolds(*region, reach)
	}
	for i := range c.boxes {
		if isWithin(region, &c.boxes[i], reach) {
			return true
		}
	}
	return false
}

func (c *cover) treeHolds(region bvh.Box, reach float32) (found bool) {
	if c.tree == nil {
		c.tree = bvh.New(c.boxes)
	}
	corner, margin := vec.From32(region.Lo), vec.One.Scale(float64(reach))
	c.tree.Query(bvh.Around(corner.Sub(margin), corner.Add(margin)), func(i int32) bool {
		found = isWithin(&region, &c.boxes[i], reach)
		return !found
	})
	return found
}

// isWithin reports whether a region sticks out of a box by no more than reach, along every axis.
func isWithin(region, box *bvh.Box, reach float32) bool {
	for axis := range 3 {
		if box.Lo[axis]-region.Lo[axis] > reach || region.Hi[axis]-box.Hi[axis] > reach {
			return false
		}
	}
	return true
}
