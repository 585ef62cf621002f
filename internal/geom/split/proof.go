package split

import (
	"math"
	"slices"
)

// proven is a layout with a bound on its error.
type proven struct {
	layout
	bound float64
	// farthest is the piece that the bound is that of.
	farthest *piece
}

// prove bounds a layout's error. The bound is infinite if the error is found to be
// over limit, and otherwise depends on the layout alone.
func (s *search) prove(l layout, limit float64) proven {
	out := proven{layout: l, bound: math.Inf(1)}
	if slices.ContainsFunc(l.pieces, func(p *piece) bool { return max(p.worst, p.found) > limit }) {
		return out
	}
	// The likeliest go first. What they reach is a floor, below which the others need no close look.
	pieces := slices.SortedStableFunc(slices.Values(l.pieces), func(a, b *piece) int { return byWorst(b, a) })
	const likeliest = 2
	floor := l.worst()
	out.bound = 0
	for _, batch := range [][]*piece{pieces[:min(likeliest, len(pieces))], pieces[min(likeliest, len(pieces)):]} {
		bounds, found := make([]float64, len(batch)), make([]float64, len(batch))
		s.workers.Each(len(batch), func(i int) {
			if p := batch[i]; !p.isExact {
				reach := s.Reach(p.shape, floor, limit)
				bounds[i] = max(reach.Bound, p.hull.Error)
				found[i] = max(reach.Found, p.hull.Error)
			}
		})
		most := 0.0
		for i, p := range batch {
			p.found = max(p.found, found[i])
			out.bound = max(out.bound, bounds[i])
			if found[i] > floor || out.farthest == nil && found[i] >= most {
				out.farthest = p
				floor = max(floor, found[i])
				most = found[i]
			}
		}
		if math.IsInf(out.bound, 1) {
			break
		}
	}
	return out
}

// closest returns the layout with the lowest bound, and of equals the last.
func (s *search) closest(layouts []layout) proven {
	best := proven{bound: math.Inf(1)}
	for _, l := range slices.Backward(layouts) {
		if p := s.prove(l, best.bound); p.bound < best.bound || best.pieces == nil {
			best = p
		}
	}
	return best
}

// useUp cuts pieces until there are so many. That cannot raise the bound. The piece that
// sets it goes last, as it has not come out better in any of the layouts with more.
func (s *search) useUp(best proven, count int) proven {
	isFinal := map[*piece]bool{}
	for len(best.pieces) < count {
		var next *piece
		for _, p := range best.pieces {
			isCostlier := next == nil || next == best.farthest || p != best.farthest && p.cost > next.cost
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
