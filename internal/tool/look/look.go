// Package look says how published colliders are drawn: as which triangles, where, and in which colour.
package look

import (
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Style is a way to draw a collider.
type Style struct {
	Name   string
	Colour [3]uint8 // sRGB
}

// Styles has one style for each type of body, and one for triggers. The colours
// are from Okabe and Ito's palette, which stays distinct with colour blindness.
var Styles = []Style{
	{"static", [3]uint8{150, 156, 166}}, {"kinematic", [3]uint8{86, 180, 233}}, {"dynamic", [3]uint8{230, 159, 0}},
	{"character", [3]uint8{204, 121, 167}}, {"trigger", [3]uint8{0, 158, 115}},
}

// Trigger is the index in Styles of colliders that block nothing.
const Trigger = 4

// StyleOf returns a collider's index in Styles.
func StyleOf(e *sceneconfig.Entity, c *sceneconfig.Collider) int {
	return StyleFor(e.BodyType(), !c.Trigger && c.Simulation)
}

// StyleFor returns the index in Styles for a collider of a body.
func StyleFor(body sceneconfig.BodyType, blocks bool) int {
	if !blocks {
		return Trigger
	}
	return max(0, slices.IndexFunc(Styles, func(s Style) bool { return s.Name == string(body) }))
}

// Transform returns the map from a collider's shape to the world.
func Transform(e *sceneconfig.Entity, c *sceneconfig.Collider) vec.Affine {
	return vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One).
		Mul(vec.TRS(vec.From32(c.Position), vec.QuatFrom32(c.Rotation), vec.From32(c.Scale)))
}

// planeSize is how much of an endless plane is drawn, in metres.
const planeSize = 40

// Triangles returns the surface of one of a scene's shapes, wound outward. A mesh's slices are the scene's own.
func Triangles(s *sceneconfig.Scene, index sceneconfig.Index) ([][3]float32, [][3]uint32) {
	shape := &s.Shapes[index]
	if shape.Mesh != sceneconfig.None {
		return s.Meshes[shape.Mesh].Vertices, s.Meshes[shape.Mesh].Triangles
	}
	return Primitive(shape)
}

// Primitive is Triangles for a shape that has no mesh. It gives nothing for a type that it does not know.
func Primitive(shape *sceneconfig.Shape) ([][3]float32, [][3]uint32) {
	switch shape.Type {
	case sceneconfig.Box:
		return box(vec.From32(shape.Size).Scale(0.5))
	case sceneconfig.Sphere, sceneconfig.Capsule:
		return capsule(float64(shape.Radius), max(0, float64(float64(shape.Height)/2)-float64(shape.Radius)))
	case sceneconfig.Plane:
		const h = planeSize / 2
		return [][3]float32{{-h, 0, -h}, {-h, 0, h}, {h, 0, h}, {h, 0, -h}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}}
	}
	return nil, nil
}

func box(half vec.V3) (vertices [][3]float32, triangles [][3]uint32) {
	for i := range 8 {
		vertices = append(vertices, half.Mul(vec.V3{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)}).To32())
	}
	for _, q := range [][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		triangles = append(triangles, [3]uint32{q[0], q[1], q[2]}, [3]uint32{q[0], q[2], q[3]})
	}
	return vertices, triangles
}

// capsule joins rings from the top pole down. reach is from the centre to a cap's centre.
func capsule(radius, reach float64) (vertices [][3]float32, triangles [][3]uint32) {
	const sides, bands = 16, 8
	ring := func(band int, y float64) {
		across, up := vec.Circle(band, 2*bands)
		for i := range sides {
			sin, cos := vec.Circle(i, sides)
			vertices = append(vertices, vec.V3{X: float64(sin * across), Y: up, Z: float64(cos * across)}.Scale(radius).Add(vec.V3{Y: y}).To32())
		}
	}
	for band := 1; band < bands; band++ {
		if band <= bands/2 {
			ring(band, reach)
		}
		if band > bands/2 || band == bands/2 && reach > 0 {
			ring(band, -reach)
		}
	}
	top := uint32(len(vertices))
	vertices = append(vertices, vec.V3{Y: reach + radius}.To32(), vec.V3{Y: -reach - radius}.To32())
	for i := range uint32(sides) {
		next := (i + 1) % sides
		triangles = append(triangles, [3]uint32{top, i, next}, [3]uint32{top + 1, top - sides + next, top - sides + i})
		for row := uint32(0); row+sides < top; row += sides {
			triangles = append(triangles, [3]uint32{row + i, row + sides + i, row + sides + next}, [3]uint32{row + i, row + sides + next, row + next})
		}
	}
	return vertices, triangles
}
