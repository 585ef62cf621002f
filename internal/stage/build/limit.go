package build

import (
	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// A file's own limits count each mesh once. These are on what a level makes of them
// beyond that, since a node of a few bytes can ask for a copy of any mesh.
const (
	MaxCopiedTriangles = 40_000_000 // about 1 GB
	maxExtraParts      = 4_000_000
)

// BendNoise is the shear, or the difference between scales, that collider.Placer ignores.
const BendNoise = 1e-5

// Distortion is equal for two linear maps that differ only by a turn, and so can share a baked mesh.
type Distortion struct {
	lengths, slants [3]float32 // the dot products of the axes
}

// DistortionOf returns that of a map.
func DistortionOf(m *vec.M3) Distortion {
	lengths := vec.V3{X: m.X.Dot(m.X), Y: m.Y.Dot(m.Y), Z: m.Z.Dot(m.Z)}
	slants := vec.V3{X: m.X.Dot(m.Y), Y: m.Y.Dot(m.Z), Z: m.Z.Dot(m.X)}
	return Distortion{lengths.To32(), slants.Denoised().To32()}
}

// IsSheared reports whether a map's axes are not at right angles.
func IsSheared(m *vec.M3) bool {
	slanted := func(a, b vec.V3) bool {
		dot := a.Dot(b)
		return dot*dot > BendNoise*BendNoise*a.Dot(a)*b.Dot(b)
	}
	return slanted(m.X, m.Y) || slanted(m.Y, m.Z) || slanted(m.Z, m.X)
}

// mayCopy counts triangles that are about to be copied, and reports whether the level is still within its limit.
func (b *Builder) mayCopy(triangles int) bool {
	return b.copied.Add(int64(triangles)) <= MaxCopiedTriangles
}

// ReportCopies says that the level has passed its limit at a node.
func ReportCopies(resolved *resolve.Scene, node int32, diags *diag.List) *diag.Diagnostic {
	return resolved.ReportNode(diags, diag.TooLarge, node,
		"with this node, the copies that the level needs of its meshes pass the limit of %d triangles", MaxCopiedTriangles)
}

// jobsFit counts the meshes that the jobs from first on would keep, apart from the first use of each.
func (b *Builder) jobsFit(resolved *resolve.Scene, first int, diags *diag.List) bool {
	for j := first; j < len(resolved.Jobs); j++ {
		job := &resolved.Jobs[j]
		if _, isBuilt := b.memo.Load(memoKey{job.Key, job.Request}); isBuilt || job.Request.Type != collider.TriangleMesh {
			continue
		}
		for i := range job.Pieces {
			piece := &job.Pieces[i]
			_, isCopy := b.kept.LoadOrStore(sourceMesh{piece.Source, piece.Mesh()}, nil)
			if isCopy && !b.mayCopy(piece.Source.TriangleCount(piece.Mesh())) {
				ReportCopies(resolved, piece.Node, diags).
					Fix("give each mesh its own `collider: mesh`, so that instances share it, or use a simpler collider")
				return false
			}
		}
	}
	return true
}

type sourceMesh struct {
	file *graph.Source
	mesh int
}

// placementsFit counts the parts and the meshes that placing the entities from first on would make.
func (b *Builder) placementsFit(scene *Scene, resolved *resolve.Scene, first int, diags *diag.List) bool {
	type bake struct {
		job int32
		Distortion
	}
	baked := map[bake]bool{}
	costs := make([]placementCost, len(scene.Fits))
	for j, fit := range scene.Fits {
		costs[j] = costOf(fit.Collider)
	}
	extraParts := 0
	for _, e := range resolved.Entities[first:] {
		for i := range e.Colliders {
			c := &e.Colliders[i]
			cost, axes := &costs[c.Job], &resolved.Graph.Nodes[c.Frame].World.M
			if extraParts += cost.extraParts; extraParts > maxExtraParts {
				resolved.ReportNode(diags, diag.TooLarge, c.Node,
					"with this node, decompositions add more than the limit of %d parts", maxExtraParts).
					Fix("lower collider.maxParts, or use a simpler collider")
				return false
			}
			triangles := cost.ifScaled
			if IsSheared(axes) || axes.Det() == 0 {
				triangles = cost.ifSheared
			}
			if triangles == 0 {
				continue
			}
			key := bake{c.Job, DistortionOf(axes)}
			if !baked[key] && !b.mayCopy(triangles) {
				ReportCopies(resolved, c.Node, diags).
					Fix("instances share a mesh unless they are sheared; apply the uneven scale of the group above them")
				return false
			}
			baked[key] = true
		}
	}
	return true
}

// placementCost is what one more placement of a collider can add.
type placementCost struct {
	extraParts          int
	ifScaled, ifSheared int // triangles
}

func costOf(c *collider.Collider) (cost placementCost) {
	if c == nil {
		return cost
	}
	const boxTriangles, roundTriangles = 12, 2 * collider.DefaultMaxVertices // as hulls
	cost.extraParts = len(c.Parts) - 1
	for i := range c.Parts {
		switch shape := &c.Parts[i].Shape; {
		case shape.Type == collider.Box:
			cost.ifSheared += boxTriangles
		case shape.Mesh == nil:
			cost.ifSheared += roundTriangles
		case shape.Type == collider.Cone, shape.Type == collider.Cylinder: // each size has a mesh of its own
			cost.ifScaled += len(shape.Mesh.Triangles)
			fallthrough
		default:
			cost.ifSheared += len(shape.Mesh.Triangles)
		}
	}
	return cost
}
