package scenediff

import (
	"testing"

	"ksbuild/sceneconfig"
)

func TestPrefabs(t *testing.T) {
	with := func(id uint32, entities ...sceneconfig.Entity) *sceneconfig.Scene {
		s := scene()
		s.Prefabs, s.PlayerSpawns = []sceneconfig.Prefab{{ID: id, Name: "P", Entities: entities}}, []sceneconfig.PlayerSpawn{{Prefab: id}}
		s.Entities[0].Prefab = id
		return s
	}
	root := entity(1, "Root", 1)
	for want, after := range map[string]*sceneconfig.Scene{
		"":                                     with(3, root),
		"P changed!":                           with(4, root),
		"Root changed":                         with(3, entity(1, "Root", 0)),
		"Root removed!":                        with(3),
		"P removed!, spawn removed, A changed": scene(),
	} {
		if got := outline(Compare(with(3, root), after)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
