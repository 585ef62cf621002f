package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// shadow bounds the distance from a triangle to the source by looking along the triangle's normal.
//
// It spreads from one triangle of the source over every edge that passes over the triangle. If it meets no border, and
// nothing that faces away, the source lies over all of the triangle, and its greatest height is a bound. That visits
// each of the source's triangles once, where cover would cut a large triangle into many more pieces than that.
type shadow struct {
	source *source
	visits []uint32 // by triangle of the source: the last search that reached it
	search uint32
	queue  []int32
	// The last spread sorts what it meets into what is within its height of the triangle all over, and the rest.
	within, across []int32

	origin vec.V3
	frame  frame
}

// aim looks at a triangle, less a rim as wide as the margin. An edge of the source that runs along one of the triangle's
// is then clear of it.
func (s *shadow) aim(corners [3]vec.V3, margin float64) bool {
	s.origin = corners[0]
	s.frame.set(corners[1].Sub(s.origin), corners[2].Sub(s.origin))
	longest := max(s.frame.b.Len(), s.frame.c.Len(), corners[2].Sub(corners[1]).Len())
	inset := min(margin/(2*longest), 0.1) // in barycentric coordinates
	s.origin = s.origin.Add(s.frame.b.Add(s.frame.c).Scale(inset))
	scale := 1 - float64(3*inset)
	s.frame.set(s.frame.b.Scale(scale), s.frame.c.Scale(scale))
	return s.frame.area > 0
}

// project returns a vertex's barycentric coordinates X and Y in the inset triangle, and its height Z.
func (s *shadow) project(v uint32) vec.V3 {
	p := s.source.Vertices[v].Sub(s.origin)
	return vec.V3{X: p.Dot(s.frame.toB), Y: p.Dot(s.frame.toC), Z: p.Dot(s.frame.normal)}
}

// seek looks for a triangle of the source that is under this one: first its own old self, then from each of its corners.
// If there is none, it returns one that is at least not far off.
func (s *shadow) seek(self int32, corners *[3]uint32, limit float64) (t int32, isUnder bool) {
	if t, isUnder = s.walkToCentre(self, limit); isUnder {
		return t, true
	}
	for _, v := range corners {
		fan := s.source.fan(v)
		for _, start := range fan[:min(len(fan), mostTries)] {
			if t, isUnder = s.walkToCentre(start, limit); isUnder {
				return t, true
			}
		}
	}
	return self, false
}

// walkToCentre goes over the source towards the triangle's centre, until it is there or the source turns away.
func (s *shadow) walkToCentre(t int32, limit float64) (_ int32, isUnder bool) {
	const mostSteps = 2000
	centre := vec.V3{X: 1.0 / 3, Y: 1.0 / 3}
	for step := range mostSteps {
		if t < 0 || s.source.normals[t].Dot(s.frame.normal) <= 0 {
			break
		}
		c := &s.source.Triangles[t]
		p := [3]vec.V3{s.project(c[0]).Sub(centre), s.project(c[1]).Sub(centre), s.project(c[2]).Sub(centre)}
		// To take the edges in another order at each step keeps the walk out of circles.
		exit := none
		for n, k := 0, step%3; n < 3; n, k = n+1, following[k] {
			if p[k].Cross(p[following[k]]).Z < 0 {
				exit = k
			}
		}
		isInside := isOver(p[0].Add(centre)) && math.Abs(p[0].Z) <= limit
		if isInside || exit == none {
			return t, isInside || s.isUnder(t, limit)
		}
		t = s.source.across[t][exit]
	}
	return none, false
}

func isOver(p vec.V3) bool { return p.X >= 0 && p.Y >= 0 && p.X+p.Y <= 1 }

// isUnder reports whether a triangle of the source faces the same way and overlaps, within a height.
func (s *shadow) isUnder(t int32, limit float64) bool {
	c := &s.source.Triangles[t]
	if s.source.normals[t].Dot(s.frame.normal) <= 0 {
		return false
	}
	height := heightInside(&[3]vec.V3{s.project(c[0]), s.project(c[1]), s.project(c[2])})
	return height >= 0 && height <= limit
}

// steepCos is the cosine of 45 degrees. The height of a steeper triangle says little about its distance.
const steepCos = 0.707

