package value

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

func sized(name string, bits int, signed bool) Type {
	t := Type{Kind: Int, Name: name, Bits: bits}
	switch {
	case signed && bits == 64:
		return t
	case bits == 64:
		return Type{Kind: Uint64, Name: name, Bits: bits}
	case signed:
		return t.Between(-float64(int64(1)<<(bits-1)), float64(int64(1)<<(bits-1)-1))
	}
	return t.Between(0, float64(int64(1)<<bits-1))
}

// builtin lists the types that a script property can name without declaring them.
var builtin = []Type{
	{Kind: Bool, Name: "bool"},
	sized("int8", 8, true), sized("int16", 16, true), sized("int32", 32, true), sized("int64", 64, true),
	sized("uint8", 8, false), sized("uint16", 16, false), sized("uint32", 32, false), sized("uint64", 64, false),
	{Kind: Float, Name: "float"}, {Kind: Float, Name: "double", Bits: 64},
	{Kind: String, Name: "string"},
	{Kind: Vector, Name: "vec2", Len: 2}, {Kind: Vector, Name: "vec3", Len: 3}, {Kind: Vector, Name: "vec4", Len: 4},
	{Kind: Quaternion, Name: "quaternion"}, {Kind: Color, Name: "color"},
	{Kind: BoolVector, Name: "bool2", Len: 2},
	{Kind: BoolVector, Name: "bool3", Len: 3},
	{Kind: BoolVector, Name: "bool4", Len: 4},
	{Kind: Multi, Name: "multi"},
	{Kind: EntityRef, Name: "entity"}, {Kind: PrefabRef, Name: "prefab"}, {Kind: AssetRef, Name: "asset"},
	{Kind: ClipRef, Name: "clip"}, {Kind: EntityRef, Name: "curve", NeedsCurve: true},
}

var aliases = map[string]string{
	"int": "int32", "uint": "uint32", "long": "int64", "ulong": "uint64",
	"short": "int16", "ushort": "uint16", "byte": "uint8", "sbyte": "int8",
	"float32": "float", "float64": "double", "boolean": "bool", "colour": "color", "quat": "quaternion",
	"vector2": "vec2", "vector3": "vec3", "vector4": "vec4", "boolvector": "bool3", "multitype": "multi",
}

// Named returns the built-in type with a name or an alias, in any case.
func Named(name string) *Type {
	name = strings.ToLower(name)
	for i := range builtin {
		if t := &builtin[i]; t.Name == name || t.Name == aliases[name] {
			return t
		}
	}
	return nil
}

// BuiltinNames returns the names of the built-in types.
func BuiltinNames() []string {
	names := []string{"int"}
	for _, t := range builtin {
		names = append(names, t.Name)
	}
	return names
}

// Zero returns the value of a property that has no default: zero, or the nearest value that t allows.
func (t *Type) Zero() any {
	zero := 0.0
	if t.Limited {
		zero = min(max(zero, t.Min), t.Max)
	}
	switch t.Kind {
	case Bool:
		return false
	case Int, Flags:
		return int64(math.Ceil(zero))
	case Uint64:
		return uint64(zero)
	case Float:
		return zero
	case String:
		return ""
	case Enum:
		if m := t.Enum.ByValue(0); m != nil {
			return m
		}
		return &t.Enum.Members[0]
	case Vector:
		return []float64{zero, zero, zero, zero}[:t.Len]
	case Quaternion:
		return []float64{0, 0, 0, 1}
	case Color:
		return []float64{zero, zero, zero, zero}
	case BoolVector:
		return make([]bool, t.Len)
	case Array:
		return []any{}
	case Struct:
		values := make([]any, len(t.Fields))
		for i := range values {
			values[i] = t.Fields[i].Default
		}
		return values
	case Multi:
		return Tagged{}
	}
	return Ref{}
}

// InRange reports whether every number of a decoded value is within t's limits.
func (t *Type) InRange(v any) bool {
	switch v := v.(type) {
	case int64:
		return t.InRange(float64(v))
	case uint64:
		return t.InRange(float64(v))
	case float64:
		return !t.Limited || v >= t.Min && v <= t.Max
	case []float64:
		return !slices.ContainsFunc(v, func(x float64) bool { return !t.InRange(x) })
	case []any:
		for i := range v {
			if !t.Part(i).InRange(v[i]) {
				return false
			}
		}
	}
	return true
}

func (d *decoder) unsigned(t *Type, n *tree.Node) uint64 {
	if u, err := strconv.ParseUint(strings.TrimSpace(n.Text), 10, 64); err == nil {
		d.limit(t, n, float64(u))
		return u
	}
	before := len(d.problems)
	i := d.integer(t, n)
	if i < 0 && len(d.problems) == before {
		d.refuse(diag.OutOfRange, t, n, "raise it to 0 or more")
	}
	return uint64(i)
}

func (d *decoder) color(t *Type, n *tree.Node) []float64 {
	if digits, ok := strings.CutPrefix(strings.TrimSpace(n.Text), "#"); ok {
		if len(digits) == 3 || len(digits) == 4 {
			short := digits
			digits = ""
			for _, r := range short {
				digits += string(r) + string(r)
			}
		}
		if b, err := hex.DecodeString(digits); err == nil && (len(b) == 3 || len(b) == 4) {
			b = append(b, 255)
			return []float64{float64(b[0]) / 255, float64(b[1]) / 255, float64(b[2]) / 255, float64(b[3]) / 255}
		}
	}
	parts := components(n, "rgba")
	if len(parts) != 3 && len(parts) != 4 {
		hint := ""
		if n.Kind == tree.Null {
			hint = "in YAML, put a colour that starts with # in quotes"
		}
		d.refuse(diag.BadValue, t, n, hint)
		return nil
	}
	return append(d.floats(t, parts), 1)[:4]
}

