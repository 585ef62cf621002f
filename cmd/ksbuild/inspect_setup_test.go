//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/testkit/gltftest"
	"ksbuild/sceneconfig"
)

func TestAGameIsSetUpWithoutLeavingTheInspector(t *testing.T) {
	dir := t.TempDir()
	level, err := gltftest.Outline("Floor mesh=cube s=20,1,20\nGate mesh=cube t=0,1,5\nBall mesh=ball t=3,4,0")
	if err != nil || level.Write(filepath.Join(dir, "level.glb")) != nil {
		t.Fatal("cannot write the level", err)
	}
	term := startTerminalIn(t, dir, nil, "inspect", "level.glb")
	term.send("", "Gate")

	term.send("7", `ksbuild.yaml \(new\)`)
	term.send("jaWorld, Shot\r", "Declared the groups World, Shot")
	term.send("jaworld\r", "world is in the groups")
	term.send("j \r", "world collides with")
	term.send("\r", "Declared the filter world")
	term.send("ashot\rjj \r\r", "Declared the filter shot")
	term.send("jaice\r", "Declared the material ice")
	term.send("\r\r0.05\r", `staticFriction +0.05 +project`)
	term.send("\tjjjjjaTeam\rRED, BLUE\r", "Declared the enum Team")
	term.send("jjaGate\r", "Declared the script Gate")
	term.send("aspeed\rfloat\r", "Declared the property speed")
	term.send("\rj\r2.5\r", `default +2.5 +project`)
	term.send("\taowner\rTeam\r", "Declared the property owner")
	term.send("jjjaBall\r", "Ball is made from")
	term.send("ball\r", "Declared the prefab Ball")
	term.send(":body=dynamic\r:filter=shot\r", "Set filter to shot on prefab Ball")
	term.send("ja\r", "How many of Ball")
	term.send("12\r", "Declared the pool of Ball")
	term.send("4jjll ", "Now shot and shot do not collide")

	term.send("1:filter=world\r:material=ice\r", "Set material to ice .*on Floor")
	term.send("jagate\r", `speed +2.5 +default`)
	term.send("j\rblue\r", `owner +Blue +sidecar`)
	term.send("p", "Published build/level.scene.json")
	term.send("5", "No errors or warnings")
	term.end("q")

	scene, err := sceneconfig.Load(filepath.Join(dir, "build", "level.scene.json"))
	term.check(err)
	entity := func(path string) *sceneconfig.Entity {
		return &scene.Entities[slices.IndexFunc(scene.Entities, func(e sceneconfig.Entity) bool { return e.Path == path })]
	}
	room, floor, ball := &scene.Rooms[0], &entity("Floor").Colliders[0], &scene.Prefabs[0].Entities[0]
	var gate struct {
		Speed float64
		Owner int
	}
	term.check(entity("Gate").Scripts[0].Decode(&gate))
	got := []any{
		scene.Groups,
		scene.FilterOf(floor, room), scene.FilterOf(&ball.Colliders[0], room),
		scene.MaterialOf(floor, room).StaticFriction,
		entity("Gate").Scripts[0].Type, gate.Speed, gate.Owner,
		scene.Prefabs[0].Name, ball.BodyType(),
		strings.Join(strings.Fields(term.read("build/level.pools.json")), ""),
	}
	want := []any{
		[]string{"World", "Shot"},
		sceneconfig.Filter{Name: "world", Group: 1, Collide: 1<<32 - 1}, sceneconfig.Filter{Name: "shot", Group: 2, Collide: 1},
		float32(0.05),
		"Gate", 2.5, 1,
		"Ball", sceneconfig.Dynamic,
		`{"Prefabs":[["Ball",12]]}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +published):\n%s", diff)
	}
}
