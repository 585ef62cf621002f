package assemble

import (
	"slices"

	"ksbuild/sceneconfig"
)

// Everything here mirrors in X. What earlier stages own is copied before it is changed.

// negated subtracts from zero, which keeps zero positive.
func negated(x float32) float32 { return 0 - x }

func mirrorPoint(p *[3]float32) { p[0] = negated(p[0]) }

// mirrorRotation takes a quaternion or an angular velocity.
func mirrorRotation(r []float32) { r[1], r[2] = negated(r[1]), negated(r[2]) }

func mirrorPose(position *[3]float32, rotation *[4]float32) {
	mirrorPoint(position)
	mirrorRotation(rotation[:])
}

func mirroredPoints(points [][3]float32) [][3]float32 {
	points = slices.Clone(points)
	for i := range points {
		mirrorPoint(&points[i])
	}
	return points
}

// rewound returns triangles that face outward again once their vertices are mirrored.
func rewound(triangles [][3]uint32) [][3]uint32 {
	triangles = slices.Clone(triangles)
	for i, t := range triangles {
		triangles[i] = [3]uint32{t[0], t[2], t[1]}
	}
	return triangles
}

func mirrorScene(s *sceneconfig.Scene) {
	for i := range s.Rooms {
		room := &s.Rooms[i]
		mirrorPoint(&room.Gravity)
		for name, gravity := range room.Gravities {
			mirrorPoint(&gravity)
			room.Gravities[name] = gravity
		}
	}
	for i := range s.Meshes {
		m := &s.Meshes[i]
		m.Vertices = mirroredPoints(m.Vertices)
		m.Triangles = rewound(m.Triangles)
	}
	mirrorHeightfields(s)
	mirrorEntities(s.Entities)
	mirrorJoints(s.Joints)
	s.Rig = mirroredRig(s.Rig)
	for i := range s.Skeletons {
		s.Skeletons[i] = *mirroredRig(&s.Skeletons[i])
	}
	for i := range s.Prefabs {
		mirrorEntities(s.Prefabs[i].Entities)
		mirrorJoints(s.Prefabs[i].Joints)
		s.Prefabs[i].Rig = mirroredRig(s.Prefabs[i].Rig)
	}
	for i := range s.PlayerSpawns {
		mirrorPose(&s.PlayerSpawns[i].Position, &s.PlayerSpawns[i].Rotation)
	}
}

func mirrorClient(c *sceneconfig.Client) {
	for i := range c.Meshes {
		m := &c.Meshes[i]
		m.Vertices = mirroredPoints(m.Vertices)
		m.Triangles = rewound(m.Triangles)
	}
	mirrorDetails(c.Entities)
	for i := range c.Prefabs {
		mirrorDetails(c.Prefabs[i].Entities)
	}
}

func mirrorDetails(entities []sceneconfig.ClientEntity) {
	for i := range entities {
		if detail := entities[i].Detail; detail != nil {
			mirrorPose(&detail.Position, &detail.Rotation)
			mirrorColliders(detail.Colliders)
		}
	}
}

func mirrorEntities(entities []sceneconfig.Entity) {
	for i := range entities {
		e := &entities[i]
		mirrorPose(&e.Position, &e.Rotation)
		mirrorColliders(e.Colliders)
		if e.Body != nil {
			e.Body = new(*e.Body)
			mirrorPose(&e.Body.CenterOfMass, &e.Body.InertiaRotation)
			mirrorPoint(&e.Body.LinearVelocity)
			mirrorRotation(e.Body.AngularVelocity[:])
		}
		if e.Curve != nil {
			e.Curve = &sceneconfig.Curve{Points: mirroredPoints(e.Curve.Points), Closed: e.Curve.Closed}
		}
		if e.Gravity != nil {
			e.Gravity = new(*e.Gravity)
			mirrorPoint(&e.Gravity.Direction)
			e.Gravity.Points = mirroredPoints(e.Gravity.Points)
		}
	}
}

func mirrorColliders(colliders []sceneconfig.Collider) {
	for i := range colliders {
		mirrorPose(&colliders[i].Position, &colliders[i].Rotation)
	}
}

func mirrorJoints(joints []sceneconfig.Joint) {
	for i := range joints {
		j := &joints[i]
		for side := range j.Frames {
			mirrorPose(&j.Frames[side].Position, &j.Frames[side].Rotation)
		}
		mirrorLimits(j)
	}
}

// mirrorLimits makes a joint's limits and drives right for frames whose X axis
// has been reversed: moves along X, and turns about Y and Z, change sign.
func mirrorLimits(j *sceneconfig.Joint) {
	j.Limits = slices.Clone(j.Limits)
	for i := range j.Limits {
		l := &j.Limits[i]
		alongX := len(l.LinearAxes) == 1 && l.LinearAxes[0] == 0
		aboutYOrZ := len(l.AngularAxes) == 1 && l.AngularAxes[0] != 0
		if alongX || aboutYOrZ {
			l.Min, l.Max = negatedBound(l.Max), negatedBound(l.Min)
		}
	}
	j.Drives = slices.Clone(j.Drives)
	for i := range j.Drives {
		d := &j.Drives[i]
		alongX := d.Type == "linear" && d.Axis == 0
		aboutYOrZ := d.Type != "linear" && d.Axis != 0
		if alongX || aboutYOrZ {
			d.PositionTarget = negated(d.PositionTarget)
			d.VelocityTarget = negated(d.VelocityTarget)
		}
	}
}

func negatedBound(bound *float32) *float32 {
	if bound == nil {
		return nil
	}
	return new(negated(*bound))
}
