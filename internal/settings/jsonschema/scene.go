package jsonschema

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"strings"

	"ksbuild/sceneconfig"
)

// needed lists the keys that have no default, by type.
var needed = map[string][]string{
	"Scene":    {"format", "version", "rooms"},
	"Entity":   {"id"},
	"Body":     {"type"},
	"Collider": {"shape"},
	"Shape":    {"type"},
	"Script":   {"type"},
	"Joint":    {"entities"},
	"Prefab":   {"id", "name"},
}

// Scene returns the schema of NAME.scene.json. It allows unknown keys, as readers must.
func Scene() Schema {
	defs := Schema{}
	s := object(reflect.TypeFor[sceneconfig.Scene](), defs)
	maps.Copy(s["properties"].(Schema), Schema{
		"format":      Schema{"const": sceneconfig.Format},
		"version":     Schema{"const": sceneconfig.Version},
		"coordinates": Schema{"enum": []string{"gltf", "unity"}},
	})
	s["$schema"], s["description"], s["$defs"] = draft, "NAME.scene.json: a scene that ksbuild published.", defs
	return s
}

func object(t reflect.Type, defs Schema) Schema {
	properties := Schema{}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			name = strings.ToLower(f.Name[:1]) + f.Name[1:]
		}
		if f.IsExported() && !f.Anonymous && name != "-" {
			properties[name] = reflected(f.Type, defs)
		}
	}
	s := Schema{"type": "object", "properties": properties}
	if required := needed[t.Name()]; required != nil {
		s["required"] = required
	}
	return s
}

func reflected(t reflect.Type, defs Schema) Schema {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return typed("object")
	case reflect.TypeFor[sceneconfig.Index]():
		return Schema{"type": "integer", "minimum": 0, "description": "An index into a table of the scene."}
	case reflect.TypeFor[sceneconfig.BodyType]():
		return Schema{"enum": []sceneconfig.BodyType{sceneconfig.Static, sceneconfig.Kinematic, sceneconfig.Dynamic, sceneconfig.Character}}
	case reflect.TypeFor[sceneconfig.ShapeType]():
		return Schema{"enum": []sceneconfig.ShapeType{
			sceneconfig.Box, sceneconfig.Sphere, sceneconfig.Capsule, sceneconfig.Cylinder,
			sceneconfig.Cone, sceneconfig.Convex, sceneconfig.TriangleMesh, sceneconfig.Plane,
		}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return reflected(t.Elem(), defs)
	case reflect.Struct:
		if defs[t.Name()] == nil {
			defs[t.Name()] = Schema{} // a type may contain itself
			defs[t.Name()] = object(t, defs)
		}
		return ref(t.Name())
	case reflect.Map:
		return Schema{"type": "object", "additionalProperties": reflected(t.Elem(), defs)}
	case reflect.Slice:
		return Schema{"type": "array", "items": reflected(t.Elem(), defs)}
	case reflect.Array:
		return tuple(reflected(t.Elem(), defs), t.Len(), t.Len())
	case reflect.Bool:
		return typed("boolean")
	case reflect.String:
		return typed("string")
	case reflect.Float32, reflect.Float64:
		return typed("number")
	case reflect.Uint32:
		return Schema{"type": "integer", "minimum": 0, "maximum": uint32(math.MaxUint32)}
	}
	return typed("integer")
}
