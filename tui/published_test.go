package tui

import (
	"testing"

	"ksbuild/internal/tool/look/looktest"
	"ksbuild/sceneconfig"
)

func TestPublishedShowsCookedShapes(t *testing.T) {
	cooked := func() *user {
		return &user{t: t, model: newModel(t.Context(), Subject{Name: "yard.scene.json", Published: looktest.Cooked()})}
	}
	cooked().press("/east\r", "in joined scenery", "heldBy +West", "mud, two-sided +2 triangles")
	cooked().press("/hill\r", "heightfield", `samples +\[3, 2\]`, "surfaces")

	p := newPublished(Subject{Published: looktest.Cooked()})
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

func TestPublishedShowsWhatMoves(t *testing.T) {
	s := looktest.Cooked()
	none := [4]float32{3: 1}
	s.Entities = append(s.Entities, sceneconfig.Entity{
		ID: 99, Path: "Guard", Rotation: none, Body: &sceneconfig.Body{Type: sceneconfig.Kinematic},
		Physics: sceneconfig.None, Precision: sceneconfig.None, Network: sceneconfig.None,
		Skeleton: new(sceneconfig.Index(0)), Curve: &sceneconfig.Curve{Points: [][3]float32{{}, {3}}},
	})
	s.Rig = &sceneconfig.Rig{
		Pivots: []sceneconfig.Pivot{{Parent: sceneconfig.None, Entity: 99, Rotation: none}},
		Clips: []sceneconfig.Clip{{Name: "March", Duration: 2, Tracks: []sceneconfig.Track{{
			Property: sceneconfig.PositionTrack, Interpolation: sceneconfig.Linear,
			Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 0, 4},
		}}}},
	}
	s.Skeletons = []sceneconfig.Rig{{
		Pivots:   []sceneconfig.Pivot{{Name: "Neck", Parent: sceneconfig.None, Rotation: none}},
		Hitboxes: []sceneconfig.Hitbox{{Name: "Head", Type: sceneconfig.Sphere, Radius: 0.25, Rotation: none}},
	}}
	s.Prefabs = []sceneconfig.Prefab{{ID: 5, Name: "Avatar"}}
	s.PlayerSpawns = []sceneconfig.PlayerSpawn{{Prefab: 5, Path: "Start", Rotation: none}}

	open := func() *user {
		return &user{t: t, model: newModel(t.Context(), Subject{Name: "yard.scene.json", Published: s})}
	}
	guard := open()
	guard.press("/guard\r", "March: 2 s, position in 2", "open, 2 points, 3 m", "Head: sphere, radius 0.25")
	guard.press("v", "No collider +─ hitbox +─ clip +─ curve")
	open().press("/start\r", "spawn point of the prefab Avatar")
}
