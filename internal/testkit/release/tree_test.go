package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"
)

// A tree is JSON, as encoding/json decodes it into an any.
type object = map[string]any

func parseTree(t testing.TB, text []byte) (tree any) {
	t.Helper()
	if err := json.Unmarshal(text, &tree); err != nil {
		t.Fatalf("%v: %.200s", err, text)
	}
	return tree
}

// losses lists what a recorded tree has and today's lacks. Objects may have gained keys.
// Numbers may differ by a share of their size, or of 1 if they are smaller, but whole ones may not.
func losses(at string, recorded, today any, tolerance float64) (lost []string) {
	switch recorded := recorded.(type) {
	case object:
		if today, ok := today.(object); ok {
			for _, key := range slices.Sorted(maps.Keys(recorded)) {
				lost = append(lost, losses(at+"/"+key, recorded[key], today[key], tolerance)...)
			}
			return lost
		}
	case []any:
		if today, ok := today.([]any); ok && len(today) == len(recorded) {
			for i := range recorded {
				lost = append(lost, losses(fmt.Sprint(at, "/", i), recorded[i], today[i], tolerance)...)
			}
			return lost
		}
	case float64:
		if today, ok := today.(float64); ok && near(recorded, today, tolerance) {
			return nil
		}
	default:
		if recorded == today {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %.100s, and is %.100s", at, fmt.Sprint(recorded), fmt.Sprint(today))}
}

func near(a, b, tolerance float64) bool {
	if a == math.Trunc(a) && b == math.Trunc(b) { // an ID, a mask or an index
		return a == b
	}
	return math.Abs(a-b) <= tolerance*max(1, math.Abs(a))
}

// keepsTree fails for each value of a recorded JSON file that today's text lacks.
func (r Record) keepsTree(t testing.TB, name string, today []byte) {
	t.Helper()
	recorded := r.File(t, name, func() []byte { return today })
	for _, loss := range losses(name+"#", parseTree(t, recorded), parseTree(t, today), 0) {
		t.Error(loss)
	}
}

// fieldsOf returns every exported field of a value as JSON. It ignores tags and
// marshalers, since they hide fields and may change.
func fieldsOf(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(treeOf(reflect.ValueOf(value)))
	must(t, err)
	return append(text, '\n')
}

func treeOf(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return treeOf(v.Elem())
	case reflect.Struct:
		fields := object{}
		for _, field := range reflect.VisibleFields(v.Type()) {
			if field.IsExported() && !field.Anonymous {
				fields[field.Name] = treeOf(v.FieldByIndex(field.Index))
			}
		}
		return fields
	case reflect.Map:
		entries := object{}
		for key, value := range v.Seq2() {
			entries[fmt.Sprint(key)] = treeOf(value)
		}
		return entries
	case reflect.Slice, reflect.Array:
		return treeOfList(v)
	}
	return v.Interface()
}

func treeOfList(v reflect.Value) any {
	switch list := v.Interface().(type) {
	case json.RawMessage:
		if len(list) == 0 {
			return nil
		}
		return list
	case [][3]float32, [][2]float32, [][3]uint32: // a mesh, which would be most of the record
		return fmt.Sprintf("%d with SHA-256 %x", v.Len(), sha256.Sum256(fmt.Append(nil, list)))
	}
	items := make([]any, v.Len())
	for i := range items {
		items[i] = treeOf(v.Index(i))
	}
	return items
}

func TestATreeMayOnlyGainKeys(t *testing.T) {
	const recorded = `{"id": 1000000, "at": [0.5, 2], "body": {"type": "dynamic"}}`
	for today, want := range map[string]int{
		`{"id": 1000000, "at": [0.50001, 2], "body": {"type": "dynamic", "new": 1}, "more": []}`: 0,
		`{"id": 1000001, "at": [0.5, 2], "body": {"type": "dynamic"}}`:                           1,
		`{"id": 1000000, "at": [0.6, 2], "body": {"type": "static"}}`:                            2,
		`{"id": "1000000", "at": [0.5, 2, 3], "body": {}}`:                                       3,
		`{}`: 3,
	} {
		if lost := losses("", parseTree(t, []byte(recorded)), parseTree(t, []byte(today)), 1e-4); len(lost) != want {
			t.Errorf("%s: want %d losses, got %q", today, want, lost)
		}
	}
}

func TestAListMayOnlyGainLines(t *testing.T) {
	lost := lostLines("publish --jobs -j\npublish --strict\n", []string{"cook", "publish --jobs -J", "publish --strict"})
	if !slices.Equal(lost, []string{"publish --jobs -j"}) {
		t.Errorf("lost %q", lost)
	}
}
