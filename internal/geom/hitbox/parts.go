package hitbox

import (
	"math"

	"ksbuild/internal/geom/vec"
)

const (
	skinPoints = 1 << 15 // spread over the whole skin
	fewPoints  = 32      // a part with fewer gets its vertices too
)

// parts returns, by bone, points on the skin that it moves more than any other bone does.
// They are spread by area, so that dense detail counts for no more than it shows.
func (s *Skin) parts() [][]vec.V3 {
	parts := make([][]vec.V3, len(s.Bones))
	tally := make(tally, len(s.Bones))
	total := 0.0
	for _, t := range s.Triangles {
		total += s.area(t)
	}
	passed, count := 0.0, 0
	for _, t := range s.Triangles {
		passed += s.area(t)
		for ; float64(count)+0.5 < passed/total*skinPoints; count++ {
			blend := blendAt(count)
			if bone := tally.strongest(s, t, blend); bone != None {
				parts[bone] = append(parts[bone], s.pointOn(t, blend))
			}
		}
	}

	isSparse := make([]bool, len(parts))
	for bone, points := range parts {
		isSparse[bone] = len(points) < fewPoints
	}
	for i, vertex := range s.Vertices {
		bone := tally.strongest(s, [3]uint32{uint32(i)}, [3]float64{1})
		if bone != None && isSparse[bone] {
			parts[bone] = append(parts[bone], vertex)
		}
	}
	return parts
}

func (s *Skin) area(t [3]uint32) float64 {
	a, b, c := s.Vertices[t[0]], s.Vertices[t[1]], s.Vertices[t[2]]
	return float64(b.Sub(a).Cross(c.Sub(a)).Len() / 2)
}

func (s *Skin) pointOn(t [3]uint32, blend [3]float64) (p vec.V3) {
	for corner, vertex := range t {
		p = p.Add(s.Vertices[vertex].Scale(blend[corner]))
	}
	return p
}

// blendAt returns how much each corner of its triangle counts for the nth point. Half of the
// points are on a corner, since corners are what sticks out of a shape. The rest matter on a
// coarse mesh, where a limb has vertices only at its ends.
func blendAt(n int) (blend [3]float64) {
	// The steps are the powers of 1/1.2207, which fill a cube evenly (Roberts' sequence R3).
	u, v, choice := fraction(n, 0.8191725133961645), fraction(n, 0.6710436067037893), fraction(n, 0.5497004779019703)
	if choice < 0.5 {
		blend[int(choice*6)] = 1
		return blend
	}
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	return [3]float64{1 - u - v, u, v}
}

func fraction(n int, step float64) float64 {
	x := float64(float64(n) * step)
	return x - math.Floor(x)
}

// tally adds up weights by bone. It is all zeros between calls.
type tally []float64

// strongest returns the bone that moves a point of a triangle most, or None.
func (sums tally) strongest(s *Skin, t [3]uint32, blend [3]float64) int {
	for corner, vertex := range t {
		for _, w := range s.Weights[vertex] {
			sums[w.Bone] += float64(blend[corner] * float64(w.Share))
		}
	}
	best, most := None, 0.0
	for _, vertex := range t {
		for _, w := range s.Weights[vertex] {
			if sums[w.Bone] > most {
				best, most = int(w.Bone), sums[w.Bone]
			}
			sums[w.Bone] = 0
		}
	}
	return best
}

// bounds is a box along the axes.
type bounds struct{ lo, hi vec.V3 }

func boundsOf(lists ...[]vec.V3) bounds {
	far := vec.One.Scale(math.Inf(1))
	b := bounds{lo: far, hi: far.Neg()}
	for _, points := range lists {
		for _, p := range points {
			b = bounds{b.lo.Min(p), b.hi.Max(p)}
		}
	}
	return b
}

// size returns the longest side.
func (b bounds) size() float64 { return b.hi.Sub(b.lo).Largest() }

// gap returns the distance between two boxes.
func (b bounds) gap(other bounds) float64 {
	return b.lo.Sub(other.hi).Max(other.lo.Sub(b.hi)).Max(vec.V3{}).Len()
}
