package navmesh

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
)

// Query asks a mesh. It is for one goroutine at a time. Once its memory has grown, no question allocates.
type Query struct {
	query *route.Query
	path  []route.Waypoint
}

// Position is a point on a mesh. Only a Query of that mesh can make one: any other is nowhere, and leads nowhere.
type Position struct {
	mesh *route.Mesh
	at   route.Position
}

// Point returns where the position is.
func (p Position) Point() [3]float64 { return p.at.Point.To64() }

// Area returns the name of the area that the position is in. That of the plain ground is "default".
func (p Position) Area() string {
	if p.mesh == nil {
		return ""
	}
	if area := int(p.mesh.Polygons[p.at.Polygon].Area); area < len(p.mesh.Areas) {
		return p.mesh.Areas[area].Name
	}
	return ""
}

// Link is a way between two points that is not walked.
type Link string

// The kinds of link.
const (
	Drop   Link = "drop"
	Jump   Link = "jump"
	Ladder Link = "ladder"
	Lift   Link = "lift"
)

// Waypoint is a corner of a path.
type Waypoint struct {
	Position
	// Link is the way on to the next waypoint. It is empty where that is walked to in a straight line.
	Link Link
	// Entity is the ID of the entity that has the link. It is 0 for a drop that the baker found.
	Entity uint32
}

// Hit is where a ray ends.
type Hit struct {
	Position
	Normal [3]float64 // of the edge that stopped it; level, and toward the mesh
}

func (q *Query) position(at route.Position) Position { return Position{q.query.Mesh, at} }

func (q *Query) knows(p Position) bool { return p.mesh == q.query.Mesh }

func isInRange(point [3]float64) bool { return vec.From64(point).Abs().Largest() <= 4*tileset.Farthest }

// Nearest returns the nearest position to a point that is at most some metres to its side, and as many above or below.
// It is never under a closed door, or in an area whose cost is infinite.
func (q *Query) Nearest(point [3]float64, within float64) (Position, bool) {
	if !isInRange(point) || !(within >= 0) {
		return Position{}, false
	}
	reach := route.Reach{Across: within, Up: within, Down: within}
	at, ok := q.query.Nearest(vec.From64(point), reach, func(at route.Position) bool { return q.query.Allows(at.Polygon) })
	if !ok {
		return Position{}, false
	}
	return q.position(at), true
}

// Path appends the corners of a cheap way between two positions, both included, and reports whether it arrives.
// If there is no way, the path leads as near as it can. Between two corners the ground may rise and fall.
func (q *Query) Path(path []Waypoint, from, to Position) (_ []Waypoint, arrives bool) {
	if !q.knows(from) || !q.knows(to) {
		return path, false
	}
	q.path, arrives = q.query.Path(q.path[:0], from.at, to.at)
	for _, corner := range q.path {
		waypoint := Waypoint{Position: q.position(corner.Position)}
		if corner.Link != nil {
			waypoint.Link, waypoint.Entity = Link(tileset.LinkKinds[corner.Link.Kind]), corner.Link.Entity
		}
		path = append(path, waypoint)
	}
	return path, arrives
}

// Move walks from a position toward a point near it, whose height does not matter. It slides along
// walls, follows the ground, and takes no link.
func (q *Query) Move(from Position, toward [3]float64) Position {
	if !q.knows(from) || !isInRange(toward) {
		return from
	}
	return q.position(q.query.Move(from.at, vec.From64(toward)))
}

// Raycast walks straight from a position toward a point, whose height does not matter. It returns where
// the walk ends, and whether a wall, a ledge or a closed door stopped it before the point.
func (q *Query) Raycast(from Position, toward [3]float64) (hit Hit, isBlocked bool) {
	if !q.knows(from) || !isInRange(toward) {
		return Hit{Position: from}, true
	}
	end, normal, isBlocked := q.query.Raycast(from.at, vec.From64(toward))
	return Hit{q.position(end), normal.To64()}, isBlocked
}

// Random returns a position that can be reached from another, so never one on a roof or inside a rock. Each
// square metre is as likely as any, and the same seed gives the same positions. It visits all that can be reached.
func (q *Query) Random(source *rand.Rand, from Position) Position {
	if !q.knows(from) {
		return from
	}
	return q.position(q.query.Random(source, from.at))
}

// SetDoor opens or closes the ground that a kinematic entity blocks at rest. One who stands there can still leave.
// An entity that blocks none is ignored.
func (q *Query) SetDoor(entity uint32, isOpen bool) { q.query.SetDoor(entity, isOpen) }

// SetCost says how many metres a metre in an area counts as. It is at least 1, and infinity keeps paths out.
func (q *Query) SetCost(area string, cost float64) error {
	i := slices.IndexFunc(q.query.Areas, func(a tileset.Area) bool { return a.Name == area })
	switch {
	case i < 0:
		return fmt.Errorf("navmesh: there is no area %q; the areas are %v", area, q.query.Areas)
	case !(cost >= 1):
		return fmt.Errorf("navmesh: a cost of %v is below 1; raise the other areas' instead", cost)
	}
	q.query.Costs[i] = min(cost, route.Forbidden)
	return nil
}

// Avoid keeps paths off some kinds of link, and allows the others.
func (q *Query) Avoid(links ...Link) {
	q.query.Avoided = 0
	for kind, word := range tileset.LinkKinds {
		if slices.Contains(links, Link(word)) {
			q.query.Avoided |= kind
		}
	}
}
