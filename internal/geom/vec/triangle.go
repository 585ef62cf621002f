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
