package sceneconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/internal/format"
)

var sameContent = cmp.Options{cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Scene{})}

// members gives the published fields of a struct. It does not use package format, so that it can check it.
func members(v reflect.Value, visit func(key string, tag reflect.StructTag, field reflect.Value)) {
	for _, f := range reflect.VisibleFields(v.Type()) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && !f.Anonymous && key != "-" {
			visit(key, f.Tag, v.FieldByIndex(f.Index))
		}
	}
}

// reference reads a scene with encoding/json, one level at a time to apply the defaults. Nil raw is a key left out.
func reference(raw []byte, v reflect.Value) (err error) {
	isNull := raw == nil || string(raw) == "null"
	isRaw := v.Type() == reflect.TypeFor[json.RawMessage]()
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		var values map[string]json.RawMessage
		if !isNull {
			err = json.Unmarshal(raw, &values)
		}
		members(v, func(key string, tag reflect.StructTag, field reflect.Value) {
			text, hasDefault := tag.Lookup("default")
			if field.Kind() == reflect.String {
				text = strconv.Quote(text)
			}
			if values[key] == nil && hasDefault {
				err = errors.Join(err, reference([]byte(text), field))
			} else {
				err = errors.Join(err, reference(values[key], field))
			}
		})
	case kind == reflect.Array:
		items := make([]json.RawMessage, v.Len())
		if !isNull {
			err = json.Unmarshal(raw, &items)
		}
		for i, item := range items {
			err = errors.Join(err, reference(item, v.Index(i)))
		}
	case isNull:
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		err = reference(raw, v.Elem())
	case kind == reflect.Slice && !isRaw:
		var items []json.RawMessage
		err = json.Unmarshal(raw, &items)
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			err = errors.Join(err, reference(item, v.Index(i)))
		}
	case kind == reflect.Map:
		var items map[string]json.RawMessage
		err = json.Unmarshal(raw, &items)
		v.Set(reflect.MakeMap(v.Type()))
		for key, item := range items {
			value := reflect.New(v.Type().Elem()).Elem()
			err = errors.Join(err, reference(item, value))
			v.SetMapIndex(reflect.ValueOf(key), value)
		}
	default:
		err = json.Unmarshal(raw, v.Addr().Interface())
		var x float64
		if err != nil && (v.CanInt() || v.CanUint()) && json.Unmarshal(raw, &x) == nil { // encoding/json refuses 1.0
			v.Set(reflect.ValueOf(x).Convert(v.Type()))
			if x >= math.MaxInt64 {
				v.SetInt(math.MaxInt64)
			}
			return nil
		}
	}
	return err
}

// randomText writes a value that the tags allow, in an awkward spelling.
func randomText(r *rand.Rand, t *format.Type) string {
	pick := func(from ...string) string { return from[r.Intn(len(from))] }
	marshal := func(v any) string { b, _ := json.Marshal(v); return string(b) }
	space := pick("", "", " ", "\r\n\t")
	var parts []string
	switch t.Kind {
	case format.Raw:
		return pick(`{}`, `{ "a": [1, "}", null] }`)
	case format.Object:
		parts = []string{`"unknown":` + pick(`{"id":[true,null,{}]}`, `"\""`, `-1.5E+999`)}
		fixed := map[string]string{"format": `"f\u006frmat":"ksbuild.scene"`, "version": `"version":1`, "requires": `"requires":[]`}
		for _, f := range t.Fields {
			isRootTable := t.Go == reflect.TypeFor[Scene]() && f.Type.Kind == format.List
			switch {
			case fixed[f.Key] != "":
				parts = append(parts, fixed[f.Key])
			case f.Required || isRootTable || r.Intn(3) > 0:
				parts = append(parts, marshal(f.Key)+space+":"+space+randomText(r, f.Type))
			case f.Type.Nullable():
				parts = append(parts, marshal(f.Key)+":"+pick("null", "null "))
			}
		}
		r.Shuffle(len(parts), reflect.Swapper(parts))
		return "{" + space + strings.Join(parts, space+","+space) + space + "}"
	case format.Optional:
		return randomText(r, t.Item)
	case format.List, format.Tuple:
		count := 1 + r.Intn(2)
		if t.Kind == format.Tuple {
			count = t.Go.Len()
		}
		for range count {
			parts = append(parts, randomText(r, t.Item))
		}
		return "[" + space + strings.Join(parts, space+",") + space + "]"
	case format.Map:
		return pick("{}", `{"a\/b":`+randomText(r, t.Item)+"}")
	case format.Text:
		if t.Words != nil {
			return marshal(pick(t.Words...))
		}
		return pick(`""`, `"plain"`, `"Tür/門"`, `"a\\/b\n\ud83d\ude00\ud800"`, "\"\xff\"")
	case format.Bool:
		return pick("true", "false")
	case format.Float:
		x := math.Float32frombits(r.Uint32() &^ (1 << 23))
		x = min(max(x, float32(t.Min)), float32(t.Max))
		// Read as a float64 first, 7.038531e-26 would round the wrong way.
		return pick("-0", "1e-50", "2.5E-3", "7.038531e-26", marshal(r.Float64()), marshal(x))
	}
	if t.Table != "" {
		return "0"
	}
	if t.Min == math.MinInt64 {
		return marshal(int64(r.Uint64()))
	}
	return marshal(min(int64(r.Int31()), int64(min(t.Max, math.MaxInt32)))) + pick("", "", ".0", "e0")
}

