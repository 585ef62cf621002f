package sceneconfig

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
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

// node returns the command for a program in runtime/js/test.
func node(t *testing.T, program string) *exec.Cmd {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	return exec.Command("node", "../runtime/js/test/"+program)
}
