package sceneconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/format"
	"ksbuild/internal/geom/shapes"
)

func jsonText(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// nodeObjects holds the text of each struct's description, by name.
type nodeObjects map[string]string

// describe returns the members of a ValueType of runtime/js/format.js.
func (objects nodeObjects) describe(t *format.Type) string {
	text := fmt.Sprintf("kind: %q", t.Kind)
	switch t.Kind {
	case format.Integer, format.Float:
		if !math.IsInf(t.Min, 0) {
			text += fmt.Sprintf(", min: %.16g", t.Min)
		}
		if !math.IsInf(t.Max, 0) {
			text += fmt.Sprintf(", max: %.16g", t.Max)
		}
		if t.Table != "" {
			text += ", table: " + jsonText(t.Table)
		}
	case format.Text:
		if t.Words != nil {
			text += ", words: " + jsonText(t.Words)
		}
	case format.Object:
		objects.add(t)
		text += ", name: " + jsonText(t.Go.Name())
	case format.Tuple:
		text += fmt.Sprint(", length: ", t.Go.Len())
	}
	if t.Item != nil {
		text += ", item: { " + objects.describe(t.Item) + " }"
	}
	return text
}

func (objects nodeObjects) add(t *format.Type) {
	var text strings.Builder
	for _, f := range t.Fields {
		fmt.Fprintf(&text, "    %s: { %s", f.Key, objects.describe(f.Type))
		if f.Required {
			text.WriteString(", required: true")
		} else if f.Type.Kind != format.Object {
			text.WriteString(", default: " + jsonText(meaningOf(f.Type, f.Default)))
		}
		text.WriteString(" },\n")
	}
	objects[t.Go.Name()] = text.String()
}

func nodeDescription() string {
	var text strings.Builder
	text.WriteString("// Code generated from the struct tags of package sceneconfig by `go generate ./sceneconfig`. DO NOT EDIT.\n\n")
	fmt.Fprintf(&text, "export const FORMAT = %q;\nexport const VERSION = %d;\n\n", Format, Version)
	fmt.Fprintf(&text, "/** @type {string[]} */\nexport const FEATURES = %s;\n\n", jsonText(format.Features()))
	text.WriteString("/** @type {Record<string, {keys: string[], requires: string}>} */\nexport const SHAPES = {\n")
	for _, name := range format.Words["shape"] {
		t := shapes.Named(name)
		fmt.Fprintf(&text, "  %s: { keys: %s, requires: %q },\n", name, jsonText(t.Keys()), t.Requires)
	}
	text.WriteString("};\n\n/** @type {Record<string, Record<string, import(\"./format.js\").Field>>} */\n")
	text.WriteString("export const OBJECTS = {\n")
	objects := nodeObjects{}
	objects.add(format.Of[Scene]())
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		fmt.Fprintf(&text, "  %s: {\n%s  },\n", name, objects[name])
	}
	return text.String() + "};\n"
}

