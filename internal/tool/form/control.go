package form

import (
	"cmp"
	"math"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/tool/explain"
)

// Control says how a value is edited.
type Control struct {
	// Kind is bool, int, float, text, json, choice, flags, vector, bools, rotation, color, object, clip, list or struct.
	Kind string `json:"kind"`
	// Blank is what a new value starts as.
	Blank any      `json:"blank"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	Unit  string   `json:"unit,omitempty"`

	Choices []Choice `json:"choices,omitempty"`
	// Component i of a control is component Axes[i] of the value, times Signs[i]. That gives Blender's axes.
	Axes  []int `json:"axes,omitempty"`
	Signs []int `json:"signs,omitempty"`

	Item   *Control `json:"item,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
}

// Choice is a value and what is shown for it.
type Choice struct {
	Value any    `json:"value"`
	Label string `json:"label"`
}

var kinds = map[value.Kind]string{
	value.Bool: "bool", value.Int: "int", value.Float: "float", value.String: "text", value.Uint64: "text",
	value.Enum: "choice", value.Flags: "flags", value.Vector: "vector", value.BoolVector: "bools",
	value.Quaternion: "rotation", value.Color: "color", value.EntityRef: "object", value.ClipRef: "clip",
	value.Array: "list", value.Struct: "struct",
}

// axisLabels has what Blender calls glTF's X, Y and Z.
var axisLabels = []string{"X", "Z", "-Y"}

// newControl returns the control for a key's value, or for a part of it that has a name and a type.
func newControl(declared *author.Declarations, key *keys.Key, name string, t *value.Type) *Control {
	c := &Control{Kind: cmp.Or(kinds[t.Kind], "json"), Blank: blank(t), Unit: t.Unit}
	names, hasChoices := explain.Choices(declared, key, t)
	isAxis := key.Script == 0 && (name == "axis" || strings.HasSuffix(name, "Axes"))
	switch {
	case t.Kind == value.Array:
		c.Item = newControl(declared, key, name, t.Elem)
	case t.Kind == value.Struct:
		for _, f := range t.Fields {
			c.Fields = append(c.Fields, Field{
				Key: f.Name, Label: cmp.Or(f.Display, scripts.Title(f.Name)), Help: f.Help, ReadOnly: f.ReadOnly,
				Control: newControl(declared, key, f.Name, f.Type),
			})
		}
	case hasChoices:
		c.Kind, c.Blank = "choice", names[0]
		for _, name := range names {
			c.Choices = append(c.Choices, Choice{name, cmp.Or(name, "None")})
		}
	case isAxis:
		c.chooseAxis(t)
	case t.Enum != nil:
		c.chooseMember(t)
	case t.Kind == value.Int && t.Bits == 64: // Blender's integers have 32
		c.Kind = "text"
	default:
		c.setAxes(t)
		c.setLimits(t)
	}
	return c
}

// blank returns a value that a type allows.
func blank(t *value.Type) any {
	switch {
	case t.Kind == value.Struct:
		members := map[string]any{}
		for _, f := range t.Fields {
			if f.Default != nil && !f.ReadOnly {
				members[f.Name] = written(f.Type, f.Default)
			} else if f.Required {
				members[f.Name] = blank(f.Type)
			}
		}
		return members
	case t.AboveMin && t.Kind == value.Vector:
		return []float64{t.Min + 1, t.Min + 1, t.Min + 1}
	case t.AboveMin:
		return t.Min + 1
	}
	return written(t, t.Zero())
}

func (c *Control) chooseAxis(t *value.Type) {
	c.Kind = "choice"
	for _, i := range []int{0, 2, 1} {
		choice := Choice{i, axisLabels[i]}
		if t.Enum != nil {
			choice.Value = t.Enum.Members[i].Name
		}
		c.Choices = append(c.Choices, choice)
	}
}

func (c *Control) chooseMember(t *value.Type) {
	members := t.Enum.Members
	if t.Kind == value.Flags {
		members = t.Enum.Bits()
	}
	for _, m := range members {
		label := m.Display
		if t.Enum.Name == "" && label == m.Name {
			label = scripts.Title(m.Name)
		}
		c.Choices = append(c.Choices, Choice{m.Name, label})
	}
}

// setAxes turns glTF's x, y, z into Blender's x, -z, y. Lengths and switches have no sign to turn.
func (c *Control) setAxes(t *value.Type) {
	hasSigns := t.Kind == value.Vector && (!t.Limited || t.Min < 0)
	switch {
	case t.Kind == value.Quaternion:
		c.Axes, c.Signs = []int{3, 0, 2, 1}, []int{1, 1, -1, 1} // Blender has w first
	case t.Kind == value.Color:
		c.Axes, c.Signs = []int{0, 1, 2, 3}, []int{1, 1, 1, 1}
	case t.Len != 3:
		c.Axes, c.Signs = []int{0, 1, 2, 3}[:t.Len], []int{1, 1, 1, 1}[:t.Len]
	case hasSigns:
		c.Axes, c.Signs = []int{0, 2, 1}, []int{1, -1, 1}
	default:
		c.Axes, c.Signs = []int{0, 2, 1}, []int{1, 1, 1}
	}
}

func (c *Control) setLimits(t *value.Type) {
	const leastAbove = 1e-4
	if !t.Limited {
		return
	}
	lo, hi := t.Min, t.Max
	if t.AboveMin {
		lo += leastAbove
	}
	if t.Len == 3 && lo < 0 { // one axis is negated, and a control has one range
		hi = max(hi, -lo)
		lo = -hi
	}
	if !math.IsInf(lo, 0) {
		c.Min = &lo
	}
	if !math.IsInf(hi, 0) {
		c.Max = &hi
	}
}
