package split

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/solid"
)

// proven is a layout with a bound on its error.
type proven struct {
	layout
	bound float64
}

// closerProbes is how many points of a hull are tried before a proof. The nearer they
// come to the true error, the less there is to prove.
const closerProbes = 600

// floorOf returns the largest distance that a closer look finds in a layout. Past limit it may be any higher number.
func (s *search) floorOf(l layout, limit float64) (floor float64) {
	if l.worst() > limit {
		return l.worst()
	}
	s.workers.Each(len(l.pieces), func(i int) {
		p := l.pieces[i]
		if p.closerWorst > 0 {
			return
		}
		p.closerWorst = max(p.worst, s.Noise)
		if !p.isExact {
			s.probeHull(s.Closed(p.hull), nil, closerProbes, func(r probe) { p.closerWorst = max(p.closerWorst, r.depth) })
		}
	})
	return slices.MaxFunc(l.pieces, byCloserWorst).closerWorst
}

func byCloserWorst(a, b *piece) int { return cmp.Compare(a.closerWorst, b.closerWorst) }

// prove bounds a layout's error. The bound may be infinite if it is not
// below limit, and otherwise depends on the layout alone.
func (s *search) prove(l layout, limit float64) proven {
	floor := s.floorOf(l, limit)
	if floor > limit || slices.ContainsFunc(l.pieces, func(p *piece) bool { return p.found > limit }) {
		return proven{l, math.Inf(1)}
	}
	// The likeliest go first. What they reach raises the floor, below which the others need no close look.
	const likeliest = 2
	pieces := slices.SortedStableFunc(slices.Values(l.pieces), func(a, b *piece) int { return byCloserWorst(b, a) })
	first := min(likeliest, len(pieces))
	bound, floor := s.provePieces(pieces[:first], floor, limit)
	if bound >= limit {
		return proven{l, math.Inf(1)}
	}
	rest, _ := s.provePieces(pieces[first:], floor, limit)
	return proven{l, max(bound, rest)}
}

// provePieces returns a bound on the error of some pieces, and the largest distance found, which is at least floor.
func (s *search) provePieces(pieces []*piece, floor, limit float64) (bound, found float64) {
	reaches := make([]solid.Reach, len(pieces))
	s.workers.Each(len(pieces), func(i int) { reaches[i] = s.reach(pieces[i], floor, limit) })
	found = floor
	for _, reach := range reaches {
		bound = max(bound, reach.Bound)
		found = max(found, reach.Found)
	}
	// With all the slack that a proof may take, layouts that share their worst piece have equal bounds.
	if bound > 0 {
		bound = max(bound, float64(solid.Tightness*found)+s.Noise)
	}
	return bound, found
}

func (s *search) reach(p *piece, floor, limit float64) solid.Reach {
	reach, isKnown := p.reaches[floor]
	if isKnown {
		return reach
	}
	reach = s.Reach(p.shape, floor, limit)
	reach.Bound = max(reach.Bound, p.hull.Error)
	p.found = max(p.found, reach.Found)
	if !math.IsInf(reach.Bound, 1) {
		if p.reaches == nil {
			p.reaches = map[float64]solid.Reach{}
		}
		p.reaches[floor] = reach
	}
	return reach
}

// closest returns the layout with the lowest bound.
func (s *search) closest(layouts []layout) proven {
	// Most are ruled out by what their probes have found. Of the rest, the likeliest is proved first.
	layouts = slices.Clone(layouts)
	slices.Reverse(layouts)
	likeliest, least := 0, math.Inf(1)
	for i, l := range layouts {
		if floor := s.floorOf(l, least); floor < least {
			likeliest, least = i, floor
		}
	}
	best := s.prove(layouts[likeliest], math.Inf(1))
	for i, l := range layouts {
		if i == likeliest {
			continue
		}
		if p := s.prove(l, best.bound); p.bound < best.bound {
			best = p
		}
	}
	return best
}

// useUp cuts pieces until there are so many, which cannot raise the bound. The piece that sets
// the bound goes last: it has not come out better in any layout with more, so the bound stays tight.
func (s *search) useUp(best proven, count int) proven {
	farthest := slices.MaxFunc(best.pieces, func(a, b *piece) int {
		return cmp.Compare(max(a.found, a.closerWorst), max(b.found, b.closerWorst))
	})
	isFinal := map[*piece]bool{}
	for len(best.pieces) < count {
		var next *piece
		for _, p := range best.pieces {
			isCostlier := next == nil || next == farthest || p != farthest && p.cost > next.cost
			if !p.isExact && !isFinal[p] && isCostlier {
				next = p
			}
		}
		if next == nil {
			break
		}
		halves := s.bisect(next)
		if halves == nil || max(halves[0].hull.Error, halves[1].hull.Error) > best.bound {
			isFinal[next] = true
			continue
		}
		best.layout = s.replace(best.layout, []*piece{next}, halves...)
	}
	return best
}
