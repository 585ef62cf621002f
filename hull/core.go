package hull

import "math"

const (
	manyPoints = 2048 // with fewer, finding the core costs more than it saves
	maxColumns = 128  // along each axis
)

// core is a region that holds no corner of the hull. Most points of a filled cloud
// are in it, and one lookup spares each of them its tests against many planes.
//
// The box is divided into columns along Z. If each of the four quadrants around a
// column has a point at least as high as p, and one at least as low, then a p in
// that column lies in the hull of those eight. Only comparisons decide this, and
// rounding keeps the columns in order, so it is exact.
type core struct {
	x, y, perX, perY float64 // the first column's corner, and columns in a unit of length
	side             int
	inside           []span // by column
	found, reach     []span // scratch: the heights in each column, and in a quadrant of it
}

type span struct{ lo, hi float32 }

// find makes c the core of points, which have a volume.
func (c *core) find(points []point, b *box) {
	c.side = min(int(math.Sqrt(float64(len(points)))/4), maxColumns)
	most := float64(c.side) - 0.001 // keeps the far side of the box in the last column
	c.x, c.y, c.perX, c.perY = b.lo.X, b.lo.Y, most/(b.hi.X-b.lo.X), most/(b.hi.Y-b.lo.Y)
	c.found, c.inside, c.reach = resize(c.found, c.side*c.side), resize(c.inside, c.side*c.side), resize(c.reach, c.side)
	for i := range c.found {
		c.found[i], c.inside[i] = nothing, span{nothing.hi, nothing.lo}
	}
	// Any of the points will do, and more than a few for each column add little.
	for i, stride := 0, len(points)/(4*len(c.found)); i < len(points); i += stride {
		p := &points[i]
		s := &c.found[c.column(p)]
		s.lo, s.hi = min(s.lo, p[2]), max(s.hi, p[2])
	}
	last := c.side - 1
	c.narrow(0, c.side, 1)
	c.narrow(last, c.side, -1)
	c.narrow(last*c.side, -c.side, 1)
	c.narrow(last*c.side+last, -c.side, -1)
}

var nothing = span{float32(math.Inf(1)), float32(math.Inf(-1))}

// narrow limits each column to the heights found in its quadrant towards one corner of the grid.
func (c *core) narrow(corner, toNextRow, toNext int) {
	for i := range c.reach {
		c.reach[i] = nothing
	}
	for row := range c.side {
		before := nothing // in this row
		for i, reach := range c.reach {
			at := corner + row*toNextRow + i*toNext
			c.inside[at] = span{max(c.inside[at].lo, reach.lo), min(c.inside[at].hi, reach.hi)}
			c.reach[i], before = reach.with(before), before.with(c.found[at])
		}
	}
}

func (s span) with(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

func (c *core) column(p *point) int {
	return int((float64(p[0])-c.x)*c.perX)*c.side + int((float64(p[1])-c.y)*c.perY)
}

// eachOutside visits the points that are not in the core, in runs.
func (c *core) eachOutside(points []point, visit func([]point)) {
	start := 0
	for i := range points {
		p := &points[i]
		if s := &c.inside[c.column(p)]; p[2] >= s.lo && p[2] <= s.hi {
			if start < i {
				visit(points[start:i])
			}
			start = i + 1
		}
	}
	visit(points[start:])
}
