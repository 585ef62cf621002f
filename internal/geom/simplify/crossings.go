package simplify

import (
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
)

// crossings finds where the mesh has come to pass through itself or fold over, as the two sides of a thin wall may.
type crossings struct {
	source *bvh.Tree // of the source's triangles; nil until a crossing is found
	nearby []int32
	// testsLeft bounds the time on a heap in which everything overlaps. What there is no time for counts as crossed.
	testsLeft int
	// interlocked holds the pairs of parts that are known to cross in the source.
	interlocked map[[2]uint32]bool
}

func newCrossings(triangles int) crossings {
	const leastTests, testsPerTriangle = 200_000, 200
	return crossings{testsLeft: leastTests + testsPerTriangle*triangles, interlocked: map[[2]uint32]bool{}}
}

// foldCos is the cosine of the angle between two neighbours' normals beyond which they are folded: 160 degrees.
const foldCos = -0.94

// find tests some triangles against all, and returns those that clash, and the collapses to blame.
func (c *crossings) find(s *simplifier, changed []int32) (failed, culprits []int32) {
	left := make([]int32, 0, len(changed))
	boxes := make([]bvh.Box, 0, len(changed))
	for t := range int32(len(s.triangles)) {
		if s.triangles[t].removed == none {
			left = append(left, t)
			boxes = append(boxes, boxAround(s.corners(t)))
		}
	}
	tree := bvh.New(boxes)
	isTested := make([]bool, len(s.triangles))
	for _, t := range changed {
		// One that is back as it was in the source may still cross another that is not.
		isOriginal := s.isOriginal(t)
		isTested[t] = true
		tree.Query(boxAround(s.corners(t)), func(item int32) bool {
			other := left[item]
			c.testsLeft--
			if isTested[other] || isOriginal && s.isOriginal(other) {
				return true
			}
			if c.testsLeft > 0 && !c.clash(s, t, other) {
				return true
			}
			isTested[t] = false
			failed = append(failed, t)
			culprits = append(culprits, max(s.latestAt(t), s.latestAt(other)))
			return false
		})
	}
	return failed, culprits
}

// clash reports whether two triangles cross or are folded where the source is not.
func (c *crossings) clash(s *simplifier, a, b int32) bool {
	first, second := &s.triangles[a], &s.triangles[b]
	var shared [3]uint32
	count := 0
	for _, v := range &first.corners {
		if has(&second.corners, v) {
			shared[count] = v
			count++
		}
	}
	facing := first.normal.Dot(second.normal)
	if count >= 2 {
		isFold := facing < foldCos && !s.isOnBlade(shared[0]) && !s.isOnBlade(shared[1])
		return isFold
	}
	// Parts that were pushed into each other may cross somewhere else, as long as they do not make a wall there.
	partA, partB := s.parts.of[first.corners[0]], s.parts.of[second.corners[0]]
	pair := [2]uint32{min(partA, partB), max(partA, partB)}
	isJoint := partA != partB && facing > opposedCos
	if isJoint && c.interlocked[pair] {
		return false
	}
	at, isCrossing := crossing(s.corners(a), s.corners(b), first.normal, second.normal, s.noise)
	if !isCrossing {
		return false
	}
	crossedBefore := !sharesVertex(s.source, a, b) && touch(s.source, a, b, s.noise) || c.sourceCrossesNear(s, at)
	if crossedBefore && isJoint {
		c.interlocked[pair] = true
	}
	return !crossedBefore
}

