package generate

import (
	"encoding/json"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/publish"
)

const root = "../../.."

type object = map[string]any

// oddNames may all name a script or a property.
var oddNames = []string{
	"class", "func", "type", "object", "default", "new", "readonly", "__proto__", "constructor", "value__", "init",
	"2fast", "007", "größe", "e\u0301", "é", "速度", "ความเร็ว", "𝒳", "ǆ", "ⸯ", "🚪", "_", "-", "$", "???",
	"speed", "Speed", "m_speed", "a-b", "a_b", "AB", "a,b", "X2fast", "Unnamed",
	"Odd", "ToString", "Equals", "Object", "System", "KsBuild", "Multi", "Vec3", "Prefabs", "ScriptOdd", "ScriptTypes",
	`say"hi"`, "it's", `back\`, `\u000a`, "two\nlines", "cr\rhere", "*/throw/*", "`tick`", "${x}", "%s%!",
	"a\u2028b\u2029c", "next\u0085line", "nul\x00", "\ufeffmark", "\u202eright", "@ts-ignore", "\x1bc", "//go:embed",
	"</summary>&", strings.Repeat("long", 254),
}

// everyType has a default for a property of each type, and testdata's programs check them.
var everyType = map[string]any{
	"bool": true, "int8": -128, "int16": -300, "int32": -70000, "int64": json.Number("-9223372036854775808"),
	"uint8": 255, "uint16": 65535, "uint32": 4294967295, "uint64": json.Number("18446744073709551615"),
	"float": 0.5, "double": 0.1, "vec2": "1,2", "vec3": "1,2,3", "vec4": "1,2,3,4", "quaternion": "0,1,0,0",
	"color": "#ff0000", "bool2": "y", "bool3": "z", "bool4": "x", "multi": []int{3, 4},
	"entity": nil, "prefab": nil, "asset": nil, "clip": nil, "curve": nil,
	"Bits": "LOW|HIGH", "Wide": "HUGE", "Empty": nil,
}

// oddProject uses each odd name in every place that it can stand.
func oddProject(t *testing.T) stagetest.Files {
	every := object{
		"text":   object{"type": "string", "default": "a\"b"},
		"grid":   object{"type": "uint8[][]", "default": [][]int{{1, 2}, {}}},
		"multis": object{"type": "multi[]", "default": []any{nil, true}},
	}
	for name, value := range everyType {
		every[name+"Value"] = object{"type": name, "default": value}
	}
	var level strings.Builder
	properties, members, prefabs, assets, rooms, inputs := object{}, object{}, object{}, object{}, object{}, object{}
	scripts := object{
		"Every":   object{"properties": every},
		"Names":   object{"properties": properties},
		"Thing":   object{"kind": "asset"},
		"Derived": object{"base": "Every", "properties": object{"text": "bool"}},
	}
	for i, name := range oddNames {
		properties[name] = object{"type": "int", "default": 1 + i, "tooltip": name}
		members[name] = object{"value": i, "display": fmt.Sprint(name, i)}
		scripts[name] = object{"properties": object{name: "Words"}}
		prefabs[name] = "kit.glb"
		assets[name] = object{"type": "Thing"}
		rooms[name] = object{}
		inputs[name] = object{"id": i, "keys": fmt.Sprint("K", i)}
		fmt.Fprintf(&level, "%q mesh=cube extras={\"ks.id\": %d}\n", name, 1+i)
	}
	scripts["two\nlines"].(object)["base"] = "*/throw/*"
	level.WriteString(`Holder extras={"ks.id": 1000, "ks.scripts": ["Every", "Names"]}` + "\n")
	level.WriteString("Lift mesh=cube clip=*/`Ride`\\:translation:LINEAR:0=0,0,0;2=0,4,0\n")
	settings, err := json.Marshal(object{
		"scripts": scripts, "prefabs": prefabs, "assets": assets, "rooms": rooms, "inputs": inputs,
		"groups":  oddNames[len(oddNames)-32:],
		"structs": object{"Empty": object{}},
		"enums": object{
			"Words": object{"values": members},
			"Bits":  object{"flags": true, "values": object{"LOW": 1, "HIGH": 1 << 31}},
			"Wide":  object{"values": object{"LESS": -1, "HUGE": 1 << 40, "WIDE": 0}},
		},
	})
	must(t, err)
	// YAML would take these two for a line break and a byte order mark.
	text := strings.NewReplacer("\u0085", `\u0085`, "\ufeff", `\ufeff`).Replace(string(settings))
	kit := "Root mesh=cube\n  Muzzle extras={\"ks.id\": 7}"
	return stagetest.Files{"ksbuild.yaml": text, stagetest.Level: level.String(), "kit.glb": kit}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// level is a scene's path.
type level string

func copyOfArena(t *testing.T) level {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "arena"))))
	return level(filepath.Join(dir, "arena.gltf"))
}

func (l level) source(t *testing.T, language Language, scope string) []byte {
	t.Helper()
	config := build.Config{NoCache: true}
	shapes, err := config.Options()
	must(t, err)
	proj, diags := project.Of(string(l), "")
	r := pipeline.Run(t.Context(), string(l), proj, pipeline.Options{Build: shapes})
	defer r.Close()
	if diags.Join(r.Diagnostics); diags.Fails(false) {
		for _, d := range diags {
			if (diag.List{d}).Fails(false) {
				t.Logf("%s: %.200q", d.Place, d.Message)
			}
		}
		t.Fatal("the scene has errors")
	}
	source, err := Source(language, scope, proj.Scripts, []Scene{SceneOf(r)})
	must(t, err)
	return source
}

// publish returns the scene file.
func (l level) publish(t *testing.T) string {
	t.Helper()
	opts := publish.Options{Scenes: []string{string(l)}, Output: t.TempDir(), NoCache: true}
	result, err := publish.Run(t.Context(), opts)
	must(t, err)
	return result.Scenes[0].Output
}

func TestIdentifiers(t *testing.T) {
	for names, want := range map[string]string{
		"speed m_throwTime ICE_BLAST AI Crate.001": "Speed MThrowTime IceBlast AI Crate001",
		"2fast ??? größe 速度 𝒳":                     "X2fast Unnamed Größe X速度 U1D4B3",
		"a-b a+b taken":                            "AB_d443 AB_3002 Taken_",
	} {
		var wishes []wish
		for name := range strings.FieldsSeq(names) {
			wishes = append(wishes, wish{name, pascal(name)})
		}
		if got := strings.Join(newScope(unicode.IsUpper, "Taken").declare(wishes), " "); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	for i := 1; i < len(oddNames); i++ {
		f.Add(oddNames[i-1], oddNames[i])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		identifiers := newScope(unicode.IsUpper).declare([]wish{{a, pascal(a)}, {b, pascal(b)}})
		isValid := token.IsIdentifier(identifiers[0]) && token.IsExported(identifiers[0])
		if !isValid || identifiers[0] == identifiers[1] {
			t.Errorf("%q and %q give %q", a, b, identifiers)
		}
		if text := comment(a, "*") + quoted(a, '"'); strings.ContainsAny(text, "\n\r\x00\u0085\u2028\u2029\ufeff") {
			t.Errorf("%q is written as %q", a, text)
		}
	})
}

func TestScenesThatDisagreeAreNamed(t *testing.T) {
	east := Scene{"east", map[topic][]constant{entityIDs: {{"Door", 1}, {"Gate", 5}}}}
	west := Scene{"west", map[topic][]constant{entityIDs: {{"Gate", 5}, {"Door", 2}}}}
	want := []constant{{"Gate", 5}, {"east: Door", 1}, {"west: Door", 2}}
	for _, scenes := range [][]Scene{{east, west}, {west, east}} {
		if got := merge(entityIDs, scenes); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
