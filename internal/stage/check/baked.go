package check

import (
	"maps"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// What the copies below one group may add before they are a fault. A few sheared props are ordinary.
const (
	mostBakedMeshes    = 20
	mostBakedTriangles = 20_000
)

// bakedCopy is equal for the instances that are sheared alike, and so share a copy of their mesh.
type bakedCopy struct {
	group, job int32
	build.Distortion
}

// checkBakedCopies warns of the groups whose uneven scale keeps many instances from sharing a mesh.
func (c *checker) checkBakedCopies(layout *Layout) {
	type waste struct{ meshes, triangles int }
	wasted := map[int32]waste{} // by group
	seen := map[bakedCopy]bool{}
	hasFirst := map[[2]int32]bool{} // by group and job: one mesh is needed in any case
	for _, p := range c.current(layout.sheared) {
		if layout.unevenGroups == nil {
			layout.unevenGroups = c.unevenAncestors()
		}
		from := c.colliderOf(p)
		group := layout.unevenGroups[from.Frame]
		baked := bakedCopy{group, from.Job, build.DistortionOf(&c.Resolved.Graph.Nodes[from.Frame].World.M)}
		if group == graph.None || seen[baked] {
			continue
		}
		seen[baked] = true
		if hasFirst[[2]int32{group, from.Job}] {
			wasted[group] = waste{wasted[group].meshes + 1, wasted[group].triangles + c.bakedTriangles(from)}
		}
		hasFirst[[2]int32{group, from.Job}] = true
	}
	for _, group := range slices.Sorted(maps.Keys(wasted)) {
		if w := wasted[group]; w.meshes >= mostBakedMeshes || w.meshes > 1 && w.triangles >= mostBakedTriangles {
			c.warn(diag.BakedCopies, group,
				"its uneven scale shears the instances below it, which adds %d baked copies of their meshes",
				w.meshes)
		}
	}
}

// bakedTriangles returns the size of a sheared collider. A primitive becomes a hull, which is taken for a box's.
func (c *checker) bakedTriangles(from *resolve.Collider) int {
	const ofBox = 12
	_, triangles := build.Count(c.Built.Fits[from.Job].Collider.Parts)
	return max(triangles, ofBox)
}

// unevenAncestors returns, for each node, the nearest above it whose scale differs by axis, or graph.None.
func (c *checker) unevenAncestors() []int32 {
	nodes := c.Resolved.Graph.Nodes
	groups := slices.Repeat([]int32{graph.None}, len(nodes))
	for i := range int32(len(nodes)) {
		if nodes[i].End == i+1 {
			continue
		}
		group := groups[i]
		if local := nodes[i].Local(); isUneven(&local.M) {
			group = i
		}
		for child := range c.Resolved.Graph.Children(i) {
			groups[child] = group
		}
	}
	return groups
}

func isUneven(m *vec.M3) bool {
	scale := vec.V3{X: m.X.Len(), Y: m.Y.Len(), Z: m.Z.Len()}
	return scale.Largest()-scale.Smallest() > build.BendNoise*scale.Largest()
}