func randomScene(seed int64) []byte {
	return []byte(randomText(rand.New(rand.NewSource(seed)), format.Of[Scene]()))
}

func parseScene(data []byte) (*Scene, error) {
	s := new(Scene)
	return s, parse(data, s, Format)
}

func sameAsJSON(t *testing.T, data []byte, got *Scene) {
	t.Helper()
	want := new(Scene)
	if err := reference(bytes.TrimPrefix(data, []byte("\ufeff")), reflect.ValueOf(want).Elem()); err != nil {
		t.Fatalf("encoding/json refuses what parse accepts: %v", err)
	}
	if diff := cmp.Diff(want, got, sameContent); diff != "" {
		t.Fatalf("(-encoding/json +parse):\n%s", diff)
	}
}

func TestParseAgreesWithEncodingJSON(t *testing.T) {
	for seed := range int64(50) {
		data := randomScene(seed)
		s, err := parseScene(data)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		sameAsJSON(t, data, s)
	}
}

func TestParseKeepsNoPartOfItsInput(t *testing.T) {
	data := randomScene(1)
	s, err := parseScene(data)
	if err != nil {
		t.Fatal(err)
	}
	clear(data)
	sameAsJSON(t, randomScene(1), s)
}

func TestParseLocatesProblems(t *testing.T) {
	for members, want := range map[string]string{
		`"entities":[{"id":1},{"id":"7"}]`:                  `line 2, column 28, at /entities/1/id: expected an integer, found a string`,
		`"entities":[{"id":4294967296}]`:                    `column 19, at /entities/0/id: expected an integer from 1 to 2147483647, found 4294967296`,
		`"entities":[{"colliders":[{"scale":[1,2]}]}]`:      `/entities/0/colliders/0/scale: expected 3 items, found 2`,
		`"prefabs":[{"entities":[{"body":{"mass":1e39}}]}]`: `/prefabs/0/entities/0/body/mass: 1e39 is too large`,
		`"entities":[{"body":{"mass":-1}}]`:                 `/entities/0/body/mass: expected a number of at least 0, found -1`,
		`"entities":[{"body":{"type":"dinamic"}}]`:          `expected one of static, kinematic, dynamic, character, found "dinamic"`,
		`"entities":[{}]`:                                   `column 13, at /entities/0/id: it is missing`,
		`"shapes":[{},]`:                                    `/shapes/1: expected a value`,
		`"rooms":[{"name":3}]`:                              `line 2, column 18, at /rooms/0/name: expected a string, found a number`,
		`"\u001b":[01]`:                                     `at /\x1b/0: a number may not have a leading zero`,
		`"x":` + strings.Repeat("[", 5000):                  `nested more than 512 deep`,
		`"x":1}{`:                                           `expected the end of the text`,
	} {
		_, err := parseScene([]byte("{\"format\":\"ksbuild.scene\",\"version\":1,\n" + members + "}"))
		if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", members, err, want)
		}
	}
}

func TestVersionComesFirstWhereverItIs(t *testing.T) {
	_, err := parseScene([]byte(`{"entities":{"a":1},"rooms":7,"version":2,"format":"ksbuild.scene"}`))
	if !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for seed := range int64(4) {
		f.Add(randomScene(seed))
	}
	f.Add([]byte(`{"format":"ksbuild.scene","version":1,"rooms":[],"entities":[
		{"id":1,"name":"\u00e9","scale":[1,-2.5,3e1],"body":{"type":"dynamic","mass":2},"body":{"type":"static"}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := parseScene(data)
		if err == nil {
			sameAsJSON(t, data, s)
			return
		}
		fault, ok := errors.AsType[*Fault](err)
		if !ok {
			t.Fatal(err)
		}
		const tooDeep = 512
		isJSON := json.Valid(bytes.TrimPrefix(data, []byte("\ufeff")))
		if len(data) < tooDeep && isJSON == (fault.Code == "syntax") {
			t.Fatalf("encoding/json disagrees on the syntax: %v", err)
		}
	})
}
