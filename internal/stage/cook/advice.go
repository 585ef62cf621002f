package cook

import (
	"fmt"
	"math"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
	"ksbuild/sceneconfig"
)

// What makes cooking worth a note.
const (
	denseTriangles = 50_000
	hugeLength     = 500 // metres; PhysX warns of longer edges
	manySeams      = 8
	// partsLookedAt keeps the search for seams from costing a large level any time.
	partsLookedAt = 2048
)

// advise adds one note if cooking would help a level much, unless its project has decided against it.
func (c *cooker) advise() {
	if c.Resolved.IsPrefab || c.Asked != nil || c.Authored.Declared.Project.Settings.Has(keys.Cooking) {
		return
	}
	if node, reason := c.reasonToCook(); reason != "" {
		c.Resolved.ReportNode(c.diags, diag.Uncooked, node, "%s", reason)
	}
}

func (c *cooker) reasonToCook() (node int32, reason string) {
	floors := map[[2]vec.V3]bool{} // the top edges of the pieces so far
	boxes := meshBoxes{}
	measured := map[scaledMesh]bool{} // those whose triangles are known not to be huge
	seams, looked := 0, 0
	anyDense := slices.ContainsFunc(c.Built.Fits, func(fit build.Fit) bool {
		return fit.Collider != nil && trianglesOf(&fit.Collider.Parts[0]) >= denseTriangles
	})
	for ref := range c.serverParts(0) {
		part, from := c.part(ref)
		isFlatSided := part.Shape.Type == collider.TriangleMesh || part.Shape.Type == collider.Box
		if !isFlatSided || !from.Spec.Solid() || c.asAuthored[from.Node] || c.Resolved.Entities[ref.entity].Body != sceneconfig.Static {
			continue
		}
		if triangles := trianglesOf(part); triangles >= denseTriangles {
			return from.Node, fmt.Sprintf("the mesh collides with all its %d triangles; cooking would simplify it", triangles)
		}
		looked++
		if looked > partsLookedAt && !anyDense {
			break
		}
		if looked > partsLookedAt {
			continue
		}
		lo, hi := boxes.of(part)
		if mesh := (scaledMesh{part.Shape.Mesh, part.Scale}); hi.Sub(lo).Len() > hugeLength && !measured[mesh] {
			if hasHugeTriangles(part) {
				return from.Node, "the mesh has triangles so large that characters sink into them; cooking would split them"
			}
			measured[mesh] = true
		}
		for _, edge := range topEdges(lo, hi, c.poseOf(ref)) {
			if back := [2]vec.V3{edge[1], edge[0]}; floors[back] && back != edge {
				seams++
			}
			floors[edge] = true
		}
		if seams >= manySeams {
			return from.Node, "this and other pieces meet at seams, on which bodies hop and catch; cooking would join them"
		}
	}
	return 0, ""
}

type scaledMesh struct {
	mesh  *collider.Mesh
	scale [3]float64
}

// meshBoxes spares the copies of a mesh a search for its bounds.
type meshBoxes map[*collider.Mesh][2]vec.V3

// of returns the bounds of a part at its scale, before it is turned and moved.
func (b meshBoxes) of(part *collider.Part) (lo, hi vec.V3) {
	box, known := b[part.Shape.Mesh]
	if !known || part.Shape.Mesh == nil {
		unplaced := collider.Part{Shape: part.Shape, Scale: vec.One.To64(), Rotation: vec.NoRotation.To64()}
		lo, hi := unplaced.Bounds()
		box = [2]vec.V3{vec.From64(lo), vec.From64(hi)}
		b[part.Shape.Mesh] = box
	}
	scale := scaling(part.Scale)
	from, to := scale.Apply(box[0]), scale.Apply(box[1])
	return from.Min(to), from.Max(to)
}

func hasHugeTriangles(part *collider.Part) bool {
	if part.Shape.Type != collider.TriangleMesh {
		return false
	}
	return toSurface(part.Shape.Mesh, nil).Transformed(scaling(part.Scale)).LongestEdge() > hugeLength
}

// topEdges returns the four edges of the top of a box in the world, to the nearest 2 cm.
// They run round it, so those of two pieces side by side run against each other.
func topEdges(lo, hi vec.V3, pose vec.Affine) (edges [4][2]vec.V3) {
	corner := func(x, z float64) vec.V3 {
		p := pose.Apply(vec.V3{X: x, Y: hi.Y, Z: z}).Scale(50)
		return vec.V3{X: math.Round(p.X), Y: math.Round(p.Y), Z: math.Round(p.Z)}
	}
	corners := [4]vec.V3{corner(lo.X, lo.Z), corner(hi.X, lo.Z), corner(hi.X, hi.Z), corner(lo.X, hi.Z)}
	for k, from := range corners {
		edges[k] = [2]vec.V3{from, corners[(k+1)%4]}
	}
	return edges
}
