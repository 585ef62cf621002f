package scenediff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	published "ksbuild/internal/format"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// fields is a subject as text, by dotted key. It holds no table index.
type fields map[string]string

// side is one of the two scenes.
type side struct {
	*sceneconfig.Scene
	// tables holds what each index stands for, by the JSON key that holds such an index.
	tables  map[string][]entry
	types   map[string]map[string]string // script, property, type
	enums   map[string]*value.Type
	prefabs map[uint32]string
	pieces  map[uint32][]look.Piece // of joined scenery, by entity
}

type entry struct {
	content any
	number  sceneconfig.Index // the same for equal content, in both scenes
}

// label is text that is shown without quotes.
type label string

func newSide(scene *sceneconfig.Scene, numbers map[string]sceneconfig.Index) *side {
	s := &side{
		Scene:   scene,
		tables:  map[string][]entry{},
		types:   map[string]map[string]string{},
		enums:   map[string]*value.Type{},
		prefabs: map[uint32]string{},
		pieces:  look.Pieces(scene),
	}
	add := func(table string, content any) {
		key := fmt.Sprint(s.describe(content)) // maps are printed in key order
		if _, ok := numbers[key]; !ok {
			numbers[key] = sceneconfig.Index(len(numbers))
		}
		s.tables[table] = append(s.tables[table], entry{content, numbers[key]})
	}
	// A filter's or a material's own changes are reported once, not on each collider.
	filters, materials := unique{}, unique{}
	for _, f := range s.Filters {
		add("filter", filters.next(f.Name))
	}
	for _, m := range s.Materials {
		add("material", materials.next(m.Name))
	}
	for i := range s.Meshes {
		add("mesh", s.describeMesh(&s.Meshes[i]))
	}
	for i := range s.Heightfields {
		add("heightfield", s.describeHeightfield(&s.Heightfields[i]))
	}
	for _, shape := range s.Shapes {
		add("shape", s.describeShape(shape))
	}
	for _, p := range s.Physics {
		add("physics", p)
	}
	for _, p := range s.Precision {
		add("precision", p)
	}
	for _, n := range s.Network {
		add("network", n)
	}
	for i := range s.Skeletons {
		add("skeleton", s.describeSkeleton(&s.Skeletons[i]))
	}
	s.indexNames()
	return s
}

func (s *side) indexNames() {
	for _, t := range s.ScriptTypes {
		s.types[t.Name] = map[string]string{}
		for _, p := range t.Properties {
			s.types[t.Name][p.Name] = p.Type
		}
	}
	for _, e := range s.Enums {
		t := &value.Type{Kind: value.Enum, Enum: &value.EnumType{}}
		s.enums[e.Name] = t
		if e.Flags {
			t.Kind = value.Flags
		}
		for _, v := range e.Values {
			t.Enum.Members = append(t.Enum.Members, value.Member{Name: v.Name, Display: v.Display, Value: v.Value})
		}
	}
}

func (s *side) describeShape(shape sceneconfig.Shape) label {
	parts, texts := []string{string(shape.Type)}, s.describe(shape)
	for _, field := range published.Of[sceneconfig.Shape]().Fields {
		atDefault := field.In(reflect.ValueOf(shape)).Equal(field.Default)
		switch key := field.Key; {
		case key == "heightfield" && shape.Type == sceneconfig.Heightfield: // whose default is an index too
			parts = append(parts, texts[key])
		case key == "type" || atDefault:
		case key == "mesh": // its text says what it is
			parts = append(parts, texts[key])
		default:
			parts = append(parts, key+" "+texts[key])
		}
	}
	return label(strings.Join(parts, ", "))
}

// describe flattens a sceneconfig value by its JSON keys, so that a field added there is compared too.
func (s *side) describe(v any) fields {
	f := fields{}
	s.flatten(f, "", reflect.ValueOf(v))
	return f
}

func join(key, name string) string {
	if key == "" || name == "" {
		return key + name
	}
	return key + "." + name
}

func (s *side) flatten(f fields, key string, v reflect.Value) {
	switch x := v.Interface().(type) {
	case label:
		f[key] = string(x)
	case uint32:
		f[key] = format(v)
		if key == "prefab" && s.prefabs[x] != "" {
			f[key] = strconv.Quote(s.prefabs[x])
		}
	case sceneconfig.Index:
		if table := s.tables[key[strings.LastIndexByte(key, '.')+1:]]; x >= 0 && int(x) < len(table) {
			s.flatten(f, key, reflect.ValueOf(table[x].content))
		}
	case sceneconfig.Curve:
		f[key] = string(describeCurve(&x))
	case sceneconfig.Marker:
		if x != "" {
			f[key] = format(v)
		}
	case []sceneconfig.Script:
		for _, script := range x {
			f[join(key, script.Type)] = "attached"
			s.script(f, join(key, script.Type), script)
		}
	case sceneconfig.Script:
		f[join(key, "type")] = x.Type
		s.script(f, join(key, "set"), x)
	default:
		s.flattenParts(f, key, v)
	}
}

func (s *side) flattenParts(f fields, key string, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		if !v.IsNil() {
			s.flatten(f, key, v.Elem())
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			name, options, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
			if name != "-" && (options == "" || !v.Field(i).IsZero()) {
				s.flatten(f, join(key, name), v.Field(i))
			}
		}
	case kind == reflect.Map:
		for name, member := range v.Seq2() {
			s.flatten(f, join(key, name.String()), member)
		}
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			s.flatten(f, fmt.Sprintf("%s[%d]", key, i), v.Index(i))
		}
	case kind != reflect.Slice || v.Len() > 0:
		f[key] = format(v)
	}
}

func format(v reflect.Value) string {
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float32:
		if v.Float() == 0 { // -0 is no change
			return "0"
		}
		return strconv.FormatFloat(v.Float(), 'f', -1, 32)
	case reflect.Slice, reflect.Array:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = format(v.Index(i))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return fmt.Sprint(v.Interface())
}

func (s *side) script(f fields, key string, script sceneconfig.Script) {
	decoder := json.NewDecoder(bytes.NewReader(script.Properties))
	decoder.UseNumber()
	var v any
	if decoder.Decode(&v) == nil { // it fails only when there are no properties
		s.property(f, key, script.Type, v)
	}
}

func (s *side) property(f fields, key, typ string, v any) {
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			s.property(f, join(key, name), s.types[typ][name], member)
		}
	case []any:
		elem := strings.TrimSuffix(typ, "[]")
		if !slices.ContainsFunc(v, func(item any) bool { _, ok := item.(map[string]any); return ok }) {
			f[key] = s.inline(typ, v)
			return
		}
		for i := range v {
			s.property(f, fmt.Sprintf("%s[%d]", key, i), elem, v[i])
		}
	default:
		f[key] = s.inline(typ, v)
	}
}

// inline writes a script value on one line. An enum has its name and its number, since either may change.
func (s *side) inline(typ string, v any) string {
	switch v := v.(type) {
	case []any:
		parts := make([]string, len(v))
		for i := range v {
			parts[i] = s.inline(strings.TrimSuffix(typ, "[]"), v[i])
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case json.Number:
		n, err := v.Int64()
		switch t := s.enums[typ]; {
		case t == nil || err != nil:
		case t.Kind == value.Flags:
			return fmt.Sprintf("%s (%d)", t.Enum.FormatFlags(n), n)
		case t.Enum.ByValue(n) != nil:
			return fmt.Sprintf("%s (%d)", t.Enum.ByValue(n).Display, n)
		}
	case string:
		return strconv.Quote(v)
	}
	data, _ := json.Marshal(v) // it was decoded from JSON
	return string(data)
}
