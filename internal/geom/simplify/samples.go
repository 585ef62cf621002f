package simplify

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// samples are the source's vertices that have gone or moved since thinning. Each is in the list of a triangle near it.
type samples struct {
	all   []sample // by vertex
	first []int32  // by triangle
	share float64  // of the tolerance, which a sample may use
}

type sample struct {
	distSq float64 // to its owner
	owner  int32   // a triangle, or none while the vertex has never left its place
	next   int32
}

// placement is where a sample goes if a collapse is made.
type placement struct {
	distSq        float64
	sample, owner int32
}

func newSamples(s *source) samples {
	all := make([]sample, len(s.Vertices))
	for v := range all {
		all[v].owner = none
	}
	first := make([]int32, len(s.Triangles))
	for t := range first {
		first[t] = none
	}
	return samples{all: all, first: first, share: sampleShare}
}

// move empties the lists of some triangles, and makes the placements.
func (s *samples) move(emptied []int32, placements []placement) {
	for _, t := range emptied {
		s.first[t] = none
	}
	for _, p := range placements {
		s.all[p.sample] = sample{distSq: p.distSq, owner: p.owner, next: s.first[p.owner]}
		s.first[p.owner] = p.sample
	}
}

// placeSamples finds a triangle of the trial for each sample that the collapse disturbs, and reports whether all are near.
func (s *simplifier) placeSamples() bool {
	t := &s.trial
	t.placements = t.placements[:0]
	limit := s.parts.limitAt(t.from) * s.samples.share
	limitSq := limit * limit
	guess := 0
	place := func(id int32) bool {
		var distSq float64
		guess, distSq = nearestOf(t.frames, s.source.Vertices[id].Sub(t.at), guess, limitSq)
		t.placements = append(t.placements, placement{distSq: distSq, sample: id, owner: t.changed[guess]})
		return distSq <= limitSq
	}
	if s.samples.all[t.from].owner == none && !place(int32(t.from)) {
		return false
	}
	if t.moves && s.samples.all[t.into].owner == none && !place(int32(t.into)) {
		return false
	}
	for _, triangles := range [2][]int32{t.removed, t.changed} {
		for _, owner := range triangles {
			for id := s.samples.first[owner]; id != none; id = s.samples.all[id].next {
				if !place(id) {
					return false
				}
			}
		}
	}
	return true
}

// sampleShare is how much of the tolerance a sample may use. The surface between samples can be a little further off.
const sampleShare = 0.95

// nearestOf returns a triangle that p lies over and is within the limit of, or else the nearest.
// It starts from a guess, since one sample is usually beside the last.
func nearestOf(frames []frame, p vec.V3, guess int, limitSq float64) (best int, bestSq float64) {
	i := guess
	for range frames {
		f := &frames[i]
		if u, v := p.Dot(f.toB), p.Dot(f.toC); u >= 0 && v >= 0 {
			if distSq := f.distSq(p); distSq <= limitSq {
				return i, distSq
			}
		}
		if i++; i == len(frames) {
			i = 0
		}
	}
	bestSq = math.Inf(1)
	for i := range frames {
		f := &frames[i]
		if height := p.Dot(f.normal); height*height >= bestSq {
			continue
		}
		if distSq := f.distSq(p); distSq < bestSq {
			best, bestSq = i, distSq
		}
	}
	return best, bestSq
}
