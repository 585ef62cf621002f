package simplify

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

const (
	// leastTurnCos is the cosine of the greatest angle by which a collapse may turn a triangle: 75 degrees.
	leastTurnCos = 0.25
	// opposedCos is the cosine of the angle beyond which two triangles are the two sides of a wall: 150 degrees.
	opposedCos = -0.866
	// leastPlumpness is the least height of a new triangle over its longest edge, unless it replaces a thinner one.
	leastPlumpness = 0.01
	// mostLift is how far a collapse may lift a corner off the plane of a triangle that has changed before, over how
	// far a sample may be. It is more than 1 because that plane may itself be off to the other side.
	mostLift = 1.4
)

// mostSpokes is the most triangles at a vertex that others merge into. It bounds the cost of a collapse.
const mostSpokes = 256

// trial is a collapse that is being tested. Its slices are used again by the next.
type trial struct {
	from, into uint32
	at         vec.V3  // where the merged vertex goes
	moves      bool    // whether that is away from into
	quadric    quadric // of both vertices, about into

	removed []int32     // the triangles on the edge
	kept    []int32     // the other triangles at from, and then those at into
	rims    [][2]uint32 // by kept triangle: its corners after and before the merged vertex
	atFrom  int         // how many of kept are at from
	changed []int32     // the start of kept: those whose shape changes
	frames  []frame     // by changed triangle: its new shape, about at

	placements []placement
	planes     []int32
	normals    []vec.V3
	passed     []vec.V3
	marks      []uint32 // by vertex
	mark       uint32
}

// tryCollapse merges one vertex into another if nothing forbids it.
func (s *simplifier) tryCollapse(from, into uint32) bool {
	t := &s.trial
	t.from, t.into = from, into
	if len(s.fan(into)) > mostSpokes {
		return false
	}
	if s.roles[from] != free && !s.keepsLine(from, into) {
		return false
	}
	if !s.gatherTriangles() || !s.choosePoint() || s.leavesPlanes() || !s.shapeTriangles() {
		return false
	}
	if s.joinsOpposedSides() || s.shrinksFace() || !s.placeSamples() {
		return false
	}
	s.commit()
	return true
}

// gatherTriangles lists the triangles at the edge's ends, and reports whether the collapse keeps the topology. It does
// if the ends share no neighbours but the tips of the triangles on the edge (Dey, Edelsbrunner, Guha and Nekhayev,
// "Topology Preserving Edge Contraction", 1999).
func (s *simplifier) gatherTriangles() bool {
	t := &s.trial
	t.removed, t.kept, t.rims = t.removed[:0], t.kept[:0], t.rims[:0]
	t.mark += 2
	neighbour, tip := t.mark, t.mark+1
	var tips [2]uint32
	for _, id := range s.fan(t.from) {
		tri := &s.triangles[id]
		if tri.removed != none {
			continue
		}
		next, previous := others(&tri.corners, t.from)
		if next == t.into || previous == t.into {
			tips[len(t.removed)%2] = next ^ previous ^ t.into
			t.removed = append(t.removed, id)
			continue
		}
		t.marks[next], t.marks[previous] = neighbour, neighbour
		t.kept = append(t.kept, id)
		t.rims = append(t.rims, [2]uint32{next, previous})
	}
	t.atFrom = len(t.kept)
	if t.atFrom == 0 || len(t.removed) > len(tips) {
		return false
	}
	for _, v := range tips[:len(t.removed)] {
		t.marks[v] = tip
	}
	for _, id := range s.fan(t.into) {
		tri := &s.triangles[id]
		if tri.removed != none {
			continue
		}
		next, previous := others(&tri.corners, t.into)
		if next == t.from || previous == t.from {
			continue
		}
		sharesNeighbour := t.marks[next] == neighbour || t.marks[previous] == neighbour
		isTetrahedron := t.atFrom == 1 && t.marks[next] == tip && t.marks[previous] == tip
		if sharesNeighbour || isTetrahedron {
			return false
		}
		t.kept = append(t.kept, id)
		t.rims = append(t.rims, [2]uint32{next, previous})
	}
	return true
}

// choosePoint decides where the merged vertex goes, and reports whether there is such a place.
func (s *simplifier) choosePoint() bool {
	t := &s.trial
	from, into := s.vertices[t.from].at, s.vertices[t.into].at
	t.quadric = s.quadrics[t.from]
	t.quadric.shift(into.Sub(from))
	isExact := t.quadric.constant <= s.noise*s.noise*t.quadric.weight()
	t.quadric.add(&s.quadrics[t.into])

	t.planes = t.planes[:0]
	if s.faces.of != nil {
		for _, id := range t.kept {
			if plane := s.faces.of[id]; plane != none && !slices.Contains(t.planes, plane) {
				t.planes = append(t.planes, plane)
			}
		}
	}
	keepsPlanes := s.faces.holds(t.planes, into)
	mayMove := s.roles[t.from] == free && s.roles[t.into] == free
	t.at, t.moves = into, false
	t.changed = t.kept[:t.atFrom]
	if !mayMove || isExact && keepsPlanes {
		return keepsPlanes
	}
	t.at, t.moves = into.Add(t.quadric.least(from.Sub(into).Scale(0.5))), true
	t.changed = t.kept
	if len(t.planes) > 0 {
		t.at = s.faces.project(t.planes, t.at)
	}
	return s.faces.holds(t.planes, t.at)
}

