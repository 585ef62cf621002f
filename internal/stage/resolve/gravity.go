package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// gravityVolume returns the gravity of an entity that has gravity.type.
func (r *resolver) gravityVolume(e *Entity) *sceneconfig.GravityVolume {
	s := e.Spec.Settings
	g := &sceneconfig.GravityVolume{
		Type:         s.Word(keys.FieldType),
		Strength:     float32(s.Float(keys.FieldStrength)),
		Priority:     int(s.Int(keys.FieldPriority)),
		Replace:      s.Bool(keys.FieldReplace),
		Stop:         s.Bool(keys.FieldStop),
		UnitDistance: float32(s.Float(keys.FieldUnitDistance)),
	}
	report := func(code *diag.Code, message string) *diag.Diagnostic {
		return r.reportSetting(code, e.Node, s.Get(keys.FieldType), "%s", message)
	}
	publish := func(v vec.V3) [3]float32 {
		if !v.Fits32() {
			report(diag.BadTransform, "the gravity volume is too large")
			return [3]float32{}
		}
		return v.Denoised().To32()
	}
	world := r.nodes[e.Node].World
	toEntity := world.Within(rigid(world)).M
	switch g.Type {
	case "directional":
		g.Direction = publish(toEntity.Apply(s.Vector(keys.FieldDirection)).Unit())
	case "disc", "torus":
		radius := s.Float(keys.FieldRadius) * max(toEntity.X.Len(), toEntity.Z.Len())
		g.Radius = publish(vec.V3{X: radius})[0]
	case "line":
		points, _ := s.Value(keys.FieldPoints).([]any)
		for _, item := range points {
			point := vec.From64([3]float64(item.([]float64)))
			g.Points = append(g.Points, publish(toEntity.Apply(point)))
		}
		if len(points) < 2 {
			report(diag.MissingKey, "line gravity needs two or more gravity.points").
				Fix("give the line in the node's space, as in `gravity.points: [[0, 0, 0], [0, 0, 10]]`")
		}
	case "shaped":
		g.Collider = s.Word(keys.FieldCollider)
		if !slices.ContainsFunc(e.Spec.Named, func(c *ColliderSpec) bool { return c.Name == g.Collider }) {
			report(diag.MissingKey, "shaped gravity needs gravity.collider to name one of the node's `colliders`").
				Fix("add one, as in `colliders.core: sphere`, and set `gravity.collider: core`")
		}
	}
	if !slices.ContainsFunc(e.Colliders, func(c Collider) bool { return c.Spec.Published.Trigger }) {
		report(diag.NoEffect, "the gravity volume has no trigger, so nothing is ever inside it").
			Fix("give the node a collider with `collider.trigger`")
	}
	return g
}
