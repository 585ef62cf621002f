package jsonschema

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func viaJSON(t *testing.T, v any) any {
	t.Helper()
	data, err := json.Marshal(v)
	must(t, err)
	out, err := validator.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	return out
}

// compile returns a check of YAML or JSON text.
func compile(t *testing.T, s Schema) func(string) error {
	t.Helper()
	c := validator.NewCompiler()
	must(t, c.AddResource("urn:schema", viaJSON(t, s)))
	schema, err := c.Compile("urn:schema")
	must(t, err)
	return func(text string) error {
		var v any
		must(t, yaml.Unmarshal([]byte(text), &v))
		return schema.Validate(viaJSON(t, v))
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func TestArena(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../../examples/arena")))
	p := project.Load(filepath.Join(dir, project.FileName), new(diag.List))
	for _, declared := range []keys.Declared{p.Scripts.Declared, nil} {
		must(t, compile(t, Settings(keys.Project, declared))(read(t, p.File)))
		must(t, compile(t, Settings(keys.Sidecar, declared))(read(t, dir, "arena.ks.yaml")))
	}

	if report := batch.Run(t.Context(), batch.NewPlan([]string{dir}, ""), batch.Options{Publish: true, Dir: filepath.Join(dir, "out")}); report.Diagnostics.Fails(false) {
		t.Fatal(report.Diagnostics)
	}
	check, scene := compile(t, Scene()), read(t, dir, "out", "arena.scene.json")
	must(t, check(scene))
	must(t, compile(t, Client())(read(t, dir, "out", "arena.client.json")))
	must(t, check(strings.Replace(scene, "{", `{"later": 1,`, 1)))
	for from, to := range map[string]string{`"dynamic"`: `"dynamc"`, `"shape"`: `"shap"`, `"ksbuild.scene"`: `"other"`} {
		if check(strings.Replace(scene, from, to, 1)) == nil {
			t.Errorf("%s in place of %s was accepted", to, from)
		}
	}
}

const declarations = `
enums:
  Damage: [FIRE, ICE_BLAST]
  Access: {flags: true, values: [RED_KEY, BLUE_KEY]}
structs:
  Drop: {properties: {count: {type: int, required: true}}}
scripts:
  Door:
    properties:
      speed: {type: float, range: [0, 10]}
      damage: Damage
      access: Access
      tint: color
      drop: Drop
      drops: Drop[]
      extra: multi
      serial: {type: int, readOnly: true}
  Score: {kind: room}
`

// The schema and the reader must agree on each of these.
func TestAgreesWithReader(t *testing.T) {
	file := filepath.Join(t.TempDir(), project.FileName)
	must(t, os.WriteFile(file, []byte(declarations), 0o666))
	p := project.Load(file, new(diag.List))
	checkProject := compile(t, Settings(keys.Project, p.Scripts.Declared))
	must(t, checkProject(declarations))
	for _, typo := range []string{"scens: [a]", "rules: [{match: a, set: {bdy: static}}]", "rooms: {A: {scripts: [Door]}}", "materials: {a: {restitution: 2}}"} {
		if checkProject(typo) == nil {
			t.Errorf("%s was accepted", typo)
		}
	}

	check := compile(t, Settings(keys.Sidecar, p.Scripts.Declared))
	for valid, cases := range map[bool][]string{
		true: {
			"body: dynamic", "body: Dynamic", "body.type: static", "body: {freezePosition: xz}", "ignore: 1", "physics.contactOffset: -1",
			"physics.positionIterations: 0", "collider.size: '1, 2, 3'", "collider.center: {x: 0, y: 1, z: 0}", "colliders.Lid: box",
			"colliders.Lid.radius: 1", "colliders: {Lid.radius: 1}", "network.properties.hp: 3", "network: {ownership.children.A.001: destroyWhenOwned}",
			"scripts: [Door]", "scripts: Door", "scripts.Door: false", "scripts: {Door: null}", "scripts.Door.damage: ice blast",
			"scripts.Door.access: RED_KEY | Blue Key", "scripts.Door.access: [RED_KEY]", "scripts.Door.tint: '#f80'",
			"scripts.Door.drop.count: 1", "scripts.Door.drops: [{count: 1}]", "scripts.Door.extra: [1, 2]", "silence: flat-hull",
		},
		false: {
			"bdy: dynamic", "body: dynamc", "body.typ: static", "mass: -1", "mass: heavy", "ignore: 2", "collider.size: [1, 2]",
			"collider.radius: 0", "collider.sourceNode: 1", "colliders.Lid.radus: 1", "scripts: [Dor]", "scripts: [Score]",
			"scripts.Door.sped: 1", "scripts.Door.speed: 11", "scripts.Door.damage: ICE", "scripts.Door.access: RED_KEY | GREEN_KEY",
			"scripts.Door.drops: [{}]", "scripts.Door.serial: 1",
		},
	} {
		for _, setting := range cases {
			text, scene := "entities: {A: {"+setting+"}}", filepath.Join(filepath.Dir(file), "a.glb")
			must(t, os.WriteFile(project.Beside(scene, project.SidecarEnding), []byte(text), 0o666))
			var diags diag.List
			p.LoadSidecar(scene, nil, &diags)
			if err := check(text); (err == nil) != valid || diags.Fails(false) == valid {
				t.Errorf("%s: want valid %v; the schema says %v, and the reader %v", setting, valid, err, diags)
			}
		}
	}
}
