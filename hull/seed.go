package hull

import (
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/exact"
	"ksbuild/internal/geom/vec"
)

type box struct{ lo, hi vec.V3 }

// seed is the first simplex: 1, 2, 3 or 4 points for input that is a point, a
// line, a plane or a solid.
type seed struct {
	points [4]point
	count  int
	box    box // of all the input
}

// findSeed checks the points, sets the builder's space and returns a large simplex.
func (b *builder) findSeed(points []point) (seed, error) {
	ends, err := extremes(points)
	if err != nil {
		return seed{}, err
	}
	lo := widen(&point{ends[0][0], ends[2][1], ends[4][2]})
	hi := widen(&point{ends[1][0], ends[3][1], ends[5][2]})
	b.space = exact.NewSpace(lo, hi)
	size, axis := hi.Sub(lo), 0
	for size.At(axis) != size.Largest() {
		axis++
	}
	s := seed{points: [4]point{ends[2*axis], ends[2*axis+1]}, count: 1, box: box{lo, hi}}
	if lo == hi {
		return s, nil
	}
	// Rounded distances choose well, and exact tests have the last word.
	p := &s.points
	origin := widen(&p[0])
	along := widen(&p[1]).Sub(origin)
	stride := 1 + len(points)/256
	p[2] = argmax(points, stride, func(q vec.V3) float64 {
		n := along.Cross(q.Sub(origin))
		return n.Dot(n)
	})
	for i := 0; offPlaneAxis(p) < 0; i++ {
		if i == len(points) {
			s.count = 2
			return s, nil
		}
		p[2] = points[i]
	}
	normal := along.Cross(widen(&p[2]).Sub(origin))
	p[3] = argmax(points, stride, func(q vec.V3) float64 { return math.Abs(normal.Dot(q.Sub(origin))) })
	for i := 0; !s.orient(); i++ {
		if i == len(points) {
			s.count = 3
			return s, nil
		}
		p[3] = points[i]
	}
	s.count = 4
	return s, nil
}

// orient puts the fourth point below the others, and reports false if it is coplanar.
func (s *seed) orient() bool {
	p := &s.points
	side := exact.Orient(&p[0], &p[1], &p[2], &p[3])
	if side > 0 {
		p[0], p[1] = p[1], p[0]
	}
	return side != 0
}

func argmax(points []point, stride int, score func(vec.V3) float64) point {
	best, top := 0, math.Inf(-1)
	for i := 0; i < len(points); i += stride {
		if s := score(widen(&points[i])); s > top {
			best, top = i, s
		}
	}
	return points[best]
}

// extremes returns the first lowest and first highest point on each axis.
func extremes(points []point) (ends [6]point, err error) {
	for i := range ends {
		ends[i] = points[0]
	}
	for i := range points {
		p := &points[i]
		// A NaN fails every comparison, so this also finds those.
		if p[0] >= ends[0][0] && p[0] <= ends[1][0] && p[1] >= ends[2][1] && p[1] <= ends[3][1] &&
			p[2] >= ends[4][2] && p[2] <= ends[5][2] && i > 0 {
			continue
		}
		for axis, x := range p {
			switch {
			case x-x != 0:
				return ends, fmt.Errorf("point %d is %v: %w", i, *p, ErrNotFinite)
			case x < ends[2*axis][axis]:
				ends[2*axis] = *p
			case x > ends[2*axis+1][axis]:
				ends[2*axis+1] = *p
			}
		}
	}
	return ends, nil
}

// offPlaneAxis returns an axis that leads out of the plane of the first three
// points, or -1 if they are collinear.
func offPlaneAxis(p *[4]point) int {
	for axis := range 3 {
		if q := stepAlong(p[0], axis); exact.Orient(&p[0], &p[1], &p[2], &q) != 0 {
			return axis
		}
	}
	return -1
}

// stepAlong moves p along an axis, towards zero so that it cannot overflow, and
// by at least its own distance from zero so that the step is not rounded away.
func stepAlong(p point, axis int) point {
	x := p[axis]
	p[axis] = float32(math.Copysign(float64(max(1, x, -x)), float64(-x)))
	return p
}

// outline returns the corners of input with no volume, sorted.
func (b *builder) outline(points []point, s seed) (*Hull, error) {
	if s.count < 3 {
		corners := make([]point, s.count)
		for i := range corners {
			corners[i] = widen(&s.points[i]).To32()
		}
		slices.SortFunc(corners, compare)
		return &Hull{Vertices: corners}, nil
	}
	// The corners of a polygon are those of any pyramid over it.
	apex := stepAlong(s.points[0], offPlaneAxis(&s.points))
	h, err := b.exact(append(slices.Clip(points), apex))
	if err != nil {
		return nil, err
	}
	return &Hull{Vertices: slices.DeleteFunc(h.Vertices, func(p point) bool { return p == apex })}, nil
}
