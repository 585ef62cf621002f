package split

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// The work of a round, for each piece that it ends with.
const (
	cutsPerPiece  = 1.75
	movesPerPiece = 1.5
)

// layouts yields one for each count of pieces from 1 on. They depend on neither the tolerance
// nor the part limit, which only choose among them. So asking for more never gives worse.
func (s *search) layouts() iter.Seq2[int, layout] {
	return func(yield func(int, layout) bool) {
		best := layout{pieces: []*piece{s.whole}}
		if !yield(1, best) {
			return
		}
		for first, last := 2, 4; ; first, last = last+1, 2*last {
			for i, searched := range s.round(first, last) {
				if searched.worst() <= best.worst() {
					best = searched
				} else {
					best = better(searched, s.splitWorst(best))
				}
				if !yield(first+i, best) {
					return
				}
			}
		}
	}
}

// better prefers the lower price, unless the other layout's worst spot is clearly less bad.
func better(a, b layout) layout {
	const clearly = 0.9
	if b.price() < a.price() {
		a, b = b, a
	}
	if b.worst() < clearly*a.worst() {
		return b
	}
	return a
}

// round returns a layout for each count from first to last. It cuts too far in both ways and
// joins back, which undoes the early cuts that were made blind, and then improves the better.
func (s *search) round(first, last int) []layout {
	var starts [strategies]layout
	s.workers.Each(len(starts), func(way int) {
		leaves := s.replace(layout{}, nil, s.grow(strategy(way), int(cutsPerPiece*float64(last)))...)
		starts[way], _ = s.mergeDown(leaves, last, math.Inf(1))
	})
	best := slices.MinFunc(starts[:], func(a, b layout) int { return cmp.Compare(a.price(), b.price()) })
	best = s.improve(best, int(movesPerPiece*float64(last)))

	layouts := []layout{best}
	for count := last - 1; count >= first; count-- {
		best, _ = s.mergeDown(best, count, math.Inf(1))
		layouts = append(layouts, best)
	}
	slices.Reverse(layouts)
	return layouts
}

func byWorst(a, b *piece) int { return cmp.Compare(a.worst, b.worst) }

// splitWorst cuts the worst piece in two, if it can. Their hulls lie within its own, so no error grows.
func (s *search) splitWorst(l layout) layout {
	p := slices.MaxFunc(l.pieces, byWorst)
	if halves := s.bisect(p); halves != nil {
		return s.replace(l, []*piece{p}, halves...)
	}
	return l
}

// bisect returns two pieces in the place of one, or nil.
func (s *search) bisect(p *piece) []*piece {
	if p.isExact {
		return nil
	}
	if sides := s.cutBest(p); sides != nil {
		return s.newPieces(sides)
	}
	return nil
}

// exact returns a layout without error that has at most so many pieces, if cuts along faces give one.
func (s *search) exact(most int) (layout, bool) {
	leaves := layout{pieces: s.grow(alongFaces, 2*most)}
	if !leaves.isExact() {
		return layout{}, false
	}
	l := s.mergeExact(s.replace(layout{}, nil, leaves.pieces...))
	return l, len(l.pieces) <= most
}
