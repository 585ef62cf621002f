package route

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Raycast walks straight from a position toward a point, as seen from above. It returns where the walk
// ends and, if a wall stops it, the level normal of that wall.
func (q *Query) Raycast(from Position, toward vec.V3) (end Position, normal vec.V3, isBlocked bool) {
	polygon := from.Polygon
	for range q.Polygons {
		p := &q.Polygons[polygon]
		edge, share := p.leave(from.Point, toward)
		if edge == none {
			return Position{polygon, p.Nearest(toward)}, vec.V3{}, false
		}
		point := between(from.Point, toward, share)
		next := q.exitAt(p, edge, point)
		if next == none {
			start, end := p.Edge(edge)
			inward := vec.V3{X: end.Z - start.Z, Z: start.X - end.X}
			return Position{polygon, p.Nearest(point)}, inward.Unit(), true
		}
		polygon = next
	}
	return from, vec.V3{}, true // only polygons that are not convex lead in a circle
}

// leave returns the edge by which a line leaves the polygon, and how far along the line. It is none if the line ends first.
func (p *Polygon) leave(from, to vec.V3) (edge int, share float64) {
	edge, share = none, math.Inf(1)
	for i := range p.Corners {
		start, end := p.Edge(i)
		before, after := vec.Leftness(start, end, from), vec.Leftness(start, end, to)
		const rounding = 1e-9
		if after >= -rounding || before <= after {
			continue
		}
		// At a corner, an edge that leads on wins over a wall.
		t := max(0, before/(before-after))
		if t < share-rounding || t < share+rounding && p.Source.Beyond[i] != tileset.Wall {
			edge, share = i, t
		}
	}
	return edge, share
}

// exitAt returns the polygon that may be entered at a point of an edge, or none.
func (q *Query) exitAt(p *Polygon, edge int, point vec.V3) int32 {
	for i := range p.Exits {
		if exit := &p.Exits[i]; int(exit.Edge) == edge && q.allowsExit(exit) && isOn(point, exit.Right, exit.Left) {
			return exit.To
		}
	}
	return none
}

// Move returns the position nearest to a point that a short walk from another leads to. It slides along walls.
func (q *Query) Move(from Position, toward vec.V3) Position {
	best, _, isBlocked := q.Raycast(from, toward)
	if !isBlocked {
		return best
	}
	// It may go wherever it does not have to turn back: within the circle whose diameter the move is.
	const rounding = 1e-3 // m
	middle := between(from.Point, toward, 0.5)
	radius := toward.Sub(middle).Level().Len() + rounding
	isNear := func(exit *Exit) bool {
		_, distSq := nearestOnEdge(exit.Right, exit.Left, middle)
		return exit.Link == nil && distSq <= radius*radius && q.allowsExit(exit)
	}
	least := best.Point.Sub(toward).Level().Len()
	for _, polygon := range q.flood(isNear, from.Polygon) {
		point := q.Polygons[polygon].Nearest(toward)
		if distance := point.Sub(toward).Level().Len(); distance < least {
			best, least = Position{polygon, point}, distance
		}
	}
	return best
}
