package solid

import (
	"container/heap"
	"math"
	"slices"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// Shape is a convex polyhedron or, if it has a Radius, the part of one that is within that of a segment.
type Shape struct {
	Cell   convex.Cell
	Core   [2]vec.V3
	Radius float64
}

// Reach is how far a shape reaches outside a solid, by the distance of its farthest point.
type Reach struct {
	// No point is further outside than Bound, unless that is 0: then by a Negligible distance.
	// It is within a hundredth of Found or of the floor, unless the search ran out of steps.
	Bound float64
	// Found is the distance of the point At.
	Found float64
	At    vec.V3
}

// Tightness is how far above the farthest point found a bound may be.
const Tightness = 1.01

// Negligible is the multiple of a solid's Noise up to which a bound is given as 0.
const Negligible = 2.5

// fewFaces is how many faces in a cell are soon dealt with one by one.
const fewFaces = 6

// A search takes at most so many steps. Past that its bound is still true, only less tight.
const (
	leastSteps   = 40_000
	stepsPerFace = 20
	usualTangle  = 40 // in a worse one each step takes longer, so there are fewer
)

// Reach bounds how far a shape reaches outside. It spends no time on distances below
// floor, and stops at the first point beyond limit, with a Bound that is then infinite.
//
// The shape is cut into ever smaller cells, always that with the highest bound. A cell has four:
//
//   - No point is further from the surface than the centre is, plus the cell's radius.
//   - Nor is any further from the solid than from a ball inside it. A large one follows
//     a smooth surface over many of its faces.
//   - The distance to one face is a convex function, and so is the mean of those to two.
//     Each is at least the distance to the surface, and is greatest at a corner.
//   - A cell that no face crosses is all inside or all outside.
func (s *Solid) Reach(shape Shape, floor, limit float64) Reach {
	r := &reachSearch{Solid: s, shape: &shape, floor: floor}
	bounds := emptyBox.with(shape.Cell.Corners...)
	var faces []int32
	s.closed.within(bounds, func(face int32) { faces = append(faces, face) })
	steps := int(float64(leastSteps+stepsPerFace*len(faces)) * min(1, usualTangle/s.tangle))

	r.visit(&region{Cell: shape.Cell, faces: faces, bound: math.Inf(1)})
	for ; steps > 0 && len(r.queue) > 0 && !r.isSettled(r.queue[0].bound) && r.Found <= limit; steps-- {
		r.divide(heap.Pop(&r.queue).(*region))
	}
	switch {
	case r.Found > limit:
		r.Bound = math.Inf(1)
	case len(r.queue) > 0:
		r.Bound = max(r.Bound, r.queue[0].bound)
	}
	if r.Bound <= Negligible*s.Noise {
		r.Bound = 0
	}
	return r.Reach
}

type reachSearch struct {
	*Solid
	Reach
	shape *Shape
	floor float64
	queue regionQueue
}

// region is a cell of the shape.
type region struct {
	convex.Cell
	// faces has all of the closed shells' that cross it, and perhaps others.
	// Once it has none, it is known to be outside.
	faces     []int32
	isOutside bool
	nearest   int32 // the face nearest to its centre
	farCorner vec.V3
	bound     float64
}

func (r *reachSearch) isSettled(bound float64) bool {
	return bound <= float64(Tightness*max(r.Found, r.floor))+r.Noise
}

// visit gives a region its bound, and queues it unless that settles it.
func (r *reachSearch) visit(g *region) {
	if len(g.Corners) == 0 {
		return
	}
	center := g.Center()
	var point vec.V3
	point, g.nearest = r.Nearest(center, g.nearest)
	distance, radiusSq := center.Sub(point).Len(), 0.0
	distances := make([]float64, 0, 32) // of the corners from the nearest face
	far := 0
	for i, corner := range g.Corners {
		radiusSq = max(radiusSq, corner.Sub(center).Dot(corner.Sub(center)))
		distances = append(distances, corner.Sub(r.Faces[g.nearest].Nearest(corner)).Len())
		if distances[i] > distances[far] {
			far = i
		}
	}
	g.farCorner = g.Corners[far]
	g.bound = min(g.bound, distances[far])
	if r.settle(g) {
		return
	}

	isInside := !g.isOutside && r.Contains(center)
	if isInside {
		distance = -r.clearance(center, distance)
	} else {
		r.offer(center, g.nearest, distance)
	}
	g.bound = min(g.bound, distance+math.Sqrt(radiusSq))
	if r.settle(g) {
		return
	}
	if g.faces = r.crossing(g); len(g.faces) == 0 {
		if isInside {
			return
		}
		g.isOutside = true
	}
	if len(g.faces) > fewFaces {
		inward := r.Faces[g.nearest].Normal
		if inward.Dot(center.Sub(point)) > 0 != isInside {
			inward = inward.Neg()
		}
		r.boundByBall(g, point, inward, radiusSq)
	}
	if !isInside && !r.isSettled(g.bound) {
		r.boundByPair(g, distances)
	}
	if !r.settle(g) {
		heap.Push(&r.queue, g)
	}
}

// settle reports whether a region needs no closer look.
func (r *reachSearch) settle(g *region) bool {
	if !r.isSettled(g.bound) {
		return false
	}
	r.Bound = max(r.Bound, g.bound)
	return true
}

// clearance returns the radius of a ball around a point that is all inside, given the point's
// distance from the surface. The inside may also end at a part of a cap that Faces leaves out.
func (r *reachSearch) clearance(p vec.V3, distance float64) float64 {
	if r.closed == r.surface {
		return distance
	}
	near, _ := r.closed.nearest(p, 0)
	return p.Sub(near).Len()
}

// boundByBall tries a ball under a point of the surface. Over a cell it falls away from a
// plane by the cell's radius squared over its own diameter, which decides how large it must be.
func (r *reachSearch) boundByBall(g *region, point, inward vec.V3, radiusSq float64) {
	allowed := max(r.Found, r.floor) + r.Noise
	depth := radiusSq / allowed
	if depth > r.Diagonal/2 {
		return
	}
	center := point.Add(inward.Scale(depth))
	if !r.Contains(center) {
		return
	}
	near, _ := r.Nearest(center, g.nearest)
	farthest := farthestFrom(g.Corners, center)
	g.bound = min(g.bound, farthest.Sub(center).Len()-r.clearance(center, near.Sub(center).Len()))
}

// boundByPair adds the face nearest to the far corner. Midway between two walls, the
// distance from either is too high on one side, and their mean is exact on both.
func (r *reachSearch) boundByPair(g *region, distances []float64) {
	point, other := r.Nearest(g.farCorner, g.nearest)
	r.offer(g.farCorner, other, g.farCorner.Sub(point).Len())
	if other == g.nearest {
		return
	}
	alone, mean := 0.0, 0.0
	for i, corner := range g.Corners {
		distance := corner.Sub(r.Faces[other].Nearest(corner)).Len()
		alone = max(alone, distance)
		mean = max(mean, (distance+distances[i])/2)
	}
	g.bound = min(g.bound, alone, mean)
}

// offer takes a point, at some distance from a face, if it is the farthest so far.
func (r *reachSearch) offer(p vec.V3, face int32, distance float64) {
	if distance <= r.Found {
		return
	}
	if inner, isBeyond := r.shape.clamp(p); isBeyond {
		point, _ := r.Nearest(inner, face)
		p, distance = inner, inner.Sub(point).Len()
	}
	if distance > r.Found && !r.Contains(p) {
		r.Found = distance
		r.At = p
	}
}

// clamp returns the point of a round shape that is nearest to p, and whether p is outside it.
func (s *Shape) clamp(p vec.V3) (nearest vec.V3, isBeyond bool) {
	if s.Radius == 0 {
		return p, false
	}
	core := s.Core[0]
	if along := s.Core[1].Sub(core); along != (vec.V3{}) {
		core = core.Add(along.Scale(max(0, min(1, p.Sub(core).Dot(along)/along.Dot(along)))))
	}
	if out := p.Sub(core); out.Len() > s.Radius {
		return core.Add(out.Unit().Scale(s.Radius)), true
	}
	return p, false
}

// Beyond returns how far p is outside a round shape.
func (s *Shape) Beyond(p vec.V3) float64 {
	nearest, _ := s.clamp(p)
	return p.Sub(nearest).Len()
}

// crossing returns those of a region's faces whose planes cut it.
func (r *reachSearch) crossing(g *region) []int32 {
	return slices.DeleteFunc(g.faces, func(face int32) bool { return !g.IsCutBy(r.closed.faces[face].Plane(), r.Noise/2) })
}

// divide cuts a region in two, or trims it to a round shape.
func (r *reachSearch) divide(g *region) {
	excess := g.bound - max(r.Found, r.floor)
	if inner, _ := r.shape.clamp(g.farCorner); g.farCorner.Sub(inner).Len() > excess/4 {
		r.visit(r.below(g, convex.Through(inner, g.farCorner.Sub(inner))))
		return
	}
	plane := r.chooseCut(g)
	r.visit(r.below(g, plane))
	r.visit(r.below(g, plane.Flipped()))
}

// below returns the part of a region that is below a plane.
func (r *reachSearch) below(g *region, plane convex.Plane) *region {
	part := &region{Cell: g.Below(plane), isOutside: g.isOutside, nearest: g.nearest, bound: g.bound}
	for _, face := range g.faces {
		corners := &r.closed.faces[face].Corners
		lowest := min(plane.Height(corners[0]), plane.Height(corners[1]), plane.Height(corners[2]))
		if lowest < -r.Noise/2 {
			part.faces = append(part.faces, face)
		}
	}
	return part
}

// chooseCut returns the plane of a face, if that soon leaves cells that nothing crosses, and else halves the region.
func (r *reachSearch) chooseCut(g *region) convex.Plane {
	from := farthestFrom(g.Corners, g.Corners[0])
	to := farthestFrom(g.Corners, from)
	lengthSq := to.Sub(from).Dot(to.Sub(from))

	largest, mostArea := int32(-1), 0.0
	for _, face := range g.faces {
		f := &r.closed.faces[face]
		if area := f.Corners[1].Sub(f.Corners[0]).Cross(f.Corners[2].Sub(f.Corners[0])).Dot(f.Normal) / 2; area > mostArea {
			largest, mostArea = face, area
		}
	}
	if largest >= 0 && (len(g.faces) <= fewFaces || mostArea > lengthSq/50) {
		return r.closed.faces[largest].Plane()
	}
	if plane, ok := r.alongAnEdge(g, lengthSq); ok {
		return plane
	}
	return convex.Through(from.Add(to).Scale(0.5), to.Sub(from))
}

// alongAnEdge returns the plane that stands on a long edge of the nearest face, if the far corner lies
// beyond it. Halving would take a chain of tiny cells all along the edge between two flat faces.
func (r *reachSearch) alongAnEdge(g *region, lengthSq float64) (convex.Plane, bool) {
	f := &r.Faces[g.nearest]
	for k, corner := range f.Corners {
		edge := f.Corners[(k+1)%3].Sub(corner)
		plane := convex.Through(corner, edge.Cross(f.Normal))
		if edge.Dot(edge) > lengthSq/16 && plane.Height(g.farCorner) > g.bound/8 && g.IsCutBy(plane, r.Noise) {
			return plane, true
		}
	}
	return convex.Plane{}, false
}

func farthestFrom(points []vec.V3, from vec.V3) (farthest vec.V3) {
	mostSq := -1.0
	for _, p := range points {
		if distanceSq := p.Sub(from).Dot(p.Sub(from)); distanceSq > mostSq {
			farthest, mostSq = p, distanceSq
		}
	}
	return farthest
}

type regionQueue []*region

func (q *regionQueue) Len() int           { return len(*q) }
func (q *regionQueue) Less(i, j int) bool { return (*q)[i].bound > (*q)[j].bound }
func (q *regionQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *regionQueue) Push(g any)         { *q = append(*q, g.(*region)) }
func (q *regionQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
