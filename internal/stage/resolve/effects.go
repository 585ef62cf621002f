package resolve

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
)

// Subject describes a node to the key table, which says where each key applies.
// name is that of the collider in question.
func (s *Scene) Subject(node int32, name string) keys.Subject {
	spec := s.Spec(node)
	hasMesh := s.Graph.Nodes[node].HasMesh || s.authoredNodes[node].Adopter
	subject := keys.Subject{
		Settings: spec.Settings,
		LeftOut:  s.Owner[node] == LeftOut,
		Shape:    s.shapeWord(node, name),
		HasShape: hasMesh || spec.Main.Marked || spec.Named != nil,
	}
	subject.HasSkin = s.hasSkinBelow(node)
	if s.resolver.plays(node, isBone) {
		subject.Hitbox = spec.Hitbox.Type
	}
	if e := s.EntityAt(node); e != graph.None {
		subject.Body = string(s.Entities[e].Body)
	}
	return subject
}

// shapeWord returns the type of a node's collider with a name, or "" if it has no such collider.
func (s *Scene) shapeWord(node int32, name string) string {
	spec := s.Spec(node)
	c := spec.Main
	if name != "" {
		i := slices.IndexFunc(spec.Named, func(c *ColliderSpec) bool { return c.Name == name })
		if i < 0 {
			return ""
		}
		c = spec.Named[i]
	}
	if !c.Marked {
		return s.authoredNodes[node].Unmarked.String()
	}
	return cmp.Or(c.Settings.Word(keys.ColliderType), c.Request.Type.String())
}

// checkEffects warns of settings that someone gave to one node in vain.
func (r *resolver) checkEffects(lo, hi int32) {
	var subject keys.Subject // one for all, as it is passed by pointer to an unknown function
	for i := lo; i < hi; i++ {
		if r.Owner[i] == LeftOut || r.Flawed(i) {
			continue
		}
		settings := r.Spec(i).Settings
		for j := len(settings) - 1; j >= 0 && settings[j].Direct(); j-- {
			s := &settings[j]
			if s.Key.Script != 0 {
				continue
			}
			subject = r.Subject(i, s.Name)
			if why := s.Key.WhyIdle(&subject); why != "" && !switchedOff(s, settings) {
				r.reportSetting(diag.NoEffect, i, s, "%s does nothing: %s", s.Path(), why)
			}
		}
	}
}

// switchedOff reports whether a stronger source has chosen the type that leaves a
// setting idle. That is a deliberate override, not a mistake.
func switchedOff(s *keys.Setting, settings keys.Set) bool {
	chosenType := settings.Get(keys.BodyType)
	if s.Key.Parent == keys.Collider {
		chosenType = settings.Find(keys.ColliderType, s.Name)
	}
	return chosenType != nil && chosenType.Outranks(s)
}
