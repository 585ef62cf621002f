package sceneconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/format"
	"ksbuild/internal/sys/parallel"
)

// filler gives every exported field a value that is not its default. It finds
// fields by reflection, so one that the writer or the reader forgets is noticed.
type filler struct{ count int }

func (f *filler) fill(v reflect.Value, tag reflect.StructTag) {
	f.count++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(fmt.Appendf(nil, `{"n":%d}`, f.count))
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				f.fill(value, field.Tag)
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), tag)
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			f.fill(v.Index(i), tag)
		}
	case kind == reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		f.fill(item, tag)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), item)
	case kind == reflect.Bool:
		v.SetBool(tag.Get("default") != "true")
	case kind == reflect.String:
		v.SetString(fmt.Sprint("text \"", f.count))
		if words := format.Words[tag.Get("words")]; words != nil {
			v.SetString(words[len(words)-1]) // for a body that is a character, which has every key
		}
	default:
		v.Set(reflect.ValueOf(f.number(tag, v.CanFloat())).Convert(v.Type()))
	}
}

func (f *filler) number(tag reflect.StructTag, isFloat bool) float64 {
	_, upper, _ := strings.Cut(tag.Get("range"), "..")
	x := float64(f.count)
	if most, err := strconv.ParseFloat(upper, 64); err == nil {
		x = min(x, most)
	}
	switch {
	case tag.Get("index") != "":
		return 1
	case isFloat:
		return x - 0.25
	}
	return x
}

func filled[T any]() *T {
	file := new(T)
	new(filler).fill(reflect.ValueOf(file).Elem(), "")
	return file
}

func roundTrip[T any](t *testing.T, want *T) {
	t.Helper()
	text, err := marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	got := new(T)
	if fault := format.Read(string(text), got); fault != nil {
		t.Fatalf("%+v in\n%s", fault, text)
	}
	if diff := cmp.Diff(want, got, sameContent); diff != "" {
		t.Errorf("(-written +read):\n%s", diff)
	}
}

func TestEveryFieldOfASceneIsWrittenAndRead(t *testing.T) { roundTrip(t, filled[Scene]()) }

func TestEveryFieldOfAClientIsWrittenAndRead(t *testing.T) {
	c := filled[Client]()
	c.Entities[1].Detail = nil
	for _, e := range append(c.Prefabs[0].Entities, c.Entities[0], c.Prefabs[1].Entities[0], c.Prefabs[1].Entities[1]) {
		for i := range e.Detail.Colliders { // a client's file has neither table
			e.Detail.Colliders[i].Filter = None
			e.Detail.Colliders[i].Material = None
		}
	}
	roundTrip(t, c)
}

func TestWorkersDoNotChangeTheText(t *testing.T) {
	s := filled[Scene]()
	for i := range 2*parallel.ChunkSize + 1 {
		s.Entities = append(s.Entities, Entity{ID: uint32(i)})
	}
	want, err := marshal(s)
	var got bytes.Buffer
	if err := errors.Join(err, format.Write(&got, s, parallel.New(4))); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.Bytes(), want) {
		t.Error("four workers wrote another text than one")
	}
}

func TestEncodingJSONKeepsAScene(t *testing.T) {
	for _, file := range goodFixtures(t) {
		want, err := Load(file)
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Dir(file))); err != nil {
			t.Fatal(err)
		}
		// encoding/json calls no method of a Scene that it is given by value.
		for _, v := range []any{want, reflect.ValueOf(want).Elem().Interface()} {
			text, err := json.Marshal(v)
			again := filepath.Join(dir, "again.scene.json")
			if err := errors.Join(err, os.WriteFile(again, text, 0o666)); err != nil {
				t.Fatal(err)
			}
			loaded, err := Load(again)
			if err != nil {
				t.Fatalf("%s as %T: %v", file, v, err)
			}
			if diff := cmp.Diff(meaningOfScene(want), meaningOfScene(loaded)); diff != "" {
				t.Errorf("%s as %T (-want +got):\n%s", file, v, diff)
			}
			unmarshalled := filled[Scene]()
			if err := json.Unmarshal(text, unmarshalled); err != nil {
				t.Fatal(err)
			}
			for i := range loaded.Meshes {
				loaded.Meshes[i].Vertices, loaded.Meshes[i].Triangles = nil, nil
			}
			for i := range loaded.Heightfields {
				loaded.Heightfields[i].Samples = nil
			}
			if diff := cmp.Diff(loaded, unmarshalled, sameContent); diff != "" {
				t.Errorf("%s (-Load +Unmarshal):\n%s", file, diff)
			}
		}
	}
}

func TestEncodingJSONFailsLoudly(t *testing.T) {
	notANumber := float32(math.NaN())
	for _, s := range []*Scene{
		{Entities: []Entity{{Position: [3]float32{notANumber}}}},
		{Header: Header{Rooms: []Room{{Cores: notANumber}}}},
	} {
		if text, err := json.Marshal(s); err == nil {
			t.Errorf("NaN was written: %s", text)
		}
	}
	if err := json.Unmarshal([]byte(`{"Entities": []}`), new(Scene)); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v for what is no scene", err)
	}
}
