package shapes_test

import (
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/geom/shapes"
	"ksbuild/sceneconfig"
)

func TestTheTableMatchesThePublicConstants(t *testing.T) {
	for number, name := range map[collider.Type]sceneconfig.ShapeType{
		collider.Box:          sceneconfig.Box,
		collider.Sphere:       sceneconfig.Sphere,
		collider.Capsule:      sceneconfig.Capsule,
		collider.Cylinder:     sceneconfig.Cylinder,
		collider.Cone:         sceneconfig.Cone,
		collider.Convex:       sceneconfig.Convex,
		collider.TriangleMesh: sceneconfig.TriangleMesh,
		collider.Plane:        sceneconfig.Plane,
		collider.Decompose:    "decompose",
		collider.Auto:         "auto",
	} {
		found, ok := shapes.Number[collider.Type](string(name))
		if !ok || found != number || shapes.Of(number) != shapes.Named(name) {
			t.Errorf("%q is number %d in the table, and %d in package collider", name, found, number)
		}
	}
	if shapes.Named("torus").Published() || shapes.Of(collider.Type(200)).Published() {
		t.Error("a type that is not in the table can be published")
	}
}

// The tools draw, diff and export any type that passes this, with no case of their own.
func TestEveryPublishedTypeHasTriangles(t *testing.T) {
	for _, name := range shapes.Names((*shapes.Type).Published) {
		facts := shapes.Named(name)
		if facts.HasMesh() || facts.Cooked { // Scene.Triangles gives theirs
			continue
		}
		if facts.Surface == nil {
			t.Fatalf("%s has neither a mesh nor a surface", name)
		}
		if _, triangles := facts.Surface(shapes.Lengths{Size: [3]float32{1, 2, 3}, Radius: 1, Height: 3}); len(triangles) == 0 {
			t.Errorf("%s has no triangles", name)
		}
	}
}
