package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

const (
	// leastThinned is the least number of triangles for which thinning saves time.
	leastThinned = 2000
	// thinLimit is the cost up to which a mesh is thinned, in tolerances.
	thinLimit = 0.3
	// thinLength is the longest edge that thinning collapses, in tolerances.
	thinLength = 8.0
	// thinTurnCos is the cosine of the greatest angle by which thinning may turn a triangle: 45 degrees.
	thinTurnCos = 0.7
	// thinnedShare takes the place of sampleShare where the samples are already a little off the source.
	thinnedShare = 0.85
)

// thinAll makes the collapses that are far within the tolerance, which in a dense mesh are nine in ten. They move no
// vertex and keep no samples, and so take a fraction of the time. It returns the vertices that are left.
func (s *simplifier) thinAll(movable []uint32) []uint32 {
	const leastShare = 50 // a sweep that removes under one vertex in so many is the last
	total := len(movable)
	for {
		s.schedule.sweep++
		left := movable[:0]
		for _, v := range movable {
			turn := &s.schedule.turns[v]
			isDue := turn.tried < 0 && turn.changed != s.schedule.sweep && s.roles[v] == free
			if !isDue || !s.thinVertex(v) {
				left = append(left, v)
			}
		}
		isLast := (len(movable)-len(left))*leastShare <= len(movable)
		movable = left
		if isLast {
			break
		}
	}
	for _, v := range movable {
		s.schedule.reschedule(v)
	}
	if 2*len(movable) < total {
		s.samples.share = thinnedShare
	}
	return movable
}

// thinVertex merges v into its nearest neighbour that is free to take it, if that plainly does no harm.
func (s *simplifier) thinVertex(v uint32) bool {
	t := &s.trial
	at, limit := s.vertices[v].at, s.parts.limitAt(v)
	q := &s.quadrics[v]
	mostCost := thinLimit * thinLimit * limit * limit * q.weight()
	shortestSq := thinLength * thinLength * limit * limit
	switch inside, touches := s.onFace(v); {
	case inside:
		shortestSq = math.Inf(1) // nothing can be lost inside a plane
	case touches:
		s.schedule.turns[v].tried = 0
		return false
	}
	t.from, t.into = v, v
	mustWait := false
	for _, id := range s.fan(v) {
		tri := &s.triangles[id]
		if tri.removed != none {
			continue
		}
		next, _ := others(&tri.corners, v)
		if s.schedule.turns[next].changed == s.schedule.sweep {
			mustWait = true
			continue
		}
		edge := s.vertices[next].at.Sub(at)
		if lengthSq := edge.Dot(edge); lengthSq < shortestSq && q.at(edge) <= mostCost {
			t.into, shortestSq = next, lengthSq
		}
	}
	if t.into == v || len(s.fan(t.into)) > mostSpokes || !s.gatherTriangles() || !s.turnsLittle() {
		if !mustWait {
			s.schedule.turns[v].tried = 0
		}
		return false
	}
	into := s.vertices[t.into].at
	moved := *q
	moved.shift(into.Sub(at))
	s.quadrics[t.into].add(&moved)
	s.merge(v, t.into, into)
	for i, id := range t.kept[:t.atFrom] {
		s.triangles[id].normal = t.normals[i]
	}
	s.rescheduleRim()
	return true
}

// onFace reports whether v is inside one large flat face, and whether it touches any.
func (s *simplifier) onFace(v uint32) (inside, touches bool) {
	if s.faces.of == nil {
		return false, false
	}
	least, most := int32(math.MaxInt32), int32(none)
	for _, id := range s.fan(v) {
		if s.triangles[id].removed == none {
			least, most = min(least, s.faces.of[id]), max(most, s.faces.of[id])
		}
	}
	return least == most && most != none, most != none
}

// turnsLittle works out the normals of the triangles at from, and reports whether all stay plump, and they and the
// triangles at into face much the same way as before.
func (s *simplifier) turnsLittle() bool {
	const (
		leastSin  = 0.1 // of the angle at the merged vertex, if the edges there are equal
		spreadCos = 0.3 // of the angle between a normal and the mean, which keeps opposed sides apart
	)
	t := &s.trial
	t.normals = t.normals[:0]
	into := s.vertices[t.into].at
	var sum vec.V3
	for i, rim := range t.rims[:t.atFrom] {
		b, c := s.vertices[rim[0]].at.Sub(into), s.vertices[rim[1]].at.Sub(into)
		normal := b.Cross(c)
		length := math.Sqrt(normal.Dot(normal))
		if !(2*length > leastSin*(b.Dot(b)+c.Dot(c))) {
			return false
		}
		normal = normal.Scale(1 / length)
		if normal.Dot(s.triangles[t.kept[i]].normal) < thinTurnCos {
			return false
		}
		t.normals = append(t.normals, normal)
		sum = sum.Add(normal)
	}
	least := spreadCos * float64(t.atFrom)
	for _, id := range t.kept {
		if s.triangles[id].normal.Dot(sum) < least {
			return false
		}
	}
	return true
}
