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

// improve tries so many moves on the costliest pieces, and keeps those that
// lower the cost. A move that adds pieces pays for them by joining others.
func (s *search) improve(l layout, moves int) layout {
	tried := map[move]bool{}
	for range moves {
		m, ok := s.nextMove(l, tried)
		if !ok {
			break
		}
		tried[m] = true
		old, with := s.play(m)
		if len(with) == 0 {
			continue
		}
		next, ok := s.mergeDown(s.replace(l, old, with...), len(l.pieces), l.cost())
		if ok && next.cost() < l.cost() {
			l = next
		}
	}
	return l
}

func (s *search) nextMove(l layout, tried map[move]bool) (best move, ok bool) {
	most := 0.0
	offer := func(m move, promise float64) {
		if promise > most && !tried[m] {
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

// play returns the pieces that a move removes, and those that it adds. It may add none.
func (s *search) play(m move) (old, with []*piece) {
	switch {
	case m.byBody:
		const mostGroups = 12
		if groups := s.clusters(m.piece.fragments, true); len(groups) <= mostGroups {
			with = s.newPieces(groups)
		}
		return []*piece{m.piece}, with
	case m.piece != nil:
		return []*piece{m.piece}, s.splitLoosely(m.piece)
	}
	s.join(m.link)
	return []*piece{m.link.a, m.link.b}, s.splitLoosely(m.link.joined, border(m.link.a, m.link.b))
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
