package world

import (
	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Filter says what a query can meet. The zero Filter is every solid collider that takes part in queries, and hitboxes.
type Filter struct {
	// Groups, unless 0, leaves out what is in none of them. World.Groups makes the mask.
	Groups uint32
	// Triggers lets the query meet triggers too.
	Triggers bool
	// BackFaces lets a ray or a sweep meet the backs of triangles, as every query does in a room with `backFaceQueries`.
	BackFaces bool
	// NoHitboxes leaves hitboxes out. Otherwise they stand in for the colliders around them, such as a character's capsule.
	NoHitboxes bool
	// Ignore leaves out a body, such as the shooter's, with those that follow it.
	Ignore *Body
	// Skip, unless nil, leaves out each body that it returns true for. It must not change the world.
	Skip func(*Body) bool
}

// Ray is a line from an origin on. Its direction need not have the length 1.
type Ray struct {
	Origin, Direction [3]float64
	MaxDistance       float64 // in metres; 0 is no limit
	Filter
}

// Capsule is all that is within a radius of the line between two points.
type Capsule struct {
	From, To [3]float64
	Radius   float64
}

// Sphere returns a capsule that is a sphere.
func Sphere(centre [3]float64, radius float64) Capsule { return Capsule{centre, centre, radius} }

// Sweep is a capsule that moves in a straight line. Its direction need not have the length 1.
type Sweep struct {
	Shape       Capsule
	Direction   [3]float64
	MaxDistance float64 // in metres; 0 is no limit
	Filter
}

// Hit is what a query has met.
type Hit struct {
	// Entity and Body are what the designer placed, also inside joined scenery.
	Entity *sceneconfig.Entity
	Body   *Body
	// Distance is in metres. It is 0 for a query that starts inside a solid.
	Distance float64
	// Point is on the surface, and Normal points out of it, toward the query.
	Point, Normal [3]float64
	Material      *sceneconfig.Material // of the face

	// Either a collider has been met, or a hitbox on a bone.
	Collider *sceneconfig.Collider
	Hitbox   *sceneconfig.Hitbox
	Bone     string
}

// View is a world at some time, for queries. It is valid until the world changes.
type View struct {
	world  *World
	time   float64
	isPast bool
}

// Rewind returns the world as it was at a time, which is on the clock of Time. Between two steps, bodies and hitboxes
// are between their poses, as a client draws them. It goes back no further than Options.History. It only reads.
func (w *World) Rewind(time float64) View {
	if !(time <= w.Time()) {
		return View{world: w}
	}
	return View{w, max(time, w.Time()-w.history), true}
}

// Raycast returns the first thing that a ray meets. A ray with a NaN or without a direction meets nothing. It only reads.
func (w *World) Raycast(ray Ray) (Hit, bool) { return View{world: w}.raycast(&ray) }

// LineOfSight reports whether nothing is between two points. It only reads.
func (w *World) LineOfSight(from, to [3]float64, filter Filter) bool {
	return View{world: w}.LineOfSight(from, to, filter)
}

// Sweep returns the first thing that a moving capsule meets. It only reads.
func (w *World) Sweep(sweep Sweep) (Hit, bool) { return View{world: w}.Sweep(sweep) }

// Overlap appends a hit for each collider and hitbox that a capsule touches. Triangles have no inside. It only reads.
func (w *World) Overlap(hits []Hit, shape Capsule, filter Filter) []Hit {
	return View{world: w}.Overlap(hits, shape, filter)
}

// Raycast is World.Raycast at the view's time.
func (v View) Raycast(ray Ray) (Hit, bool) { return v.raycast(&ray) }

func (v View) raycast(ray *Ray) (Hit, bool) {
	q := query{View: v, filter: ray.Filter}
	if !q.aimRay(ray) {
		return Hit{}, false
	}
	return q.first()
}

// LineOfSight is World.LineOfSight at the view's time.
func (v View) LineOfSight(from, to [3]float64, filter Filter) bool {
	way := vec.From64(to).Sub(vec.From64(from))
	q := query{View: v, filter: filter, takesAny: true}
	if !q.aimRay(&Ray{Origin: from, Direction: way.To64(), MaxDistance: way.Len()}) {
		return from == to
	}
	_, isBlocked := q.first()
	return !isBlocked
}

// Sweep is World.Sweep at the view's time.
func (v View) Sweep(sweep Sweep) (Hit, bool) {
	direction, limit, hasWay := checkedWay(sweep.Direction, sweep.MaxDistance)
	q := query{View: v, filter: sweep.Filter, nearest: collide.Contact{Distance: limit}}
	q.sweep.Direction, q.sweep.BackFaces = direction, sweep.BackFaces || v.world.room.BackFaceQueries
	if !hasWay || !q.setShape(sweep.Shape) {
		return Hit{}, false
	}
	return q.first()
}

// Overlap is World.Overlap at the view's time.
func (v View) Overlap(hits []Hit, shape Capsule, filter Filter) []Hit {
	q := query{View: v, filter: filter, takesAll: true, all: hits}
	if q.setShape(shape) {
		q.first()
	}
	return q.all
}
