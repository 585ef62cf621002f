package tui

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// motionSurfaces returns an entity's hitboxes, its curve, and the ways that clips take it.
func motionSurfaces(s *sceneconfig.Scene, e *sceneconfig.Entity) (out []surface) {
	for _, hitbox := range (look.Moment{}).Hitboxes(s, e) {
		out = append(out, surface{
			vertices: hitbox.Vertices, triangles: hitbox.Triangles, world: hitbox.Transform, style: look.Hitbox,
		})
	}
	for _, trail := range look.Trails(s, e) {
		out = append(out, lineSurface(trail))
	}
	if e.Curve != nil {
		out = append(out, lineSurface(look.CurveOf(e)))
	}
	return out
}

func lineSurface(l look.Line) surface {
	s := surface{world: vec.Identity, style: l.Style}
	for _, point := range l.Points {
		s.vertices = append(s.vertices, point.To32())
	}
	return s
}

func (s *surface) isCollider() bool { return s.style != plain && s.style <= look.Trigger }

func (s *surface) isLine() bool { return s.style >= look.Trail }
