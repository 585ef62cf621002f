// Package fracture shatters a mesh into Voronoi cells, and closes it first if it is open. The same
// mesh and options give the same bytes on every platform. docs/fracture.md has the method.
package fracture

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/vec"
)

// MaxPieces is the most fragments that Shatter makes.
const MaxPieces = 4096

// Why a mesh cannot be shattered. Shatter's errors wrap these. A flat sheet
// is the only open mesh that is refused, and its error wraps both.
var (
	ErrOpen     = errors.New("the mesh is not closed")
	ErrNoVolume = errors.New("the mesh has no volume")
)

// Mesh is a surface. Normals and UVs are empty, or have an entry for each vertex.
type Mesh struct {
	Vertices  [][3]float32
	Normals   [][3]float32
	UVs       [][2]float32
	Triangles [][3]uint32 // counter-clockwise, seen from outside
	// Inner is how many triangles, at the end of the list, were made by a cut or to close a hole.
	Inner int
}

// Options says how to shatter.
type Options struct {
	Pieces int // from 1 to MaxPieces
	Seed   uint64
	// Hit, unless nil, is a point in the mesh's space. Fragments are smaller near it.
	Hit *[3]float32
}

// Fragment is what lies in one cell, in the space of the source. It is closed once
// equal positions are welded, and has normals and UVs if the source does.
type Fragment struct {
	Mesh
	Volume float64
	Center [3]float64 // of mass
}

// Shatter returns opts.Pieces fragments, or fewer if some are too small for float32.
// Their shapes do not depend on normals and UVs. An open mesh has its holes capped and its
// sheets thickened; the single fragment of Pieces: 1 is that mesh. It is safe for concurrent use.
func Shatter(m *Mesh, opts Options) ([]Fragment, error) {
	if opts.Pieces < 1 || opts.Pieces > MaxPieces {
		return nil, fmt.Errorf("the number of pieces must be from 1 to %d, and is %d", MaxPieces, opts.Pieces)
	}
	if opts.Hit != nil && !vec.From32(*opts.Hit).Fits32() {
		return nil, errors.New("the hit position is not finite")
	}
	src, err := newSource(m)
	if err != nil {
		return nil, err
	}
	sites := src.sites(opts)
	c := newCutter(src)
	out, others := make([]Fragment, 0, len(sites)), make([]neighbour, 0, len(sites))
	for i, site := range sites {
		others = others[:0]
		for j, other := range sites {
			if j != i {
				others = append(others, neighbour{other, other.Sub(site).Len()})
			}
		}
		slices.SortStableFunc(others, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
		f := Fragment{Mesh: c.cell(site, others)}
		if f.Volume, f.Center = f.measure(); f.Volume > 0 {
			out = append(out, f)
		}
	}
	if len(out) == 0 {
		return nil, ErrNoVolume
	}
	return out, nil
}

// Volume returns the volume of a closed mesh. Where shells overlap, each counts.
func (m *Mesh) Volume() float64 {
	volume, _ := m.measure()
	return volume
}

func (m *Mesh) measure() (volume float64, center [3]float64) {
	if len(m.Triangles) == 0 {
		return 0, center
	}
	origin, moment := vec.From32(m.Vertices[m.Triangles[0][0]]), vec.V3{}
	for _, t := range m.Triangles {
		a, b, c := vec.From32(m.Vertices[t[0]]).Sub(origin), vec.From32(m.Vertices[t[1]]).Sub(origin), vec.From32(m.Vertices[t[2]]).Sub(origin)
		six := a.Dot(b.Cross(c))
		volume, moment = volume+six, moment.Add(a.Add(b).Add(c).Scale(six))
	}
	if volume != 0 {
		origin = origin.Add(moment.Scale(0.25 / volume))
	}
	return volume / 6, origin.To64()
}

// Islands returns the positions of each connected part of a valid mesh. A cell can
// hold several parts of a concave source, and one hull would fill the gaps between them.
func (m *Mesh) Islands() [][][3]float32 {
	points, triangles := weld(m)
	var out [][][3]float32
	labels, count := disjoint.OfTriangles(len(points), triangles).Labels()
	out = slices.Grow(out, count)[:count]
	for i, p := range points {
		out[labels[i]] = append(out[labels[i]], p.To32())
	}
	return out
}

// check reports what makes m unusable as a list of triangles.
func (m *Mesh) check() error {
	n := len(m.Vertices)
	switch {
	case n > math.MaxInt32/8 || len(m.Triangles) > math.MaxInt32/8:
		return errors.New("the mesh is too large")
	case len(m.Normals) != 0 && len(m.Normals) != n, len(m.UVs) != 0 && len(m.UVs) != n:
		return fmt.Errorf("the mesh has %d vertices, %d normals and %d UVs", n, len(m.Normals), len(m.UVs))
	case m.Inner < 0 || m.Inner > len(m.Triangles):
		return fmt.Errorf("the mesh has %d triangles, so %d cannot be inner ones", len(m.Triangles), m.Inner)
	}
	for i, t := range m.Triangles {
		if top := max(t[0], t[1], t[2]); int64(top) >= int64(n) {
			return fmt.Errorf("triangle %d uses vertex %d, and the mesh has %d", i, top, n)
		}
	}
	return nil
}
