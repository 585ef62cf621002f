package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

func (c *checker) filterIndex(of *resolve.Collider) sceneconfig.Index {
	if of.Filter == sceneconfig.None {
		return c.roomFilter
	}
	return of.Filter
}

func (c *checker) filter(of *resolve.Collider) sceneconfig.Filter {
	return c.tables.Filters[c.filterIndex(of)]
}

// checkFilters compares each filter in use with those in use and those declared,
// since a server may spawn things with any of them.
func (c *checker) checkFilters() {
	filters := c.tables.Filters
	firstUser := slices.Repeat([]int32{graph.None}, len(filters))
	for e := range c.entities {
		for i := range c.entities[e].Colliders {
			collider := &c.entities[e].Colliders[i]
			if f := c.filterIndex(collider); firstUser[f] == graph.None && collider.Spec.Published.Simulation {
				firstUser[f] = collider.Node
			}
		}
	}
	others := filters
	if defaultIsUnused := firstUser[0] == graph.None; defaultIsUnused && len(filters) > 2 {
		others = filters[1:] // the default would meet nearly all
	}
	for i, f := range filters {
		meets := func(o sceneconfig.Filter) bool { return f.Collides(o) || f.Notifies(o) || o.Notifies(f) }
		if firstUser[i] != graph.None && !slices.ContainsFunc(others, meets) {
			c.warn(diag.DeadFilter, firstUser[i], "the filter %q collides with nothing", f.Name)
		}
	}
}
