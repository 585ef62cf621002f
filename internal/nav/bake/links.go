package bake

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
)

// linkReach returns how far from the mesh a designer may put the end of a link: at a wall or a ledge, or in the air.
func linkReach(agent tileset.Agent) route.Reach {
	return route.Reach{Across: float64(3 * agent.Radius), Up: float64(agent.Height / 2), Down: agent.Height}
}

// link puts the ends of the tiles' drops and of the authored links on the mesh, and sets r.Mesh.
func (r *Result) link(set *tileset.Set, authored []tileset.Link) {
	var drops []tileset.Link
	tiles := make(map[*tileset.Tile][]tileset.Link, len(set.Tiles))
	for i := range set.Tiles {
		drops = append(drops, set.Tiles[i].Links...)
		set.Tiles[i].Links = nil
	}
	r.Mesh = route.New(set)
	add := func(link tileset.Link, from, to route.Position) {
		link.From, link.To = r.inside(from), r.inside(to)
		start, end := r.Polygons[from.Polygon].Tile, r.Polygons[to.Polygon].Tile
		tiles[start] = append(tiles[start], link)
		if max(start.X-end.X, end.X-start.X, start.Z-end.Z, end.Z-start.Z) > 1 && link.Kind != tileset.Drop {
			r.Long = append(r.Long, link)
		}
	}

	nearby := route.Reach{Across: float64(2 * r.Agent.CellSize), Up: float64(2 * r.Climb), Down: float64(2 * r.Climb)}
	for _, drop := range drops {
		from, hasStart := r.Nearest(vec.From32(drop.From), nearby, nil)
		to, hasEnd := r.Nearest(vec.From32(drop.To), nearby, nil)
		if hasStart && hasEnd && from.Polygon != to.Polygon {
			add(drop, from, to)
		}
	}
	for _, link := range authored {
		from, hasStart := r.anchor(link.Entity, link.From)
		to, hasEnd := r.anchor(link.Entity, link.To)
		if hasStart && hasEnd {
			add(link, from, to)
		}
	}
	for i := range set.Tiles {
		set.Tiles[i].Links = tiles[&set.Tiles[i]]
	}
	r.AddLinks()
}

// anchor returns where an end of an authored link is on the mesh, or notes that it is loose.
func (r *Result) anchor(entity uint32, end [3]float32) (route.Position, bool) {
	at, ok := r.Nearest(vec.From32(end), linkReach(r.Agent), nil)
	if !ok {
		r.Loose = append(r.Loose, LooseEnd{entity, vec.From32(end)})
	}
	return at, ok
}

// inside returns a point just inside its polygon, so that every reader finds the same polygon and tile for it.
func (r *Result) inside(at route.Position) [3]float32 {
	const inward = 0.01 // m
	p := &r.Polygons[at.Polygon]
	toMiddle := p.Middle().Sub(at.Point).Level()
	return p.Nearest(at.Point.Add(toMiddle.Unit().Scale(min(inward, toMiddle.Len())))).To32()
}
