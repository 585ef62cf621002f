package check

import (
	"maps"
	"math"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Two poses are the same within these. Rounding may put two that are very near in different
// steps, but a duplicate that was never moved has its original's numbers exactly.
const (
	placeSteps = 1024 // in a metre
	axisSteps  = 4096 // in the length of the longest axis
)

// addSolid notes a solid collider for checkDoubles. Most are alone in their place, and are never hashed in full.
func (c *checker) addSolid(layout *Layout, s spot) {
	first := layout.spots.claim(s)
	if first == nil {
		return
	}
	if !first.isShared {
		first.isShared = true
		layout.addHash(c.hashPlaced(first.placed), first.placed)
	}
	layout.addHash(c.hashPlaced(s.placed), s.placed)
}

func (l *Layout) addHash(hash uint64, p placed) {
	first, taken := l.firstWithHash[hash]
	switch {
	case !taken:
		l.firstWithHash[hash] = p
	case l.sharedHashes[hash] == nil:
		l.sharedHashes[hash] = []placed{first, p}
	default:
		l.sharedHashes[hash] = append(l.sharedHashes[hash], p)
	}
}

// checkDoubles warns of solid colliders that repeat another in the same place. A
// duplicate in Blender has a mesh of its own, so it goes by the shapes and not by the jobs.
func (c *checker) checkDoubles(layout *Layout) {
	for _, hash := range slices.Sorted(maps.Keys(layout.sharedHashes)) {
		// A dynamic body inside another entity has its own warning, which knows of joints and filters.
		var still []placed
		for _, alike := range byEntity(c.current(layout.sharedHashes[hash])) {
			if c.entities[alike[0].entity].Body == sceneconfig.Dynamic {
				c.reportCopies(alike)
			} else {
				still = append(still, alike...)
			}
		}
		c.reportCopies(still)
	}
}

// byEntity splits a list that is in order.
func byEntity(list []placed) (groups [][]placed) {
	for start, end := 0, 0; start < len(list); start = end {
		for end < len(list) && list[end].entity == list[start].entity {
			end++
		}
		groups = append(groups, list[start:end])
	}
	return groups
}

// reportCopies gives one warning for the colliders of a list that repeat its first.
func (c *checker) reportCopies(alike []placed) {
	if len(alike) < 2 {
		return
	}
	original := alike[0]
	copies := slices.DeleteFunc(alike[1:], func(p placed) bool { return !c.repeats(p, original) })
	if len(copies) == 0 {
		return
	}
	others := ""
	if len(copies) > 1 {
		others = ", as with " + text.Count(len(copies)-1, "other collider")
	}
	c.warn(diag.DoubledMesh, c.colliderOf(copies[0]).Node, "its collider repeats that of %q in the same place%s",
		c.Resolved.Graph.Nodes[c.colliderOf(original).Node].Path, others)
}

// hashPosition is equal for any two colliders for which hashPlaced is.
func hashPosition(world *vec.Affine) uint32 {
	var h hasher
	h.addSteps(world.T, placeSteps)
	return uint32(h >> 32)
}

// hashPlaced hashes a collider's pose and filter, and enough of its shape to tell most meshes apart.
func (c *checker) hashPlaced(p placed) uint64 {
	from := c.colliderOf(p)
	world := &c.Resolved.Graph.Nodes[from.Frame].World
	longest := world.M.X.Abs().Max(world.M.Y.Abs()).Max(world.M.Z.Abs()).Largest()
	var h hasher
	h.addSteps(world.T, placeSteps)
	h.addSteps(world.M.X, axisSteps/longest)
	h.addSteps(world.M.Y, axisSteps/longest)
	h.addSteps(world.M.Z, axisSteps/longest)
	h.add(uint64(math.Float32bits(float32(longest))+1<<10) >> 11) // its first 12 bits, rounded
	h.add(uint64(from.Filter))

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
	first, second := c.colliderOf(a), c.colliderOf(b)
	if first.Node == second.Node {
		return false
	}
	return first.Job == second.Job || slices.EqualFunc(c.fitOf(a).Parts, c.fitOf(b).Parts, samePart)
}

func samePart(a, b collider.Part) bool {
	first, second := a.Shape.Mesh, b.Shape.Mesh
	a.Shape.Mesh, b.Shape.Mesh = nil, nil
	if a != b || first == nil || second == nil {
		return a == b && first == second
	}
	return slices.Equal(first.Vertices, second.Vertices) && slices.Equal(first.Triangles, second.Triangles)
}