// sourceCrossesNear reports whether the source passes through or touches itself near a point, as parts that were
// pushed together do.
func (c *crossings) sourceCrossesNear(s *simplifier, at vec.V3) bool {
	source := s.source
	if c.source == nil {
		boxes := make([]bvh.Box, len(source.Triangles))
		for t := range boxes {
			boxes[t] = boxAround(source.Corners(t))
		}
		c.source = bvh.New(boxes)
	}
	// Two surfaces that each move by the tolerance carry their crossing further than that, the more so at a slant.
	reach := 2 * s.tolerance
	margin := vec.One.Scale(reach)
	const mostNearby = 400 // bounds the pairs to test; to miss a crossing only costs triangles
	c.nearby = c.nearby[:0]
	found := false
	var f frame
	c.source.Query(bvh.Around(at.Sub(margin), at.Add(margin)), func(t int32) bool {
		c.testsLeft--
		corners := source.shape(t)
		f.set(corners[1].Sub(corners[0]), corners[2].Sub(corners[0]))
		if f.distSq(at.Sub(corners[0])) > reach*reach {
			return true
		}
		c.testsLeft -= len(c.nearby)
		for _, other := range c.nearby {
			if found = !sharesVertex(source, t, other) && touch(source, t, other, s.noise); found {
				return false
			}
		}
		c.nearby = append(c.nearby, t)
		return len(c.nearby) < mostNearby
	})
	return found
}

func sharesVertex(s *source, a, b int32) bool {
	first, second := &s.Triangles[a], &s.Triangles[b]
	return has(first, second[0]) || has(first, second[1]) || has(first, second[2])
}

// touch reports whether two triangles of the source meet, within the noise.
func touch(s *source, a, b int32, noise float64) bool {
	at, ok := crossing(s.shape(a), s.shape(b), s.normals[a], s.normals[b], -noise)
	// The line where two planes meet means little if they are almost the same.
	isOn := func(c [3]vec.V3) bool { return vec.NearestOnTriangle(at, c[0], c[1], c[2]).Sub(at).Len() <= 4*noise }
	return ok && isOn(s.shape(a)) && isOn(s.shape(b))
}

// crossing returns a point where two triangles pass through each other by more than depth. With a negative depth,
// it is enough that they touch at an angle.
func crossing(a, b [3]vec.V3, normalA, normalB vec.V3, depth float64) (vec.V3, bool) {
	startA, endA, ok := chord(&a, b[0], normalB, depth)
	if !ok {
		return vec.V3{}, false
	}
	startB, endB, ok := chord(&b, a[0], normalA, depth)
	if !ok {
		return vec.V3{}, false
	}
	// Both chords lie on the line where the planes meet.
	line := normalA.Cross(normalB).Unit()
	along := func(p vec.V3) float64 { return p.Sub(startA).Dot(line) }
	lo := max(min(0, along(endA)), min(along(startB), along(endB)))
	hi := min(max(0, along(endA)), max(along(startB), along(endB)))
	return startA.Add(line.Scale((lo + hi) / 2)), hi-lo > depth && line != vec.V3{}
}

// chord returns the segment in which a triangle meets a plane, if it reaches further than depth to both sides.
func chord(corners *[3]vec.V3, origin, normal vec.V3, depth float64) (start, end vec.V3, ok bool) {
	var heights [3]float64
	isAbove, isBelow := false, false
	for k := range corners {
		heights[k] = corners[k].Sub(origin).Dot(normal)
		isAbove = isAbove || heights[k] > depth
		isBelow = isBelow || heights[k] < -depth
	}
	if !isAbove || !isBelow {
		return start, end, false
	}
	for k, from := range corners {
		here, there := heights[k], heights[following[k]]
		point := from
		switch {
		case here <= -depth && here >= depth || here == 0:
		case here*there < 0:
			point = from.Add(corners[following[k]].Sub(from).Scale(here / (here - there)))
		default:
			continue
		}
		if !ok {
			start = point
		}
		end, ok = point, true
	}
	return start, end, ok
}

func boxAround(c [3]vec.V3) bvh.Box {
	first := [3]float32{float32(c[0].X), float32(c[0].Y), float32(c[0].Z)}
	box := bvh.Box{Lo: first, Hi: first}
	for _, p := range c[1:] {
		for axis, x := range [3]float32{float32(p.X), float32(p.Y), float32(p.Z)} {
			if x < box.Lo[axis] {
				box.Lo[axis] = x
			}
			if x > box.Hi[axis] {
				box.Hi[axis] = x
			}
		}
	}
	return box
}
