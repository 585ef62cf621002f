package assemble

import (
	"slices"

	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// toUnity mirrors a scene in X. Subtracting from zero keeps zero positive.
func toUnity(s *sceneconfig.Scene) {
	s.Coordinates = "unity"
	for i := range s.Rooms {
		for name, gravity := range s.Rooms[i].Gravities {
			point(&gravity)
			s.Rooms[i].Gravities[name] = gravity
		}
		point(&s.Rooms[i].Gravity)
	}
	for i := range s.Meshes {
		m := &s.Meshes[i]
		m.Vertices, m.Triangles = slices.Clone(m.Vertices), slices.Clone(m.Triangles) // colliders share the originals
		for j := range m.Vertices {
			point(&m.Vertices[j])
		}
		for j, t := range m.Triangles {
			m.Triangles[j] = [3]uint32{t[0], t[2], t[1]}
		}
	}
	mirrorEntities(s.Entities)
	mirrorJoints(s.Joints)
	for i := range s.Prefabs {
		mirrorEntities(s.Prefabs[i].Entities)
		mirrorJoints(s.Prefabs[i].Joints)
	}
	for i := range s.PlayerSpawns {
		point(&s.PlayerSpawns[i].Position)
		turn(s.PlayerSpawns[i].Rotation[:])
	}
}

func point(p *[3]float32) { p[0] = 0 - p[0] }

// turn mirrors a rotation or an angular velocity.
func turn(r []float32) { r[1], r[2] = 0-r[1], 0-r[2] }

func mirrorEntities(entities []sceneconfig.Entity) {
	for i := range entities {
		e := &entities[i]
		point(&e.Position)
		turn(e.Rotation[:])
		for j := range e.Colliders {
			point(&e.Colliders[j].Position)
			turn(e.Colliders[j].Rotation[:])
		}
		if e.Body != nil {
			e.Body = new(*e.Body)
			point(&e.Body.CenterOfMass)
			point(&e.Body.LinearVelocity)
			turn(e.Body.AngularVelocity[:])
			turn(e.Body.InertiaRotation[:])
		}
		if e.Gravity != nil {
			e.Gravity = new(*e.Gravity)
			point(&e.Gravity.Direction)
			e.Gravity.Points = slices.Clone(e.Gravity.Points)
			for j := range e.Gravity.Points {
				point(&e.Gravity.Points[j])
			}
		}
	}
}

func mirrorJoints(joints []sceneconfig.Joint) {
	for i := range joints {
		j := &joints[i]
		for side := range j.Frames {
			point(&j.Frames[side].Position)
			turn(j.Frames[side].Rotation[:])
		}
		j.Limits, j.Drives = slices.Clone(j.Limits), slices.Clone(j.Drives)
		resolve.MirrorLimits(j)
	}
}
