// Package format turns the struct definitions of package sceneconfig into the writer
// and the reader of the published files. The JSON Schemas and the tables of the Node
// loader are made from the same Type, so a new field is one line of a struct.
//
// These tags describe a field:
//
//	json:"key"          its key; with omitempty or omitzero it is left out when empty
//	default:"[1,1,1]"   what it is when left out, as JSON; it is left out at this value
//	range:"0..1"        the bounds of its numbers; either may be missing
//	words:"body"        the list in Words that its text must be from
//	index:"shapes"      the table of the file that it is an index into
//	when:"type=a mass"  it is written only if type is "a", or mass is not at its default
//	with:"mass"         it has the same `when` as the earlier field mass
//	format:"a,b"        options, which follow
//
// The options are:
//
//	required  a reader refuses an object without it
//	always    it is written even at its default
//	lines     each item of the list starts a line, as those of a file's own tables do
//	inline    it points to a struct whose keys stand among this one's; nil has none
//	std       encoding/json writes it, so only its json tags decide what is left out
//
// The std option is part of the format's bytes: encoding/json spells -0, numbers under
// 1e-5 and the characters <, > and & in its own way.
//
// A mistake in a tag is our bug, and panics when the type is first described.
package format

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is the form that a value has in JSON.
type Kind string

// The kinds of value.
const (
	Bool     Kind = "boolean"
	Integer  Kind = "integer"
	Float    Kind = "number" // a float32
	Text     Kind = "string"
	Raw      Kind = "raw"      // an object with any content, kept as text
	Tuple    Kind = "tuple"    // a list of a fixed length
	List     Kind = "list"     // a slice
	Map      Kind = "map"      // an object with any keys
	Optional Kind = "optional" // a pointer
	Object   Kind = "object"   // a struct
)

// Type describes a value. It is shared, so do not change it.
type Type struct {
	Kind Kind
	Go   reflect.Type

	Min, Max float64  // of an Integer or a Float
	Table    string   // that an Integer is an index into, or ""
	Words    []string // that a Text must be one of, or nil
	Item     *Type    // of a Tuple, a List, a Map or an Optional
	Fields   []*Field // of an Object, in written order; those of embedded and inline structs included

	blank    reflect.Value // an Object with every field at its default
	required uint64        // a bit for each of Fields that is required
}

// Field is a key of an Object.
type Field struct {
	Key      string
	Type     *Type
	Required bool
	// Default is what leaving the key out means.
	Default reflect.Value
	// Omitted says that the writer leaves the key out at its default.
	Omitted bool

	index  []int   // from the Object, or from the struct that holder points to
	offset uintptr // likewise
	holder *Field  // the inline pointer that the field is behind, or nil
	when   []string
	lines  bool
	std    bool
}

// Nullable reports whether null may stand for a value that is left out.
func (t *Type) Nullable() bool {
	return t.Kind == List || t.Kind == Map || t.Kind == Optional || t.Kind == Raw
}

// Field returns the field with a key, or nil.
func (t *Type) Field(key string) *Field {
	for _, f := range t.Fields {
		if f.Key == key {
			return f
		}
	}
	return nil
}

// In returns the field's value in an object. Behind a nil inline pointer, that is its default.
func (f *Field) In(object reflect.Value) reflect.Value {
	if f.holder != nil {
		object = f.holder.In(object).Elem()
		if !object.IsValid() {
			return f.Default
		}
	}
	return object.FieldByIndex(f.index)
}

// Reach is In for a value that is to be set: it makes the struct that an inline pointer lacks.
func (f *Field) Reach(object reflect.Value) reflect.Value {
	if f.holder != nil {
		pointer := f.holder.In(object)
		if pointer.IsNil() {
			pointer.Set(f.holder.Type.Item.fresh())
		}
		object = pointer.Elem()
	}
	return object.FieldByIndex(f.index)
}

// fresh returns a pointer to a new value, with an Object's defaults.
func (t *Type) fresh() reflect.Value {
	pointer := reflect.New(t.Go)
	if t.Kind == Object {
		pointer.Elem().Set(t.blank)
	}
	return pointer
}

var described sync.Map // from a reflect.Type to its *Type

// Of returns the description of the struct T.
func Of[T any]() *Type {
	goType := reflect.TypeFor[T]()
	t, ok := described.Load(goType)
	if !ok {
		t, _ = described.LoadOrStore(goType, describe(goType, ""))
	}
	return t.(*Type)
}

