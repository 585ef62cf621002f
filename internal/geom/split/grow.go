package split

import (
	"cmp"
	"slices"
	"sync"

	"ksbuild/internal/geom/vec"
)

// strategy is a way to choose a cut.
type strategy int

const (
	alongFaces strategy = iota // suits what is built
	byTrial                    // suits what is round
	strategies
)

// A mesh of up to mostBodies starts with a piece for each. One with more, such as a
// bush, is halved by position until no more than fewBodies are together.
const (
	mostBodies = 96
	fewBodies  = 4
)

// grow returns the pieces after so many cuts, each of the costliest piece. Pieces remember
// their halves, so more cuts cost only the difference. Taking loose parts apart is no cut.
func (s *search) grow(way strategy, cuts int) []*piece {
	pieces := []*piece{s.whole}
	final := map[*piece]bool{}
	for mostPieces := mostBodies + 3*cuts; cuts > 0 && len(pieces) < mostPieces; {
		costliest := -1
		for i, p := range pieces {
			if !p.isExact && !final[p] && (costliest < 0 || p.cost > pieces[costliest].cost) {
				costliest = i
			}
		}
		if costliest < 0 {
			break
		}
		p := pieces[costliest]
		halves := s.divide(p, way)
		if len(halves) == 0 {
			final[p] = true
		} else {
			pieces = append(slices.Delete(pieces, costliest, costliest+1), halves...)
		}
		if p != s.whole || len(p.fragments) == 1 {
			cuts--
		}
	}
	return pieces
}

// division is the result of one step of a strategy.
type division struct {
	once   sync.Once
	pieces []*piece
}

// divide returns the pieces that one step of a strategy makes of p, or none.
func (s *search) divide(p *piece, way strategy) []*piece {
	if len(p.fragments) > 1 {
		way = alongFaces // they share this step
	}
	d := &p.halves[way]
	d.once.Do(func() { d.pieces = s.newPieces(s.groupsOf(p, way)) })
	return d.pieces
}

func (s *search) groupsOf(p *piece, way strategy) [][]*fragment {
	switch {
	case len(p.fragments) > mostBodies, len(p.fragments) > fewBodies && p != s.whole:
		return halveByPosition(p)
	case len(p.fragments) > 1:
		return oneEach(p.fragments)
	case way == alongFaces:
		return oneEach(slices.Concat(s.cutAlongFaces(p)...))
	}
	return oneEach(slices.Concat(s.cutBest(p)...))
}

func oneEach(fragments []*fragment) [][]*fragment { return slices.Collect(slices.Chunk(fragments, 1)) }

func halveByPosition(p *piece) [][]*fragment {
	axis := axesOf(p)[0]
	position := func(f *fragment) float64 { return vec.V3.Dot(f.lo.Add(f.hi), axis) }
	sorted := slices.SortedStableFunc(slices.Values(p.fragments), func(a, b *fragment) int {
		return cmp.Compare(position(a), position(b))
	})
	half := len(sorted) / 2
	return [][]*fragment{sorted[:half:half], sorted[half:]}
}
