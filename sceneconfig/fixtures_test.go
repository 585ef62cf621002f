package sceneconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ksbuild/internal/format"
)

var update = flag.Bool("update", false, "write the generated files, and the meaning of a fixture that has none")

const fixtures = "../fixtures"

func goodFixtures(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(fixtures, "good", "*.scene.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	return files
}

func readJSON(t *testing.T, file string, into any) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err := errors.Join(err, json.Unmarshal(data, into)); err != nil {
		t.Fatal(err)
	}
}

// meaningOf returns a value with every key, as fixtures/README.md describes.
func meaningOf(t *format.Type, v reflect.Value) any {
	switch t.Kind {
	case format.Object:
		object := map[string]any{}
		for _, f := range t.Fields {
			object[f.Key] = meaningOf(f.Type, f.In(v))
		}
		return object
	case format.Map:
		object := map[string]any{}
		for key, item := range v.Seq2() {
			object[key.String()] = meaningOf(t.Item, item)
		}
		return object
	case format.List, format.Tuple:
		list := []any{}
		for i := range v.Len() {
			list = append(list, meaningOf(t.Item, v.Index(i)))
		}
		return list
	case format.Optional:
		if v.IsNil() {
			return nil
		}
		return meaningOf(t.Item, v.Elem())
	}
	return viaJSON(v.Interface())
}

func viaJSON(v any) (plain any) {
	data, err := json.Marshal(v)
	if err := errors.Join(err, json.Unmarshal(data, &plain)); err != nil {
		panic(err)
	}
	return plain
}

func meaningOfScene(s *Scene) any {
	meaning := meaningOf(format.Of[Scene](), reflect.ValueOf(s).Elem()).(map[string]any)
	meshes := meaning["meshes"].([]any)
	for i, m := range s.Meshes {
		faces := meshes[i].(map[string]any)["faces"]
		meshes[i] = viaJSON(map[string]any{"vertices": m.Vertices, "triangles": m.Triangles, "faces": faces})
	}
	for i, field := range meaning["heightfields"].([]any) {
		field.(map[string]any)["samples"] = viaJSON(s.Heightfields[i].Samples)
	}
	return meaning
}

// mismatches lists where got differs from want. It may have more keys, which later releases add.
func mismatches(pointer string, want, got any) (found []string) {
	wantObject, _ := want.(map[string]any)
	gotObject, _ := got.(map[string]any)
	wantList, _ := want.([]any)
	gotList, _ := got.([]any)
	switch {
	case len(wantObject) > 0 && gotObject != nil:
		for key := range wantObject {
			found = append(found, mismatches(pointer+"/"+key, wantObject[key], gotObject[key])...)
		}
	case len(wantList) > 0 && len(wantList) == len(gotList):
		for i := range wantList {
			found = append(found, mismatches(fmt.Sprint(pointer, "/", i), wantList[i], gotList[i])...)
		}
	case !reflect.DeepEqual(want, got):
		found = append(found, fmt.Sprintf("%s is %v, want %v", pointer, got, want))
	}
	return found
}

// inRows writes an object with a line for each key, and for each object in a list.
func inRows(object map[string]any) []byte {
	var members []string
	for _, f := range format.Of[Scene]().Fields {
		text, _ := json.Marshal(object[f.Key]) // it came from JSON
		if rows, _ := object[f.Key].([]any); bytes.HasPrefix(text, []byte("[{")) {
			var lines []string
			for _, row := range rows {
				text, _ = json.Marshal(row)
				lines = append(lines, string(text))
			}
			text = []byte("[\n" + strings.Join(lines, ",\n") + "\n]")
		}
		members = append(members, fmt.Sprintf("%q:%s", f.Key, text))
	}
	return []byte("{\n" + strings.Join(members, ",\n") + "\n}\n")
}

func TestGoodFixtures(t *testing.T) {
	for _, file := range goodFixtures(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s, err := Load(file)
			if err != nil {
				t.Fatal(err)
			}
			got, meaningFile := meaningOfScene(s), strings.Replace(file, ".scene.json", ".meaning.json", 1)
			if _, err := os.Stat(meaningFile); err != nil && *update {
				if err := os.WriteFile(meaningFile, inRows(got.(map[string]any)), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			var want any
			readJSON(t, meaningFile, &want)
			for _, mismatch := range mismatches("", want, got) {
				t.Error(mismatch)
			}
		})
	}
}

// verdict is a loader's answer. It is zero for a file that loads.
type verdict struct {
	Code    string `json:"code"`
	Pointer string `json:"pointer"`
}

func verdictOn(file string) verdict {
	_, err := Load(file)
	if fault, ok := errors.AsType[*Fault](err); ok {
		return verdict{fault.Code, fault.Pointer}
	}
	if err != nil {
		return verdict{Code: "unreadable"}
	}
	return verdict{}
}

func TestDamagedFixtures(t *testing.T) {
	var faults map[string]verdict
	readJSON(t, filepath.Join(fixtures, "damaged", "faults.json"), &faults)
	files, err := filepath.Glob(filepath.Join(fixtures, "damaged", "*.scene.json"))
	if err != nil || len(files) != len(faults) {
		t.Fatalf("there are %d files and %d faults: %v", len(files), len(faults), err)
	}
	for _, file := range files {
		got, want := verdictOn(file), faults[filepath.Base(file)]
		if got != want || want.Code == "" {
			t.Errorf("%s: got %+v, want %+v", file, got, want)
		}
	}
}
