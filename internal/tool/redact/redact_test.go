package redact_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/internal/tool/redact"
)

const settings = `
scripts:
  SecretTrap: {properties: {damage: int}}
  Chest:
    properties:
      colour: {type: string, shared: true}
      guards: {type: "entity[]", shared: true}
      code: string
rules: [{match: "Secret*", set: {network.existence: server}}]
`

func run(t testing.TB, path string) (*redact.Result, error) {
	t.Helper()
	proj, diags := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
	defer r.Close()
	if diags.Join(r.Diagnostics); diags.Fails(false) {
		return nil, &failure{diags}
	}
	return redact.Run(r, &diags)
}

type failure struct{ diags diag.List }

func (f *failure) Error() string { return f.diags[0].Message }

// export redacts an outline, and makes sure that no name or value with "secret" in it is left.
func export(t *testing.T, outline string) (*gltf.File, []byte) {
	t.Helper()
	path := stagetest.Files{"ksbuild.yaml": settings, "level.glb": outline}.Write(t)
	result, err := run(t, path)
	if err != nil {
		t.Fatal(err)
	}
	output := filepath.Join(t.TempDir(), "out.glb")
	if err := os.WriteFile(output, result.GLB, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := gltf.Open(output, gltf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if bytes.Contains(bytes.ToLower(result.GLB), []byte("secret")) {
		t.Errorf("a secret is left in %s", file.JSON())
	}
	return file, result.GLB
}

func TestOnlySharedValuesStayInAnySpelling(t *testing.T) {
	for extras, want := range map[string]string{
		`{"ks.scripts.Chest.code": "secret", "ks.scripts.Chest.colour": "red"}`:            `{"ks.scripts.Chest.colour":"red"}`,
		`{" KS.scripts. Chest.code": "secret", "mine": [1.50]}`:                            `{"mine":[1.50]}`,
		`{"ks": {"scripts": {"Chest": {"code": "secret", "colour": "red"}}}}`:              `{"ks":{"scripts":{"Chest":{"colour":"red"}}}}`,
		`{"ks.scripts": ["SecretTrap", {"Chest.colour": "red"}]}`:                          `{"ks.scripts":[{"Chest.colour":"red"}]}`,
		`{"ks.scripts": "SecretTrap, Chest", "ks.id": 5}`:                                  `{"ks.id":5}`,
		`{"ks.scripts.SecretTrap": {}}`:                                                    ``,
		`{"ks.scripts.Chest": "{\"code\": \"secret\", \"colour\": \"red\"}"}`:              `{"ks.scripts.Chest":{"colour":"red"}}`,
		`"{\"ks.scripts.Chest.code\": \"secret\", \"a\": 1}"`:                              `"{\"a\":1}"`,
		`{"ks.inherited": {"Loot": {"ks.scripts.Chest.code": "secret", "ks.id":5}}}`:       `{"ks.inherited":{"Loot":{"ks.id":5}}}`,
		`{"ks.imported": {"body": {"ks.scripts.SecretTrap.damage": 3}}}`:                   ``,
		`{"ks.scripts.Chest.guards": ["Friend", "SecretGuard"]}`:                           ``,
		`{"ks.scripts.Chest.guards": ["Friend"]}`:                                          `{"ks.scripts.Chest.guards":["Friend"]}`,
		`{"ks.body": "dynamic", "ks.joint": {"to": "SecretGuard"}}`:                        `{"ks.body":"dynamic"}`,
		`{"ks.collider": "box", "ks.collider.existence": "server"}`:                        ``,
		`{"ks.colliders": {"A": "box", "Secret": {"type": "box", "existence": "server"}}}`: `{"ks.colliders":{"A":"box"}}`,
	} {
		file, _ := export(t, "Chest mesh=cube extras="+extras+"\nFriend mesh=cube t=3,0,0\nSecretGuard mesh=cube t=6,0,0")
		if got := file.Nodes[0].Extras; got != want {
			t.Errorf("%s became %s, want %s", extras, got, want)
		}
	}
}

func TestServerOnlyNodesGoWithWhatOnlyTheyUse(t *testing.T) {
	file, data := export(t, `
Hall mesh=cube
  SecretRoom mesh=ring t=77,0,0 clip=SecretSpin:translation:LINEAR:0=0,0,0;1234.5=0,1,0
    Key mesh=cube:SecretKey
    Crate mesh=cube clip=Ride:translation:LINEAR:0=0,0,0;1234.5=0,1,0
  Lift mesh=cube clip=Ride:translation:LINEAR:0=0,0,0;2=0,4,0 extras={"ks.body": "kinematic"}
    Fence t=77,0,0 extras={"ks.collider": {"type": "box", "existence": "server"}}
UCX_Hall mesh=ring extras={"ks.collider.existence": "server"}
Template mesh=ring extras={"ks.definePrefab": "Trap", "ks.network.existence": "server"}
`)
	var names []string
	for _, node := range file.Nodes {
		names = append(names, node.Name)
	}
	if want := []string{"Hall", "", "", "", "Lift", "", "", ""}; !slices.Equal(names, want) {
		t.Errorf("the nodes are %q, want %q", names, want)
	}
	if !slices.Equal(file.Nodes[0].Children, []int32{4}) || !slices.Equal(file.Scenes[0].Nodes, []int32{0}) {
		t.Errorf("the hierarchy is wrong in %s", file.JSON())
	}
	if geometry, err := file.Geometry(4); err != nil || len(geometry.Triangles) != 12 {
		t.Errorf("the lift lost its mesh: %v", err)
	}
	ring, _ := gltftest.Stock("ring")
	for name, secret := range map[string][]byte{"ring": gltftest.Bytes(ring.Vertices), "key": gltftest.Bytes(float32(1234.5))} {
		if bytes.Contains(data, secret) {
			t.Errorf("the bytes of the %s are left", name)
		}
	}
	text := file.JSON()
	if strings.Contains(text, "77") || strings.Contains(text, "1234") || strings.Count(text, `"sampler":`) != 1 {
		t.Errorf("a pose or a channel is left in %s", text)
	}
}

func TestPhysicsExtensionsLoseServerOnlyShapes(t *testing.T) {
	file, _ := export(t, `
@top {"extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "sphere", "sphere": {"radius": 7.75}}, {"type": "sphere", "sphere": {"radius": 2.25}}]}}}
Wall extras={"ks.collider.existence": "server"} extensions={"EXT_mine": {"a": 1}, "KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}}
SecretBall t=0,50,0 extensions={"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 1}}}}
Ball t=0,90,0 extensions={"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 1}}}}
`)
	if text := file.JSON(); strings.Contains(text, "7.75") || !strings.Contains(text, "2.25") {
		t.Errorf("the shapes are wrong in %s", text)
	}
	if got, want := file.Nodes[0].Extensions, `{"EXT_mine":{"a":1},"KHR_physics_rigid_bodies":{}}`; got != want {
		t.Errorf("the wall has %s, want %s", got, want)
	}
}

func TestServerOnlyColliderKeepsItsMeshOnlyIfThatIsDrawn(t *testing.T) {
	for name, isDrawn := range map[string]bool{"Wall-colonly": false, "Wall-convcolonly": false, "Wall-col": true} {
		file, _ := export(t, name+` mesh=cube extras={"ks.collider.existence": "server"}`)
		if node := file.Nodes[0]; node.Name != name || (node.Mesh >= 0) != isDrawn {
			t.Errorf("%s became %+v", name, node)
		}
	}
}

func TestSharedSkinKeepsItsBones(t *testing.T) {
	file, _ := export(t, `
Hips limb=0.4,0.2,0.3
  SecretHead t=0,0.5,0 limb=0.2,0.3,0.2
Body skin=Hips
`)
	if head := file.Nodes[1]; head.Parent != 0 || head.Translation != [3]float64{0, 0.5, 0} {
		t.Errorf("the head became %+v", head)
	}
}

func TestClipsKeepTheirNumbers(t *testing.T) {
	builder, err := gltftest.Outline(`
SecretDoor mesh=cube clip=First:translation:LINEAR:0=0,0,0;1=0,1,0
Lift mesh=cube t=4,0,0 clip=Second:translation:LINEAR:0=0,0,0;1=0,1,0`)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(builder.Embedded()), `"Second"`, `""`, 1)
	dir := filepath.Dir(stagetest.Files{"ksbuild.yaml": settings, "level.gltf": text}.Write(t))
	result, err := run(t, filepath.Join(dir, "level.gltf"))
	if err != nil {
		t.Fatal(err)
	}
	var got struct{ Animations []struct{ Name string } }
	if err := json.Unmarshal(jsonOf(result.GLB), &got); err != nil || len(got.Animations) != 2 || got.Animations[0].Name != "" {
		t.Errorf("the animations are %+v (%v), want a blank one and the lift's", got.Animations, err)
	}
}

func jsonOf(glb []byte) []byte { return glb[20:][:binary.LittleEndian.Uint32(glb[12:])] }

func FuzzRun(f *testing.F) {
	builder, err := gltftest.Outline("SecretDoor mesh=cube clip=A:translation:LINEAR:0=0,0,0;1=0,1,0\nHips limb=1,1,1\nBody skin=Hips")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(builder.Embedded()))
	f.Add(`{"asset":{"version":"2.0"},"nodes":[{"name":"Secret"}],"images":[{"uri":"x"},1],"animations":[null,{"channels":[{"target":{"node":0}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		dir := filepath.Dir(stagetest.Files{"ksbuild.yaml": settings, "level.gltf": text}.Write(t))
		if result, err := run(t, filepath.Join(dir, "level.gltf")); err == nil && !json.Valid(jsonOf(result.GLB)) {
			t.Errorf("the result is not JSON")
		}
	})
}
