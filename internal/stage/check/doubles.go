package check

import (
	"maps"
	"math"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// Two poses are the same within these. Rounding may put two that are very near in different
// steps, but a duplicate that was never moved has its original's numbers exactly.
const (
	placeSteps = 1024 // in a metre
	axisSteps  = 4096 // in the length of the longest axis
)

// placed is a collider of an entity.
type placed struct {
	entity int32
	from   *resolve.Collider
}

// double is the copies of one collider.
type double struct {
	firstCopy int32 // a node
	copies    int
}

// checkDoubles warns of solid colliders that repeat another in the same place. A
// duplicate in Blender has a mesh of its own, so it goes by the shapes and not by the jobs.
func (c *checker) checkDoubles() {
	originals := make(map[uint64]placed, len(c.entities)) // by hash
	doubles := map[int32]*double{}                        // by the original's node
	for e := range c.serverEntities() {
		colliders := c.entities[e].Colliders
		for i := range colliders {
			this := placed{e, &colliders[i]}
			if !this.from.Spec.Solid() || c.fitOf(this) == nil || c.Resolved.Flawed(this.from.Node) {
				continue
			}
			hash := c.hashPlaced(this)
			original, taken := originals[hash]
			if !taken {
				originals[hash] = this
				continue
			}
			if !c.repeats(this, original) {
				continue
			}
			if doubles[original.from.Node] == nil {
				doubles[original.from.Node] = &double{firstCopy: this.from.Node}
			}
			doubles[original.from.Node].copies++
		}
	}
	for _, original := range slices.Sorted(maps.Keys(doubles)) {
		d, others := doubles[original], ""
		if d.copies > 1 {
			others = ", as with " + text.Count(d.copies-1, "other collider")
		}
		c.warn(diag.DoubledMesh, d.firstCopy, "its collider repeats that of %q in the same place%s",
			c.Resolved.Graph.Nodes[original].Path, others)
	}
}

func (c *checker) fitOf(p placed) *collider.Collider { return c.Built.Fits[p.from.Job].Collider }

// hashPlaced hashes a collider's pose and filter, and enough of its shape to tell most meshes apart.
func (c *checker) hashPlaced(p placed) uint64 {
	world := &c.Resolved.Graph.Nodes[p.from.Frame].World
	longest := world.M.X.Abs().Max(world.M.Y.Abs()).Max(world.M.Z.Abs()).Largest()
	var h hasher
	h.addSteps(world.T, placeSteps)
	h.addSteps(world.M.X, axisSteps/longest)
	h.addSteps(world.M.Y, axisSteps/longest)
	h.addSteps(world.M.Z, axisSteps/longest)
	h.add(uint64(math.Float32bits(float32(longest))+1<<10) >> 11) // its first 12 bits, rounded
	h.add(uint64(p.from.Filter))

	part := &c.fitOf(p).Parts[0]
	h.add(uint64(part.Shape.Type))
	h.addSteps(vec.From64(part.Position), placeSteps)
	if mesh := part.Shape.Mesh; mesh != nil {
		h.add(uint64(len(mesh.Triangles)))
		h.addSteps(vec.From32(mesh.Vertices[0]), placeSteps)
		h.addSteps(vec.From32(mesh.Vertices[len(mesh.Vertices)/2]), placeSteps)
	} else {
		h.addSteps(vec.From32(part.Shape.Size), placeSteps)
		h.addSteps(vec.V3{X: float64(part.Shape.Radius), Y: float64(part.Shape.Height)}, placeSteps)
	}
	return uint64(h)
}

type hasher uint64

func (h *hasher) add(word uint64) {
	mixed := (uint64(*h) ^ word) * 0x9e3779b97f4a7c15
	*h = hasher(mixed ^ mixed>>29)
}

// addSteps adds a vector in whole steps, whose edges are away from round numbers.
func (h *hasher) addSteps(v vec.V3, steps float64) {
	v = v.Scale(steps)
	h.add(math.Float64bits(math.Floor(v.X + 0.37)))
	h.add(math.Float64bits(math.Floor(v.Y + 0.37)))
	h.add(math.Float64bits(math.Floor(v.Z + 0.37)))
}

// repeats reports whether a collider is a needless copy of another with its hash.
func (c *checker) repeats(a, b placed) bool {
	if a.from.Node == b.from.Node || a.from.Spec.Existence != b.from.Spec.Existence {
		return false
	}
	// A body that starts inside another has its own warning, which knows of joints and filters.
	isDynamic := c.entities[a.entity].Body == sceneconfig.Dynamic || c.entities[b.entity].Body == sceneconfig.Dynamic
	if a.entity != b.entity && isDynamic {
		return false
	}
	return a.from.Job == b.from.Job || slices.EqualFunc(c.fitOf(a).Parts, c.fitOf(b).Parts, samePart)
}

func samePart(a, b collider.Part) bool {
	first, second := a.Shape.Mesh, b.Shape.Mesh
	a.Shape.Mesh, b.Shape.Mesh = nil, nil
	if a != b || first == nil || second == nil {
		return a == b && first == second
	}
	return slices.Equal(first.Vertices, second.Vertices) && slices.Equal(first.Triangles, second.Triangles)
}