// hexColor returns a colour as #rrggbb or #rrggbbaa, if that loses nothing.
func hexColor(components []float64) (string, bool) {
	var b []byte
	for _, x := range components {
		b = append(b, byte(math.Round(float64(min(max(x, 0), 1)*255))))
		if float32(float64(b[len(b)-1])/255) != float32(x) {
			return "", false
		}
	}
	if len(b) == 4 && b[3] == 255 {
		b = b[:3]
	}
	return "#" + hex.EncodeToString(b), true
}

// Tagged is a multi-type value. Its Type is nil for no value.
type Tagged struct {
	Type  *Type
	Value any
}

// multi reads {type: T, value: V}, or infers the type of a plain value.
func (d *decoder) multi(t *Type, n *tree.Node) Tagged {
	n = Unquote(n)
	inner, name := n, inferType(n)
	if n.Kind == tree.Map && len(n.Items) == 2 && n.Get("type") != nil && n.Get("value") != nil {
		inner, name = n.Get("value"), n.Get("type").Text
	}
	elem, array := strings.CutSuffix(name, "[]")
	held := Named(elem)
	switch {
	case n.Kind == tree.Null:
	case inner != n && (held == nil || held.Kind == Multi):
		message := fmt.Sprintf("%q is not a type that it can hold", name)
		d.add(diag.UnknownName, n.Get("type"), message, text.Suggest(elem, BuiltinNames(), ""))
	case held == nil:
		d.refuse(diag.BadValue, t, n, "")
	case array:
		list := ListOf(*held)
		return Tagged{&list, d.decode(&list, inner)}
	default:
		return Tagged{held, d.decode(held, inner)}
	}
	return Tagged{}
}

func inferType(n *tree.Node) string {
	if isBlenderPointer(n) {
		return "entity"
	}
	switch n.Kind {
	case tree.Bool:
		return "bool"
	case tree.String:
		return "string"
	case tree.Number:
		if i, ok := parseInt(n.Text); !ok {
			return "float"
		} else if i != int64(int32(i)) {
			return "int64"
		}
		return "int32"
	case tree.List:
		if count := len(n.Items); count >= 2 && count <= 4 && n.Items[0].Kind == tree.Number {
			return "vec" + strconv.Itoa(count)
		} else if count > 0 && n.Items[0].IsScalar() {
			return strings.NewReplacer("int32", "float", "int64", "double").Replace(inferType(&n.Items[0])) + "[]"
		}
	}
	return ""
}

// Steps is an exponential resource range: its step starts at Smallest and
// doubles while it is less than the value divided by Count.
type Steps struct{ Smallest, Count float64 }

// At returns the step at a value.
func (s Steps) At(x float64) float64 {
	step := s.Smallest
	for step < x/s.Count {
		step *= 2
	}
	return step
}

// round returns x rounded down to a multiple of its step.
func (s Steps) round(x float64) float64 {
	const noise = 1e-6 // 0.3 is three steps of 0.1
	return float64(math.Floor(x/s.At(x)+noise) * s.At(x))
}

// step rounds a number of a resource range, and says so if that changes it.
func (d *decoder) step(t *Type, n *tree.Node, x float64) float64 {
	if t.Steps.Smallest == 0 || x < t.Min || x > t.Max {
		return x
	}
	rounded := max(t.Steps.round(x), t.Min)
	if float32(rounded) != float32(x) {
		message := fmt.Sprintf("%s was rounded down to %s", n.Describe(), number(rounded))
		d.add(diag.Rounded, n, message, "write "+number(rounded))
	}
	return rounded
}

// Refs calls visit with each reference in a decoded value that refers to something, and its type.
func (t *Type) Refs(v any, visit func(*Type, Ref)) {
	t.MapRefs(v, func(t *Type, ref Ref) Ref {
		visit(t, ref)
		return ref
	})
}

// MapRefs returns a decoded value with its references replaced. v is not changed.
func (t *Type) MapRefs(v any, replace func(*Type, Ref) Ref) any {
	switch v := v.(type) {
	case Ref:
		if v.Target != "" {
			return replace(t, v)
		}
	case Tagged:
		if v.Type != nil {
			return Tagged{v.Type, v.Type.MapRefs(v.Value, replace)}
		}
	case []any:
		out := make([]any, len(v))
		for i := range v {
			out[i] = t.Part(i).MapRefs(v[i], replace)
		}
		return out
	}
	return v
}

// Part returns the type of an Array's items, or of a Struct's field.
func (t *Type) Part(i int) *Type {
	if t.Kind == Struct {
		return t.Fields[i].Type
	}
	return t.Elem
}

// HasRefs reports whether a value of t can hold a reference.
func (t *Type) HasRefs() bool {
	switch t.Kind {
	case EntityRef, PrefabRef, AssetRef, ClipRef, Multi:
		return true
	case Array:
		return t.Elem.HasRefs()
	}
	return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.HasRefs() })
}
