// Package value describes the types of settings and script properties, and
// decodes what people type into them.
package value

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

// Kind is a family of types. The comments give the Go type of a decoded value.
type Kind uint8

// The kinds of type.
const (
	Raw        Kind = iota // *tree.Node, decoded later by whoever knows its type
	Bool                   // bool
	Int                    // int64
	Float                  // float64
	String                 // string
	Enum                   // *Member
	Flags                  // int64
	Vector                 // []float64
	Quaternion             // []float64: x, y, z, w, of length 1
	BoolVector             // []bool
	Array                  // []any
	Struct                 // []any, by field; nil where a field has no value
	EntityRef              // Ref
	PrefabRef              // Ref
	AssetRef               // Ref
	Uint64                 // uint64
	Color                  // []float64: r, g, b, a
	Multi                  // Tagged
	ClipRef                // Ref
)

// Type is a kind with its limits.
type Type struct {
	Kind   Kind
	Name   string // as a script property names it
	Bits   int    // of a sized number
	Target string // the script that a reference's target must have, if any
	// NeedsCurve limits an EntityRef to entities with a curve.
	NeedsCurve bool
	Steps      Steps // zero unless it is a resource range
	// Min and Max limit a number, or each component of a vector, if Limited.
	Min, Max float64
	Limited  bool
	AboveMin bool // Min itself is refused
	// Inherits allows one value outside the limits, InheritValue.
	Inherits bool
	Len      int // of a Vector or a BoolVector
	Enum     *EnumType
	Elem     *Type   // of an Array
	Fields   []Field // of a Struct
	Unit     string
}

// Field is a member of a Struct.
type Field struct {
	Name     string
	Type     *Type
	Default  any
	Required bool
	Help     string
	// Attributes of script properties.
	Display, Warning string
	ReadOnly, Shared bool
}

// Ref is a reference that is not yet looked up. An empty Target refers to nothing.
type Ref struct {
	Target string
	Node   *tree.Node
	// Exact is set on a path that ksbuild made itself, and so cannot be out of date.
	Exact bool
	// Object says that Target is the name of a Blender object, and so no path.
	Object bool
	// Relative is the path as it was written, once Target has been worked out from it.
	Relative string
}

// Between returns t limited to a closed range.
func (t Type) Between(lo, hi float64) Type {
	t.Min, t.Max, t.Limited = lo, hi, true
	return t
}

// AtLeast returns t with a lower limit.
func (t Type) AtLeast(lo float64) Type { return t.Between(lo, math.Inf(1)) }

// Positive returns t limited to values above zero.
func (t Type) Positive() Type {
	t = t.AtLeast(0)
	t.AboveMin = true
	return t
}

// In returns t with a unit.
func (t Type) In(unit string) Type {
	t.Unit = unit
	return t
}

// OrInherit returns t with its InheritValue allowed.
func (t Type) OrInherit() Type {
	t.Inherits = true
	return t
}

// InheritValue is the value that passes a setting on to the room: 0 for a count, else -1.
func (t *Type) InheritValue() float64 {
	if t.Kind == Int {
		return 0
	}
	return -1
}

// IsInherit reports whether the decoded value v is t's InheritValue.
func (t *Type) IsInherit(v any) bool {
	return t.Inherits && (v == any(int64(0)) || v == any(float64(-1)))
}

// OneOf returns the type of a setting that takes one of some words.
func OneOf(names ...string) Type {
	e := &EnumType{}
	for i, name := range names {
		e.Members = append(e.Members, Member{Name: name, Display: name, Value: int64(i)})
	}
	return Type{Kind: Enum, Enum: e}
}

// ListOf returns an array type.
func ListOf(elem Type) Type { return Type{Kind: Array, Name: elem.Name + "[]", Elem: &elem} }

// String says what the type accepts, to follow the word "expected".
func (t *Type) String() string {
	switch t.Kind {
	case Bool:
		return "true or false"
	case Int, Uint64:
		return "a whole number" + t.limits()
	case Float:
		return "a number" + t.limits()
	case String:
		return "text"
	case Enum:
		return text.Or(t.Enum.Names())
	case Flags:
		if bits := t.Enum.Bits(); t.Enum.Name != "" && bits != nil { // a setting's own words are all worth listing
			return "any of " + text.Or((&EnumType{Members: bits}).Names())
		}
		return "any of " + text.Or(t.Enum.Names())
	case Vector:
		return fmt.Sprintf("%d numbers%s", t.Len, t.limits())
	case Quaternion:
		return "a quaternion x, y, z, w"
	case BoolVector:
		return fmt.Sprintf("%d booleans, or axes such as xz", t.Len)
	case Array:
		return "a list, each " + t.Elem.String()
	case Struct:
		return "a map of " + strings.Join(t.FieldNames(), ", ")
	case EntityRef:
		if t.NeedsCurve {
			return "a curve's path or unique name"
		}
		return "a node's path or unique name"
	case ClipRef:
		return "a clip's name"
	case PrefabRef:
		return "a prefab's name"
	case AssetRef:
		return "an asset's name"
	case Color:
		return `a colour: [r, g, b], [r, g, b, a] or "#rrggbb"`
	case Multi:
		return "a boolean, a number, text, a vector, or {type, value}"
	}
	return "any value"
}

func (t *Type) limits() string {
	var s string
	switch {
	case !t.Limited:
	case t.AboveMin:
		s = " above " + number(t.Min)
	case math.IsInf(t.Max, 1):
		s = " of at least " + number(t.Min)
	case math.IsInf(t.Min, -1):
		s = " of at most " + number(t.Max)
	default:
		s = " from " + number(t.Min) + " to " + number(t.Max)
	}
	if t.Unit != "" {
		s += " (" + t.Unit + ")"
	}
	if t.Inherits {
		s += ", or " + number(t.InheritValue()) + " to inherit"
	}
	return s
}

func number(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', 7, 64)
}

// Format writes a decoded value as a person would type it.
func (t *Type) Format(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case *Member:
		return v.Display
	case float64:
		return number(v)
	case int64:
		if t.Kind == Flags {
			return t.Enum.FormatFlags(v)
		}
	case []float64:
		if hex, ok := hexColor(v); ok && t.Kind == Color {
			return hex
		}
		return list(v, number)
	case []bool:
		return list(v, strconv.FormatBool)
	case Tagged:
		if v.Type == nil {
			return ""
		}
		return "{type: " + v.Type.Name + ", value: " + v.Type.formatInside(v.Value) + "}"
	case Ref:
		return cmp.Or(v.Relative, v.Target)
	case []any:
		if t.Kind == Struct {
			return t.formatStruct(v)
		}
		return list(v, t.Elem.formatInside)
	}
	return fmt.Sprint(v)
}

func list[T any](items []T, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// formatInside is Format for a part of a list or a map, where some text needs quotes.
func (t *Type) formatInside(v any) string {
	s := t.Format(v)
	switch v.(type) {
	case []float64:
		if t.Kind == Color && strings.HasPrefix(s, "#") {
			return strconv.Quote(s)
		}
	case string, Ref:
		if s == "" || strings.ContainsAny(s, `,:[]{}#"'`) || strings.ContainsAny(s[:1], "*&!|>%@` -?") {
			return strconv.Quote(s)
		}
	}
	return s
}
