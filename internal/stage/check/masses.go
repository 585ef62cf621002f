package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// The largest ratios of mass that solvers handle well.
const (
	mostJoinedRatio   = 100
	mostTouchingRatio = 1000
)

// massRange is the heaviest and the lightest body with one filter.
type massRange struct {
	filter             sceneconfig.Index
	heaviest, lightest int32
}

func (c *checker) checkMasses() {
	for _, j := range c.Resolved.Joints {
		if !c.warnIfHeavier(j.Joined[0], j.Joined[1], mostJoinedRatio) {
			c.warnIfHeavier(j.Joined[1], j.Joined[0], mostJoinedRatio)
		}
	}
	ranges := c.massRanges()
	for _, a := range ranges {
		for _, b := range ranges {
			collide := c.tables.Filters[a.filter].Collides(c.tables.Filters[b.filter])
			if collide && c.warnIfHeavier(a.heaviest, b.lightest, mostTouchingRatio) {
				break
			}
		}
	}
}

// mass is 0 for the world, and for an entity that forces do not move.
func (c *checker) mass(e int32) float32 {
	if e == graph.None || c.entities[e].Body != sceneconfig.Dynamic || c.built[e].Body == nil {
		return 0
	}
	return c.built[e].Body.Mass
}

func (c *checker) warnIfHeavier(heavy, light int32, mostRatio float32) (warned bool) {
	a, b := c.mass(heavy), c.mass(light)
	if b == 0 || a <= mostRatio*b {
		return false
	}
	c.warn(diag.MassRatio, c.entities[heavy].Node, "at %.6g kg it is %.0f times as heavy as %q", a, a/b, c.pathOf(light))
	return true
}

func (c *checker) massRanges() (ranges []massRange) {
	for e := range int32(len(c.entities)) {
		mass := c.mass(e)
		if mass == 0 {
			continue
		}
		for _, collider := range c.built[e].From {
			filter := c.filterIndex(collider)
			i := slices.IndexFunc(ranges, func(r massRange) bool { return r.filter == filter })
			switch {
			case !collider.Spec.Solid():
			case i < 0:
				ranges = append(ranges, massRange{filter, e, e})
			case mass > c.mass(ranges[i].heaviest):
				ranges[i].heaviest = e
			case mass < c.mass(ranges[i].lightest):
				ranges[i].lightest = e
			}
		}
	}
	return ranges
}
