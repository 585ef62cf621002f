// Package terrain finds the height grid in a mesh, and turns it into 16-bit heightfields. docs/terrain.md has the method.
package terrain

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/surface"
)

// Version changes whenever the same input may give another result. It belongs in cache keys.
const Version = 1

// defaultLeastCells is 16 by 16. Fewer cells save under 9 kB, which is not worth a shape and a seam.
const defaultLeastCells = 256

// ErrNoGrid is the error, or is wrapped in it, when a mesh has no grid of the least size at any tolerance.
var ErrNoGrid = errors.New("seen from above, it is not a regular grid")

// Options says which grids to take.
type Options struct {
	// Tolerance is the greatest distance between the mesh and the terrain, in metres.
	Tolerance float64
	// LeastCells is the size of the smallest rectangle that is worth a field. Zero means 256, and 1 takes any grid.
	LeastCells int
}

// Terrain is a mesh as heightfields and triangles.
type Terrain struct {
	// Fields do not overlap, and have the same rotation, Size.Y and Center.Y. The largest is first.
	Fields []Field
	// Rest is what no field covers, or nil. Where it meets a field, its vertices are that field's samples.
	Rest *surface.Mesh
	// Error is a bound: no point of the mesh or of the terrain is further from the other.
	Error float64
}

// Find returns the terrain in m, or says why it has none. The vertices of m are finite. It is not changed.
// Time and memory follow the number of triangles, however far apart they are.
func Find(m *surface.Mesh, opts Options) (*Terrain, error) {
	least := opts.LeastCells
	if least <= 0 {
		least = defaultLeastCells
	}
	if len(m.Triangles)/2 < least {
		return nil, ErrNoGrid
	}
	l, ok := findLattice(m, least, opts.Tolerance)
	if !ok {
		return nil, ErrNoGrid
	}
	g := newGrid(m, l)
	errs := g.cellErrors()
	rectangles := cover(g.cells, least, func(c int) bool { return errs[c] <= opts.Tolerance })
	if len(rectangles) == 0 {
		return nil, g.explain(errs, least, opts.Tolerance)
	}
	t := g.build(rectangles, opts.Tolerance)
	if !(t.Error <= opts.Tolerance) {
		off := inMillimetres(t.Error)
		return nil, fmt.Errorf("it is a grid, but so far from the origin that a heightfield would be %s off", off)
	}
	return t, nil
}

// explain says why no rectangle of cells is within the tolerance.
func (g *grid) explain(errs []float64, least int, tolerance float64) error {
	if len(cover(g.cells, least, func(int) bool { return true })) == 0 {
		if len(g.cells) < least {
			return ErrNoGrid
		}
		return fmt.Errorf("%w with %d cells in one rectangle", ErrNoGrid, least)
	}
	worst, flipped, bad := 0.0, 0, 0
	for c, e := range errs {
		if e <= tolerance {
			continue
		}
		bad++
		if g.cells[c].isFlipped {
			flipped++
		}
		if !math.IsInf(e, 1) {
			worst = max(worst, e)
		}
	}
	cause := "its vertices are not evenly spaced"
	switch {
	case slices.Min(errs) > tolerance && g.rounding() > tolerance/2:
		cause = "it is too large, or too far from the origin"
	case g.heights.step() > tolerance:
		cause = fmt.Sprintf("its heights span %.0f m, which is too much for 16 bits", g.heights.size)
	case flipped*4 > bad*3:
		cause = "its squares are not all cut along the same diagonal"
	}
	if worst == 0 {
		return fmt.Errorf("it is a grid, but %s", cause)
	}
	return fmt.Errorf("it is a grid, but %s: a heightfield would be up to %s off, and the tolerance is %s",
		cause, inMillimetres(worst), inMillimetres(tolerance))
}

func inMillimetres(metres float64) string { return fmt.Sprintf("%.4g mm", metres*1000) }
