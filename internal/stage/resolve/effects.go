package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// shapeKeys lists the collider types that use each dimension.
var shapeKeys = map[*keys.Key][]string{
	keys.Size:         {"box"},
	keys.Radius:       {"sphere", "capsule", "cylinder", "cone"},
	keys.Height:       {"capsule", "cylinder", "cone"},
	keys.Axis:         {"capsule", "cylinder", "cone", "plane"},
	keys.RadiusTop:    {"capsule", "cylinder"},
	keys.RadiusBottom: {"capsule", "cylinder"},
	keys.Oriented:     {"box", "capsule", "cylinder", "cone"},
	keys.Sides:        {"cylinder", "cone", "auto"},
	keys.MaxParts:     {"decompose", "auto"},
}

var characterKeys = []*keys.Key{keys.SlopeLimit, keys.StepOffset, keys.SkinWidth, keys.MinMoveDistance}

// Idle returns why a key does nothing on a node, or "" if it does something.
// name is that of the collider that the key belongs to.
func (s *Scene) Idle(node int32, k *keys.Key, name string) string {
	if s.Owner[node] == Hidden {
		if k == keys.Ignore || k == keys.Silence || k == keys.Prefab || k == keys.DefinePrefab || k.In(keys.AutoSpawn) && s.Settings(node).Has(keys.AutoSpawn) {
			return ""
		}
		return "the node is left out"
	}
	body := sceneconfig.BodyType("")
	if e := s.EntityAt(node); e != graph.None {
		body = s.Entities[e].Body
	}
	switch {
	case k == keys.BodyType, k == keys.FieldType:
	case k.Parent == keys.Predictor && k != keys.Predictor.Short, k.Parent == keys.ControllerPredictor && k != keys.ControllerPredictor.Short:
		if kind := s.Settings(node).Word(k.Parent.Short); !slices.Contains(keys.PredictorKeys[kind], k.Name) {
			return k.Parent.Path + " is not set to a type that uses it"
		}
	case k.Parent == keys.Animation:
		if !s.Settings(node).Has(keys.Animation) {
			return "the node has no animation sync"
		}
	case k.Parent == keys.Network:
		if body == "" {
			return "the node is not an entity"
		}
	case k.Parent == keys.AutoSpawn:
		if !s.Spec(node).AutoSpawn {
			return "the node is not spawned"
		}
	case k.Parent == keys.Joint:
		if !s.Spec(node).Joint {
			return "the node has no joint"
		}
	case k.Parent == keys.Field:
		if !s.Spec(node).Gravity {
			return "gravity.type is not set"
		}
	case k.Parent == keys.Collider:
		return s.idleShape(node, k, name)
	case k == keys.Filter, k == keys.Material:
		if spec := s.Spec(node); body == "" && !spec.Main.Marked && spec.Named == nil && !s.Graph.Nodes[node].HasMesh && !s.Adopter[node] {
			return "the node is not an entity and has no collider; a rule can reach the nodes below it"
		}
	case k.Parent == keys.Physics, k.Parent == keys.Precision:
		if body == "" {
			return "the node is not an entity"
		}
	case slices.Contains(characterKeys, k):
		if body != sceneconfig.Character {
			return "the node is not a character"
		}
	case k == keys.Mass, k == keys.Density, k.Parent == keys.Body:
		fragments := (k == keys.Mass || k == keys.Density) && s.Settings(node).Int(keys.FracturePieces) > 0
		if body == "" || body == sceneconfig.Static && !fragments {
			return "the node has no moving body; add `body: dynamic`"
		}
	}
	return ""
}

func (s *Scene) idleShape(node int32, k *keys.Key, name string) string {
	spec := s.Spec(node)
	c := spec.Main
	if i := slices.IndexFunc(spec.Named, func(c *ColliderSpec) bool { return c.Name == name }); i >= 0 {
		c = spec.Named[i]
	} else if name != "" {
		return ""
	}
	shape := c.Type
	if shape == "" {
		shape = s.UnmarkedAt(node)
	}
	if types, ok := shapeKeys[k]; ok && !slices.Contains(types, shape) {
		return "the collider's type is " + shape
	}
	return ""
}

// checkEffects warns of settings that someone gave to one node in vain. It
// spares rules, which are broad by design, and settings that a later layer
// has switched off by choosing another type.
func (r *resolver) checkEffects(lo, hi int32) {
	for i := lo; i < hi; i++ {
		settings := r.Settings(i)
		for j := len(settings) - 1; j >= 0 && r.Owner[i] != Hidden && settings[j].Origin.Layer >= keys.FromExtras; j-- {
			s := &settings[j]
			if s.Key.Script != 0 {
				continue
			}
			why := r.Idle(i, s.Key, s.Name)
			if why == "" || r.Flawed[i] {
				continue
			}
			chooser := settings.Get(keys.BodyType)
			if s.Key.Parent == keys.Collider {
				chooser = settings.Find(keys.ColliderType, s.Name)
			}
			if chooser == nil || chooser.Origin.Layer <= s.Origin.Layer {
				r.diags.Add(diag.NoEffect, r.Place(i, s), "%s does nothing: %s", s.Path(), why).On(r.nodes[i].Path)
			}
		}
	}
}
