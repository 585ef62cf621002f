package world

import (
	"math"
	"slices"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// checkedWay returns a direction of length 1 and a distance, and reports whether the caller's make sense.
func checkedWay(given [3]float64, maxDistance float64) (direction vec.V3, limit float64, ok bool) {
	direction = vec.From64(given)
	length := direction.Len()
	if !(length > 1e-100 && length < 1e100) { // its square is out of range
		largest := direction.Abs().Largest()
		direction = vec.V3{X: direction.X / largest, Y: direction.Y / largest, Z: direction.Z / largest}
		length = direction.Len()
	}
	limit = 4 * farthest
	if maxDistance > 0 && maxDistance < limit {
		limit = maxDistance
	}
	return direction.Scale(1 / length), limit, maxDistance >= 0 && !math.IsNaN(length)
}

// query is a ray or a sweep under way.
type query struct {
	View
	filter  Filter
	ray     collide.Ray
	sweep   collide.Sweep
	isSweep bool
	// takesAny ends it at any hit. takesAll adds every hit to all.
	takesAny, takesAll bool
	all                []Hit

	nearest collide.Contact
	part    *part
	hitbox  *hitbox
}

func (q *query) aimRay(ray *Ray) (ok bool) {
	q.ray.Origin, q.ray.BackFaces = vec.From64(ray.Origin), q.filter.BackFaces || q.world.room.BackFaceQueries
	q.ray.Direction, q.nearest.Distance, ok = checkedWay(ray.Direction, ray.MaxDistance)
	return ok && isInRange(q.ray.Origin)
}

func (q *query) setShape(c Capsule) (ok bool) {
	from, to := vec.From64(c.From), vec.From64(c.To)
	q.sweep.Probe, q.isSweep = collide.CapsuleProbe(from, to, c.Radius), true
	return isInRange(from) && isInRange(to) && c.Radius >= 0 && c.Radius <= farthest
}

func (q *query) first() (Hit, bool) {
	indexes := &q.world.indexes
	var s search // a literal would be made, and then copied
	s.indexes, s.middle, s.direction = indexes[:2], q.ray.Origin, q.ray.Direction
	if q.filter.Triggers {
		s.indexes = indexes[:]
	}
	if q.isSweep {
		s.middle, s.half = q.sweep.Probe.Bounds()
		s.direction = q.sweep.Direction
	}
	for p := s.next(q.nearest.Distance); p != nil; p = s.next(q.nearest.Distance) {
		if q.accepts(p) {
			q.visit(p)
		}
		if q.takesAny && q.part != nil {
			break
		}
	}
	if q.part == nil {
		return Hit{}, false
	}
	return q.hit(), true
}

func (q *query) accepts(p *part) bool {
	f := &q.filter
	if p.collider == nil {
		return !f.NoHitboxes && q.sees(p.body)
	}
	if !p.collider.Query || !f.admits(p.filter) || !q.sees(p.body) {
		return false
	}
	standsIn := func(s *skeleton) bool { return q.sees(s.part.body) && s.hasHitboxFor(f) }
	return p.coveredBy == nil || f.NoHitboxes || !slices.ContainsFunc(p.coveredBy, standsIn)
}

func (f *Filter) admits(filter *sceneconfig.Filter) bool {
	return f.Groups == 0 || f.Groups&filter.Group != 0
}

// sees reports whether a body is there at the query's time, and is not left out.
func (q *query) sees(b *Body) bool {
	isThere := !b.isRemoved
	if q.isPast {
		isThere = b.born < q.time && q.time <= b.died
	}
	f := &q.filter
	return isThere && (f.Ignore == nil || !b.follows(f.Ignore)) && (f.Skip == nil || !f.Skip(b))
}

func (v View) poseOf(b *Body) pose {
	if !v.isPast {
		return b.pose
	}
	return b.past.at(v.time, b.recorded)
}

func (q *query) visit(p *part) {
	switch {
	case p.collider == nil:
		q.visitHitboxes(p)
	case q.isPast && !p.body.isFixed():
		then := collide.Solid{Shape: p.solid.Shape}
		p.putAt(&then, q.poseOf(p.body))
		q.meet(&then, p, nil)
	default:
		q.meet(&p.solid, p, nil)
	}
}

func (q *query) visitHitboxes(p *part) {
	body := q.poseOf(p.body)
	for i := range p.body.bones.hitboxes {
		h := &p.body.bones.hitboxes[i]
		if !q.filter.admits(h.filter) {
			continue
		}
		local := h.pose
		if q.isPast {
			local = h.past.at(q.time, h.recorded)
		}
		at, solid := body.then(local), collide.Solid{Shape: &h.shape}
		solid.Place(at.position, at.rotation, vec.One)
		q.meet(&solid, p, h)
	}
}

func (q *query) meet(solid *collide.Solid, p *part, h *hitbox) {
	var isMet bool
	if q.isSweep {
		isMet = solid.Sweep(&q.sweep, &q.nearest)
	} else {
		isMet = solid.Raycast(&q.ray, &q.nearest)
	}
	if !isMet {
		return
	}
	q.part, q.hitbox = p, h
	if q.takesAll {
		q.all = append(q.all, q.hit())
	}
}

func (q *query) hit() Hit {
	hit := Hit{Distance: q.nearest.Distance, Point: q.nearest.Point.To64(), Normal: q.nearest.Normal.To64()}
	if h := q.hitbox; h != nil {
		hit.Body, hit.Hitbox = q.part.body, h.published
		hit.Bone = hit.Body.bones.rig.Pivots[h.published.Bone].Name
		hit.Material = q.world.material(h.published.Material)
	} else {
		hit.Collider = q.part.collider
		hit.Body, hit.Material = q.part.face(q.nearest.Triangle)
	}
	hit.Entity = hit.Body.entity
	return hit
}
