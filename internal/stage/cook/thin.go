package cook

import (
	"ksbuild/collider"
	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// thinnest is in metres. After a fall of 2 m, a step at 60 Hz takes a body 10 cm, and one
// that is under twice as thick can end up with its middle behind a floor of triangles.
const thinnest = 0.2

// guardThinBodies gives continuous collision detection to each thin dynamic body that names no mode.
func (c *cooker) guardThinBodies(first int) {
	hulls := map[*collider.Mesh]float64{}
	for i := first; i < len(c.out.Entities); i++ {
		e, cooked := &c.Resolved.Entities[i], &c.out.Entities[i]
		namesMode := e.Spec.Settings.Get(keys.CollisionDetection) != nil
		if e.Body != sceneconfig.Dynamic || cooked.Body == nil || namesMode || c.asAuthored[e.Node] {
			continue
		}
		thickest := 0.0
		for j, from := range cooked.From {
			if from.Spec.Solid() {
				thickest = max(thickest, thicknessOf(&cooked.Parts[j], hulls))
			}
		}
		if thickest > 0 && thickest < thinnest {
			cooked.Body = new(*cooked.Body)
			cooked.Body.CollisionDetection = "continuous"
			c.thinBodies++
		}
	}
}

// thicknessOf remembers that of each hull in known.
func thicknessOf(part *collider.Part, known map[*collider.Mesh]float64) float64 {
	unturned := collider.Part{Shape: part.Shape, Scale: part.Scale, Rotation: vec.NoRotation.To64()}
	lo, hi := unturned.Bounds()
	alongAxes := vec.From64(hi).Sub(vec.From64(lo)).Smallest()
	if part.Shape.Type != collider.Convex {
		return alongAxes
	}
	mesh := part.Shape.Mesh
	if _, ok := known[mesh]; !ok {
		known[mesh], _ = (&hull.Hull{Vertices: mesh.Vertices, Triangles: mesh.Triangles}).Extent()
	}
	return min(alongAxes, known[mesh]*vec.From64(part.Scale).Largest())
}
