package jsonschema

import (
	"maps"
	"math"

	"ksbuild/internal/format"
	"ksbuild/internal/geom/shapes"
	"ksbuild/sceneconfig"
)

// Scene returns the schema of NAME.scene.json. It allows unknown keys, as readers must.
func Scene() Schema {
	return published(format.Of[sceneconfig.Scene](), sceneconfig.Format,
		"NAME.scene.json: a scene that ksbuild published.")
}

// Client is Scene for NAME.client.json.
func Client() Schema {
	const description = "NAME.client.json: what a client may know of a published scene."
	return published(format.Of[sceneconfig.Client](), sceneconfig.ClientFormat, description)
}

// definitions holds the schema of each struct, by its name.
type definitions Schema

func published(file *format.Type, formatName, description string) Schema {
	defs := definitions{}
	s := defs.object(file)
	maps.Copy(s["properties"].(Schema), Schema{
		"format":  Schema{"const": formatName},
		"version": Schema{"const": sceneconfig.Version},
	})
	defs["Shape"].(Schema)["allOf"] = shapeRules()
	s["$schema"] = draft
	s["description"] = description
	s["$defs"] = Schema(defs)
	return s
}

// shapeRules says which keys each type of shape needs.
func shapeRules() []Schema {
	var rules []Schema
	for _, name := range format.Words["shape"] {
		if keys := shapes.Named(name).Keys(); len(keys) > 0 {
			rules = append(rules, Schema{
				"if":   Schema{"properties": Schema{"type": Schema{"const": name}}},
				"then": Schema{"required": keys},
			})
		}
	}
	return rules
}

func (defs definitions) object(t *format.Type) Schema {
	properties := Schema{}
	var required []string
	for _, f := range t.Fields {
		s := defs.value(f.Type)
		if f.Required {
			required = append(required, f.Key)
		} else if value, ok := defaultOf(f); ok {
			s["default"] = value
		}
		properties[f.Key] = s
	}
	s := Schema{"type": "object", "properties": properties}
	if required != nil {
		s["required"] = required
	}
	return s
}

// defaultOf returns the value that leaving a key out means. There is none where it
// means "none" or "inherit", as for an index, or where the keys of an object have their own.
func defaultOf(f *format.Field) (value any, ok bool) {
	t := f.Type
	switch t.Kind {
	case format.List:
		return []any{}, true
	case format.Map:
		return Schema{}, true
	case format.Optional, format.Object, format.Raw:
		ok = false
	case format.Tuple:
		ok = t.Item.Kind != format.Object
	case format.Integer, format.Float:
		ok = t.InRange(format.Number(f.Default))
	case format.Text:
		ok = t.Words == nil || f.Default.String() != ""
	default:
		ok = true
	}
	return f.Default.Interface(), ok
}

func (defs definitions) value(t *format.Type) Schema {
	switch t.Kind {
	case format.Optional:
		return defs.value(t.Item)
	case format.Object:
		defs[t.Go.Name()] = defs.object(t)
		return ref(t.Go.Name())
	case format.Raw:
		return typed("object")
	case format.Map:
		return Schema{"type": "object", "additionalProperties": defs.value(t.Item)}
	case format.List:
		return Schema{"type": "array", "items": defs.value(t.Item)}
	case format.Tuple:
		return tuple(defs.value(t.Item), t.Go.Len(), t.Go.Len())
	case format.Integer, format.Float:
		return bounded(t)
	}
	if t.Words != nil {
		return Schema{"enum": t.Words}
	}
	return typed(string(t.Kind))
}

func bounded(t *format.Type) Schema {
	s := typed(string(t.Kind))
	if !math.IsInf(t.Min, 0) {
		s["minimum"] = t.Min
	}
	if !math.IsInf(t.Max, 0) {
		s["maximum"] = t.Max
	}
	if t.Table != "" {
		s["description"] = "An index into " + t.Table + "."
	}
	return s
}
