package decompose

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// solve cuts the mesh into too many pieces, merges the cheapest pairs, and then
// trades and moves cuts. Merging undoes the early cuts that were made blind.
func (s *solver) solve(whole *piece) []*piece {
	pieces := []*piece{whole}
	if whole.worst <= s.tolerance || s.maxParts == 1 {
		return pieces
	}
	pieces = s.shells(whole, 4*s.maxParts)
	for range s.maxParts * 7 / 4 {
		pieces, _ = s.splitWorst(pieces)
	}
	pieces = s.mergeDown(pieces)
	tried := map[[2]*piece]bool{}
	for range s.maxParts * 5 / 4 {
		if !slices.ContainsFunc(pieces, s.tooFar) {
			break
		}
		pieces = s.improve(pieces, tried)
	}
	return s.mergeDown(pieces)
}

func (s *solver) tooFar(p *piece) bool { return p.worst > s.tolerance }

func total(pieces []*piece) (cost float64) {
	for _, p := range pieces {
		cost += p.price()
	}
	return cost
}

// replace returns a copy of pieces with some in place of others.
func replace(pieces, old, with []*piece) []*piece {
	return append(slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return slices.Contains(old, p) }), with...)
}

func (s *solver) splitWorst(pieces []*piece) (_ []*piece, ok bool) {
	var worst *piece
	for _, p := range pieces {
		if s.tooFar(p) && !p.final && (worst == nil || p.cost > worst.cost) {
			worst = p
		}
	}
	if worst == nil {
		return pieces, false
	}
	halves := s.split(worst)
	if worst.final = halves == nil; worst.final {
		return pieces, true
	}
	return replace(pieces, []*piece{worst}, append(s.shells(halves[0], 8), s.shells(halves[1], 8)...)), true
}

// gap returns the distance between two pieces' boxes.
func gap(a, b *piece) float64 { return a.lo.Sub(b.hi).Max(b.lo.Sub(a.hi)).Max(vec.V3{}).Len() }

// pairs measures the joint hull of each two pieces that are near each other, and returns those pairs.
func (s *solver) pairs(pieces []*piece) (pairs [][2]*piece) {
	for reach := 0.02; pairs == nil && len(pieces) > 1; reach *= 2 {
		for i, a := range pieces {
			for _, b := range pieces[:i] {
				if gap(a, b) <= reach {
					pairs = append(pairs, [2]*piece{b, a})
				}
			}
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(pairs), func(pair [2]*piece) bool { return s.merges[pair] != nil })
	fits := make([]fit, len(fresh))
	s.workers.Each(len(fresh), func(i int) {
		fits[i] = s.measure(thin(slices.Concat(fresh[i][0].hull.Vertices, fresh[i][1].hull.Vertices), 2*trialPoints), nil)
	})
	for i, pair := range fresh {
		fits[i].hull, s.merges[pair] = nil, &fits[i]
	}
	return pairs
}

// price adds a charge for volume to the cost. Hulls that grow into the solid cost nothing else, and would overlap.
func (f *fit) price() float64 { return f.cost + float64(1e-6*f.volume) }

// loss is what merging a pair adds to the price.
func (s *solver) loss(pair [2]*piece) float64 {
	return s.merges[pair].price() - pair[0].price() - pair[1].price()
}

// mergeDown merges pieces until they are few enough, and then as long as the tolerance allows.
func (s *solver) mergeDown(pieces []*piece) []*piece {
	for {
		var best [2]*piece
		least := math.Inf(1)
		for _, pair := range s.pairs(pieces) {
			if loss := s.loss(pair); loss < least && (len(pieces) > s.maxParts || s.merges[pair].worst <= s.tolerance) {
				best, least = pair, loss
			}
		}
		if best[0] == nil {
			return pieces
		}
		pieces = replace(pieces, best[:], []*piece{s.join(best[0], best[1])})
	}
}

// improve makes one attempt on the costliest pieces, and keeps the result if it is better. It cuts a
// piece and merges elsewhere or, once that has been tried, cuts it anew together with a neighbour.
func (s *solver) improve(pieces []*piece, tried map[[2]*piece]bool) []*piece {
	var chosen [2]*piece
	promise := 0.0
	for _, p := range pieces {
		if s.tooFar(p) && !tried[[2]*piece{p}] && p.cost > promise {
			chosen, promise = [2]*piece{p}, p.cost
		}
	}
	for _, pair := range s.pairs(pieces) {
		// A pair that nearly makes one hull is likelier to have a better cut.
		both := pair[0].cost + pair[1].cost
		if chance := float64(0.6*both) * math.Sqrt(math.Sqrt(min(1, 4*both/s.merges[pair].cost))); !tried[pair] && chance > promise {
			chosen, promise = pair, chance
		}
	}
	if tried[chosen] = true; chosen[0] == nil {
		return pieces
	}
	target := chosen[0]
	if chosen[1] != nil {
		target = s.join(chosen[0], chosen[1])
	}
	halves := s.split(target)
	if halves == nil {
		return pieces
	}
	next := s.mergeDown(replace(pieces, chosen[:], append(s.shells(halves[0], 4), s.shells(halves[1], 4)...)))
	if total(next) < total(pieces) {
		return next
	}
	return pieces
}