func TestNodeDescriptionIsCurrent(t *testing.T) {
	const file = "../runtime/js/description.js"
	if *update {
		if err := os.WriteFile(file, []byte(nodeDescription()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != nodeDescription() {
		t.Errorf("%s is stale (%v); run: go generate ./sceneconfig", file, err)
	}
}

// oddValues are put in place of a scene's own. The empty one removes a key.
var oddValues = []string{
	``, ``, `null`, `true`, `false`, `0`, `-0`, `1`, `2`, `3`, `4`, `7`, `-1`, `-2`, `0.5`, `1.0`, `1e2`, `91`, `999`, `1e-60`, `-1e-60`,
	`2147483647`, `2147483648`, `4294967296`, `9007199254740992`, `1e19`, `1e39`, `1e999`, `NaN`,
	`""`, `"1"`, `"dinamic"`, `"character"`, `"sphere"`, `"mesh"`, `"constructor"`, `"../a"`, `"."`,
	`[]`, `[0]`, `[null]`, `[1,2]`, `[0,0,0]`, `[1,-1,1]`, `[0,0,0,1]`, `["a"]`, `[{}]`, `{}`, `{"type":"box"}`, `{"__proto__":1}`,
}

// slot is a place in a scene that holds a value, or could.
type slot struct {
	pointer string
	holder  any // a map or a slice
	key     string
	index   int
}

func slotsOf(t *format.Type, v any, pointer string) (slots []slot) {
	if t.Kind == format.Optional {
		t = t.Item
	}
	switch v := v.(type) {
	case map[string]any:
		types := map[string]*format.Type{}
		for _, f := range t.Fields {
			types[f.Key] = f.Type
		}
		if t.Kind == format.Map {
			for key := range v {
				types[key] = t.Item
			}
		}
		slots = append(slots, slot{pointer: pointer + "/toString", holder: v, key: "toString"})
		for _, key := range slices.Sorted(maps.Keys(types)) {
			slots = append(slots, slot{pointer: pointer + "/" + key, holder: v, key: key})
			slots = append(slots, slotsOf(types[key], v[key], pointer+"/"+key)...)
		}
	case []any:
		for i := range v {
			at := fmt.Sprint(pointer, "/", i)
			slots = append(slots, slot{pointer: at, holder: v, index: i})
			slots = append(slots, slotsOf(t.Item, v[i], at)...)
		}
	}
	return slots
}

// altered returns the text of a scene with a value in the slot, and leaves the scene as it was.
func (s slot) altered(scene any, value string) string {
	const marker = "the altered value"
	switch holder := s.holder.(type) {
	case []any:
		defer func(old any) { holder[s.index] = old }(holder[s.index])
		holder[s.index] = marker
	case map[string]any:
		defer func(old map[string]any) { clear(holder); maps.Copy(holder, old) }(maps.Clone(holder))
		holder[s.key] = marker
		if value == "" {
			delete(holder, s.key)
		}
	}
	return strings.Replace(jsonText(scene), jsonText(marker), value, 1)
}

// TestNodeAgreesOnAlteredScenes alters each place of a scene that has every key, and compares the two loaders' faults.
func TestNodeAgreesOnAlteredScenes(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	for _, name := range []string{"every-key", "motion"} {
		t.Run(name, func(t *testing.T) { checkNodeAgrees(t, name) })
	}
}

func checkNodeAgrees(t *testing.T, fixture string) {
	const valuesPerSlot = 4
	var scene any
	readJSON(t, filepath.Join(fixtures, "good", fixture+".scene.json"), &scene)
	dir, random := t.TempDir(), rand.New(rand.NewSource(1))
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(fixtures, "good"))); err != nil {
		t.Fatal(err)
	}
	var files, changes []string
	for _, s := range slotsOf(format.Of[Scene](), scene, "") {
		for _, i := range random.Perm(len(oddValues))[:valuesPerSlot] {
			file := filepath.Join(dir, fmt.Sprint(len(files), ".scene.json"))
			if err := os.WriteFile(file, []byte(s.altered(scene, oddValues[i])), 0o666); err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
			changes = append(changes, s.pointer+" = "+oddValues[i])
		}
	}

	node := exec.Command("node", "../runtime/js/test/verdicts.js")
	node.Stdin, node.Stderr = strings.NewReader(jsonText(files)), os.Stderr
	output, err := node.Output()
	var verdicts []verdict
	if err := errors.Join(err, json.Unmarshal(output, &verdicts)); err != nil || len(verdicts) != len(files) {
		t.Fatalf("%d verdicts on %d files: %v", len(verdicts), len(files), err)
	}
	counts := map[string]int{}
	for i, file := range files {
		got := verdictOn(file)
		counts[got.Code]++
		if got != verdicts[i] {
			t.Errorf("%s: Go says %+v, and Node %+v", changes[i], got, verdicts[i])
		}
	}
	t.Logf("%d altered files, by fault: %v", len(files), counts)
	if accepted := counts[""]; accepted < len(files)/10 || accepted > len(files)*9/10 {
		t.Errorf("%d of %d files load, which tests little", accepted, len(files))
	}
}
