package build

import (
	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// unitCube stands in for a body with no volume, since a mass of zero would mean infinite. It is 1 kg and 1 m.
var unitCube = collider.MassProperties{
	Mass:            1,
	Inertia:         [3]float64{1. / 6, 1. / 6, 1. / 6},
	InertiaRotation: vec.NoRotation.To64(),
}

// body returns the body of an entity that moves. toEntity maps the node's space to the entity's.
func (p *placer) body(e *resolve.Entity, placed *Entity, toEntity vec.Affine) *sceneconfig.Body {
	body := new(*e.Spec.Motion)
	body.Type = e.Body
	if e.Body != sceneconfig.Dynamic && !e.Spec.GivesMass {
		return body
	}
	s := e.Spec.Settings
	solid := p.solidMass(placed, s.Float(keys.Density))
	mass := solid.Mass
	center := vec.From64(solid.Center)
	inertia := vec.From64(solid.Inertia)
	axes := vec.QuatFrom64(solid.InertiaRotation)
	if s.Get(keys.Mass) != nil {
		mass = s.Float(keys.Mass)
		inertia = inertia.Scale(mass / solid.Mass)
	}
	if s.Get(keys.CenterOfMass) != nil {
		center = toEntity.Apply(s.Vector(keys.CenterOfMass))
	}
	if s.Get(keys.Inertia) != nil {
		inertia = s.Vector(keys.Inertia)
		axes = s.Quat(keys.InertiaRotation)
		if mirrored := toEntity.M.Det() < 0; mirrored {
			axes.Y, axes.Z = -axes.Y, -axes.Z
		}
	}
	if !fits32(center, inertia, vec.V3{X: mass}) || roundsToZero(mass) || roundsToZero(inertia.Smallest()) {
		p.report(diag.BadTransform, e.Node, "the body's mass or inertia is too large or too small to publish")
	}
	body.Mass = float32(mass)
	body.CenterOfMass = center.To32()
	body.Inertia = inertia.To32()
	body.InertiaRotation = axes.To32()
	return body
}

// roundsToZero reports whether a positive value would be published as 0, which means infinite.
func roundsToZero(x float64) bool { return x > 0 && float32(x) == 0 }

// solidMass returns the mass of an entity's solid parts.
func (p *placer) solidMass(placed *Entity, density float64) collider.MassProperties {
	p.solid = p.solid[:0]
	for i := range placed.Parts {
		if placed.From[i].Spec.Solid() {
			p.solid = append(p.solid, placed.Parts[i])
		}
	}
	mass := collider.MassOf(p.solid, density)
	if mass.Mass == 0 {
		return unitCube
	}
	return mass
}
