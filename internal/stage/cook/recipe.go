package cook

import (
	"errors"
	"math"
	"slices"

	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/simplify"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/terrain"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

const (
	// longestEdge is in metres. Characters sink or rise by 10 to 30 cm on triangles of a kilometre, and not on these.
	longestEdge = 100
	// mostEdgesAcross keeps a mesh the size of a country from being split into millions of triangles.
	mostEdgesAcross = 256
	// leastTerrainTriangles is the size from which a grid is taken for terrain. A smaller one is a tile, and is joined.
	leastTerrainTriangles = 512
)

// recipe is what to do with a mesh. With the mesh, it decides the result.
type recipe struct {
	Terrain terrainWish
	// OnlySheets takes the second side from the faces of closed shells, where nothing can get behind them.
	OnlySheets bool
	Simplify   bool // and mend
	Subdivide  bool
	Tolerance  float64
}

type terrainWish uint8

const (
	noTerrain terrainWish = iota
	terrainIfGrid
	terrainAsked
)

// frame is how an instance places a mesh, as far as that can change the result.
type frame struct {
	Scale vec.V3
	// Upright is the quarter turns that take the mesh's most upright axis to +Y.
	Upright vec.M3
}

func (f frame) transform() vec.Affine { return vec.Affine{M: f.Upright.Scaled(f.Scale)} }

// stretch is the largest scale, rounded up to four steps an octave so that a small edit keeps a result.
func (f frame) stretch() float64 {
	fraction, exponent := math.Frexp(f.Scale.Largest())
	return math.Ldexp(math.Ceil(fraction*8)/8, exponent)
}

// cookedMesh is the result of a recipe.
type cookedMesh struct {
	Mesh   *surface.Mesh // nil if Fields cover it all
	Fields []terrain.Field
	// Framed says that they are under the frame's transform, and so serve only that frame.
	// Otherwise Mesh is in the source's space, and serves every smaller scale too.
	Framed bool
	Error  float64 // in metres
	// Refusal, unless empty, says why the mesh is not what the recipe asked for.
	Refusal string
}

// cook follows the recipe.
func (r recipe) cook(source *surface.Mesh, f frame, workers *parallel.Workers) cookedMesh {
	scaled := source.Transformed(f.transform())
	if r.Simplify && roundingOf(scaled) > r.Tolerance/4 {
		return cookedMesh{Mesh: r.withSides(source), Refusal: "its vertices are too far from its origin for float32 to keep the tolerance"}
	}
	ground, refusal := r.findTerrain(scaled)
	if ground != nil {
		return r.finishTerrain(ground, workers)
	}
	out := cookedMesh{Refusal: refusal}
	if r.Simplify && r.Terrain != terrainAsked {
		out.Mesh, out.Error = r.mendAndSimplify(source, f.stretch(), workers)
	} else {
		out.Mesh = r.withSides(source)
	}
	if r.Subdivide && out.Mesh.LongestEdge()*f.Scale.Largest() > longestEdge {
		out.Mesh = subdivided(out.Mesh.Transformed(f.transform()))
		out.Framed = true
	}
	return out
}

// findTerrain returns the mesh as terrain, or else why it is none if a designer would want to know.
func (r recipe) findTerrain(m *surface.Mesh) (_ *terrain.Terrain, refusal string) {
	opts := terrain.Options{Tolerance: r.Tolerance}
	switch lo, hi := m.Bounds(); {
	case r.Terrain == terrainAsked:
		opts.LeastCells = 1
	case r.Terrain == noTerrain, len(m.Triangles) < leastTerrainTriangles:
		return nil, ""
	case hi.Y-lo.Y <= r.Tolerance: // a flat floor comes to a few triangles
		return nil, ""
	}
	oneSided := &surface.Mesh{Vertices: m.Vertices, Triangles: m.Triangles, Labels: withoutSecondSides(m.Labels)}
	ground, err := terrain.Find(oneSided, opts)
	if err == nil || errors.Is(err, terrain.ErrNoGrid) && r.Terrain != terrainAsked {
		return ground, ""
	}
	return nil, "it is no heightfield: " + err.Error()
}

func (r recipe) finishTerrain(ground *terrain.Terrain, workers *parallel.Workers) cookedMesh {
	out := cookedMesh{Mesh: ground.Rest, Fields: ground.Fields, Framed: true, Error: ground.Error}
	if out.Mesh != nil && r.Simplify {
		// The fields' own error is no measure of the rest's, but it is a bound on it.
		out.Mesh, out.Error = simplified(out.Mesh, nil, ground.Error, r.Tolerance, workers)
	}
	return out
}

func (r recipe) mendAndSimplify(source *surface.Mesh, stretch float64, workers *parallel.Workers) (*surface.Mesh, float64) {
	evenly := func(scale float64) vec.Affine { return vec.Affine{M: vec.Diagonal(vec.One.Scale(scale))} }
	mended, moved := r.mend(source.Transformed(evenly(stretch)))
	out, bound := simplified(mended, nil, moved, r.Tolerance, workers)
	return out.Transformed(evenly(1 / stretch)), bound
}

// mend gives a mesh its sides, and joins its shells.
func (r recipe) mend(m *surface.Mesh) (_ *surface.Mesh, moved float64) {
	mended, moved := join.Mend(r.shells(m), r.Tolerance)
	if len(mended.Triangles) == 0 { // it was smaller than what is taken for rounding
		return m, 0
	}
	return mended, moved
}

// shells returns a mesh's shells, with the sides that they are to have.
func (r recipe) shells(m *surface.Mesh) []surface.Shell {
	shells := m.Shells()
	for _, shell := range shells {
		if r.OnlySheets && !shell.Open {
			shell.Mesh.Labels = withoutSecondSides(shell.Mesh.Labels)
		}
	}
	return shells
}

func (r recipe) withSides(m *surface.Mesh) *surface.Mesh {
	if !r.OnlySheets {
		return m
	}
	out := &surface.Mesh{}
	for _, shell := range r.shells(m) {
		out.Append(shell.Mesh)
	}
	return out
}

func withoutSecondSides(labels []int32) []int32 {
	labels = slices.Clone(labels)
	for i := range labels {
		labels[i] &^= twoSidedBit
	}
	return labels
}

// simplified spends what is left of the tolerance on a mesh that has moved so far. It returns the whole distance.
func simplified(m *surface.Mesh, locked []bool, moved, tolerance float64, workers *parallel.Workers) (*surface.Mesh, float64) {
	moved += roundingOf(m)
	budget := join.Budget(moved, tolerance)
	if budget <= 0 {
		return m, moved
	}
	out, bound := simplify.Mesh(m, simplify.Options{Tolerance: budget, Locked: locked, Workers: workers})
	return out, moved + bound
}

func subdivided(m *surface.Mesh) *surface.Mesh {
	lo, hi := m.Bounds()
	return m.Subdivided(max(longestEdge, hi.Sub(lo).Len()/mostEdgesAcross))
}
