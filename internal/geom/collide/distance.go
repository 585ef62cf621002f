package collide

import "ksbuild/internal/geom/vec"

// simplex is up to four differences between a point of one core and a point of another.
type simplex struct {
	differences, onSecond [4]vec.V3
	count                 int
}

// blend is the point of a simplex that is nearest to the origin, and how much each corner adds to it.
type blend struct {
	point   vec.V3
	weights [4]float64
}

func nearer(a, b blend) blend {
	if b.point.Dot(b.point) < a.point.Dot(a.point) {
		return b
	}
	return a
}

func (s *simplex) onEdge(i, k int) (out blend) {
	from, along := s.differences[i], s.differences[k].Sub(s.differences[i])
	share := -from.Dot(along) / along.Dot(along)
	if !(share > 0) {
		share = 0
	} else if share > 1 {
		share = 1
	}
	out.point, out.weights[i], out.weights[k] = from.Add(along.Scale(share)), 1-share, share
	return out
}

// onFace takes the newest corner last. The nearest point is on nothing that lacks that one.
func (s *simplex) onFace(i, k, newest int) (out blend) {
	a, b, c := s.differences[i], s.differences[k], s.differences[newest]
	normal := b.Sub(a).Cross(c.Sub(a))
	u, v, w := b.Cross(c).Dot(normal), c.Cross(a).Dot(normal), a.Cross(b).Dot(normal)
	if !(u > 0 && v > 0 && w > 0) {
		return nearer(s.onEdge(i, newest), s.onEdge(k, newest))
	}
	sum := u + v + w
	out.weights[i], out.weights[k], out.weights[newest] = u/sum, v/sum, w/sum
	out.point = normal.Scale(a.Dot(normal) / normal.Dot(normal))
	return out
}

func (s *simplex) inTetrahedron() blend {
	a, b, c, d := s.differences[0], s.differences[1], s.differences[2], s.differences[3]
	volumes := [4]float64{b.Dot(c.Cross(d)), -a.Dot(c.Cross(d)), a.Dot(b.Cross(d)), -a.Dot(b.Cross(c))}
	whole := volumes[0] + volumes[1] + volumes[2] + volumes[3]
	// In a flat one, the signs are noise.
	isSolid := float64(whole*whole) > float64(1e-20*d.Dot(d))*float64(a.Dot(a)*b.Dot(b))
	var inside blend
	for i, volume := range volumes {
		inside.weights[i] = volume / whole
		if !isSolid || !(inside.weights[i] > 0) {
			return nearer(nearer(s.onFace(0, 1, 3), s.onFace(0, 2, 3)), s.onFace(1, 2, 3))
		}
	}
	return inside
}

// reduce keeps the corners that the nearest point needs, and returns that point and its part on the second core.
func (s *simplex) reduce() (nearest, onSecond vec.V3) {
	found := blend{point: s.differences[0], weights: [4]float64{1}}
	switch s.count {
	case 2:
		found = s.onEdge(0, 1)
	case 3:
		found = s.onFace(0, 1, 2)
	case 4:
		found = s.inTetrahedron()
	}
	kept := 0
	for i, weight := range found.weights {
		if weight > 0 {
			onSecond = onSecond.Add(s.onSecond[i].Scale(weight))
			s.differences[kept], s.onSecond[kept] = s.differences[i], s.onSecond[i]
			kept++
		}
	}
	s.count = kept
	return found.point, onSecond
}

// separation returns the shortest way from b to a once a is shifted, and the point of b where it starts. The way
// is zero if they meet. guess is roughly its direction. See Gilbert, Johnson and Keerthi, "A fast procedure for
// computing the distance between complex objects in three-dimensional space" (1988).
func separation(a *core, shift vec.V3, b *core, guess vec.V3) (way, onB vec.V3) {
	const (
		mostRounds = 48
		touchingSq = 1e-18 // square metres
		settled    = 1e-11 // a share of the distance
	)
	var s simplex
	way = guess
	lengthSq := 0.0
	for round := range mostRounds {
		fromB := b.furthest(way)
		difference := a.furthest(way.Neg()).Add(shift).Sub(fromB)
		if round > 0 && lengthSq-way.Dot(difference) <= float64(settled*lengthSq) {
			break
		}
		s.differences[s.count], s.onSecond[s.count] = difference, fromB
		s.count++
		next, nextOnB := s.reduce()
		nextSq := next.Dot(next)
		if nextSq <= touchingSq || s.count == len(s.differences) {
			return vec.V3{}, nextOnB
		}
		if round > 0 && !(nextSq < lengthSq) { // only rounding is left
			break
		}
		way, onB, lengthSq = next, nextOnB, nextSq
	}
	return way, onB
}
