package pipeline_test

import (
	"bytes"
	"strings"
	"testing"

	"ksbuild/internal/format"
	"ksbuild/internal/format/geometry"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/sceneconfig"
)

const sidesProject = `
clientScene: true
cook: true
rooms: {Main: {cores: 4, memory: 8, allowPlayerSpawning: true, scripts: [SecretRules], properties: {clock: {id: 7}}}}
inputs: {Jump: {type: button, id: 3, keys: [Space]}}
enums: {Colour: {values: [RED]}, SecretKind: {values: [SECRET_GOLD]}}
structs: {Paint: {properties: {colour: Colour}}}
scripts:
  SecretRules: {kind: room, properties: {kind: SecretKind}}
  SecretLoot: {kind: asset, properties: {worth: int}}
  Chest:
    properties:
      paint: {type: "Paint[]", shared: true}
      guard: {type: entity, shared: true}
      secretCode: {type: string, default: secret}
assets: {SecretGem: {type: SecretLoot}}
prefabs: {Barrel: barrel.glb}
`

const sharedNodes = `
West mesh=cube extras={"ks.id": 1}
East mesh=cube t=0,0,20 extras={"ks.id": 2}
Chest mesh=ring t=0,9,0 extras={"ks.id": 3, "ks.scripts": "Chest"}
Lift mesh=cube t=9,0,0 clip=Ride:translation:LINEAR:0=9,0,0;1=9,1,0 extras={"ks.id": 4, "ks.body": "kinematic"}
Curtain mesh=cube t=0,0,-9 extras={"ks.id": 5, "ks.network.existence": "client"}
`

const secretNodes = `
SecretDoor mesh=ring t=5,5,5 s=1,2,3 extras={"ks": {"network.existence": "server", "fracture": 2, "collider": "convex"}}
  SecretStart extras={"ks.prefab": "Barrel", "ks.autoSpawn": true}
SecretHinge t=0,20,0 clip=SecretSwing:translation:LINEAR:0=0,20,0;1=0,21,0
  SecretBlade mesh=cube clip=Ride:translation:LINEAR:0=0,0,0;1=0,1,0 extras={"ks": {"network.existence": "server", "body": "kinematic"}}
SecretBall mesh=cube t=20,0,0 extras={"ks": {"network.existence": "server", "body": "dynamic", "joint.to": "Lift"}}
SecretTrap mesh=cube extras={"ks": {"network.existence": "server", "definePrefab": "SecretTrap"}}
`

func publishSides(t *testing.T, settings, outline string) *pipeline.Result {
	t.Helper()
	path := stagetest.Files{"ksbuild.yaml": settings, "level.glb": outline, "barrel.glb": "Barrel mesh=cube"}.Write(t)
	proj, diags := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
	t.Cleanup(r.Close)
	if diags.Fails(false) || r.Diagnostics.Fails(false) {
		t.Fatal(diags, r.Diagnostics)
	}
	return r
}

func filesOf(t *testing.T, scene *sceneconfig.Scene) string {
	t.Helper()
	var files bytes.Buffer
	check(t, format.Write(&files, scene, nil))
	check(t, geometry.Write(&files, scene))
	return files.String()
}

func TestClientSceneIsTheSameWithAndWithoutTheServersNodes(t *testing.T) {
	for _, coordinates := range []string{"gltf", "unity"} {
		settings := sidesProject + "coordinates: " + coordinates
		with := publishSides(t, settings, sharedNodes+secretNodes).ClientScene
		without := publishSides(t, settings, sharedNodes).ClientScene
		if got, want := filesOf(t, with), filesOf(t, without); got != want {
			t.Errorf("%s: server-only nodes show in\n%s\nwant\n%s", coordinates, got, want)
		}
	}
}

func TestClientSceneHasWhatIsSharedAndNoMore(t *testing.T) {
	outline := strings.Replace(sharedNodes, `"ks.scripts": "Chest"`, `"ks.scripts.Chest.guard": "SecretDoor"`, 1)
	text := filesOf(t, publishSides(t, sidesProject, outline+secretNodes).ClientScene)
	if strings.Contains(strings.ToLower(text), "secret") {
		t.Errorf("a secret is in\n%s", text)
	}
	for _, want := range []string{
		`"path":"Curtain"`, `"name":"Ride"`, `"name":"Jump"`, `"clock":{"id":7`, `"file":"barrel.glb"`, `"name":"RED"`,
		`{"paint":[],"guard":0}`, `"cores":0,"memory":0`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}

func TestServerOnlyColliderIsNotJoinedWithScenery(t *testing.T) {
	const floor = "A mesh=cube\nB mesh=cube t=1,0,0\n"
	const settings = "clientScene: true\ncook: true"
	with := publishSides(t, settings, floor+`Fence mesh=cube t=0.5,0.9,0 extras={"ks.collider.existence": "server"}`)
	without := publishSides(t, settings, floor).ClientScene
	if len(without.Meshes) != 1 || !without.Entities[0].Joined {
		t.Fatalf("the floor was not joined:\n%s", filesOf(t, without))
	}
	if with.ClientScene.Geometry != without.Geometry {
		t.Errorf("the fence changed the client's geometry:\n%s", filesOf(t, with.ClientScene))
	}
	if len(with.Published.Meshes) != 2 {
		t.Errorf("the server has %d meshes, want the floor and the fence", len(with.Published.Meshes))
	}
}
