package play

import (
	"fmt"
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/world"
)

// narrowest finds the narrowest gap that a stretch passes through, if the agent is wider.
func (c *checker) narrowest(stretch []vec.V3) (f finding, ok bool) {
	const directions = 16
	needed := float64(2 * c.agent.Radius)
	least := needed
	for _, feet := range stretch {
		for i := range directions {
			sin, cos := vec.Circle(i, directions)
			near, far, isGap := c.gapBeside(feet, vec.V3{X: cos, Z: sin})
			width := far.point.Sub(near.point).Level().Len()
			viaFeet := feet.Sub(near.point).Level().Len() + feet.Sub(far.point).Level().Len()
			if !isGap || width >= least || viaFeet > 1.05*width {
				continue
			}
			place := "at " + near.entity.Path
			if far.entity != near.entity {
				place = "between " + min(near.entity.Path, far.entity.Path) + " and " + max(near.entity.Path, far.entity.Path)
			}
			f.at = near.point.Add(far.point).Scale(0.5)
			f.at.Y = feet.Y
			f.why = fmt.Sprintf("the gap %s is %s and %s needs %s", place, metres(width), c.agent.Name, metres(needed))
			f.fix = "widen the gap, or give what closes it a collider that fits it better"
			least, ok = width, true
		}
	}
	return f, ok
}

// gapBeside returns the wall to one side of some feet, and the one that faces it.
func (c *checker) gapBeside(feet, aside vec.V3) (near, far hit, ok bool) {
	const clearance = 0.001 // m
	reach, radius := float64(2*c.agent.Radius), float64(c.agent.Radius/pointsInRadius)
	near, ok = c.physics.sweep(c.physics.trunk(feet, radius), aside, reach, walls)
	if !ok || near.distance == 0 {
		return near, far, false
	}
	feet = feet.Add(aside.Scale(near.distance - clearance))
	far, ok = c.physics.sweep(c.physics.trunk(feet, radius), near.normal.Level(), reach, walls)
	return near, far, ok && far.distance > 0
}

// groundAlong returns what is under each point of a stretch. The mesh only follows it to within a step.
func (c *checker) groundAlong(stretch []vec.V3) (grounds []hit) {
	above := float64(c.agent.Height * 0.45)
	for _, point := range stretch {
		if ground, ok := c.physics.ray(raised(point, above), down, c.agent.Height, fronts); ok && ground.distance > 0 {
			grounds = append(grounds, ground)
		}
	}
	return grounds
}

// lowest finds the lowest ceiling along a stretch, if the agent is taller.
func (c *checker) lowest(stretch []vec.V3) (f finding, ok bool) {
	least, radius := c.agent.Height, float64(c.agent.Radius/pointsInRadius)
	for _, ground := range c.groundAlong(stretch) {
		ball := world.Sphere(raised(ground.point, c.agent.Step+radius).To64(), radius)
		roof, isCovered := c.physics.sweep(ball, up, c.agent.Height, walls)
		if room := roof.point.Y - ground.point.Y; isCovered && roof.distance > 0 && room < least {
			why := fmt.Sprintf("there is %s of room under %s and %s needs %s",
				metres(room), roof.entity.Path, c.agent.Name, metres(c.agent.Height))
			f, least, ok = finding{ground.point, why, "raise it, or give it a collider that fits it better"}, room, true
		}
	}
	return f, ok
}

// steepest finds the steepest ground along a stretch, if the agent cannot climb it.
func (c *checker) steepest(stretch []vec.V3) (f finding, ok bool) {
	leastCos, rise := 1.0, 0.0
	grounds := c.groundAlong(stretch)
	for i := 1; i < len(grounds); i++ {
		ground := &grounds[i]
		if !ground.isSteeper(c.agent.Slope + 0.1) {
			rise = 0
			continue
		}
		// A bevel on a step is steep too, and is not to blame.
		rise += math.Abs(ground.point.Y - grounds[i-1].point.Y)
		if rise > c.agent.Step && ground.normal.Y < leastCos {
			why := fmt.Sprintf("%s slopes by %.0f degrees and %s climbs %g",
				ground.entity.Path, ground.slope(), c.agent.Name, c.agent.Slope)
			f, leastCos, ok = finding{ground.point, why, "make it less steep, or add a `link`"}, ground.normal.Y, true
		}
	}
	return f, ok
}

