package jsonschema

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSceneSchemaCarriesDefaults(t *testing.T) {
	defs := viaJSON(t, Scene()["$defs"]).(map[string]any)
	for name, want := range map[string]any{
		"Entity.rotation":         []int{0, 0, 0, 1},
		"Entity.colliders":        []int{},
		"Body.gravityFactor":      1,
		"Body.collisionDetection": "discrete",
		"Collider.query":          true,
		"Collider.filter":         nil, // the room's, which no number says
		"Collider.contactOffset":  nil,
	} {
		object, key, _ := strings.Cut(name, ".")
		property := defs[object].(map[string]any)["properties"].(map[string]any)[key].(map[string]any)
		if diff := cmp.Diff(viaJSON(t, want), property["default"]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSceneSchemaAgreesWithTheFixtures(t *testing.T) {
	check := compile(t, Scene())
	for name, valid := range map[string]bool{
		"good/every-key":            true,
		"good/defaults":             true,
		"good/smallest":             true,
		"good/unknown-keys":         true,
		"damaged/body-dinamic":      false,
		"damaged/mass-negative":     false,
		"damaged/hull-without-mesh": false,
		"damaged/short-position":    false,
		"damaged/no-id":             false,
	} {
		err := check(read(t, "../../../fixtures", filepath.FromSlash(name)+".scene.json"))
		if (err == nil) != valid {
			t.Errorf("%s: want valid %v, got %v", name, valid, err)
		}
	}
}
