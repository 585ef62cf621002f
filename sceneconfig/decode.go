package sceneconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decode stores the script's properties in the struct that target points to.
//
// A field takes the property that its ks tag names, else its json tag, else its own
// name in any case. Embedded structs lend their fields. A property without a field
// is skipped, and a field without a property keeps its value, unless it has a ks tag:
// then the scene is older than the code, which is an error. A ksname tag is a ks tag
// without options, for a name that has a comma or is "-".
//
// 64-bit integers go into plain integer fields, and a vector into an array, a slice
// or a struct of as many fields. A reference goes into an integer, as an ID;
// Scene.Decode can follow it instead.
func (s *Script) Decode(target any) error { return new(Scene).Decode(s, target) }

// Decode is Script.Decode for a script of this scene, and also follows references:
// a struct, or a pointer to one, is filled from the script or asset referred to.
// Within one call, references to one script share a pointer, so cycles are kept.
func (s *Scene) Decode(script *Script, target any) error {
	if script == nil {
		return errors.New("cannot decode a script that is not there")
	}
	v := reflect.ValueOf(target)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("cannot decode the script %q into %T; pass a pointer to a struct", script.Type, target)
	}
	d := &decoder{scene: s, root: script, seen: map[referent]reflect.Value{}}
	if err := d.script(script, v, ""); err != nil {
		return fmt.Errorf("script %q: %w", script.Type, err)
	}
	return nil
}

type decoder struct {
	scene *Scene
	root  *Script
	seen  map[referent]reflect.Value // pointers to the structs begun so far
}

type referent struct {
	script *Script
	as     reflect.Type
}

func (d *decoder) script(s *Script, pointer reflect.Value, at string) error {
	d.seen[referent{s, pointer.Type()}] = pointer
	if len(s.Properties) == 0 {
		return d.object([]byte("{}"), pointer.Elem(), s.Type, at)
	}
	return d.object(s.Properties, pointer.Elem(), s.Type, at)
}

// field is a struct field that can take a property.
type field struct {
	reflect.StructField
	property string
	source   int
}

// Where a field's property name is from. An earlier source has the first claim.
const (
	fromKS = iota
	fromJSON
	fromName
)

func fieldsOf(t reflect.Type) []field {
	var fields []field
	var closed [][]int // embedded fields that lend nothing
	for _, f := range reflect.VisibleFields(t) {
		if slices.ContainsFunc(closed, func(at []int) bool { return len(f.Index) > len(at) && slices.Equal(f.Index[:len(at)], at) }) {
			continue
		}
		source := fromKS
		tag, ok := f.Tag.Lookup("ks")
		if !ok {
			source, tag = fromJSON, f.Tag.Get("json")
		}
		name, _, _ := strings.Cut(tag, ",")
		if whole, ok := f.Tag.Lookup("ksname"); ok {
			source, tag, name = fromKS, "", whole
		}
		if f.Anonymous && name == "" && (f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer) {
			continue
		}
		if f.Anonymous {
			closed = append(closed, f.Index)
		}
		if source == fromJSON && name == "" {
			source = fromName
		}
		if tag != "-" && (f.IsExported() || source == fromKS) {
			fields = append(fields, field{f, cmp.Or(name, f.Name), source})
		}
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Or(a.source-b.source, len(a.Index)-len(b.Index)) })
	return fields
}

// reach returns a field of v, and makes the embedded pointers on the way to it.
func reach(v reflect.Value, index []int) (reflect.Value, bool) {
	for _, i := range index {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !v.CanSet() {
				return v, false
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(i)
	}
	return v, v.CanSet()
}

// object fills a struct. declared is the value's type in the scene, and at is its place.
func (d *decoder) object(raw []byte, v reflect.Value, declared, at string) error {
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil {
		return mismatch(raw, v, cmp.Or(at, "properties"))
	}
	names := slices.Sorted(maps.Keys(values))
	for _, f := range fieldsOf(v.Type()) {
		i := slices.Index(names, f.property)
		if i < 0 {
			i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, f.property) })
		}
		if i < 0 && f.source == fromKS {
			return fmt.Errorf("there is no property %q for the field %s of %s; publish the scene again", join(at, f.property), f.Name, v.Type())
		} else if i < 0 {
			continue
		}
		name := names[i]
		names = slices.Delete(names, i, i+1)
		target, ok := reach(v, f.Index)
		if !ok {
			return fmt.Errorf("the field %s of %s cannot be set; export it", f.Name, v.Type())
		}
		if err := d.value(values[name], target, d.propertyType(declared, name), join(at, name)); err != nil {
			return err
		}
	}
	return nil
}

