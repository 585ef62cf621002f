package simplify

import "math"

// The error that a sweep allows rises by steps, from a small part of the tolerance. It is the root mean square distance
// from a vertex's planes to its neighbour, which is several times what the best point between the two achieves.
const (
	firstLimit = 1.0 / 8 // in tolerances
	lastLimit  = 2.5
	limitStep  = 1.5
	// busyShare is the part of the vertices that a sweep must remove to be repeated at the same limit.
	busyShare = 0.08
)

// schedule says which vertices are worth trying. Sweeps in memory order take the place of a priority queue, which
// would miss the cache at every step.
type schedule struct {
	turns []turn // by vertex
	sweep int32
	edges []candidate
}

type turn struct {
	tried    float32 // the cost up to which its edges have been refused since its triangles last changed
	cheapest float32 // no edge that is left to try costs less
	changed  int32   // the last sweep that changed its triangles
}

type candidate struct {
	lengthSq float64
	into     uint32
}

// collapseAll collapses edges until none is left that may go.
func (s *simplifier) collapseAll() {
	s.schedule.turns = make([]turn, len(s.vertices))
	s.trial.marks = make([]uint32, len(s.vertices))
	movable := make([]uint32, 0, len(s.vertices))
	for v, role := range s.roles {
		s.schedule.turns[v].tried = -1
		if role != fixed {
			movable = append(movable, uint32(v))
		}
	}
	if len(s.triangles) >= leastThinned {
		movable = s.thinAll(movable)
	}
	// What is flat goes first, while the vertices round it are still where the designer put them.
	limit := s.noise / s.tolerance
	for {
		before := len(movable)
		movable = s.sweep(movable, float32(limit*limit))
		removed := before - len(movable)
		switch {
		case limit == lastLimit && removed == 0:
			return
		case float64(removed) <= busyShare*float64(before):
			limit = min(max(limit*limitStep, firstLimit), lastLimit)
		}
	}
}

// sweep tries each vertex, and returns those that are left. No two of its collapses share a triangle. If they did,
// undoing one would mean undoing the next, and so on across the mesh.
func (s *simplifier) sweep(movable []uint32, limit float32) []uint32 {
	s.schedule.sweep++
	left := movable[:0]
	for _, v := range movable {
		turn := &s.schedule.turns[v]
		isDue := turn.cheapest <= limit && turn.changed != s.schedule.sweep
		if !isDue || !s.removeVertex(v, limit) {
			left = append(left, v)
		}
	}
	return left
}

// removeVertex tries the edges of v that cost at most the limit. The shortest go first, which keeps triangles plump.
func (s *simplifier) removeVertex(v uint32, limit float32) bool {
	turn := &s.schedule.turns[v]
	q := &s.quadrics[v]
	at := s.vertices[v].at
	scale := 0.0
	if weight := q.weight(); weight > 0 {
		scale = 1 / (weight * s.tolerance * s.tolerance)
	}
	edges := s.schedule.edges[:0]
	cheapest := float32(math.Inf(1))
	mustWait := false
	consider := func(into uint32) {
		edge := s.vertices[into].at.Sub(at)
		cost := float32(math.Abs(q.at(edge)) * scale)
		switch {
		case cost <= turn.tried:
		case !(cost <= limit):
			if cost < cheapest {
				cheapest = cost
			}
		case s.schedule.turns[into].changed == s.schedule.sweep:
			mustWait = true
		default:
			edges = append(edges, candidate{lengthSq: edge.Dot(edge), into: into})
		}
	}
	if s.roles[v] == free {
		for _, t := range s.fan(v) {
			if tri := &s.triangles[t]; tri.removed == none {
				next, _ := others(&tri.corners, v)
				consider(next)
			}
		}
	} else {
		for side := range 2 {
			var into uint32
			into, s.trial.passed = s.followLine(v, side, s.trial.passed[:0])
			consider(into)
		}
	}
	s.schedule.edges = edges

	for range min(len(edges), mostTries) {
		shortest := 0
		for i := range edges {
			if edges[i].lengthSq < edges[shortest].lengthSq {
				shortest = i
			}
		}
		edges[shortest].lengthSq = math.Inf(1)
		if s.tryCollapse(v, edges[shortest].into) {
			return true
		}
	}
	if !mustWait {
		turn.tried, turn.cheapest = limit, cheapest
	}
	return false
}

// mostTries keeps the hub of a wheel from costing the square of its spokes.
const mostTries = 12

// reschedule notes that the triangles at v have changed.
func (s *schedule) reschedule(v uint32) { s.turns[v] = turn{tried: -1, changed: s.sweep} }
