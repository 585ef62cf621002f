package split

import (
	"math"
	"slices"

	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
)

// piece is fragments that share one hull. Only its caches change once it is made.
type piece struct {
	fragments []*fragment
	hull      *hull.Hull
	shape     solid.Shape
	sides     []convex.Plane
	rough     [][3]float32 // a few of the hull's corners, for estimates
	lo, hi    vec.V3
	volume    float64

	probes []probe
	cost   float64
	// worst is the largest distance that the probes have found, and so no more than the true one.
	worst   float64
	isExact bool // it is proved to be within about the distance of snapping

	halves [strategies]division // what each way of cutting has made of it

	reaches     map[float64]solid.Reach // finished proofs, by their floors
	closerWorst float64                 // as worst, from more probes; 0 until it is needed
	found       float64                 // the largest distance that proofs have found
}

const roughCorners = 24

func (s *search) newPiece(fragments ...*fragment) *piece {
	p := &piece{fragments: fragments}
	var points [][3]float32
	for _, f := range fragments {
		points = append(points, f.corners...)
	}
	p.hull = hullOf(points, s.maxVertices)
	p.lo, p.hi = vec.Bounds(p.hull.Vertices)
	// A sheet counts as a little thick, so that no layout is without volume.
	p.volume = p.hull.Volume()/s.unitVolume + 1e-6
	p.rough = spreadOut(p.hull.Vertices, roughCorners)

	closed := s.Closed(p.hull)
	p.shape = solid.HullShape(closed)
	p.sides = sidesOf(closed)
	s.probe(p, closed)
	return p
}

// spreadOut returns at most count points, each the furthest from those before it.
func spreadOut(points [][3]float32, count int) (chosen [][3]float32) {
	if len(points) <= count {
		return points
	}
	distancesSq := slices.Repeat([]float64{math.Inf(1)}, len(points))
	for next := 0; len(chosen) < count; {
		chosen = append(chosen, points[next])
		last, mostSq := vec.From32(points[next]), 0.0
		for i, p := range points {
			if d := vec.From32(p).Sub(last); d.Dot(d) < distancesSq[i] {
				distancesSq[i] = d.Dot(d)
			}
			if distancesSq[i] > mostSq {
				next, mostSq = i, distancesSq[i]
			}
		}
	}
	return chosen
}

func cornersOf(h *hull.Hull, t [3]uint32) (a, b, c vec.V3) {
	return vec.From32(h.Vertices[t[0]]), vec.From32(h.Vertices[t[1]]), vec.From32(h.Vertices[t[2]])
}

func sidesOf(h *hull.Hull) []convex.Plane {
	sides := make([]convex.Plane, len(h.Triangles))
	for i, t := range h.Triangles {
		a, b, c := cornersOf(h, t)
		sides[i] = convex.Through(a, b.Sub(a).Cross(c.Sub(a)))
	}
	return sides
}

func (p *piece) center() vec.V3 { return p.shape.Cell.Center() }

// newPieces makes a piece of each list.
func (s *search) newPieces(groups [][]*fragment) []*piece {
	pieces := make([]*piece, len(groups))
	s.workers.Each(len(groups), func(i int) { pieces[i] = s.newPiece(groups[i]...) })
	return pieces
}

// cut returns what lies below a plane and above it, or nil if that is not both.
func (s *search) cut(p *piece, plane convex.Plane) [][]*fragment {
	parts := make([][2][]*fragment, len(p.fragments))
	s.workers.Each(len(parts), func(i int) { parts[i] = s.cutFragment(p.fragments[i], plane) })
	sides := make([][]*fragment, 2)
	for _, part := range parts {
		sides[0] = append(sides[0], part[0]...)
		sides[1] = append(sides[1], part[1]...)
	}
	if sides[0] == nil || sides[1] == nil {
		return nil
	}
	return sides
}

// clusters groups the fragments whose boxes touch. With byBody, only those of one body.
func (s *search) clusters(fragments []*fragment, byBody bool) (groups [][]*fragment) {
	left := slices.Clone(fragments)
	for len(left) > 0 {
		group := []*fragment{left[0]}
		left = left[1:]
		for i := 0; i < len(group); i++ {
			a := group[i]
			left = slices.DeleteFunc(left, func(b *fragment) bool {
				joins := gap(a.lo, a.hi, b.lo, b.hi) <= 2*s.snap && (!byBody || a.body == b.body)
				if joins {
					group = append(group, b)
				}
				return joins
			})
		}
		groups = append(groups, group)
	}
	return groups
}

// gap returns the distance between two boxes.
func gap(loA, hiA, loB, hiB vec.V3) float64 {
	return loA.Sub(hiB).Max(loB.Sub(hiA)).Max(vec.V3{}).Len()
}
