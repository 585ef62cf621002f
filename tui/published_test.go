package tui

import (
	"testing"

	"ksbuild/internal/tool/look/looktest"
)

func TestPublishedShowsCookedShapes(t *testing.T) {
	cooked := func() *user {
		return &user{t: t, model: newModel(t.Context(), Subject{Name: "yard.scene.json", Published: looktest.Cooked()})}
	}
	cooked().press("/east\r", "in joined scenery", "heldBy +West", "mud, two-sided +2 triangles")
	cooked().press("/hill\r", "heightfield", `samples +\[3, 2\]`, "surfaces")

	p := newPublished(looktest.Cooked())
	for path, want := range map[string]float64{"West": 1, "East": 2, "Hill": 5} {
		i, _ := p.find(path)
		surfaces := p.surfaces(i, true)
		if len(surfaces) != 1 {
			t.Fatalf("%s has %d surfaces", path, len(surfaces))
		}
		if _, hi := surfaces[0].bounds(); hi.X != want || !p.has(i, "collider") {
			t.Errorf("%s reaches x = %g, want a collider up to %g", path, hi.X, want)
		}
	}
}
