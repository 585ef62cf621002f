package play

import (
	"fmt"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/nav/route"
)

// island is sites that can all be reached from each other.
type island struct {
	sites            []*site
	reached, leading []bool // the polygons that it leads to, and those that lead to it
}

// mostExplained bounds the routes that are reported for one agent, since each takes a search of the level.
const mostExplained = 16

// checkRoutes reports each island that is cut off from the one with most spawns. If none is,
// every spawn leads to every site. So one fault gives one warning, however many routes it breaks.
func (c *checker) checkRoutes(sites []*site) {
	var spawns, goals []*site
	for _, s := range sites {
		if s.IsSpawn {
			spawns = append(spawns, s)
		} else {
			goals = append(goals, s)
		}
	}
	if spawns == nil {
		return
	}
	islands := c.addToIslands(nil, spawns)
	main := slices.MaxFunc(islands, func(a, b *island) int { return len(a.sites) - len(b.sites) })
	goals = slices.DeleteFunc(goals, func(s *site) bool { return main.reached[s.anchorIn(main.reached).Polygon] })

	for _, other := range c.addToIslands(islands, goals) {
		polygon := other.sites[0].anchors[0].Polygon
		switch {
		case c.ctx.Err() != nil:
			return
		case !main.reached[polygon]:
			c.checkRoute(main, other, other)
		case !main.leading[polygon]:
			c.checkRoute(other, main, other)
		}
	}
}

// addToIslands puts each site on its island, which may be a new one. A site past the limit is left out.
func (c *checker) addToIslands(islands []*island, sites []*site) []*island {
	for _, s := range sites {
		polygon := s.anchors[0].Polygon
		i := slices.IndexFunc(islands, func(is *island) bool { return is.reached[polygon] && is.leading[polygon] })
		if i >= 0 {
			islands[i].sites = append(islands[i].sites, s)
		} else if len(islands) <= mostExplained {
			islands = append(islands, &island{[]*site{s}, c.mesh.Reached(polygon), c.mesh.Leading(polygon)})
		}
	}
	return islands
}

// trip is a route that the mesh does not have.
type trip struct {
	from, to route.Position
	// reached has the polygons that the start leads to, and leading those that lead to the end.
	reached, leading []bool
}

// checkRoute reports a missing route on the first site of the island that is to blame.
func (c *checker) checkRoute(from, to, blamed *island) {
	start, end := from.sites[0], to.sites[0]
	f, isPassable := c.explain(&trip{start.anchors[0], end.anchors[0], from.reached, to.leading})
	path, others := blamed.sites[0].Path, ""
	if more := len(blamed.sites) - 1; more > 0 {
		others = fmt.Sprintf(" (and %s there)", text.Count(more, "other marker"))
	}
	way := fmt.Sprintf("from %s to %s%s", start.Path, end.Path, others)
	if blamed == from {
		way = fmt.Sprintf("from %s%s to %s", start.Path, others, end.Path)
	}
	if isPassable {
		c.report(diag.OffMesh, path, fmt.Sprintf("%s can get %s, but no path is found", c.agent.Name, way), f)
	} else {
		c.report(diag.Unreachable, path, fmt.Sprintf("%s cannot get %s", c.agent.Name, way), f)
	}
}
