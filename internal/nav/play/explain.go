package play

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
)

// cause is one way in which a route fails. The nearest point to a goal is often the wrong side of a wall, far from the
// door that is to blame. So the level is baked again for an agent that one limit holds back less, and where that
// agent's path leaves the real mesh, the colliders are measured.
type cause struct {
	relax   func(*voxel.Settings)
	measure func(c *checker, stretch []vec.V3) (finding, bool) // nil for what is no fault
}

func thinner(share float64) func(*voxel.Settings) {
	return func(s *voxel.Settings) { s.Radius = max(float64(s.Radius*share), min(s.Radius, s.CellSize)) }
}

// causes are in the order in which they are tried. A gap that is nearly wide enough comes before a slit.
var causes = []*cause{
	{relax: func(s *voxel.Settings) { s.Balances = true }},
	{thinner(0.6), (*checker).narrowest},
	{func(s *voxel.Settings) { s.Height = max(float64(s.Height/2), (s.Height+s.Step)/3) }, (*checker).lowest},
	{func(s *voxel.Settings) { s.Slope = max(s.Slope, 65) }, (*checker).steepest},
	{func(s *voxel.Settings) { s.Step = max(s.Step, min(float64(2*s.Step), float64(s.Height/2))) }, (*checker).highest},
	{thinner(0.3), (*checker).narrowest},
}

// together is all causes at once. Most goals that it does not reach are sealed off, which spares a bake for each cause.
var together = &cause{relax: func(s *voxel.Settings) {
	radius := s.Radius
	for _, one := range causes {
		one.relax(s)
	}
	s.Radius = radius
	thinner(0.3)(s)
}}

// explain finds where and why a trip fails. It is passable if the character makes it all the same.
func (c *checker) explain(t *trip) (f finding, isPassable bool) {
	anyWay := c.stretchOf(together, t)
	if anyWay == nil {
		return c.closest(t), false
	}
	for _, cause := range causes {
		stretch := c.stretchOf(cause, t)
		if stretch == nil {
			continue
		}
		if c.isPassable(t, stretch) {
			const why = "the way is a narrow ledge, a long fall or a gap in the floor"
			return finding{stretch[len(stretch)/2], why, "widen the way, raise the agent's `drop`, or add a `link`"}, true
		}
		if cause.measure != nil {
			if f, ok := cause.measure(c, stretch); ok {
				return f, false
			}
		}
	}
	for _, cause := range causes[1:] {
		if f, ok := cause.measure(c, anyWay); ok {
			return f, false
		}
	}
	return c.closest(t), false
}

// variant returns the mesh for a cause, or nil if that is too large.
func (c *checker) variant(cause *cause) *route.Query {
	if q, isKnown := c.variants[cause]; isKnown {
		return q
	}
	settings := c.Baked.Settings
	if !c.LimitsDrop {
		settings.Drop = tileset.Farthest
	}
	cause.relax(&settings)
	c.variants[cause] = nil
	if baked, err := bake.Run(c.ctx, c.Level, settings); err == nil {
		c.variants[cause] = baked.NewQuery()
	}
	return c.variants[cause]
}

// stretchOf returns the part of a variant's path that the real mesh lacks, with a little of both its ends. It is nil for no path.
func (c *checker) stretchOf(cause *cause, t *trip) []vec.V3 {
	q := c.variant(cause)
	if q == nil {
		return nil
	}
	from, hasStart := q.Nearest(t.from.Point, c.nearby(), nil)
	to, hasEnd := q.Nearest(t.to.Point, c.nearby(), nil)
	if !hasStart || !hasEnd {
		return nil
	}
	path, arrives := q.Path(nil, from, to)
	if !arrives {
		return nil
	}
	points := c.pointsAlong(q, path)
	last := max(0, slices.IndexFunc(points, func(p vec.V3) bool { return c.isNear(p, t.leading) }))
	first := last
	for first > 0 && !c.isNear(points[first], t.reached) {
		first--
	}
	const extra = 3 * pointsInRadius
	return points[max(0, first-extra):min(last+extra+1, len(points))]
}

// nearby is too short to reach from one agent's mesh through a wall to another's.
func (c *checker) nearby() route.Reach {
	return route.Reach{Across: float64(0.75 * c.agent.Radius), Up: float64(c.Baked.Climb), Down: float64(c.Baked.Climb)}
}

func (c *checker) isNear(point vec.V3, polygons []bool) bool {
	_, ok := c.mesh.Nearest(point, c.nearby(), func(at route.Position) bool { return polygons[at.Polygon] })
	return ok
}

// pointsInRadius spaces the points of a stretch so that no thin wall fits between the probes at two of them.
const pointsInRadius = 8

// pointsAlong returns points of a path that are close together, and on its mesh.
func (c *checker) pointsAlong(q *route.Query, path []route.Waypoint) (points []vec.V3) {
	for i, from := range path {
		points = append(points, from.Point)
		if i+1 == len(path) || from.Link != nil {
			continue
		}
		way, at := path[i+1].Point.Sub(from.Point), from.Position
		steps := math.Ceil(way.Level().Len() / c.agent.Radius * pointsInRadius)
		for step := 1.0; step < steps; step++ {
			at = q.Move(at, from.Point.Add(way.Scale(step/steps)))
			points = append(points, at.Point)
		}
	}
	return points
}

// isPassable reports whether the character gets along a stretch, from the real mesh on one side to that on the other.
func (c *checker) isPassable(t *trip, stretch []vec.V3) bool {
	isReached := func(at route.Position) bool { return t.reached[at.Polygon] }
	for i, point := range stretch {
		if start, ok := c.mesh.Nearest(point, c.nearby(), isReached); ok {
			end := c.physics.walk(append([]vec.V3{start.Point}, stretch[i:]...))
			last := stretch[len(stretch)-1]
			return end.Sub(last).Level().Len() < c.agent.Radius && c.isNear(end, t.leading) && !c.isNear(end, t.reached)
		}
	}
	return false
}