// join adds a step to a place, and keeps only the end of a long chain of references.
func join(at, name string) string {
	const longest = 200
	if at == "" {
		return name
	} else if len(at) > longest {
		at = "..." + at[len(at)-longest/2:]
	}
	return at + "." + name
}

func (d *decoder) propertyType(owner, name string) string {
	if t := d.scene.scriptType(owner); t != nil {
		for _, p := range t.Properties {
			if p.Name == name {
				return p.Type
			}
		}
	}
	return ""
}

func mismatch(raw []byte, v reflect.Value, at string) error {
	return fmt.Errorf("%q is %.60s, which does not fit the Go type %s", at, raw, v.Type())
}

func (d *decoder) value(raw []byte, v reflect.Value, declared, at string) error {
	_, custom := v.Addr().Interface().(json.Unmarshaler)
	isStruct := v.Kind() == reflect.Struct
	switch {
	case custom:
		if err := json.Unmarshal(raw, v.Addr().Interface()); err != nil {
			return fmt.Errorf("%q: %w", at, err)
		}
		return nil
	case raw[0] == 'n':
		v.SetZero()
		return nil
	case raw[0]-'0' <= 9 && (isStruct || v.Kind() == reflect.Pointer && v.Type().Elem().Kind() == reflect.Struct):
		return d.reference(raw, v, declared, at)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(raw, v.Elem(), declared, at)
	case raw[0] == '[' && (isStruct || v.Kind() == reflect.Slice || v.Kind() == reflect.Array):
		return d.list(raw, v, strings.TrimSuffix(declared, "[]"), at)
	case isStruct:
		return d.object(raw, v, declared, at)
	case raw[0] == '"' && (v.CanInt() || v.CanUint()):
		raw = raw[1 : len(raw)-1]
		if string(raw) == "null" {
			return mismatch(raw, v, at)
		}
	case v.Kind() == reflect.Slice: // encoding/json would read a string as base64
		return mismatch(raw, v, at)
	}
	if json.Unmarshal(raw, v.Addr().Interface()) != nil {
		return mismatch(raw, v, at)
	}
	return nil
}

func (d *decoder) list(raw []byte, v reflect.Value, declared, at string) error {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return err
	}
	item, count := v.Index, v.Len
	if v.Kind() == reflect.Struct {
		item, count = v.Field, v.NumField
	} else if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	}
	if count() != len(items) {
		return mismatch(raw, v, at)
	}
	for i := range items {
		if !item(i).CanSet() {
			return mismatch(raw, v, at)
		}
		if err := d.value(items[i], item(i), declared, at+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

// reference fills a struct, or a pointer to one, from the script that an ID refers to.
func (d *decoder) reference(raw []byte, v reflect.Value, declared, at string) error {
	id, err := strconv.ParseUint(string(raw), 10, 32)
	if err == nil && id == 0 {
		v.SetZero()
		return nil
	}
	var script *Script
	if err == nil {
		script = d.referent(uint32(id), declared)
	}
	if script == nil {
		return fmt.Errorf("%w; a reference needs an integer field, or Scene.Decode if it is to a script", mismatch(raw, v, at))
	}
	as := v.Type()
	if v.Kind() == reflect.Struct {
		as = reflect.PointerTo(as)
	}
	pointer, begun := d.seen[referent{script, as}]
	if !begun {
		pointer = reflect.New(as.Elem())
		if err := d.script(script, pointer, at); err != nil {
			return err
		}
	}
	if v.Kind() == reflect.Struct {
		pointer = pointer.Elem()
	}
	v.Set(pointer)
	return nil
}

func (d *decoder) referent(id uint32, declared string) *Script {
	t := d.scene.scriptType(declared)
	if declared == "asset" || t != nil && t.Kind == "asset" {
		if i, ok := slices.BinarySearchFunc(d.scene.Assets, id, func(a Asset, id uint32) int { return cmp.Compare(a.ID, id) }); ok {
			return &d.scene.Assets[i].Script
		}
	} else if t != nil && t.Kind == "entity" {
		if e := find(d.entities(), id); e != nil {
			return d.scene.ScriptOf(e, declared)
		}
	}
	return nil
}

// entities returns those that the root script's IDs refer to: inside a prefab, they are local.
func (d *decoder) entities() []Entity {
	for _, p := range d.scene.Prefabs {
		for i := range p.Entities {
			if p.Entities[i].Script(d.root.Type) == d.root {
				return p.Entities
			}
		}
	}
	return d.scene.Entities
}
