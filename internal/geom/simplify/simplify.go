// Package simplify removes triangles from a mesh, and proves how far the result is from it.
//
// It collapses edges in the order of their quadric error (Garland and Heckbert, "Surface Simplification Using Quadric
// Error Metrics", 1997), for as long as the source's vertices stay near. That test is quick, and misses what happens
// between vertices. A proof for each collapse would cost several times the collapse, so the result is proved once,
// and collapses are undone wherever the proof fails. docs/simplify.md has the guarantees.
package simplify

import (
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// Version changes whenever the same input may give another result. It belongs in cache keys.
const Version = 4

// Options says how far a mesh may change.
type Options struct {
	// Tolerance is the greatest distance between the two surfaces, in metres. Nothing changes unless it is positive.
	Tolerance float64
	// Locked is by vertex, and may be nil. These vertices stay exactly where they are, and an edge between two of them
	// on an open border stays an edge.
	Locked  []bool
	Workers *parallel.Workers
}

// Mesh returns m with fewer triangles, and a bound of at most the tolerance: no point of either surface is further
// than that from the other. The vertices of m are finite, and welded by position. It is not changed.
func Mesh(m *surface.Mesh, opts Options) (out *surface.Mesh, bound float64) {
	w := newMesh(m)
	if !(opts.Tolerance > 0) || len(m.Triangles) == 0 {
		return w.result(), 0
	}
	s := newSimplifier(w, opts)
	s.collapseAll()
	if len(s.history) > 0 {
		bound = newProof(s, opts.Workers).establish()
	}
	return w.result(), bound
}

// simplifier is a mesh, and what decides which of its edges may collapse.
type simplifier struct {
	*mesh
	tolerance float64
	// noise is the distance that rounding to float32 explains, in metres. Points within it of a line are on it.
	noise float64

	roles    []role      // by vertex
	along    [][2]uint32 // by vertex on a border or seam: its neighbours there in the source
	quadrics []quadric   // by vertex
	parts    parts
	faces    flatFaces
	samples  samples
	schedule schedule
	trial    trial
}

func newSimplifier(m *mesh, opts Options) *simplifier {
	var extent vec.V3
	for _, p := range m.source.Vertices {
		if far := p.Abs(); far.X > extent.X || far.Y > extent.Y || far.Z > extent.Z {
			extent = extent.Max(far)
		}
	}
	reach := extent.Largest()
	s := &simplifier{mesh: m}
	// No two points are further apart than four times the reach, and a finite tolerance can be squared.
	s.tolerance = min(opts.Tolerance, max(4*reach, 1))
	s.noise = min(reach/(1<<22), s.tolerance/2)
	s.assignRoles(opts.Locked)
	s.faces = findFlatFaces(m.source, s.tolerance, extent)
	s.parts = findParts(m.source, s.tolerance)
	s.quadrics = sourceQuadrics(m.source)
	s.samples = newSamples(m.source)
	return s
}
