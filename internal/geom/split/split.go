// Package split divides a solid into a few convex hulls. docs/concave.md has the method and its sources.
package split

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"ksbuild/hull"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
)

// Workers runs numbered work, as parallel.Workers does.
type Workers interface {
	Each(n int, do func(i int))
}

// Options says how close and how simple the result must be.
type Options struct {
	Tolerance   float64
	MaxParts    int // at least 1
	MaxVertices int // of each hull; 0 for no limit
	Workers     Workers
}

// Result is hulls that together contain the solid, apart from what their vertex limit cuts off.
type Result struct {
	Hulls []*hull.Hull
	// Error is a bound on the distance between the hulls and the solid, both ways.
	Error float64
}

type search struct {
	*solid.Solid
	workers     Workers
	maxVertices int
	// snap is how near a plane a point counts as on it, and so the error at which the search stops. It
	// is well above the rounding of a corner, since the plane of a small face is tilted by that.
	snap       float64
	unitVolume float64 // the diagonal, cubed

	vertices [][3]int32 // by face: numbers that are equal for equal corners
	scratch  sync.Pool  // of a zeroed int32 for each of those numbers
	widths   []float64  // by face; see flatWidths
	whole    *piece
}

func newSearch(of *solid.Solid, opts Options) *search {
	s := &search{
		Solid:       of,
		workers:     opts.Workers,
		maxVertices: opts.MaxVertices,
		snap:        float64(2e-5*of.Diagonal) + float64(2*of.Noise),
		unitVolume:  of.Diagonal * of.Diagonal * of.Diagonal,
		vertices:    make([][3]int32, len(of.Faces)),
		widths:      flatWidths(of),
	}
	numbers := make(map[vec.V3]int32, len(of.Faces)/2)
	for i := range of.Faces {
		for k, corner := range of.Faces[i].Corners {
			if _, ok := numbers[corner]; !ok {
				numbers[corner] = int32(len(numbers))
			}
			s.vertices[i][k] = numbers[corner]
		}
	}
	count := len(numbers)
	s.scratch.New = func() any { return new(make([]int32, count)) }
	s.whole = s.newPiece(s.bodies()...)
	return s
}

// Run divides a solid. The result has the fewest parts that are found to be within the
// tolerance or, if none are, as many as the limit allows. It does not depend on the workers.
func Run(of *solid.Solid, opts Options) Result {
	s := newSearch(of, opts)
	best, count := s.firstWithin(opts.Tolerance, opts.MaxParts)
	exact, isFound := best.layout, best.isExact()
	if isFound {
		exact = s.mergeExact(exact)
	} else {
		// A few more parts are a small price for no error at all: for a flat floor, and for the smallest window.
		exact, isFound = s.exact(min(count+3+count/4, opts.MaxParts))
	}
	if isFound {
		// On a large mesh, what counts as exact can be more than a tight tolerance.
		if p := s.prove(exact, math.Inf(1)); p.bound <= max(best.bound, opts.Tolerance) {
			best = p
		}
	}

	result := Result{Error: best.bound}
	for _, p := range best.pieces {
		result.Hulls = append(result.Hulls, p.hull)
	}
	slices.SortStableFunc(result.Hulls, func(a, b *hull.Hull) int { return cmp.Compare(b.Volume(), a.Volume()) })
	return result
}

// firstWithin returns the first layout that is within a tolerance, or else the closest,
// and the count that it has come to.
func (s *search) firstWithin(tolerance float64, maxParts int) (proven, int) {
	var tried []layout
	for count, l := range s.layouts() {
		if p := s.prove(l, tolerance); p.bound <= tolerance {
			return p, count
		}
		tried = append(tried, l)
		// If nothing can be cut any further, the counts run on ahead of the pieces.
		if count == maxParts || l.isExact() || count > 2*len(l.pieces)+8 {
			break
		}
	}
	return s.useUp(s.closest(tried), maxParts), maxParts
}
