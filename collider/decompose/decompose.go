// Package decompose approximates a mesh by a few convex hulls, keeping its
// holes and hollows open. docs/concave.md has the method and its sources.
package decompose

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// Workers is a budget of goroutines that a caller shares among all its work.
type Workers interface {
	// Each calls do once for every number below n, on any goroutines, and returns when all
	// calls have. It may be called concurrently and from within do, so it must not wait for
	// a free worker.
	Each(n int, do func(i int))
}

// Options says how close and how simple the result must be.
type Options struct {
	// Tolerance is how far a hull may reach from the mesh, in the mesh's units.
	// 0 means 1% of its diagonal. MaxParts wins where the two conflict.
	Tolerance float64
	// MaxParts is the most hulls to return; 0 means 16.
	MaxParts int
	// MaxVertices is the limit for each hull, as in hull.Options.
	MaxVertices int
	// Workers runs the search. Nil uses every core.
	Workers Workers
}

// ErrEmpty means that no triangle has an area.
var ErrEmpty = errors.New("the mesh has no surface")

// Build returns hulls that together contain a mesh's surface. The mesh may be open,
// self-intersecting, non-manifold or in many shells. A hull of a flat part is left
// flat, as with hull.Options.KeepFlat. The result is the same on every machine
// and with any number of workers.
func Build(vertices [][3]float32, triangles [][3]uint32, opts Options) ([]*hull.Hull, error) {
	if !(opts.Tolerance >= 0) || opts.MaxParts < 0 {
		return nil, fmt.Errorf("the tolerance %g or the part limit %d is negative", opts.Tolerance, opts.MaxParts)
	}
	s, whole, err := newSolver(vertices, triangles)
	if err != nil {
		return nil, err
	}
	s.workers = parallel.OrAllCores(opts.Workers)
	s.tolerance, s.maxParts = cmp.Or(opts.Tolerance/s.size, 0.01), cmp.Or(opts.MaxParts, 16)
	pieces := s.solve(whole)
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(b.volume, a.volume) })
	hulls, errs := make([]*hull.Hull, len(pieces)), make([]error, len(pieces))
	s.workers.Each(len(pieces), func(i int) {
		points := make([][3]float32, len(pieces[i].points))
		for j, p := range pieces[i].points {
			points[j] = s.original(p)
		}
		hulls[i], errs[i] = hull.Build(points, hull.Options{MaxVertices: opts.MaxVertices, KeepFlat: true})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return hulls, nil
}

// solver works on the mesh moved to the origin and scaled to a diagonal of 1.
type solver struct {
	points []vec.V3 // the mesh's welded vertices, then those that cuts have made
	given  [][3]float32
	center vec.V3
	size   float64

	field     *field
	axes      [3]vec.V3
	tolerance float64
	maxParts  int
	workers   Workers

	marks  []int32 // scratch, by point
	merges map[[2]*piece]*fit
}

func (s *solver) original(point int32) [3]float32 {
	if int(point) < len(s.given) {
		return s.given[point]
	}
	return s.points[point].Scale(s.size).Add(s.center).To32()
}

func newSolver(vertices [][3]float32, triangles [][3]uint32) (*solver, *piece, error) {
	s := &solver{merges: map[[2]*piece]*fit{}}
	welded := make(map[[3]float32]int32, len(vertices))
	lo, hi := vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))
	var faces []face
	for i, t := range triangles {
		var p [3]vec.V3
		for k, v := range t {
			if int64(v) >= int64(len(vertices)) {
				return nil, nil, fmt.Errorf("triangle %d names vertex %d, but there are only %d", i, v, len(vertices))
			}
			if p[k] = vec.From32(vertices[v]); !p[k].Fits32() {
				return nil, nil, fmt.Errorf("vertex %d: %w", v, hull.ErrNotFinite)
			}
		}
		if p[1].Sub(p[0]).Cross(p[2].Sub(p[0])) == (vec.V3{}) {
			continue
		}
		var f face
		for k, v := range t {
			index, ok := welded[vertices[v]]
			if !ok {
				index, s.given = int32(len(s.given)), append(s.given, vertices[v])
				welded[vertices[v]], lo, hi = index, lo.Min(p[k]), hi.Max(p[k])
			}
			f[k] = index
		}
		faces = append(faces, f)
	}
	if faces == nil {
		return nil, nil, ErrEmpty
	}
	s.center, s.size = lo.Add(hi).Scale(0.5), hi.Sub(lo).Len()
	for _, v := range s.given {
		s.points = append(s.points, vec.From32(v).Sub(s.center).Scale(1/s.size))
	}
	s.field, s.axes = newField(s.points, faces, hi.Sub(lo).Scale(1/s.size)), s.mainAxes(faces)
	whole := s.newPiece(faces, nil)
	whole.solid = s.field.samples(3000)
	return s, whole, nil
}

// mainAxes returns the frame that most of a built object's surface is square to, else the mesh's own.
func (s *solver) mainAxes(faces []face) [3]vec.V3 {
	var normals []vec.V3 // as long as their triangles are large
	for _, f := range faces {
		normals = append(normals, s.normal(f))
	}
	slices.SortStableFunc(normals, func(a, b vec.V3) int { return cmp.Compare(b.Dot(b), a.Dot(a)) })
	normals = normals[:min(len(normals), 128)]
	square := func(axes [3]vec.V3) (area float64) {
		for _, n := range normals {
			if max(math.Abs(n.Dot(axes[0])), math.Abs(n.Dot(axes[1])), math.Abs(n.Dot(axes[2]))) > 0.999*n.Len() {
				area += n.Len()
			}
		}
		return area
	}
	best := [3]vec.V3{{X: 1}, {Y: 1}, {Z: 1}}
	most := square(best)
	for i, a := range normals[:min(len(normals), 24)] {
		for _, b := range normals[i+1 : min(len(normals), 24)] {
			if x, y := a.Unit(), b.Unit(); math.Abs(x.Dot(y)) < 0.01 {
				z := x.Cross(y).Unit()
				if axes := [3]vec.V3{x, z.Cross(x), z}; square(axes) > 1.05*most {
					best, most = axes, square(axes)
				}
			}
		}
	}
	return best
}