// describe applies a field's tag to the numbers or the text that the field holds, however deeply.
func describe(goType reflect.Type, tag reflect.StructTag) *Type {
	t := &Type{Go: goType}
	if goType == reflect.TypeFor[json.RawMessage]() {
		t.Kind = Raw
		return t
	}
	switch goType.Kind() {
	case reflect.Bool:
		t.Kind = Bool
	case reflect.Int, reflect.Int32: // an int has 32 bits on some machines
		t.setNumber(Integer, math.MinInt32, math.MaxInt32, tag)
	case reflect.Uint32:
		t.setNumber(Integer, 0, math.MaxUint32, tag)
	case reflect.Int64:
		t.setNumber(Integer, math.MinInt64, math.MaxInt64, tag)
	case reflect.Float32:
		t.setNumber(Float, math.Inf(-1), math.Inf(1), tag)
	case reflect.String:
		t.setText(tag)
	case reflect.Array:
		t.Kind, t.Item = Tuple, describe(goType.Elem(), tag)
	case reflect.Slice:
		t.Kind, t.Item = List, describe(goType.Elem(), tag)
	case reflect.Map:
		t.Kind, t.Item = Map, describe(goType.Elem(), tag)
	case reflect.Pointer:
		t.Kind, t.Item = Optional, describe(goType.Elem(), tag)
	case reflect.Struct:
		t.setObject()
	default:
		panic(fmt.Sprintf("format: a published file cannot hold a %s", goType))
	}
	return t
}

func (t *Type) setNumber(kind Kind, least, most float64, tag reflect.StructTag) {
	t.Kind = kind
	t.Table = tag.Get("index")
	if t.Table != "" {
		least = 0
	}
	from, to, _ := strings.Cut(tag.Get("range"), "..")
	t.Min = bound(from, least)
	t.Max = bound(to, most)
}

func bound(text string, otherwise float64) float64 {
	if text == "" {
		return otherwise
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("format: bad range: %v", err))
	}
	return x
}

func (t *Type) setText(tag reflect.StructTag) {
	t.Kind = Text
	list, limited := tag.Lookup("words")
	t.Words = Words[list]
	if limited && t.Words == nil {
		panic(fmt.Sprintf("format: there is no list of words %q", list))
	}
}

func (t *Type) setObject() {
	t.Kind = Object
	t.blank = reflect.New(t.Go).Elem()
	t.addFields(t.Go, &Field{})
	for i, f := range t.Fields {
		if !f.Required {
			continue
		}
		if i >= 64 {
			panic(fmt.Sprintf("format: the required key %q is not among the first 64 of %s", f.Key, t.Go))
		}
		t.required |= 1 << i
	}
}

// addFields adds the fields of a struct that lies in t at the place of outer.
func (t *Type) addFields(goType reflect.Type, outer *Field) {
	for member := range goType.Fields() {
		key, jsonOption, _ := strings.Cut(member.Tag.Get("json"), ",")
		if !member.IsExported() || key == "-" {
			continue
		}
		options := optionsOf(member)
		f := &Field{
			Key:      key,
			Required: options["required"],
			index:    slices.Concat(outer.index, member.Index),
			offset:   outer.offset + member.Offset,
			when:     strings.Fields(member.Tag.Get("when")),
			lines:    options["lines"],
			std:      options["std"] || outer.std,
		}
		if member.Anonymous {
			t.addFields(member.Type, f)
			continue
		}
		f.Type = describe(member.Type, member.Tag)
		if options["inline"] {
			t.addInline(f)
			continue
		}
		if key == "" {
			panic(fmt.Sprintf("format: %s.%s needs a json tag", goType, member.Name))
		}
		if leader, ok := member.Tag.Lookup("with"); ok {
			f.when = t.Field(leader).when
		}
		f.Default = t.blank.FieldByIndex(f.index)
		text, hasDefault := member.Tag.Lookup("default")
		if hasDefault {
			f.setDefault(text)
		} else if f.Type.Kind == Object || f.Type.Kind == Tuple {
			f.Type.reset(f.Default)
		}
		f.Omitted = (hasDefault || jsonOption != "") && !options["always"]
		t.Fields = append(t.Fields, f)
	}
}

func (t *Type) addInline(holder *Field) {
	for _, inner := range holder.Type.Item.Fields {
		f := *inner
		f.holder = holder
		t.Fields = append(t.Fields, &f)
	}
}

func optionsOf(member reflect.StructField) map[string]bool {
	options := map[string]bool{}
	for option := range strings.SplitSeq(member.Tag.Get("format"), ",") {
		if !slices.Contains([]string{"", "required", "always", "lines", "inline", "std"}, option) {
			panic(fmt.Sprintf("format: %s has the unknown option %q", member.Name, option))
		}
		options[option] = true
	}
	return options
}

// setDefault takes JSON, or a bare word for text. What a pointer, a list or a map
// holds would be shared by every value, so those can only be empty.
func (f *Field) setDefault(text string) {
	var err error
	switch {
	case f.Type.Kind == Text:
		f.Default.SetString(text)
	case !f.Type.Nullable():
		err = json.Unmarshal([]byte(text), f.Default.Addr().Interface())
	case text != "null" && text != "[]":
		err = fmt.Errorf("%s is not empty", text)
	}
	if err != nil {
		panic(fmt.Sprintf("format: bad default of %q: %v", f.Key, err))
	}
}

// reset gives a value the defaults of the objects in it.
func (t *Type) reset(v reflect.Value) {
	switch t.Kind {
	case Object:
		v.Set(t.blank)
	case Tuple:
		for i := range v.Len() {
			t.Item.reset(v.Index(i))
		}
	default:
		v.SetZero()
	}
}
