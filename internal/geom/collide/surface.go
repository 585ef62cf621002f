package collide

import (
	"math"

	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
)

// triangle has its corners counter-clockwise from its front.
type triangle struct {
	corners [3][3]float32
	index   int32
}

// surface is the triangles of a mesh, or those that a heightfield implies.
type surface struct {
	tree      *raytree.Tree
	triangles []triangle // in the tree's order
	grid      *grid
	// twoSided, unless nil, says by index which triangles block from behind too.
	twoSided []bool
}

// leafBuffer has room for the triangles of one leaf of a heightfield.
type leafBuffer [2 * blockSide * blockSide]triangle

// leaf returns the triangles at some places of the tree.
func (s *surface) leaf(first, end int, buffer *leafBuffer) []triangle {
	if s.grid == nil {
		return s.triangles[first:end]
	}
	return s.grid.triangles(int(s.tree.Order[first]), buffer)
}

func (s *surface) blocksFromBehind(t *triangle) bool { return s.twoSided != nil && s.twoSided[t.index] }

// Mesh returns a surface of triangles. twoSided is nil, or says which block from behind too.
func Mesh(vertices [][3]float32, faces [][3]uint32, twoSided []bool) Shape {
	const leafSize = 3
	s := &surface{twoSided: twoSided, triangles: make([]triangle, len(faces))}
	s.tree = raytree.New(len(faces), leafSize, func(i int) raytree.Box {
		f := &faces[i]
		bounds := raytree.Box{Lo: vertices[f[0]], Hi: vertices[f[0]]}
		bounds.Add(&raytree.Box{Lo: vertices[f[1]], Hi: vertices[f[1]]})
		bounds.Add(&raytree.Box{Lo: vertices[f[2]], Hi: vertices[f[2]]})
		return bounds
	})
	for place, i := range s.tree.Order {
		f := &faces[i]
		s.triangles[place] = triangle{[3][3]float32{vertices[f[0]], vertices[f[1]], vertices[f[2]]}, i}
	}
	shape := Shape{kind: triangles, points: vertices, surface: s}
	shape.lo, shape.hi = vec.Bounds(vertices)
	return shape
}

// blockSide is how many cells a leaf of a heightfield has along each side.
const blockSide = 2

// grid is a heightfield, as the published format lays one out.
type grid struct {
	xs, zs       []float32
	samples      []uint16
	bottom, rise float64 // the height of a sample of 0, and what each step adds
	blocksAcross int
}

// Heightfield returns the surface over samples that are spread evenly over a size, in rows of some columns.
func Heightfield(samples []uint16, columns int, size vec.V3, twoSided []bool) Shape {
	spread := func(count int, length float64) []float32 {
		at := make([]float32, count)
		for i := range at {
			at[i] = float32((float64(i)/float64(count-1) - 0.5) * length)
		}
		return at
	}
	blocks := func(samples int) int { return (samples - 2 + blockSide) / blockSide }
	rows := len(samples) / columns
	g := &grid{
		xs: spread(columns, size.X), zs: spread(rows, size.Z), samples: samples,
		bottom: -size.Y / 2, rise: size.Y / math.MaxUint16, blocksAcross: blocks(columns),
	}
	s := &surface{grid: g, twoSided: twoSided, tree: raytree.NewGrid(g.blocksAcross, blocks(rows), g.bounds)}
	return Shape{kind: triangles, lo: size.Scale(-0.5), hi: size.Scale(0.5), surface: s}
}

// span returns the first and the last column and row of a block's samples.
func (g *grid) span(block int) (x, z, lastX, lastZ int) {
	x, z = block%g.blocksAcross*blockSide, block/g.blocksAcross*blockSide
	return x, z, min(x+blockSide, len(g.xs)-1), min(z+blockSide, len(g.zs)-1)
}

func (g *grid) height(sample uint16) float32 {
	return float32(g.bottom + float64(g.rise*float64(sample)))
}

func (g *grid) point(x, z int) [3]float32 {
	return [3]float32{g.xs[x], g.height(g.samples[z*len(g.xs)+x]), g.zs[z]}
}

func (g *grid) bounds(block int) raytree.Box {
	firstX, firstZ, lastX, lastZ := g.span(block)
	lowest, highest := uint16(math.MaxUint16), uint16(0)
	for z := firstZ; z <= lastZ; z++ {
		for _, sample := range g.samples[z*len(g.xs):][firstX : lastX+1] {
			lowest, highest = min(lowest, sample), max(highest, sample)
		}
	}
	return raytree.Box{
		Lo: [3]float32{g.xs[firstX], g.height(lowest), g.zs[firstZ]},
		Hi: [3]float32{g.xs[lastX], g.height(highest), g.zs[lastZ]},
	}
}

func (g *grid) triangles(block int, buffer *leafBuffer) []triangle {
	firstX, firstZ, lastX, lastZ := g.span(block)
	out := buffer[:0]
	for z := firstZ; z < lastZ; z++ {
		for x := firstX; x < lastX; x++ {
			here, across, index := g.point(x, z), g.point(x+1, z+1), int32(2*(z*(len(g.xs)-1)+x))
			out = append(out,
				triangle{[3][3]float32{here, g.point(x, z+1), across}, index},
				triangle{[3][3]float32{here, across, g.point(x+1, z)}, index + 1})
		}
	}
	return out
}
