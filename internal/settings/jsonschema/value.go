package jsonschema

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ksbuild/internal/settings/value"
)

const numeral = `[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`

// value returns a new schema of the forms that value.Type.Decode reads.
func (g *generator) value(t *value.Type) Schema {
	switch t.Kind {
	case value.Bool:
		return g.boolean()
	case value.Int, value.Uint64, value.Float:
		return g.number(t)
	case value.String:
		return typed("string", "number", "boolean")
	case value.EntityRef:
		return g.define("entity", anyOf(typed("string", "number", "boolean", "null"), blenderObject()))
	case value.PrefabRef, value.AssetRef, value.ClipRef:
		return typed("string", "number", "boolean", "null")
	case value.Enum, value.Flags:
		return g.define(cmp.Or(t.Enum.Name, "words"), enum(t))
	case value.Vector:
		return g.vector(g.number(t), "xyzw"[:t.Len], t.Len)
	case value.Quaternion:
		return g.vector(g.number(t), "xyzw", 4)
	case value.Color:
		return anyOf(g.vector(g.number(t), "rgba", 3), matching(`^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$`))
	case value.BoolVector:
		axes, one := "xyzw"[:t.Len], g.boolean()
		letters := matching("^[" + axes + strings.ToUpper(axes) + " ,|]*$")
		return g.define("axes",
			anyOf(one, letters, tuple(one, t.Len, t.Len), Schema{"type": "array", "items": letters},
				byLetter(one, axes)))
	case value.Array:
		item := g.define("item", g.value(t.Elem))
		return anyOf(Schema{"type": []string{"array", "null"}, "items": item}, item)
	case value.Struct:
		return g.record(t)
	}
	return Schema{}
}

func blenderObject() Schema {
	return Schema{
		"type":                 "object",
		"properties":           Schema{"name": typed("string", "number", "boolean"), "type": Schema{"const": "Object"}},
		"required":             []string{"name", "type"},
		"additionalProperties": false,
	}
}

func (g *generator) boolean() Schema {
	words := spellings("true", "false", "yes", "no", "on", "off", "0", "1")
	return g.define("boolean", anyOf(typed("boolean"), Schema{"enum": []int{0, 1}}, matching("^"+words+"$")))
}

func (g *generator) number(t *value.Type) Schema {
	s := typed("number")
	if t.Kind == value.Int || t.Kind == value.Uint64 {
		s = typed("integer")
	}
	switch {
	case t.Limited && t.AboveMin:
		s["exclusiveMinimum"] = t.Min
	case t.Limited && !math.IsInf(t.Min, 0):
		s["minimum"] = t.Min
	case t.Kind == value.Uint64:
		s["minimum"] = 0
	}
	if t.Limited && !math.IsInf(t.Max, 0) {
		s["maximum"] = t.Max
	}
	forms := []Schema{s, g.define("numeral", matching(`^\s*(`+numeral+`|0[xXoObB][0-9a-fA-F]+)\s*$`))}
	if t.Inherits {
		forms = append(forms, Schema{"enum": slices.Compact([]float64{-1, t.InheritValue()})})
	}
	return g.define("number", anyOf(forms...))
}

func byLetter(item Schema, letters string) Schema {
	properties := Schema{}
	for _, letter := range letters {
		properties[string(letter)] = item
	}
	return closed(properties)
}

// vector takes a list, a map by the letters of its axes, or text such as "1, 2, 3".
func (g *generator) vector(item Schema, axes string, least int) Schema {
	members := byLetter(item, axes)
	members["required"] = strings.Split(axes[:least], "")
	return g.define("vector",
		anyOf(tuple(item, least, len(axes)), members, matching(`^[\[( ]*`+numeral+`([, ]+`+numeral+`)+[\]) ]*$`)))
}

// spellings matches words in any case, with any spaces, hyphens and underscores.
// JSON Schema's patterns have no flag for case.
func spellings(words ...string) string {
	const gap = "[-_ ]*"
	var forms []string
	for _, word := range words {
		var letters []string
		for _, r := range word {
			if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper {
				letters = append(letters, "["+string(lower)+string(upper)+"]")
			} else if !strings.ContainsRune("-_ ", r) {
				letters = append(letters, regexp.QuoteMeta(string(r)))
			}
		}
		forms = append(forms, strings.Join(letters, gap))
	}
	return "(" + strings.Join(slices.Compact(forms), "|") + ")"
}

// enum offers the names for completion, and accepts their other spellings.
func enum(t *value.Type) Schema {
	var words []string
	var numbers []int64
	for _, m := range t.Enum.Members {
		words, numbers = append(words, m.Name, m.Display), append(numbers, m.Value)
	}
	names, word := Schema{"enum": t.Enum.Names()}, spellings(words...)
	if t.Kind == value.Flags {
		one := anyOf(names, matching(`^[|, ]*((`+word+`|\d+) *([|,][|, ]*|$))*$`), typed("integer", "null"))
		return anyOf(one, Schema{"type": "array", "items": one})
	}
	if t.Enum.Name == "" {
		return anyOf(names, matching("^"+word+"$"))
	}
	slices.Sort(numbers)
	return anyOf(names, matching("^"+word+"$"), Schema{"enum": slices.Compact(numbers)})
}

func (g *generator) record(t *value.Type) Schema {
	if g.structs[t] != nil {
		return g.structs[t]
	}
	properties := Schema{}
	var required []string
	for _, f := range t.Fields {
		if !f.ReadOnly {
			properties[f.Name] = Schema{
				"allOf":       []Schema{g.value(f.Type)},
				"description": strings.TrimSpace(f.Help + " Takes " + f.Type.String() + "."),
			}
		}
		if f.Required {
			required = append(required, f.Name)
		}
	}
	s := closed(properties)
	if required != nil {
		s["required"] = required
	}
	g.structs[t] = g.define(cmp.Or(t.Name, "struct"), s)
	return g.structs[t]
}

// plain returns a decoded value as it would be written in a file.
func plain(t *value.Type, v any) any {
	switch v := v.(type) {
	case value.Ref:
		return v.Target
	case value.Tagged:
		if v.Type == nil {
			return nil
		}
		return map[string]any{"type": v.Type.Name, "value": plain(v.Type, v.Value)}
	case int64:
		if t.Kind == value.Flags && t.Enum.ByValue(v) != nil {
			return t.Enum.ByValue(v).Name
		}
	case []any:
		items, members := make([]any, len(v)), map[string]any{}
		for i := range v {
			items[i] = plain(t.Part(i), v[i])
			if t.Kind == value.Struct && v[i] != nil {
				members[t.Fields[i].Name] = items[i]
			}
		}
		if t.Kind == value.Struct {
			return members
		}
		return items
	}
	return t.Plain(v)
}
