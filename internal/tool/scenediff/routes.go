package scenediff

import (
	"cmp"
	"fmt"
	"slices"

	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
)

// A route is much longer if it has grown by both of these.
const (
	longerShare  = 0.25
	longerMetres = 5
)

// mostRoutes bounds the searches for one agent. Past it, only the first spawns are started from.
const mostRoutes = 10_000

// RouteKind is the Kind of a change to a route.
const RouteKind = "route"

// What can happen to a route.
const (
	broke  = "broke"
	longer = "longer"
)

// Routes returns the routes from a spawn to another marker that the old meshes have, and that are
// gone or much longer in the new. Of the routes to one marker it gives the worst.
func Routes(before, after []*route.Mesh) (changes []Change) {
	for _, was := range before {
		if is := route.OfAgent(after, was.Agent.Name); is != nil {
			changes = append(changes, compareRoutes(was.NewQuery(), is.NewQuery())...)
		}
	}
	return changes
}

// marker is one that both scenes have.
type marker struct{ was, is tileset.Place }

// commonMarkers pairs entities by ID, and the spawns of prefabs, which have none, by path.
func commonMarkers(before, after []tileset.Place) (common []marker) {
	name := func(p *tileset.Place) string {
		if p.Entity == 0 {
			return "/" + p.Path
		}
		return fmt.Sprint(p.Entity)
	}
	pair(before, after, name, func(_ string, was, is *tileset.Place) {
		if was != nil && is != nil {
			common = append(common, marker{*was, *is})
		}
	})
	return common
}

func compareRoutes(before, after *route.Query) (changes []Change) {
	markers := commonMarkers(before.Places, after.Places)
	spawns := slices.DeleteFunc(slices.Clone(markers), func(m marker) bool { return !m.was.IsSpawn || !m.is.IsSpawn })
	spawns = spawns[:min(len(spawns), max(1, mostRoutes/max(1, len(markers))))]
	for _, end := range markers {
		var worse []worseRoute
		for _, start := range spawns {
			old, existed := length(before, start.was, end.was)
			now, exists := length(after, start.is, end.is)
			isLonger := now-old > max(longerMetres, old*longerShare)
			if start.is.Path != end.is.Path && existed && (!exists || isLonger) {
				worse = append(worse, worseRoute{start.is.Path, old, now, !exists})
			}
		}
		if worse != nil {
			changes = append(changes, routeChange(after.Agent.Name, end.is, worse))
		}
	}
	return changes
}

// length returns that of the route between two places, if there is one.
func length(q *route.Query, start, end tileset.Place) (metres float64, exists bool) {
	from, hasStart := q.Find(start)
	to, hasEnd := q.Find(end)
	if !hasStart || !hasEnd {
		return 0, false
	}
	path, arrives := q.Path(nil, from, to)
	return route.Length(path), arrives
}

type worseRoute struct {
	start    string
	old, now float64
	isBroken bool
}

func routeChange(agent string, end tileset.Place, worse []worseRoute) Change {
	worst := slices.MaxFunc(worse, func(a, b worseRoute) int { return cmp.Compare(a.now-a.old, b.now-b.old) })
	action, now := longer, fmt.Sprintf("%.1f m", worst.now)
	if i := slices.IndexFunc(worse, func(r worseRoute) bool { return r.isBroken }); i >= 0 {
		worst, action, now = worse[i], broke, ""
	}
	c := Change{
		Kind:    RouteKind,
		Name:    fmt.Sprintf("of %s from %s to %s", agent, worst.start, end.Path),
		Actions: []string{action},
		Values:  []Value{{Key: "length", Old: fmt.Sprintf("%.1f m", worst.old), New: now}},
	}
	if len(worse) > 1 {
		c.Values = append(c.Values,
			Value{Key: "other spawns with a worse route there", New: fmt.Sprint(len(worse) - 1)})
	}
	return c
}
