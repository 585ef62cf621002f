package split

import (
	"math"

	"ksbuild/hull"
	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// probe is a ray from the surface into the air. As far as a hull covers it, the hull is that far from the solid.
type probe struct {
	from, along vec.V3
	// depth is as far as its own start is the nearest point of the surface. From there to
	// length it nears the far side of an opening, and tells how wide that is.
	depth, length float64
	area          float64 // that it stands for
	lift          float64 // see liftOver
	isOnFace      bool    // it is along the normal of one of the piece's own facets
}

const (
	hullProbes  = 80
	facetProbes = 40
	// beyondDepth is how much the far half of an opening counts. It makes the first cut across a hollow worth something.
	beyondDepth = 0.3
)

// penalty is the cost of a distance over an area. The sixth power follows the
// worst spot, and still rewards progress elsewhere.
func (s *search) penalty(distance, area float64) float64 {
	d := distance / s.Diagonal
	cube := d * d * d
	return float64(cube * cube * (area / (s.Diagonal * s.Diagonal)))
}

// costAt returns the cost of a probe that a hull covers up to a distance.
func (s *search) costAt(r *probe, covered float64) float64 {
	if covered > r.depth {
		covered = r.depth + float64(beyondDepth*(covered-r.depth))
	}
	lifted := min(r.lift, float64(liftFactor*(covered-s.snap)))
	return s.penalty(max(covered, lifted), r.area)
}

// cover returns how far along a ray, up to length, the last point below all sides is. It is 0 if there is none.
func cover(sides []convex.Plane, from, along vec.V3, length, slack float64) float64 {
	enter, leave := 0.0, length
	for i := range sides {
		side := &sides[i]
		height, rate := side.Height(from)-slack, side.Normal.Dot(along)
		if height+float64(rate*leave) > 0 {
			if height+float64(rate*enter) > 0 {
				return 0
			}
			leave = -height / rate
		} else if height+float64(rate*enter) > 0 {
			enter = -height / rate
		}
	}
	return leave
}

// probe sets a piece's probes and its cost.
//
// Points of the hull's surface measure what a player would bump into. They miss a small
// window in a long wall, and a closed room. Rays from the piece's own facets find those.
// If neither finds anything, a proof does, or shows that there is nothing to find.
func (s *search) probe(p *piece, closed *hull.Hull) {
	area := s.probeHull(closed, nil, hullProbes, func(r probe) { p.probes = append(p.probes, r) })
	s.probeFacets(p)
	for i := range p.probes {
		p.worst = max(p.worst, p.probes[i].depth)
	}
	if p.worst <= s.snap && p.hull.Error <= s.snap {
		reach := s.Reach(p.shape, s.snap, s.snap)
		p.isExact = reach.Bound <= 2*s.snap
		if r, ok := s.probeFrom(reach.At, new(int32)); ok && reach.Found > s.snap {
			r.area = float64(r.depth * r.depth)
			p.probes = append(p.probes, r)
			p.worst = r.depth
		}
	}
	for i := 0; i < len(p.probes); i++ {
		p.cost += s.costAt(&p.probes[i], p.probes[i].length)
	}
	p.cost += s.penalty(p.hull.Error, area/8)
	p.worst = max(p.worst, p.hull.Error)
	if p.isExact {
		p.cost, p.worst = 0, 0
	}
}

// probeFrom returns the probe that ends at a point, if that is in the air.
func (s *search) probeFrom(q vec.V3, guess *int32) (r probe, ok bool) {
	if s.Contains(q) {
		return r, false
	}
	r.from, *guess = s.Nearest(q, *guess)
	r.depth = q.Sub(r.from).Len()
	r.length = r.depth
	r.along = q.Sub(r.from).Unit()
	r.lift = s.liftOver(*guess, r.along)
	return r, r.depth > s.Noise
}

// probeHull spreads points evenly over the triangles of a hull that keep allows, which may be nil.
// It gives found the probe of each that is in the air, and returns the triangles' area.
func (s *search) probeHull(h *hull.Hull, keep func(t [3]uint32) bool, count int, found func(probe)) (total float64) {
	areas := make([]float64, len(h.Triangles))
	for i, t := range h.Triangles {
		if a, b, c := cornersOf(h, t); keep == nil || keep(t) {
			areas[i] = float64(b.Sub(a).Cross(c.Sub(a)).Len() / 2)
			total += areas[i]
		}
	}
	share := total / float64(count)
	owed, guess := share/2, int32(0)
	var lattice kronecker
	for i, t := range h.Triangles {
		a, b, c := cornersOf(h, t)
		for owed += areas[i]; owed > share && share > 0; owed -= share {
			if r, ok := s.probeFrom(lattice.next(a, b, c), &guess); ok {
				r.area = share
				found(r)
			}
		}
	}
	return total
}

// kronecker gives well-spread points of triangles, from a lattice that is folded into each.
type kronecker struct{ x, y float64 }

func (k *kronecker) next(a, b, c vec.V3) vec.V3 {
	if k.x += 0.7548776662466927; k.x >= 1 {
		k.x--
	}
	if k.y += 0.5698402909980532; k.y >= 1 {
		k.y--
	}
	u, v := k.x, k.y
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	return a.Add(b.Sub(a).Scale(u)).Add(c.Sub(a).Scale(v))
}

// sunken is a facet that is not on the hull.
type sunken struct {
	*facet
	area float64 // of all that it stands for
}

// sunkenFacets returns the piece's, or a fair sample of them if there is too much to compare.
func (s *search) sunkenFacets(p *piece) (found []sunken) {
	const mostComparisons = 30_000
	count := 0
	for _, f := range p.fragments {
		count += len(f.facets)
	}
	stride := 1 + count*len(p.sides)/(mostComparisons+16*count)
	next := 0
	for _, f := range p.fragments {
		for ; next < len(f.facets); next += stride {
			facet := &f.facets[next]
			if isBelowAll(p.sides, facet.center(), s.snap/2) {
				found = append(found, sunken{facet, float64(facet.area() * float64(stride))})
			}
		}
		next -= len(f.facets)
	}
	return found
}

func isBelowAll(sides []convex.Plane, p vec.V3, margin float64) bool {
	for i := range sides {
		if sides[i].Height(p) > -margin {
			return false
		}
	}
	return true
}

// probeFacets shares its probes by the square root of area, so that the small facets of a window get some.
func (s *search) probeFacets(p *piece) {
	facets := s.sunkenFacets(p)
	total := 0.0
	for _, f := range facets {
		total += math.Sqrt(f.area)
	}
	share := total / float64(min(facetProbes, 6*len(facets)))
	owed := share / 2
	var lattice kronecker
	for _, f := range facets {
		root := math.Sqrt(f.area)
		for owed += root; owed > share && share > 0; owed -= share {
			i := 1 + int(lattice.x*float64(len(f.points)-2))
			from := lattice.next(f.points[0], f.points[i], f.points[i+1])
			normal := s.Faces[f.face].Normal
			for _, along := range [2]vec.V3{normal, normal.Neg()} {
				if r, ok := s.probeAlong(p, from, along, f.face); ok {
					r.area = float64(root * share)
					p.probes = append(p.probes, r)
				}
			}
		}
	}
}

// probeAlong returns the probe from a point of a face, if that side of it is air that the hull covers.
func (s *search) probeAlong(p *piece, from, along vec.V3, face int32) (r probe, ok bool) {
	if s.Contains(from.Add(along.Scale(s.Noise))) {
		return r, false
	}
	covered := cover(p.sides, from, along, s.Diagonal, 0)
	// The largest empty ball that touches the face here shrinks onto what is nearer (Ma, Bae and Choi, 2012).
	const steps = 6
	radius, lift := covered, s.liftOver(face, along)
	for range steps {
		center := from.Add(along.Scale(radius))
		var near vec.V3
		near, face = s.Nearest(center, face)
		chord := near.Sub(from)
		distance := center.Sub(near).Len()
		if distance >= 0.9*radius || chord.Dot(along) <= 0 {
			r = probe{from: from, along: along, depth: distance, length: min(covered, 2*distance), lift: lift, isOnFace: true}
			return r, distance > s.Noise
		}
		radius = chord.Dot(chord) / (2 * chord.Dot(along))
	}
	return r, false
}
