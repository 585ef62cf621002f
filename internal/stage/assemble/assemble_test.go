package assemble_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/build/motion"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/sceneconfig"
)

// input runs the stages before this one. Each entity must have a fixed ID.
func input(t *testing.T, files stagetest.Files) assemble.Input {
	t.Helper()
	authored, diags := files.Author(t)
	level := assemble.Scene{Authored: authored.Scenes[0]}
	level.Resolved = resolve.Run(level.Authored, nil, &diags)
	lock := identify.ReadLock(level.Authored.Source.Path, nil, nil, &diags)
	level.Identity = identify.Run(level.Authored, level.Resolved, lock, identify.Options{}, &diags)
	builder := build.NewBuilder(build.Options{})
	level.Cooked = cook.Run(t.Context(), cook.Input{
		Authored: level.Authored,
		Resolved: level.Resolved,
		Identity: level.Identity,
		Built:    builder.Run(t.Context(), level.Resolved, &diags),
		Cache:    builder,
	}, &diags)
	level.Motion = &motion.Scene{}
	if diags != nil {
		t.Fatal(diags)
	}
	return assemble.Input{Name: "level", Coordinates: assemble.GLTF, Scenes: []assemble.Scene{level}, Debris: &debris.Result{}}
}

func TestTablesAreInIDOrderAndHoldEachThingOnce(t *testing.T) {
	scene := assemble.Run(input(t, stagetest.Files{"level.glb": `
C mesh=cube extras={"ks.id": 3, "ks.physics.mode": "2d"}
B mesh=cube extras={"ks.id": 2, "ks.collider": "box", "ks.physics.mode": "2D"}
A mesh=cube t=4,0,0 extras={"ks.id": 1}
`})).Server
	var got [][3]int
	for _, e := range scene.Entities {
		got = append(got, [3]int{int(e.ID), int(e.Colliders[0].Shape), int(e.Physics)})
	}
	if diff := cmp.Diff([][3]int{{1, 0, -1}, {2, 1, 0}, {3, 0, 0}}, got); diff != "" {
		t.Errorf("IDs, shapes and physics (-want +got):\n%s", diff)
	}
	if len(scene.Meshes) != 1 || scene.Geometry.Bytes != 8*12+12*12 {
		t.Errorf("%d meshes in %d bytes, want one cube", len(scene.Meshes), scene.Geometry.Bytes)
	}
}

func TestEachSideGetsOnlyItsOwn(t *testing.T) {
	out := assemble.Run(input(t, stagetest.Files{
		"ksbuild.yaml": `scripts: {Door: {properties: {code: int, key: {type: entity, shared: true}}}}`,
		"level.glb": `
Door mesh=cube extras={"ks.id": 1, "ks.scripts.Door.code": 42, "ks.scripts.Door.key": "Key", "ks.colliders.Hint": {"type": "sphere", "existence": "client"}}
Key mesh=cube extras={"ks.id": 2, "ks.network.existence": "server"}
Dust mesh=cube extras={"ks.id": 3, "ks.network.existence": "client"}
`}))
	server, client := out.Server.Entities, out.Client.Entities
	if len(server) != 2 || server[1].ID != 2 || len(client) != 2 || client[1].ID != 3 || !client[1].ClientOnly {
		t.Fatalf("the server has %+v, and the client %+v", server, client)
	}
	got := []string{string(server[0].Scripts[0].Properties), string(client[0].Detail.Scripts[0].Properties)}
	if diff := cmp.Diff([]string{`{"code":42,"key":2}`, `{"key":0}`}, got); diff != "" {
		t.Errorf("the door's values (-want +got):\n%s", diff)
	}
	if len(server[0].Colliders) != 1 || len(client[0].Detail.Colliders) != 1 || client[0].Detail.Colliders[0].Name != "Hint" {
		t.Errorf("the door's colliders are %+v and %+v", server[0].Colliders, client[0].Detail.Colliders)
	}
}

func TestUnityMirrorsTheOutputAndNotTheInput(t *testing.T) {
	in := input(t, stagetest.Files{"level.glb": `
Post mesh=cup t=1,2,3 extras={"ks.id": 1}
Arm mesh=cube t=4,0,0 extras={"ks.id": 2, "ks.body": "dynamic", "ks.body.angularVelocity": [1, 2, 3], "ks.joint": {"to": "Post", "limits": [{"linearAxes": [0], "min": -1, "max": 2}]}}
`})
	before := assemble.Run(in).Server
	in.Coordinates = assemble.Unity
	unity := assemble.Run(in).Server
	limit := unity.Joints[0].Limits[0]
	if unity.Entities[0].Position != [3]float32{-1, 2, 3} || unity.Entities[1].Body.AngularVelocity != [3]float32{1, -2, -3} || *limit.Min != -2 || *limit.Max != 1 {
		t.Errorf("got %+v and %+v", unity.Entities, limit)
	}
	if a, b := before.Meshes[0].Triangles[0], unity.Meshes[0].Triangles[0]; b != [3]uint32{a[0], a[2], a[1]} {
		t.Errorf("the triangle %v became %v", a, b)
	}
	in.Coordinates = assemble.GLTF
	again := assemble.Run(in).Server
	if again.Geometry != before.Geometry || again.Entities[1].Body.AngularVelocity != [3]float32{1, 2, 3} || *again.Joints[0].Limits[0].Min != -1 {
		t.Errorf("the earlier stages' results were changed:\n%s", cmp.Diff(before, again, cmpopts.IgnoreUnexported(sceneconfig.Scene{})))
	}
}
