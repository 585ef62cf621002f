package split

import (
	"math"
	"slices"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// move is a piece to cut, or a pair to cut anew.
type move struct {
	piece *piece
	link  *link
	// byBody takes the piece apart into its bodies, in place of a cut.
	byBody bool
}

// movesAtOnce is how many moves are worked out side by side. It is fixed, since it decides the result.
const movesAtOnce = 2

// improve tries so many moves on the costliest pieces, and keeps those that
// lower the price. A move that adds pieces pays for them by joining others.
func (s *search) improve(l layout, moves int) layout {
	tried := map[move]bool{}
	for range moves / movesAtOnce {
		var batch []move
		var busy []*piece
		for range movesAtOnce {
			if m, ok := s.nextMove(l, tried, busy); ok {
				tried[m] = true
				batch = append(batch, m)
				busy = append(busy, m.pieces()...)
			}
		}
		made := make([][]*piece, len(batch))
		s.workers.Each(len(batch), func(i int) { made[i] = s.play(batch[i]) })
		for i, m := range batch {
			l = s.keepIfBetter(l, m.pieces(), made[i])
		}
	}
	return l
}

func (s *search) keepIfBetter(l layout, old, with []*piece) layout {
	isGone := func(p *piece) bool { return !slices.Contains(l.pieces, p) }
	if len(with) == 0 || slices.ContainsFunc(old, isGone) {
		return l
	}
	// Less volume can make up for some more cost, but not for much.
	next, ok := s.mergeDown(s.replace(l, old, with...), len(l.pieces), 1.25*l.cost())
	if ok && next.price() < l.price() {
		return next
	}
	return l
}

// pieces returns those that a move replaces.
func (m move) pieces() []*piece {
	if m.link != nil {
		return []*piece{m.link.a, m.link.b}
	}
	return []*piece{m.piece}
}

// nextMove returns the most promising move that has not been tried, and leaves the busy pieces alone.
func (s *search) nextMove(l layout, tried map[move]bool, busy []*piece) (best move, ok bool) {
	most := 0.0
	offer := func(m move, promise float64) {
		isBusy := func(p *piece) bool { return slices.Contains(busy, p) }
		if promise > most && !tried[m] && !slices.ContainsFunc(m.pieces(), isBusy) {
			best, most = m, promise
		}
	}
	for _, p := range l.pieces {
		offer(move{piece: p}, p.cost)
		if slices.ContainsFunc(p.fragments, func(f *fragment) bool { return f.body != p.fragments[0].body }) {
			offer(move{piece: p, byBody: true}, p.cost/2)
		}
	}
	s.estimate(l.links)
	for _, k := range l.links {
		// A pair that nearly makes one hull is likelier to have a better cut.
		if both := k.a.cost + k.b.cost; both > 0 {
			offer(move{link: k}, 1.2*both*math.Sqrt(math.Sqrt(min(1, 4*both/k.cost))))
		}
	}
	return best, most > 0
}

// play returns the pieces that a move makes, which may be none.
func (s *search) play(m move) []*piece {
	const mostGroups = 12
	switch {
	case m.link != nil:
		s.join(m.link)
		return s.splitLoosely(m.link.joined, border(m.link.a, m.link.b))
	case !m.byBody:
		return s.splitLoosely(m.piece)
	}
	if groups := s.clusters(m.piece.fragments, true); len(groups) <= mostGroups {
		return s.newPieces(groups)
	}
	return nil
}

// splitLoosely cuts a piece, and gives a stray bit of either half a piece of its own, to be joined elsewhere.
func (s *search) splitLoosely(p *piece, others ...convex.Plane) []*piece {
	const mostClusters = 3
	var groups [][]*fragment
	for _, side := range s.cutBest(p, others...) {
		if len(side) <= mostBodies {
			if clusters := s.clusters(side, false); len(clusters) <= mostClusters {
				groups = append(groups, clusters...)
				continue
			}
		}
		groups = append(groups, side)
	}
	return s.newPieces(groups)
}

// border returns the side of one piece that best parts it from another.
func border(a, b *piece) (best convex.Plane) {
	most := math.Inf(-1)
	for _, pair := range [2][2]*piece{{a, b}, {b, a}} {
		for _, side := range pair[0].sides {
			lowest := math.Inf(1)
			for _, corner := range pair[1].rough {
				if h := side.Height(vec.From32(corner)); h < lowest {
					lowest = h
				}
			}
			if lowest > most {
				best, most = side, lowest
			}
		}
	}
	return best
}