// highest finds the highest step along a stretch, if the agent cannot take it.
func (c *checker) highest(stretch []vec.V3) (f finding, ok bool) {
	most := c.agent.Step
	grounds := c.groundAlong(stretch)
	for i := 1; i < len(grounds); i++ {
		if rise := grounds[i].point.Y - grounds[i-1].point.Y; rise > most {
			f, most, ok = c.stepUp(grounds[i], rise), rise, true
		}
	}
	return f, ok
}

func (c *checker) stepUp(top hit, rise float64) finding {
	why := fmt.Sprintf("the step up to %s is %s and %s takes %s",
		top.entity.Path, metres(rise), c.agent.Name, metres(c.agent.Step))
	return finding{top.point, why, "add stairs or a ramp, or a `link` for a jump, a ladder or a lift"}
}

// closest says what is between the two sides of a trip, where they come nearest to each other.
func (c *checker) closest(t *trip) finding {
	near := c.nearestOn(t.reached, t.to.Point)
	far := c.nearestOn(t.leading, near)
	near = c.nearestOn(t.reached, far)
	footing := func(point vec.V3) (hit, bool) {
		return c.physics.ray(raised(point, c.agent.Step), down, c.agent.Height, fronts)
	}
	// The agent would go up first and then across, or across and then down.
	level := max(near.Y, far.Y) + float64((c.agent.Step+c.agent.Height)/2)
	from, to := vec.V3{X: near.X, Y: level, Z: near.Z}, vec.V3{X: far.X, Y: level, Z: far.Z}
	corners := []vec.V3{raised(near, c.agent.Step), from, to, raised(far, c.agent.Step)}
	for i := 1; i < len(corners); i++ {
		if wall, isBlocked := c.physics.between(corners[i-1], corners[i]); isBlocked {
			fix := "make an opening, or give it a collider that keeps the one it has"
			return finding{near, wall.entity.Path + " is in the way", fix}
		}
	}
	here, hasHere := footing(near)
	there, hasThere := footing(far)
	rise := there.point.Y - here.point.Y
	switch {
	case hasHere && hasThere && rise > c.agent.Step:
		return c.stepUp(there, rise)
	case hasHere && hasThere && -rise > c.agent.Drop && c.LimitsDrop:
		why := fmt.Sprintf("the drop from %s is %s and %s takes %s",
			here.entity.Path, metres(-rise), c.agent.Name, metres(c.agent.Drop))
		return finding{near, why, "raise the agent's `drop`, or add a `link`"}
	}
	return c.across(from, to, near)
}

// across says what the ground is like under a level line that leads from some feet.
func (c *checker) across(from, to, feet vec.V3) finding {
	way, missing := to.Sub(from), 0.0
	steps := math.Ceil(min(way.Len()/0.01, 1000))
	for step := 0.5; step < steps; step++ {
		ground, ok := c.physics.ray(from.Add(way.Scale(step/steps)), down, endless, fronts)
		switch rise := ground.point.Y - feet.Y; {
		case !ok || rise < -c.agent.Step:
			missing += way.Len() / steps
		case rise > c.agent.Step:
			return c.stepUp(ground, rise)
		}
	}
	if missing > 0 {
		return finding{feet, "the floor is missing for " + metres(missing), "close the gap, or add a `link` for a jump"}
	}
	why := "the next " + metres(way.Len()) + " are too tight or too rough, or are not walkable"
	return finding{feet, why, "clear a way, or add a `link`"}
}

// nearestOn returns the point of some polygons that is nearest to another.
func (c *checker) nearestOn(polygons []bool, point vec.V3) vec.V3 {
	everywhere := route.Reach{Across: math.MaxFloat32, Up: math.MaxFloat32, Down: math.MaxFloat32}
	at, _ := c.mesh.Nearest(point, everywhere, func(at route.Position) bool { return polygons[at.Polygon] })
	return at.Point
}
