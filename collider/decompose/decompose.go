// Package decompose approximates a mesh by a few convex hulls, keeping its
// holes and hollows open. docs/concave.md has the method and its sources.
package decompose

import (
	"cmp"
	"errors"
	"fmt"

	"ksbuild/hull"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/split"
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

// Build returns hulls that together contain a mesh: the fewest that it finds within the
// tolerance, or else as many as the limit allows. It takes a few more if they are exact.
// A tighter tolerance or a higher limit never gives a larger error. The mesh may be open,
// self-intersecting, non-manifold or in many shells. A hull of a flat part is left
// flat, as with hull.Options.KeepFlat. The result is the same on every machine
// and with any number of workers.
func Build(vertices [][3]float32, triangles [][3]uint32, opts Options) ([]*hull.Hull, error) {
	if !(opts.Tolerance >= 0) || opts.MaxParts < 0 {
		return nil, fmt.Errorf("the tolerance %g or the part limit %d is negative", opts.Tolerance, opts.MaxParts)
	}
	if opts.MaxVertices != 0 && opts.MaxVertices < 4 {
		return nil, fmt.Errorf("the vertex limit must be at least 4, not %d", opts.MaxVertices)
	}
	if err := check(vertices, triangles); err != nil {
		return nil, err
	}
	mesh := solid.New(vertices, triangles)
	if mesh == nil {
		return nil, ErrEmpty
	}
	return split.Run(mesh, split.Options{
		Tolerance:   cmp.Or(opts.Tolerance, 0.01*mesh.Diagonal),
		MaxParts:    cmp.Or(opts.MaxParts, 16),
		MaxVertices: opts.MaxVertices,
		Workers:     parallel.OrAllCores(opts.Workers),
	}).Hulls, nil
}

func check(vertices [][3]float32, triangles [][3]uint32) error {
	for i, t := range triangles {
		for _, v := range t {
			if int64(v) >= int64(len(vertices)) {
				return fmt.Errorf("triangle %d names vertex %d, but there are only %d", i, v, len(vertices))
			}
			if !vec.From32(vertices[v]).Fits32() {
				return fmt.Errorf("vertex %d: %w", v, hull.ErrNotFinite)
			}
		}
	}
	return nil
}
