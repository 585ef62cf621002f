// Package look says how published colliders are drawn: as which triangles, where, and in which colour.
package look

import (
	"slices"

	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Style is a way to draw a collider.
type Style struct {
	Name   string
	Colour [3]uint8 // sRGB
}

// Styles has one style for each type of body, and then those that the constants name. The
// colours are from Okabe and Ito's palette, which stays distinct with colour blindness.
var Styles = []Style{
	{"static", [3]uint8{150, 156, 166}},
	{"kinematic", [3]uint8{86, 180, 233}},
	{"dynamic", [3]uint8{230, 159, 0}},
	{"character", [3]uint8{204, 121, 167}},
	Trigger: {"trigger", [3]uint8{0, 158, 115}},
	Hitbox:  {"hitbox", [3]uint8{213, 94, 0}},
	Trail:   {"clip", [3]uint8{0, 114, 178}},
	Curve:   {"curve", [3]uint8{240, 228, 66}},
	Spawn:   {"spawn", [3]uint8{0, 158, 115}},
	Goal:    {"goal", [3]uint8{213, 94, 0}},

	Link:      {"link", [3]uint8{0, 114, 178}},
	Walkable:  {"walkable", [3]uint8{86, 180, 233}},
	CutOff:    {"cut off", [3]uint8{230, 159, 0}},
	InArea:    {"area", [3]uint8{0, 158, 115}},
	UnderDoor: {"door", [3]uint8{204, 121, 167}},
	Problem:   {"problem", [3]uint8{220, 20, 60}},
}

// Indexes in Styles.
const (
	Trigger = iota + 4 // colliders that block nothing; the last style of a collider
	Hitbox
	Trail // the way that a clip takes an entity; the first style of a line
	Curve
	Spawn
	Goal
	Link // the first style of navigation
	Walkable
	CutOff // from every spawn
	InArea
	UnderDoor
	Problem
)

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
	return vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One).Mul(place(c))
}

// place returns the map from a collider's shape to its entity.
func place(c *sceneconfig.Collider) vec.Affine {
	return vec.TRS(vec.From32(c.Position), vec.QuatFrom32(c.Rotation), vec.From32(c.Scale))
}

// Triangles returns the surface of one of a scene's shapes, wound outward. A mesh's slices are the scene's own.
func Triangles(s *sceneconfig.Scene, index sceneconfig.Index) ([][3]float32, [][3]uint32) {
	shape := &s.Shapes[index]
	if vertices, triangles := s.Triangles(shape); vertices != nil {
		return vertices, triangles
	}
	return Primitive(shape)
}

// Primitive is Triangles for a shape that has no mesh and no heights. It gives nothing for a type that it does not know.
func Primitive(shape *sceneconfig.Shape) ([][3]float32, [][3]uint32) {
	surface := shapes.Named(shape.Type).Surface
	if surface == nil {
		return nil, nil
	}
	return surface(shapes.Lengths{Size: shape.Size, Radius: shape.Radius, Height: shape.Height})
}
