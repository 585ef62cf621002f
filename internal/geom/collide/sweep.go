package collide

import (
	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
)

// Sweep is a probe that moves in a direction of length 1. With a direction and a distance of zero it tests for overlap.
type Sweep struct {
	Probe     Probe
	Direction vec.V3
	// BackFaces makes every triangle block from behind.
	BackFaces bool
	// Slides lets the probe graze or leave what it touches, and walk out of what it is deep inside.
	Slides bool
}

const (
	// touching is the gap at which two solids count as meeting, in metres.
	touching = 1e-6
	// leastRadius keeps two sharp solids far enough apart for the way between them to have a direction.
	leastRadius = 2e-5
	// grazing is the cosine below which a probe that slides does not run into a surface.
	grazing = 1e-4
)

// sweeper is a Sweep against one solid.
type sweeper struct {
	*Sweep
	// apart is how far the cores are when the solids touch, and targetRadius the other solid's part of that.
	apart, targetRadius float64
}

// Sweep sets hit to where a probe first meets the solid, if that is no further than hit.Distance.
func (s *Solid) Sweep(q *Sweep, hit *Contact) bool {
	w := sweeper{Sweep: q, apart: max(q.Probe.radius+s.radius, leastRadius), targetRadius: s.radius}
	switch s.kind {
	case halfSpace:
		return w.meetHalfSpace(s.toWorld.M.Y.Unit(), s.toWorld.T, hit)
	case triangles:
		return w.meetSurface(s, hit)
	}
	target := s.Probe(vec.V3{})
	return w.meet(&target.core, 0, w.Probe.inside().Sub(target.inside()), hit)
}

// meet moves the probe on from a distance before which it cannot touch the target. The gap is a convex function of the
// distance, so Newton's method never passes the first touch. guess is roughly the way from the target to the probe.
func (w *sweeper) meet(target *core, distance float64, guess vec.V3, hit *Contact) bool {
	const mostSteps = 32
	for range mostSteps {
		if !(distance <= hit.Distance) {
			return false
		}
		way, point := separation(&w.Probe.core, w.Direction.Scale(distance), target, guess)
		length := way.Len()
		normal := w.Direction.Neg()
		if length > 0 {
			normal = way.Scale(1 / length)
		}
		gap, closing := length-w.apart, -normal.Dot(w.Direction)
		if gap <= touching {
			if w.Slides && (length == 0 || closing < grazing) {
				return false
			}
			*hit = Contact{Distance: distance, Point: point.Add(normal.Scale(w.targetRadius)), Normal: normal}
			return true
		}
		if closing <= 0 {
			return false
		}
		distance += gap / closing
		guess = normal
	}
	return false
}

// heightOver returns the gap between the probe and a plane, which is negative where it reaches through.
func (w *sweeper) heightOver(normal, point vec.V3) float64 {
	return w.Probe.furthest(normal.Neg()).Sub(point).Dot(normal) - w.apart
}

func (w *sweeper) meetHalfSpace(normal, point vec.V3, hit *Contact) bool {
	gap, closing := w.heightOver(normal, point), -normal.Dot(w.Direction)
	distance := 0.0
	if gap > touching {
		distance = gap / closing
	}
	if !(distance >= 0 && distance <= hit.Distance) || w.Slides && closing < grazing {
		return false
	}
	lowest := w.Probe.furthest(normal.Neg()).Add(w.Direction.Scale(distance))
	*hit = Contact{Distance: distance, Point: lowest.Sub(normal.Scale(lowest.Sub(point).Dot(normal))), Normal: normal}
	return true
}

func (w *sweeper) meetSurface(s *Solid, hit *Contact) (isMet bool) {
	var middle, half [3]float64 // of a box around the probe, in the surface's space
	for axis, row := range s.rows {
		lo, hi := w.Probe.furthest(row.Neg()).Sub(s.toWorld.T).Dot(row), w.Probe.furthest(row).Sub(s.toWorld.T).Dot(row)
		middle[axis] = float64((lo + hi) / 2)
		half[axis] = float64((hi-lo)/2) + float64((w.apart+touching)*row.Len())
	}
	var walk raytree.Walk
	var buffer leafBuffer
	walk.Start(s.surface.tree, vec.From64(middle), vec.From64(half), s.directionToLocal(w.Direction))
	for first, end := walk.Next(hit.Distance); first < end; first, end = walk.Next(hit.Distance) {
		leaf := s.surface.leaf(first, end, &buffer)
		for i := range leaf {
			if w.meetTriangle(s, &leaf[i], hit) {
				hit.Triangle, isMet = leaf[i].index, true
			}
		}
		if isMet && hit.Distance == 0 {
			break
		}
	}
	return isMet
}

func (w *sweeper) meetTriangle(s *Solid, t *triangle, hit *Contact) bool {
	a, b, c := s.pointToWorld(widen(&t.corners[0])), s.pointToWorld(widen(&t.corners[1])), s.pointToWorld(widen(&t.corners[2]))
	normal := b.Sub(a).Cross(c.Sub(a))
	if normal.Dot(w.Direction) > 0 {
		if !w.BackFaces && !s.surface.blocksFromBehind(t) {
			return false
		}
		normal = normal.Neg()
	}
	normal = normal.Unit()

	// Most triangles are ruled out by their planes: the probe is past it already, or does not reach it.
	if w.heightOver(normal.Neg(), a) > touching {
		return false
	}
	distance := 0.0
	if gap := w.heightOver(normal, a); gap > touching {
		distance = gap / (0 - normal.Dot(w.Direction))
	}
	return distance >= 0 && w.meet(&core{corners: [3]vec.V3{a, b, c}, count: 3}, distance, normal, hit)
}
