package terrain

import (
	"math"
	"math/bits"
	"slices"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// grid is the cells of a lattice that a mesh fills. They are a sorted list and not a table, since a few cells that are
// far apart would make a table of any size.
type grid struct {
	mesh    *surface.Mesh
	lattice lattice
	nodes   []node // by vertex
	cells   []cell // row by row

	heights heightRange
	postOf  []int32 // by vertex: its place in posts, or none if it is no cell's corner
	posts   []post
}

const none = -1

// cell is two triangles that fill a cell of the lattice.
type cell struct {
	node                // of its first corner
	corners   [4]uint32 // the vertices at (i, j), (i+1, j), (i, j+1) and (i+1, j+1)
	triangles [2]uint32 // the one with the third corner first, unless it is flipped
	isFlipped bool      // whether the diagonal joins the second corner to the third
}

// post is the one height that a field can have at a node.
type post struct {
	sample    uint16
	isInField bool
	at        vec.V3
}

// order sorts nodes row by row.
func (n node) order() uint32 {
	return uint32(int(n.j)-math.MinInt16)<<16 | uint32(int(n.i)-math.MinInt16)
}

func newGrid(m *surface.Mesh, l lattice) *grid {
	g := &grid{mesh: m, lattice: l, nodes: make([]node, len(m.Vertices))}
	for v, p := range m.Vertices {
		g.nodes[v] = l.nodeOf(p)
	}
	keys := make([]uint64, 0, len(m.Triangles))
	for t := range uint32(len(m.Triangles)) {
		if h, ok := g.halfOf(t); ok {
			keys = append(keys, uint64(h.order())<<32|uint64(t))
		}
	}
	slices.Sort(keys)
	g.cells = make([]cell, 0, len(keys)/2)
	var halves []half
	for n, key := range keys {
		// Floors above each other may share a cell. More than a few are not worth the square of their number.
		const mostHalves = 16
		if h, _ := g.halfOf(uint32(key)); len(halves) < mostHalves {
			halves = append(halves, h)
		}
		if n+1 == len(keys) || keys[n+1]>>32 != key>>32 {
			g.addLowest(halves)
			halves = halves[:0]
		}
	}
	return g
}

// half is a triangle that faces up and has three of a cell's corners.
type half struct {
	node
	triangle uint32
	corners  [4]uint32
	missing  int // the corner that it lacks
}

func (g *grid) halfOf(triangle uint32) (h half, ok bool) {
	vertices := &g.mesh.Triangles[triangle]
	a, b, c := g.nodes[vertices[0]], g.nodes[vertices[1]], g.nodes[vertices[2]]
	h = half{node: node{min(a.i, b.i, c.i), min(a.j, b.j, c.j)}, triangle: triangle}
	if h.node == offLattice {
		return h, false
	}
	var present uint8
	for _, v := range vertices {
		di, dj := int(g.nodes[v].i)-int(h.i), int(g.nodes[v].j)-int(h.j)
		if di > 1 || dj > 1 {
			return h, false
		}
		h.corners[di+2*dj] = v
		present |= 1 << (di + 2*dj)
	}
	h.missing = bits.TrailingZeros8(^present)
	facesUp := (b.j-a.j)*(c.i-a.i) > (b.i-a.i)*(c.j-a.j)
	return h, facesUp
}

// addLowest adds the lowest cell that two of the halves make. The ground is under the bridges.
func (g *grid) addLowest(halves []half) {
	var best cell
	lowest := math.Inf(1)
	for _, a := range halves {
		for _, b := range halves {
			if a.missing > 1 || a.missing+b.missing != 3 {
				continue
			}
			c := cell{node: a.node, corners: a.corners, triangles: [2]uint32{a.triangle, b.triangle}}
			c.isFlipped = a.missing == 0
			c.corners[a.missing] = b.corners[a.missing]
			b.corners[b.missing] = a.corners[b.missing]
			if y := g.mesh.Vertices[c.corners[0]].Y; c.corners == b.corners && y < lowest {
				best, lowest = c, y
			}
		}
	}
	if !math.IsInf(lowest, 1) {
		g.cells = append(g.cells, best)
	}
}

// setPosts gives each node the height of the first corner there. Primitives that were compressed one by one have two
// vertices at a node, a little apart.
func (g *grid) setPosts() {
	lo, hi := math.Inf(1), math.Inf(-1)
	g.postOf = slices.Repeat([]int32{none}, len(g.mesh.Vertices))
	g.posts = make([]post, 0, len(g.cells)*9/8)
	numbers := make(map[node]int32, cap(g.posts))
	for c := range g.cells {
		for _, v := range &g.cells[c].corners {
			if g.postOf[v] != none {
				continue
			}
			n := g.nodes[v]
			number, ok := numbers[n]
			if !ok {
				at := g.lattice.point(float64(n.i), float64(n.j))
				at.Y = g.mesh.Vertices[v].Y
				lo, hi = min(lo, at.Y), max(hi, at.Y)
				number = int32(len(g.posts))
				numbers[n] = number
				g.posts = append(g.posts, post{at: at})
			}
			g.postOf[v] = number
		}
	}
	g.heights = newHeightRange(lo, hi)
	for i := range g.posts {
		p := &g.posts[i]
		p.sample = g.heights.sample(p.at.Y)
		p.at.Y = g.heights.height(p.sample)
	}
}

// span returns the greatest distance of a post from the world's Y axis, and a length that no field's diagonal exceeds.
func (g *grid) span() (reach, length float64) {
	if len(g.posts) == 0 {
		return 0, 0
	}
	lo, hi := g.posts[0].at, g.posts[0].at
	for i := range g.posts {
		lo, hi = lo.Min(g.posts[i].at), hi.Max(g.posts[i].at)
	}
	return fromAbove(lo.Abs().Max(hi.Abs())).Len(), fromAbove(hi.Sub(lo)).Len()
}

// rounding returns how far a sample may move when a field's centre, size and rotation become float32.
func (g *grid) rounding() float64 {
	reach, length := g.span()
	return float64(reach/(1<<24)) + float64(length/(1<<21))
}

// cellErrors returns, by cell, a bound on the distance between its triangles and those that a field would have.
func (g *grid) cellErrors() []float64 {
	g.setPosts()
	rounding := g.rounding()
	errs := make([]float64, len(g.cells))
	for c := range g.cells {
		var samples [4]vec.V3
		for k, v := range &g.cells[c].corners {
			samples[k] = g.posts[g.postOf[v]].at
		}
		errs[c] = g.cellError(&g.cells[c], &samples) + rounding
	}
	return errs
}

// cellError bounds the distance between a cell and a field's cell with the given corners. No point of a triangle moves
// further than its corners do, and the two ways to cut a cell differ most at its centre.
func (g *grid) cellError(c *cell, samples *[4]vec.V3) float64 {
	movedSq := 0.0
	for k, v := range &c.corners {
		d := samples[k].Sub(g.mesh.Vertices[v])
		movedSq = max(movedSq, d.Dot(d))
	}
	moved := math.Sqrt(movedSq)
	if !c.isFlipped {
		return moved
	}
	if g.mesh.Labels[c.triangles[0]] != g.mesh.Labels[c.triangles[1]] {
		return math.Inf(1) // the border between two surfaces would cross the cell the other way
	}
	twist := samples[0].Y + samples[3].Y - samples[1].Y - samples[2].Y
	return moved + float64(math.Abs(twist)/2)
}
