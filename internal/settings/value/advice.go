package value

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"ksbuild/internal/settings/tree"
)

// Example returns a value that t accepts, as a person would type it. It is empty
// for a reference, which depends on the scene, and for a type that takes anything.
func (t *Type) Example() string {
	switch t.Kind {
	case Bool:
		return "true"
	case Int, Uint64:
		return number(t.exampleNumber(2))
	case Float, Multi:
		return number(t.exampleNumber(0.5))
	case Enum, Flags:
		if len(t.Enum.Members) > 0 {
			return t.Enum.Members[min(1, len(t.Enum.Members)-1)].Name // the first is often "none"
		}
	case Vector:
		components := make([]float64, t.Len)
		for i := range components {
			components[i] = t.exampleNumber(float64(i + 1))
		}
		return list(components, number)
	case Quaternion:
		return "[0, 0, 0, 1]"
	case BoolVector:
		return "xyzw"[:t.Len-1]
	case Color:
		return list([]float64{t.exampleNumber(1), t.exampleNumber(0.5), t.exampleNumber(0)}, number)
	case Array:
		return "[" + t.Elem.Example() + "]"
	}
	return ""
}

// exampleNumber returns x, or the nearest number to it that t allows.
func (t *Type) exampleNumber(x float64) float64 {
	switch {
	case t.Steps.Smallest != 0:
		return t.Steps.Smallest
	case !t.Limited:
		return x
	case t.AboveMin && x <= t.Min:
		return min(t.Min+1, t.Max)
	}
	return min(max(x, t.Min), t.Max)
}

// advise says how to write a t in place of n, which has another form.
func (t *Type) advise(n *tree.Node) string {
	switch t.Kind {
	case Bool:
		return "write true to turn it on, or false to turn it off"
	case Int, Uint64, Float:
		return t.adviseNumber(n)
	case Vector, Color:
		if n.Kind != tree.List {
			return t.adviseVector(n)
		}
	case Quaternion:
		return "it takes no angles: [0, 0, 0, 1] is no turn, and [0, 0.7071, 0, 0.7071] is 90 degrees about Y"
	case String, EntityRef, PrefabRef, AssetRef, ClipRef:
		return "write a single name or text, and put it in quotes if it has brackets, braces or a colon"
	case Struct:
		if len(t.Fields) > 0 {
			return fmt.Sprintf("give its fields by name, as in {%s: ...}", t.Fields[0].Name)
		}
		return "write {}, since it has no fields"
	case Enum, Flags:
		if t.Example() == "" {
			return "declare the enum's `values` first"
		}
		return "write one of those words, such as " + t.Example()
	}
	return "write it like this: " + t.Example()
}

// adviseVector also serves for one component, which is refused with the type of the whole.
func (t *Type) adviseVector(n *tree.Node) string {
	x, err := strconv.ParseFloat(n.Text, 64)
	isOneNumber := t.Kind == Vector && err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
	// Without limits it is no size, but a place or a direction, such as gravity. Repeating it would give a diagonal.
	if isOneNumber && t.Len == 3 && !t.Limited {
		return "give a number for each axis, as in [0, " + number(x) + ", 0]; Y is up"
	}
	if isOneNumber {
		each := strings.Repeat(", "+number(t.exampleNumber(x)), t.Len)
		return "give a number for each axis, as in [" + each[len(", "):] + "]"
	}
	return "write it like this: " + t.Example()
}

var numberWithUnit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)) ?([\pL°%][\pL\d/²]*)$`)
})

func (t *Type) adviseNumber(n *tree.Node) string {
	written := strings.TrimSpace(n.Text)
	x, err := strconv.ParseFloat(written, 64)
	if isFraction := err == nil && x-math.Floor(x) > 0; isFraction {
		return fmt.Sprintf("round it, to %s or %s", number(math.Floor(x)), number(math.Ceil(x)))
	}
	parts := numberWithUnit().FindStringSubmatch(written)
	switch {
	case parts == nil:
		return "write it in digits, such as " + t.Example()
	case t.Unit == "" || strings.EqualFold(parts[2], t.Unit) || parts[2] == "f": // C# writes 0.5f
		return fmt.Sprintf("write the number alone, without %q", parts[2])
	}
	return fmt.Sprintf("convert it to %s, and write the number alone", t.Unit)
}

// adviseLimit names the limit that x has passed.
func (t *Type) adviseLimit(x float64) string {
	switch {
	case x > t.Max:
		return "lower it to " + number(t.Max) + " or less"
	case t.AboveMin:
		return fmt.Sprintf("raise it above %s, such as to %s", number(t.Min), number(t.exampleNumber(t.Min)))
	}
	return "raise it to " + number(t.Min) + " or more"
}
