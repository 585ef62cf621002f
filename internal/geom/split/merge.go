package split

import (
	"slices"
)

// layout is pieces that together cover the solid. It is not changed once made.
type layout struct {
	pieces []*piece
	links  []*link
}

// link is two pieces that are near enough to be joined.
type link struct {
	a, b *piece
	// The cost and the volume are those of the joined piece. They are estimates until that has been made.
	cost, volume float64
	isEstimated  bool
	joined       *piece
}

const mostNeighbours = 6

func (l layout) cost() (sum float64) {
	for _, p := range l.pieces {
		sum += p.cost
	}
	return sum
}

func (l layout) volume() (sum float64) {
	for _, p := range l.pieces {
		sum += p.volume
	}
	return sum
}

// volumePower is how much more than the cost the volume counts, for a change by a small share.
const volumePower = 6

// price is the cost, raised by the volume. Hulls that grow into each other
// inside the solid cost nothing else, and would add to a body's mass.
func (l layout) price() float64 {
	price, volume := l.cost(), l.volume()
	for range volumePower {
		price *= volume
	}
	return price
}

// worst is no more than the layout's error.
func (l layout) worst() (most float64) {
	for _, p := range l.pieces {
		most = max(most, p.worst)
	}
	return most
}

func (l layout) isExact() bool {
	return !slices.ContainsFunc(l.pieces, func(p *piece) bool { return !p.isExact })
}

// replace returns a layout with some pieces in the place of others.
func (s *search) replace(l layout, old []*piece, with ...*piece) layout {
	isOld := func(p *piece) bool { return slices.Contains(old, p) }
	next := layout{
		pieces: append(slices.DeleteFunc(slices.Clone(l.pieces), isOld), with...),
		links:  slices.DeleteFunc(slices.Clone(l.links), func(k *link) bool { return isOld(k.a) || isOld(k.b) }),
	}
	isLinked := map[[2]*piece]bool{}
	for _, p := range with {
		for _, other := range s.neighbours(p, next.pieces) {
			if !isLinked[[2]*piece{other, p}] {
				isLinked[[2]*piece{p, other}] = true
				next.links = append(next.links, &link{a: p, b: other})
			}
		}
	}
	return next
}

// neighbours returns the pieces that touch p, or else the nearest.
func (s *search) neighbours(p *piece, all []*piece) (nearest []*piece) {
	type ranked struct {
		*piece
		gap, distance float64
	}
	others := make([]ranked, 0, len(all))
	for _, other := range all {
		if other != p {
			apart := gap(p.lo, p.hi, other.lo, other.hi)
			middles := p.lo.Add(p.hi).Sub(other.lo.Add(other.hi)).Len()
			others = append(others, ranked{other, apart, apart + float64(middles/16)})
		}
	}
	const fewest = 2
	for len(others) > 0 && len(nearest) < mostNeighbours {
		at := 0
		for i := range others {
			if others[i].distance < others[at].distance {
				at = i
			}
		}
		if len(nearest) >= fewest && others[at].gap > s.Diagonal/20 {
			break
		}
		nearest = append(nearest, others[at].piece)
		others = slices.Delete(others, at, at+1)
	}
	return nearest
}

const estimateProbes = 12

// estimate gives links a cost from a few points of the faces that bridge their pieces.
func (s *search) estimate(links []*link) {
	links = slices.DeleteFunc(slices.Clone(links), func(k *link) bool { return k.isEstimated })
	s.workers.Each(len(links), func(i int) {
		k := links[i]
		h := s.Closed(hullOf(slices.Concat(k.a.rough, k.b.rough), 0))
		isOfA := make([]bool, len(h.Vertices))
		for v, corner := range h.Vertices {
			isOfA[v] = slices.Contains(k.a.rough, corner)
		}
		bridges := func(t [3]uint32) bool { return isOfA[t[0]] != isOfA[t[1]] || isOfA[t[1]] != isOfA[t[2]] }
		k.cost = k.a.cost + k.b.cost
		k.volume = max(h.Volume()/s.unitVolume, k.a.volume+k.b.volume)
		s.probeHull(h, bridges, estimateProbes, func(r probe) { k.cost += s.costAt(&r, r.length) })
		k.isEstimated = true
	})
}

// join makes the joined pieces of links.
func (s *search) join(links ...*link) {
	s.workers.Each(len(links), func(i int) {
		if k := links[i]; k.joined == nil {
			k.joined = s.newPiece(slices.Concat(k.a.fragments, k.b.fragments)...)
			k.cost = k.joined.cost
			k.volume = k.joined.volume
			k.isEstimated = true
		}
	})
}

// loss is what joining a link's pieces adds to the cost.
func (k *link) loss() float64 { return k.cost - k.a.cost - k.b.cost }

// charge is the loss, and that of the volume that joining adds.
func (k *link) charge(costOfVolume float64) float64 {
	return k.loss() + float64(costOfVolume*(k.volume-k.a.volume-k.b.volume))
}

// cheapest returns the link with the least charge, joined, or nil if none loses at most limit.
// Estimates say which to join. Where they keep proving too low, it takes the best so far.
func (s *search) cheapest(l layout, limit float64) *link {
	const mostAttempts = 4
	s.estimate(l.links)
	costOfVolume := volumePower * l.cost() / l.volume()
	isCheaper := func(k, than *link) bool {
		return than == nil || k.charge(costOfVolume) < than.charge(costOfVolume)
	}
	for attempt := 0; ; attempt++ {
		var first, second, joined *link
		for _, k := range l.links {
			switch {
			case k.loss() > limit:
				continue
			case isCheaper(k, first):
				first, second = k, first
			case isCheaper(k, second):
				second = k
			}
			if k.joined != nil && isCheaper(k, joined) {
				joined = k
			}
		}
		switch {
		case first == joined, attempt >= mostAttempts && joined != nil:
			return joined
		case second == nil:
			s.join(first)
		default:
			s.join(first, second)
		}
	}
}

// mergeDown joins the cheapest pairs until there are at most so many pieces.
// It gives up, and returns false, if the cost would pass a limit.
func (s *search) mergeDown(l layout, count int, limit float64) (layout, bool) {
	for len(l.pieces) > count {
		k := s.cheapest(l, limit-l.cost())
		if k == nil {
			return l, false
		}
		l = s.replace(l, []*piece{k.a, k.b}, k.joined)
	}
	return l, true
}

// mergeExact joins the pairs of an exact layout for as long as it stays exact.
func (s *search) mergeExact(l layout) layout {
	for {
		k := s.cheapest(l, s.penalty(s.snap, s.Diagonal*s.Diagonal))
		switch {
		case k == nil:
			return l
		case k.joined.isExact:
			l = s.replace(l, []*piece{k.a, k.b}, k.joined)
		default:
			l.links = slices.DeleteFunc(slices.Clone(l.links), func(other *link) bool { return other == k })
		}
	}
}