// leavesPlanes reports whether the merged vertex is far from the planes of its triangles. Samples miss that where
// triangles are large: a hollow corner can be bridged while each of its vertices stays near something.
func (s *simplifier) leavesPlanes() bool {
	t := &s.trial
	limit := s.parts.limitAt(t.from)
	movedLimit := mostLift * s.samples.share * limit
	move := t.at.Sub(s.vertices[t.from].at)
	for i, id := range t.changed {
		if i == t.atFrom {
			move = t.at.Sub(s.vertices[t.into].at)
		}
		lift := math.Abs(move.Dot(s.triangles[id].normal))
		if lift > movedLimit || lift > limit && s.latestAt(id) == none {
			return true
		}
	}
	return false
}

// shapeTriangles works out the changed triangles, and reports whether none is flipped or a new needle.
func (s *simplifier) shapeTriangles() bool {
	t := &s.trial
	t.frames = slices.Grow(t.frames[:0], len(t.changed))[:len(t.changed)]
	thinnest := leastPlumpness
	for i, id := range t.changed {
		f := &t.frames[i]
		f.set(s.vertices[t.rims[i][0]].at.Sub(t.at), s.vertices[t.rims[i][1]].at.Sub(t.at))
		was := s.triangles[id].normal
		if f.area == 0 || f.normal.Dot(was) < leastTurnCos && was != (vec.V3{}) {
			return false
		}
		// No edge is longer than the two others together, which spares most triangles the exact figure.
		if f.area < thinnest*(f.b.Dot(f.b)+f.c.Dot(f.c)) {
			thinnest = min(thinnest, plumpness(f.b, f.c))
		}
	}
	if thinnest == leastPlumpness {
		return true
	}
	isAsThin := func(id int32) bool {
		c := s.corners(id)
		return plumpness(c[1].Sub(c[0]), c[2].Sub(c[0])) <= thinnest
	}
	return slices.ContainsFunc(t.changed, isAsThin) || slices.ContainsFunc(t.removed, isAsThin)
}

// plumpness returns the height of a triangle over its longest edge, as a part of that edge. One corner is the origin.
func plumpness(b, c vec.V3) float64 {
	across := c.Sub(b)
	return b.Cross(c).Len() / max(b.Dot(b), c.Dot(c), across.Dot(across))
}

// joinsOpposedSides reports whether the two sides of a thin wall would meet in the merged vertex for the first time.
func (s *simplifier) joinsOpposedSides() bool {
	t := &s.trial
	t.normals = t.normals[:0]
	for i := range t.frames {
		t.normals = append(t.normals, t.frames[i].normal)
	}
	for _, id := range t.kept[len(t.changed):] {
		t.normals = append(t.normals, s.triangles[id].normal)
	}
	return hasOpposed(t.normals) && !s.isOnBlade(t.from) && !s.isOnBlade(t.into)
}

// isOnBlade reports whether opposed triangles meet at a vertex in the source.
func (s *simplifier) isOnBlade(v uint32) bool {
	normals := s.trial.normals[:0]
	for _, id := range s.source.fan(v) {
		normals = append(normals, s.source.normals[id])
	}
	s.trial.normals = normals
	return hasOpposed(normals)
}

func hasOpposed(normals []vec.V3) bool {
	// Of two opposed normals, one is at least 75 degrees from any direction.
	const apartCos = 0.26
	for _, a := range normals[:min(len(normals), mostSpokes)] {
		if a.Dot(normals[0]) > apartCos {
			continue
		}
		for _, b := range normals {
			if a.Dot(b) < opposedCos {
				return true
			}
		}
	}
	return false
}

// shrinksFace reports whether the large flat faces would give up more than a strip as wide as the tolerance.
// The triangles that took their place would slope across the floor.
func (s *simplifier) shrinksFace() bool {
	t := &s.trial
	if s.faces.of == nil {
		return false
	}
	lost := 0.0
	for _, triangles := range [2][]int32{t.removed, t.changed} {
		for _, id := range triangles {
			if s.faces.of[id] != none {
				c := s.corners(id)
				lost += float64(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2)
			}
		}
	}
	for i, id := range t.changed {
		if s.faces.of[id] != none {
			lost -= t.frames[i].area
		}
	}
	return lost > s.tolerance*s.vertices[t.from].at.Sub(s.vertices[t.into].at).Len()
}

// commit makes the collapse that the trial has tested.
func (s *simplifier) commit() {
	t := &s.trial
	t.quadric.shift(t.at.Sub(s.vertices[t.into].at))
	s.quadrics[t.into] = t.quadric
	s.merge(t.from, t.into, t.at)
	for i, id := range t.changed {
		s.triangles[id].normal = t.frames[i].normal
	}
	s.samples.move(t.removed, nil)
	s.samples.move(t.changed, t.placements)
	s.rescheduleRim()
}

// rescheduleRim notes that the triangles round the merged vertex have changed.
func (s *simplifier) rescheduleRim() {
	t := &s.trial
	s.schedule.reschedule(t.into)
	for _, rim := range t.rims {
		s.schedule.reschedule(rim[0])
		s.schedule.reschedule(rim[1])
	}
}
