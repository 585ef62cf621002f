package simplify

import "ksbuild/internal/geom/vec"

// role says how a vertex may move.
type role uint8

const (
	free     role = iota // inside one label: it may merge with any neighbour, and move
	onSeam               // between two labels: it may merge into a neighbour on the seam
	onBorder             // on an open border: it may merge into a neighbour there, if the border is straight
	fixed                // it stays, and others may merge into it
)

// cornerCos is the cosine of the least turn that makes a corner in a seam: 40 degrees, so that an octagon has corners.
const cornerCos = 0.766

func (s *simplifier) assignRoles(locked []bool) {
	s.roles = make([]role, len(s.vertices))
	s.along = make([][2]uint32, len(s.vertices))
	for v := range uint32(len(s.vertices)) {
		s.roles[v], s.along[v] = s.source.roleOf(v)
	}
	var corners []uint32
	for v := range uint32(len(s.vertices)) {
		if s.roles[v] == onSeam && s.isSeamCorner(v) {
			corners = append(corners, v)
		}
	}
	for _, v := range corners {
		s.roles[v] = fixed
	}
	for v := range min(len(locked), len(s.roles)) {
		if locked[v] {
			s.roles[v] = fixed
		}
	}
}

// roleOf returns the role that a vertex has by its edges, and its neighbours on a border or seam.
func (s *source) roleOf(v uint32) (_ role, along [2]uint32) {
	fan := s.fan(v)
	if len(fan) == 0 {
		return fixed, along
	}
	start := fan[0]
	borders, seams := 0, 0
	for _, t := range fan {
		c := &s.Triangles[t]
		k := cornerOf(c, v)
		ahead, behind := s.across[t][k], s.across[t][preceding[k]]
		switch {
		case ahead == tangled || behind == tangled:
			return fixed, along
		case ahead == none:
			along[0] = c[following[k]]
			borders++
		case s.Labels[ahead] != s.Labels[t]:
			along[seams%2] = c[following[k]]
			seams++
		}
		if behind == none {
			along[1] = c[preceding[k]]
			start = t
		}
	}
	switch {
	case s.countRound(v, start) != len(fan): // two sheets meet in this point
		return fixed, along
	case borders == 0 && seams == 0:
		return free, along
	case borders == 0 && seams == 2:
		return onSeam, along
	case borders == 1 && seams == 0:
		return onBorder, along
	}
	return fixed, along
}

// countRound returns how many triangles are met on the way round a vertex, up to a border or back to the start.
func (s *source) countRound(v uint32, start int32) int {
	count := 1
	for t := start; count <= len(s.fan(v)); count++ {
		t = s.across[t][cornerOf(&s.Triangles[t], v)]
		if t < 0 || t == start {
			break
		}
	}
	return count
}

// isSeamCorner reports whether a seam turns sharply at v. The steps of a seam that was painted on triangles smaller
// than the tolerance are no corners.
func (s *simplifier) isSeamCorner(v uint32) bool {
	if !s.turnsAt(v) {
		return false
	}
	for _, n := range s.along[v] {
		isShort := s.vertices[n].at.Sub(s.vertices[v].at).Len() < s.tolerance
		if isShort && s.roles[n] == onSeam && s.turnsAt(n) {
			return false
		}
	}
	return true
}

func (s *simplifier) turnsAt(v uint32) bool {
	at := s.vertices[v].at
	in := at.Sub(s.vertices[s.along[v][0]].at)
	out := s.vertices[s.along[v][1]].at.Sub(at)
	return in.Unit().Dot(out.Unit()) < cornerCos
}

// followLine goes from v along its border or seam, to one side, and returns the first vertex that is left. It appends
// the removed ones that it passes.
func (s *simplifier) followLine(v uint32, side int, passed []vec.V3) (uint32, []vec.V3) {
	previous, current := v, s.along[v][side]
	for s.vertices[current].removed != none {
		passed = append(passed, s.source.Vertices[current])
		next := s.along[current][0]
		if next == previous {
			next = s.along[current][1]
		}
		previous, current = current, next
	}
	return current, passed
}

// keepsLine reports whether the border or seam through from survives if that vertex merges into another.
// If all of a path's vertices are near the segment between its ends, then each of the two is near the other.
func (s *simplifier) keepsLine(from, into uint32) bool {
	near, passed := s.followLine(from, 0, s.trial.passed[:0])
	far, passed := s.followLine(from, 1, passed)
	passed = append(passed, s.vertices[from].at)
	s.trial.passed = passed
	if far == into {
		near, far = far, near
	}
	if near != into || far == into || s.isLineEdge(near, far) {
		return false
	}
	limit := s.tolerance
	if s.roles[from] == onBorder {
		limit = s.noise
	}
	start := s.vertices[near].at
	segment := s.vertices[far].at.Sub(start)
	for _, p := range passed {
		if segmentDistSq(p.Sub(start), segment) > limit*limit {
			return false
		}
	}
	return true
}

// isLineEdge reports whether two vertices are joined by an edge of a border or seam.
func (s *simplifier) isLineEdge(a, b uint32) bool {
	count := 0
	var label int32
	for _, t := range s.fan(a) {
		if tri := &s.triangles[t]; tri.removed != none || !has(&tri.corners, b) {
			continue
		}
		if count > 0 && s.source.Labels[t] != label {
			return true
		}
		label = s.source.Labels[t]
		count++
	}
	return count != 0 && count != 2
}
