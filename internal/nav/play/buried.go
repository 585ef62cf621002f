package play

import (
	"cmp"
	"fmt"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

// graze is how far into a collider a marker or the agent may reach without being at fault, in metres.
const graze = 0.05

// anchorsOf returns where an agent stands to be at a marker. If there is no such place it reports why, and returns nil.
func (c *checker) anchorsOf(m *Marker) []route.Position {
	buried := func(f finding) []route.Position {
		c.report(diag.Buried, m.Path, c.agent.Name+" cannot stand here", f)
		return nil
	}
	if f, isInside := c.insideMesh(m); isInside {
		return buried(f)
	}
	if !m.IsSpawn {
		if anchors := c.anchorsNear(m, m.Position, c.agent.Height); anchors != nil {
			return anchors
		}
	}
	ground, isMoving, fault := c.groundUnder(m)
	if fault != nil {
		return buried(*fault)
	}
	feet := vec.V3{X: m.Position.X, Y: ground.point.Y, Z: m.Position.Z}
	if f, isTight := c.misfit(m, feet); isTight {
		return buried(f)
	}
	if anchors := c.anchorsNear(m, feet, float64(2*c.Baked.Climb)); anchors != nil {
		return anchors
	}
	switch {
	case isMoving: // where it takes the agent is for the game to say
	case ground.isSteeper(c.agent.Slope + 1):
		why := fmt.Sprintf("%s slopes by %.0f degrees and %s stands on %g",
			ground.entity.Path, ground.slope(), c.agent.Name, c.agent.Slope)
		return buried(finding{feet, why, "move it onto flatter ground"})
	default:
		c.report(diag.OffMesh, m.Path, "routes of "+c.agent.Name+" are not checked from here", finding{
			feet, "it fits, but the ground is too narrow for the navigation mesh, or is not walkable",
			"move it away from the edge",
		})
	}
	return nil
}

// anchorsNear returns the positions of the mesh, to some depth below a point, from which the point is in reach and in sight.
func (c *checker) anchorsNear(m *Marker, point vec.V3, depth float64) (anchors []route.Position) {
	const ownSize = 1.0 // m; how far a goal's own collider, such as a flag's base, may keep the agent off
	reach := route.Reach{Across: float64(2 * c.agent.Radius), Up: float64(2 * c.Baked.Climb), Down: depth}
	blocks := func(own sceneconfig.Collider) bool { return c.Level.Blocks(&own) }
	if e := c.Level.Scene.Entity(m.Entity); e != nil && slices.ContainsFunc(e.Colliders, blocks) {
		reach.Across += ownSize
	}
	c.mesh.EachAround(point, reach, func(at route.Position) {
		eye := raised(at.Point, float64(0.9*c.agent.Height))
		target := raised(point, c.agent.Step)
		wall, isHidden := c.physics.between(eye, target)
		if !isHidden || wall.entity.ID == m.Entity || wall.point.Sub(target).Len() < graze {
			anchors = append(anchors, at)
		}
	})
	slices.SortStableFunc(anchors, func(a, b route.Position) int {
		return cmp.Compare(a.Point.Sub(point).Len(), b.Point.Sub(point).Len())
	})
	if m.IsSpawn && anchors != nil {
		return anchors[:1]
	}
	return anchors
}

// insideMesh finds a marker that sees only the backs of one collider's triangles. The ground in there looks walkable.
func (c *checker) insideMesh(m *Marker) (f finding, isInside bool) {
	from := raised(m.Position, c.agent.Step)
	around, isCovered := c.physics.ray(from, up, endless, walls)
	if !isCovered {
		return f, false
	}
	for _, direction := range []vec.V3{up, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		back, isMet := c.physics.ray(from, direction, endless, onlyHolderOf(around.collider, walls))
		_, isFront := c.physics.ray(from, direction, back.distance+0.001, onlyHolderOf(around.collider, fronts))
		if !isMet || isFront {
			return f, false
		}
	}
	if !m.IsSpawn && around.entity.ID == m.Entity {
		return f, false
	}
	f = c.inside(m, around)
	f.fix += "; if that is a room, turn its faces inward or set `collider.twoSided`"
	return f, true
}

func (c *checker) inside(m *Marker, solid hit) finding {
	if solid.entity.ID == m.Entity {
		return finding{m.Position, "its own collider is in the way", "set `collider: none` on it"}
	}
	return finding{m.Position, "it is inside " + solid.entity.Path, "move it out into the open"}
}

// groundUnder returns what an agent at a marker comes down on, or else why there is nothing.
func (c *checker) groundUnder(m *Marker) (ground hit, isMoving bool, fault *finding) {
	from := raised(m.Position, c.agent.Step+graze) // a marker may have sunk in a little
	ground, hasGround := c.physics.ray(from, down, endless, fronts)
	if hasGround && ground.distance == 0 {
		return ground, false, new(c.inside(m, ground))
	}
	others := world.Filter{Groups: moving, Ignore: c.physics.world.Body(m.Entity)}
	if platform, ok := c.physics.ray(from, down, endless, others); ok {
		if !hasGround || platform.distance > 0 && platform.distance < ground.distance-c.agent.Step {
			return platform, true, nil
		}
	}
	if hasGround && ground.distance <= c.agent.Height {
		return ground, false, nil
	}
	// The ray may have slipped through a crack.
	ball := world.Sphere(raised(from, c.agent.Radius).To64(), c.agent.Radius-graze)
	if rim, ok := c.physics.sweep(ball, down, endless, fronts); ok && rim.distance > 0 && rim.point.Y > from.Y-c.agent.Height {
		return rim, false, nil
	}
	if hasGround {
		return ground, false, nil
	}
	return ground, false, new(c.whyNoGround(m, from))
}

func (c *checker) whyNoGround(m *Marker, from vec.V3) finding {
	if back, ok := c.physics.ray(from, down, endless, walls); ok {
		why := "the faces of " + back.entity.Path + " below it point down, so it has no ground"
		return finding{m.Position, why, "flip their normals, or set `collider.twoSided`"}
	}
	if roof, ok := c.physics.ray(from, up, endless, walls); ok {
		why := fmt.Sprintf("it has no ground, and is %s under %s", metres(roof.point.Y-m.Position.Y), roof.entity.Path)
		return finding{m.Position, why, "raise it above the ground"}
	}
	return finding{m.Position, "it has no ground", "move it over a collider that the agent's filter meets"}
}

// misfit finds a collider that is in the way of an agent who stands with its feet at a point.
func (c *checker) misfit(m *Marker, feet vec.V3) (f finding, isTight bool) {
	if roof, ok := c.physics.ray(raised(feet, c.agent.Step+graze), up, c.agent.Height-c.agent.Step-2*graze, walls); ok {
		if roof.entity.ID == m.Entity || roof.distance == 0 {
			return c.inside(m, roof), true
		}
		why := fmt.Sprintf("there is %s of room under %s and it needs %s",
			metres(roof.point.Y-feet.Y), roof.entity.Path, metres(c.agent.Height))
		return finding{feet, why, "move it, or raise what is above it"}, true
	}
	touches := func(radius float64) []world.Hit {
		return c.physics.world.Overlap(nil, c.physics.trunk(raised(feet, -graze/2), radius), fronts)
	}
	free, tight := 0.0, c.agent.Radius-graze
	if touches(tight) == nil {
		return f, false
	}
	for tight-free > 0.001 {
		if middle := float64((free + tight) / 2); touches(middle) == nil {
			free = middle
		} else {
			tight = middle
		}
	}
	wall, _ := hitOf(touches(tight)[0], true)
	if wall.entity.ID == m.Entity {
		return c.inside(m, wall), true
	}
	why := fmt.Sprintf("%s is %s away and it needs %s", wall.entity.Path, metres(tight), metres(c.agent.Radius))
	return finding{feet, why, "move it into the open"}, true
}
