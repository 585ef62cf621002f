package route

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Waypoint is a corner of a path.
type Waypoint struct {
	Position
	Link *tileset.Link // that leads on to the next; nil where that is walked to
}

// Path appends the corners of a cheap way between two positions, both included, and reports whether there is one.
// If there is none, the way leads as near as it can.
func (q *Query) Path(path []Waypoint, from, to Position) (_ []Waypoint, arrives bool) {
	last := q.search(from, to)
	arrives = last == to.Polygon
	if !arrives {
		to = Position{last, q.Polygons[last].Nearest(to.Point)}
	}
	first, polygon := 0, from.Polygon
	for i, exit := range q.corridor {
		if exit.Link != nil {
			path = pull(path, from, q.corridor[first:i], Position{polygon, exit.Right})
			path[len(path)-1].Link = exit.Link
			from, first = Position{exit.To, exit.Left}, i+1
		}
		polygon = exit.To
	}
	return pull(path, from, q.corridor[first:], to), arrives
}

// Length returns that of a path, in metres.
func Length(path []Waypoint) (length float64) {
	for i := 1; i < len(path); i++ {
		length += path[i].Point.Sub(path[i-1].Point).Len()
	}
	return length
}

// pull appends the corners of a string that is pulled tight through some exits: the funnel algorithm of Lee and Preparata.
func pull(path []Waypoint, from Position, exits []*Exit, to Position) []Waypoint {
	// side is one of the funnel's: a point, and the exit that it is an end of.
	type side struct {
		point vec.V3
		exit  int
	}
	path = append(path, Waypoint{Position: from})
	apex := from.Point
	left, right := side{apex, none}, side{apex, none}
	for i := 0; i <= len(exits); i++ {
		nextLeft, nextRight := to.Point, to.Point
		if i < len(exits) {
			nextLeft, nextRight = exits[i].Left, exits[i].Right
			if isOn(apex, nextLeft, nextRight) { // it is passed already, and hides nothing
				continue
			}
		}
		isOpen := left.exit == none
		var corner side
		switch {
		case !isOpen && vec.Leftness(apex, left.point, nextRight) > 0:
			corner = left
		case !isOpen && vec.Leftness(apex, right.point, nextLeft) < 0:
			corner = right
		default:
			if isOpen || vec.Leftness(apex, right.point, nextRight) >= 0 {
				right = side{nextRight, i}
			}
			if isOpen || vec.Leftness(apex, left.point, nextLeft) <= 0 {
				left = side{nextLeft, i}
			}
			continue
		}
		path = append(path, Waypoint{Position: Position{exits[corner.exit].To, corner.point}})
		apex, i = corner.point, corner.exit
		left, right = side{apex, none}, side{apex, none}
	}
	if path[len(path)-1].Point == to.Point {
		path = path[:len(path)-1]
	}
	return append(path, Waypoint{Position: to})
}

// isOn reports whether a point is on an edge, as seen from above.
func isOn(point, from, to vec.V3) bool {
	const rounding = 1e-4 // m
	_, distSq := nearestOnEdge(from, to, point)
	return distSq < rounding*rounding
}
