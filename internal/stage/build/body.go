package build

import (
	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// body returns the body of an entity that moves. toEntity maps the node's space to the entity's.
func (p *placer) body(e *resolve.Entity, placed *Entity, toEntity vec.Affine) *sceneconfig.Body {
	s := e.Spec.Settings
	b := *e.Spec.Motion
	b.Type = e.Body
	if e.Body != sceneconfig.Dynamic && !e.Spec.GivesMass {
		return &b
	}
	p.solid = p.solid[:0]
	for i, part := range placed.Parts {
		if placed.From[i].Spec.Solid() {
			p.solid = append(p.solid, part)
		}
	}
	mass := collider.MassOf(p.solid, s.Float(keys.Density))
	if mass.Mass == 0 {
		// Zero would mean infinite. These are the values of a 1 kg cube of 1 m.
		mass = collider.MassProperties{Mass: 1, Inertia: [3]float64{1. / 6, 1. / 6, 1. / 6}, InertiaRotation: vec.NoRotation.To64()}
	}
	center, inertia, axes := vec.From64(mass.Center), vec.From64(mass.Inertia), vec.QuatFrom64(mass.InertiaRotation)
	if s.Get(keys.Mass) != nil {
		inertia, mass.Mass = inertia.Scale(s.Float(keys.Mass)/mass.Mass), s.Float(keys.Mass)
	}
	if s.Get(keys.CenterOfMass) != nil {
		center = toEntity.Apply(s.Vector(keys.CenterOfMass))
	}
	if s.Get(keys.Inertia) != nil {
		inertia, axes = s.Vector(keys.Inertia), s.Quat(keys.InertiaRotation)
		if toEntity.M.Det() < 0 {
			axes.Y, axes.Z = -axes.Y, -axes.Z
		}
	}
	// A value that rounds to zero would be read as infinite.
	if !fits32(center, inertia, vec.V3{X: mass.Mass}) || mass.Mass > 0 && float32(mass.Mass) == 0 || inertia.Smallest() > 0 && float32(inertia.Smallest()) == 0 {
		n := &p.scene.Graph.Nodes[e.Node]
		p.diags.Add(diag.BadTransform, n.Place(), "the body's mass or inertia is too large or too small to publish").On(n.Path)
	}
	b.Mass, b.CenterOfMass, b.Inertia, b.InertiaRotation = float32(mass.Mass), center.To32(), inertia.To32(), axes.To32()
	return &b
}
