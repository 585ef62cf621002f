package vec

// NearestOnTriangle returns the point of the triangle abc that is nearest to p.
func NearestOnTriangle(p, a, b, c V3) V3 {
	normal := b.Sub(a).Cross(c.Sub(a))
	best, bestSq := a, -1.0
	// The nearest point is on an edge that p lies beyond, or else straight below p.
	edge := func(from, to V3) {
		along, toP := to.Sub(from), p.Sub(from)
		if along.Cross(toP).Dot(normal) > 0 {
			return
		}
		q := from
		if t := toP.Dot(along); t >= along.Dot(along) {
			q = to
		} else if t > 0 {
			q = from.Add(along.Scale(t / along.Dot(along)))
		}
		if d := p.Sub(q); bestSq < 0 || d.Dot(d) < bestSq {
			best, bestSq = q, d.Dot(d)
		}
	}
	edge(a, b)
	edge(b, c)
	edge(c, a)
	if bestSq >= 0 {
		return best
	}
	return p.Sub(normal.Scale(p.Sub(a).Dot(normal) / normal.Dot(normal)))
}

// Leftness is positive if c is to the left of the line from a to b, as seen from above. It is twice the area of
// the triangle's shadow.
func Leftness(a, b, c V3) float64 {
	return float64((b.Z-a.Z)*(c.X-a.X)) - float64((b.X-a.X)*(c.Z-a.Z))
}

// HeightOnTriangle returns the Y of the triangle abc straight above or below p, if it has a point there.
func HeightOnTriangle(p, a, b, c V3) (y float64, ok bool) {
	area := Leftness(a, b, c)
	ofA, ofB, ofC := Leftness(b, c, p)/area, Leftness(c, a, p)/area, Leftness(a, b, p)/area
	const rounding = -1e-9 // a point on an edge is on both of its triangles
	if area == 0 || ofA < rounding || ofB < rounding || ofC < rounding {
		return 0, false
	}
	return a.Y + float64(ofB*(b.Y-a.Y)) + float64(ofC*(c.Y-a.Y)), true
}