// spread returns the greatest height of the source over the triangle, or floor if that is more. It gives up at a height
// over the limit, and returns NaN if the source does not simply lie over the triangle.
func (s *shadow) spread(start int32, floor, limit float64) float64 {
	if s.visits == nil {
		s.visits = make([]uint32, len(s.source.Triangles))
	}
	s.search++
	s.visits[start] = s.search
	s.queue = append(s.queue[:0], start)
	s.within, s.across = s.within[:0], s.across[:0]
	height := floor
	for i := 0; i < len(s.queue) && height <= limit; i++ {
		t := s.queue[i]
		c := &s.source.Triangles[t]
		p := [3]vec.V3{s.project(c[0]), s.project(c[1]), s.project(c[2])}
		if !(p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Z > 0) {
			return math.NaN()
		}
		if math.Abs(p[0].Z) > height || math.Abs(p[1].Z) > height || math.Abs(p[2].Z) > height {
			height = max(height, heightInside(&p))
			if height > limit && s.source.normals[t].Dot(s.frame.normal) < steepCos {
				return math.NaN()
			}
		}
		isInside := isOver(p[0]) && isOver(p[1]) && isOver(p[2])
		if isInside || s.isNear(c, &p, height) {
			s.within = append(s.within, t)
		} else {
			s.across = append(s.across, t)
		}
		for k, n := range &s.source.across[t] {
			if n >= 0 && s.visits[n] == s.search || !isInside && !passesOver(&p[k], &p[following[k]]) {
				continue
			}
			if n < 0 {
				return math.NaN()
			}
			s.visits[n] = s.search
			s.queue = append(s.queue, n)
		}
	}
	return height
}

// isNear reports whether the corners of a triangle of the source that are not over this one are within a distance of it.
func (s *shadow) isNear(corners *[3]uint32, projected *[3]vec.V3, distance float64) bool {
	for k, v := range corners {
		if !isOver(projected[k]) && s.frame.distSq(s.source.Vertices[v].Sub(s.origin)) > distance*distance {
			return false
		}
	}
	return true
}

// passesOver reports whether a projected segment meets the triangle: whether no line separates them.
func passesOver(a, b *vec.V3) bool {
	if isOver(*a) {
		return true
	}
	if a.X < 0 && b.X < 0 || a.Y < 0 && b.Y < 0 || a.X+a.Y > 1 && b.X+b.Y > 1 {
		return false
	}
	first := float64(a.X*b.Y) - float64(a.Y*b.X)
	second, third := first+(a.Y-b.Y), first+(b.X-a.X)
	allLeft := first > 0 && second > 0 && third > 0
	allRight := first < 0 && second < 0 && third < 0
	return !allLeft && !allRight
}

// heightInside returns the greatest height of the part of a projected triangle that is over this one, or -1 for none.
func heightInside(p *[3]vec.V3) float64 {
	var first, second outline
	first.count = copy(first.points[:], p[:])
	from, to := &first, &second
	for _, side := range &sides {
		if from.clip(side, to) {
			from, to = to, from
		}
	}
	height := -1.0
	for _, point := range from.points[:from.count] {
		if h := math.Abs(point.Z); !(h <= height) {
			height = h
		}
	}
	return height
}

// sides are the projected triangle's edges. A point is inside of one if X*x + Y*y + Z is not negative.
var sides = [3]vec.V3{{X: 1}, {Y: 1}, {X: -1, Y: -1, Z: 1}}

// outline is a triangle after up to three cuts. Rounding can dent it, so a cut may add half as many corners again.
type outline struct {
	points [9]vec.V3
	count  int
}

// clip puts the part that is inside of a side into kept, unless that is all of it. It reports whether it did.
func (o *outline) clip(side vec.V3, kept *outline) bool {
	var depths [len(o.points)]float64
	isCut := false
	for i, p := range o.points[:o.count] {
		depths[i] = float64(p.X*side.X) + float64(p.Y*side.Y) + side.Z
		isCut = isCut || depths[i] < 0
	}
	if !isCut {
		return false
	}
	points := kept.points[:0]
	from := o.count - 1
	for to := range o.count {
		if (depths[from] < 0) != (depths[to] < 0) {
			along := o.points[to].Sub(o.points[from])
			points = append(points, o.points[from].Add(along.Scale(depths[from]/(depths[from]-depths[to]))))
		}
		if !(depths[to] < 0) {
			points = append(points, o.points[to])
		}
		from = to
	}
	kept.count = len(points)
	return true
}
