package resolve

import (
	"reflect"
	"slices"
	"strings"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// A key of the `body` group is published in the field of sceneconfig.Body that has
// its name, so a new one needs no code here. These keys are the exceptions: they
// depend on the entity or its shapes, so the build stage sets them.
var builtBodyKeys = []*keys.Key{keys.BodyType, keys.CenterOfMass, keys.Inertia, keys.InertiaRotation}

// motionField is a key, and the index of its field in sceneconfig.Body.
type motionField struct {
	key   *keys.Key
	index int
}

// motionKind is the fields that one type of body has, and their defaults.
type motionKind struct {
	fields   []motionField
	defaults sceneconfig.Body
}

var (
	rigidMotion     = newMotionKind(sceneconfig.Dynamic)
	characterMotion = newMotionKind(sceneconfig.Character)
)

func newMotionKind(body sceneconfig.BodyType) *motionKind {
	kind := &motionKind{defaults: sceneconfig.Body{InertiaRotation: vec.NoRotation.To32()}}
	for _, k := range keys.Body.Children {
		if slices.Contains(builtBodyKeys, k) || k.WhyIdle(&keys.Subject{Body: string(body)}) != "" {
			continue
		}
		field := motionField{k, bodyFieldNamed(k.Name)}
		field.set(&kind.defaults, nil)
		kind.fields = append(kind.fields, field)
	}
	return kind
}

func bodyFieldNamed(name string) int {
	for field := range reflect.TypeFor[sceneconfig.Body]().Fields() {
		if published, _, _ := strings.Cut(field.Tag.Get("json"), ","); published == name {
			return field.Index[0]
		}
	}
	panic("body." + name + " has no field in sceneconfig.Body")
}

// set gives the field the key's value in settings, or its default.
func (f motionField) set(body *sceneconfig.Body, settings keys.Set) {
	switch field := reflect.ValueOf(body).Elem().Field(f.index).Addr().Interface().(type) {
	case *float32:
		*field = float32(settings.Float(f.key))
	case *int:
		*field = int(settings.Int(f.key))
	case *bool:
		*field = settings.Bool(f.key)
	case *string:
		*field = settings.Word(f.key)
	case *[3]float32:
		*field = settings.Vector(f.key).To32()
	case *[3]bool:
		*field = settings.Axes(f.key)
	default:
		panic(f.key.Path + " has a field whose type no setting can fill")
	}
}

// motion returns a body without its type and its mass properties. It may be shared.
func motion(settings keys.Set, body sceneconfig.BodyType) *sceneconfig.Body {
	kind := rigidMotion
	if body == sceneconfig.Character {
		kind = characterMotion
	}
	out := &kind.defaults
	for _, field := range kind.fields {
		if settings.Get(field.key) == nil {
			continue
		}
		if out == &kind.defaults {
			out = new(kind.defaults)
		}
		field.set(out, settings)
	}
	return out
}
