package play

import (
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/sys/parallel"
)

// mostLeaks bounds those that are reported one by one, for one agent.
const mostLeaks = 8

// brink is a short stretch of the mesh's edge from which the agent can fall out of the level.
type brink struct {
	start, fall vec.V3
	length      float64
}

// checkLeaks walks off every edge of the polygons that are reached.
func (c *checker) checkLeaks(reached []bool) {
	brinks := slices.Concat(parallel.Chunks(c.Level.Workers, len(reached), func(lo, hi int) (found []brink) {
		for i := lo; i < hi && c.ctx.Err() == nil; i++ {
			if reached[i] {
				found = c.appendBrinks(found, &c.mesh.Polygons[i])
			}
		}
		return found
	})...)
	leaks := cluster(brinks, float64(4*c.agent.Radius))
	slices.SortStableFunc(leaks, func(a, b []brink) int { return len(b) - len(a) })
	for i, leak := range leaks[:min(len(leaks), mostLeaks)] {
		var rest [][]brink
		if i == mostLeaks-1 {
			rest = leaks[mostLeaks:]
		}
		c.reportLeak(leak, rest)
	}
}

func (c *checker) reportLeak(leak []brink, smaller [][]brink) {
	length := 0.0
	for _, b := range leak {
		length += b.length
	}
	middle, path := leak[len(leak)/2], ""
	if ground, ok := c.physics.ray(raised(middle.start, c.agent.Step), down, endless, fronts); ok {
		path = ground.entity.Path
	}
	why := "nothing is below the edge"
	if length >= 2 {
		why = fmt.Sprintf("nothing is below the edge, which runs for %.0f m", length)
	}
	fix := "close it with a floor or a wall, or put a trigger below it that the agent's filter meets"
	if back, ok := c.physics.ray(raised(middle.fall, c.agent.Step), down, endless, walls); ok {
		why, fix = "the faces of "+back.entity.Path+" point down", "flip their normals, or set `collider.twoSided`"
	}
	what := c.agent.Name + " can fall out of the level"
	if len(smaller) > 0 {
		what += " here and in " + text.Count(len(smaller), "smaller place")
	}
	c.report(diag.Leak, path, what, finding{middle.fall, why, fix})
	problem := &c.problems[len(c.problems)-1]
	const brinksToAPoint = 16
	for _, brinks := range append([][]brink{leak}, smaller...) {
		for i := 0; i < len(brinks); i += brinksToAPoint {
			problem.Points = append(problem.Points, brinks[i].fall)
		}
	}
}

func (c *checker) appendBrinks(brinks []brink, p *route.Polygon) []brink {
	try := func(start, outward vec.V3, length float64) {
		if fall, ok := c.fallFrom(start, outward.Level().Unit()); ok {
			brinks = append(brinks, brink{start, fall, length})
		}
	}
	for edge, beyond := range p.Source.Beyond {
		if beyond != tileset.Wall {
			continue
		}
		from, to := p.Edge(edge)
		_, next := p.Edge((edge + 1) % len(p.Corners))
		along := to.Sub(from)
		tries := math.Ceil(along.Len() / c.agent.Radius * pointsInRadius)
		for i := 0.5; i < tries; i++ {
			try(from.Add(along.Scale(i/tries)), vec.V3{X: -along.Z, Z: along.X}, along.Len()/tries)
		}
		try(to, along.Unit().Add(to.Sub(next).Unit()), 0) // in a narrow doorway the mesh comes to a point
	}
	return brinks
}

// fallFrom returns a place that the agent can walk to from the edge of the mesh, and below which it meets nothing.
// A door is in no one's way, since it opens.
func (c *checker) fallFrom(start, outward vec.V3) (fall vec.V3, ok bool) {
	if !c.seesVoid(start, outward) {
		return fall, false
	}
	const strides, clearance = 28, 0.001
	slim := float64(0.92 * c.agent.Radius) // the mesh may be a little nearer to a wall than the agent can
	stride := float64(c.agent.Radius / 8)
	feet, heading := start, outward
	for range strides {
		wall, isBlocked := c.physics.sweep(c.physics.trunk(feet, slim), heading, stride, walls)
		if isBlocked { // it slides, as in a doorway that it enters at a slant
			feet = feet.Add(heading.Scale(max(0, wall.distance-clearance)))
			normal := wall.normal.Level().Unit()
			heading = heading.Sub(normal.Scale(heading.Dot(normal) - clearance)).Unit()
			if wall.distance == 0 || heading.Dot(outward) < 0.5 {
				return fall, false
			}
			continue
		}
		feet = feet.Add(heading.Scale(stride))
		if _, isCaught := c.physics.sweep(c.physics.trunk(feet, slim), down, endless, anything); !isCaught {
			return feet, true
		}
	}
	return fall, false
}

// seesVoid settles nearly every edge with a few rays. A ledge is a radius from the mesh, so they go down twice as far out.
func (c *checker) seesVoid(start, outward vec.V3) bool {
	aside := vec.V3{X: outward.Z, Z: -outward.X}
	for _, slant := range [3]float64{0, -0.5, 0.5} {
		beyond := start.Add(outward.Add(aside.Scale(slant)).Scale(2 * c.agent.Radius))
		if _, isCaught := c.physics.ray(raised(beyond, c.agent.Step), down, endless, anything); !isCaught {
			return true
		}
	}
	return false
}

// cluster groups brinks that chains of short hops join. A hop is from a cube of some size to one that touches it.
func cluster(brinks []brink, size float64) (clusters [][]brink) {
	cubeOf := func(b brink) vec.V3 {
		return vec.V3{X: math.Floor(b.fall.X / size), Y: math.Floor(b.fall.Y / size), Z: math.Floor(b.fall.Z / size)}
	}
	cubes := map[vec.V3][]brink{}
	for _, b := range brinks {
		cubes[cubeOf(b)] = append(cubes[cubeOf(b)], b)
	}
	for _, b := range brinks {
		var joined []brink
		for queue := []vec.V3{cubeOf(b)}; len(queue) > 0; queue = queue[1:] {
			cube := queue[0]
			if cubes[cube] == nil {
				continue
			}
			joined = append(joined, cubes[cube]...)
			delete(cubes, cube)
			for i := range 27 {
				queue = append(queue, cube.Add(vec.V3{X: float64(i%3 - 1), Y: float64(i/3%3 - 1), Z: float64(i/9 - 1)}))
			}
		}
		if joined != nil {
			clusters = append(clusters, joined)
		}
	}
	return clusters
}
