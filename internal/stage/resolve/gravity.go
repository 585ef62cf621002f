package resolve

import (
	"math"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// gravityVolume returns the gravity of an entity that has gravity.type.
func (r *resolver) gravityVolume(e *Entity) *sceneconfig.GravityVolume {
	s, n := e.Spec.Settings, &r.nodes[e.Node]
	g := &sceneconfig.GravityVolume{
		Type: s.Word(keys.FieldType), Strength: float32(s.Float(keys.FieldStrength)), Priority: int(s.Int(keys.FieldPriority)),
		Replace: s.Bool(keys.FieldReplace), Stop: s.Bool(keys.FieldStop), UnitDistance: float32(s.Float(keys.FieldUnitDistance)),
	}
	report := func(code *diag.Code, message string) *diag.Diagnostic {
		return r.diags.Add(code, r.Place(e.Node, s.Get(keys.FieldType)), "%s", message).On(n.Path)
	}
	toEntity := n.World.Within(rigid(n.World)).M
	publish := func(v vec.V3) [3]float32 {
		if !v.Fits32() {
			report(diag.BadTransform, "the gravity volume is too large")
			return [3]float32{}
		}
		return v.Denoised().To32()
	}
	switch g.Type {
	case "directional":
		g.Direction = publish(toEntity.Apply(s.Vector(keys.FieldDirection)).Unit())
	case "disc", "torus":
		g.Radius = publish(vec.V3{X: s.Float(keys.FieldRadius) * math.Max(toEntity.X.Len(), toEntity.Z.Len())})[0]
	case "line":
		points, _ := s.Value(keys.FieldPoints).([]any)
		for _, p := range points {
			g.Points = append(g.Points, publish(toEntity.Apply(vec.From64([3]float64(p.([]float64))))))
		}
		if len(points) < 2 {
			report(diag.MissingKey, "line gravity needs two or more gravity.points")
		}
	case "shaped":
		g.Collider = s.Word(keys.FieldCollider)
		if !slices.ContainsFunc(e.Spec.Named, func(c *ColliderSpec) bool { return c.Name == g.Collider }) {
			report(diag.MissingKey, "shaped gravity needs gravity.collider to name one of the node's `colliders`")
		}
	}
	if !slices.ContainsFunc(e.Colliders, func(c Collider) bool { return c.Spec.Published.Trigger }) {
		report(diag.NoEffect, "the gravity volume has no trigger, so nothing is ever inside it").Fix("give the node a collider with `collider.trigger`")
	}
	return g
}
