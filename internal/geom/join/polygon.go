package join

import "ksbuild/internal/geom/vec"

// plane is the points whose height is zero.
type plane struct {
	normal vec.V3 // of unit length
	offset float64
}

func planeThrough(point, normal vec.V3) plane { return plane{normal, normal.Dot(point)} }

func (p plane) height(point vec.V3) float64 { return p.normal.Dot(point) - p.offset }

func (p plane) raised(by float64) plane { return plane{p.normal, p.offset + by} }

func (p plane) flipped() plane { return plane{p.normal.Neg(), -p.offset} }

// sidePlane stands on the edge from a to b of a polygon with a normal, and faces outward.
func sidePlane(a, b, normal vec.V3) plane { return planeThrough(a, b.Sub(a).Cross(normal).Unit()) }

// polygon is convex and flat, and may be as little as a segment.
type polygon []vec.V3

func (poly polygon) center() vec.V3 { return vec.Mean(poly) }

// below returns the part that is not above a plane. A corner within margin of the plane counts as on it.
func (poly polygon) below(p plane, margin float64) polygon {
	lowest, highest := poly.heights(p)
	if highest <= margin {
		return poly
	}
	if lowest > margin {
		return nil
	}
	out := make(polygon, 0, len(poly)+1)
	for i, a := range poly {
		b := poly[(i+1)%len(poly)]
		heightA, heightB := p.height(a), p.height(b)
		if heightA <= margin {
			out = append(out, a)
		}
		if min(heightA, heightB) < -margin && max(heightA, heightB) > margin {
			out = append(out, a.Add(b.Sub(a).Scale(heightA/(heightA-heightB))))
		}
	}
	return out
}

// heights returns those of the lowest and the highest corner. Both are zero for an empty polygon.
func (poly polygon) heights(p plane) (lowest, highest float64) {
	for i, corner := range poly {
		height := p.height(corner)
		if i == 0 || height < lowest {
			lowest = height
		}
		if i == 0 || height > highest {
			highest = height
		}
	}
	return lowest, highest
}

// between returns the part whose height over a plane is from lo to hi.
func (poly polygon) between(p plane, lo, hi float64) polygon {
	return poly.below(p.raised(hi), 0).below(p.raised(lo).flipped(), 0)
}

// over returns the part that lies straight over or under outline, once that has grown by a margin.
func (poly polygon) over(outline polygon, normal vec.V3, margin float64) polygon {
	for i := 0; i < len(outline) && len(poly) > 0; i++ {
		poly = poly.below(sidePlane(outline[i], outline[(i+1)%len(outline)], normal).raised(margin), 0)
	}
	return poly
}

// segment is two ends. It spares the commonest test a polygon's allocations.
type segment [2]vec.V3

// below returns the part that is not above a plane, if there is any.
func (s segment) below(p plane) (_ segment, ok bool) {
	start, end := p.height(s[0]), p.height(s[1])
	if max(start, end) <= 0 || min(start, end) > 0 {
		return s, start <= 0
	}
	crossing := s[0].Add(s[1].Sub(s[0]).Scale(start / (start - end)))
	if start > 0 {
		return segment{crossing, s[1]}, true
	}
	return segment{s[0], crossing}, true
}

// distanceToLine returns how far p is from the line through a and b.
func distanceToLine(p, a, b vec.V3) float64 { return p.Sub(a).Cross(b.Sub(a).Unit()).Len() }
