package voxel

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// maxFragments keeps a tile's fragments within 256 MiB.
const maxFragments = 1 << 24

// The axes of a vec.V3.
const (
	axisX = iota
	axisY
	axisZ
)

// fragment is the part of a triangle that is in one column of the field.
type fragment struct {
	bottom, top float32
	face        int32
	next        int32 // in the column, or none
}

// face is a triangle in the tile's space.
type face [3]vec.V3

// box is the one around a face. Those of all faces lie together, since they are searched.
type box struct{ loX, hiX, loZ, hiZ, loY, hiY float32 }

// distSq returns the square of a point's distance from the box, as seen from above.
func (b *box) distSq(p Point) float64 {
	beyond := func(x float64, lo, hi float32) float64 {
		switch {
		case x < float64(lo):
			return float64(lo) - x
		case x > float64(hi):
			return x - float64(hi)
		}
		return 0
	}
	off := Point{beyond(p.X, b.loX, b.hiX), beyond(p.Z, b.loZ, b.hiZ)}
	return off.dot(off)
}

// traits are what a face means to the agent.
type traits struct {
	solid      int32
	area       uint8
	isWalkable bool
}

// raster has every triangle in each column that it touches.
type raster struct {
	faces     []face
	boxes     []box    // by face
	traits    []traits // likewise
	fragments []fragment
	heads     []int32 // by column: its newest fragment, or none

	rowBottoms, rowTops []float64 // by X, for the piece at hand
}

// rasterise reports whether the fragments are within their limit.
func (b *Baker) rasterise() bool {
	b.fragments = b.fragments[:0]
	b.heads = resized(b.heads, b.width*b.width)
	fill(b.heads, none)
	b.rowBottoms = resized(b.rowBottoms, b.width)
	b.rowTops = resized(b.rowTops, b.width)

	const rounding = 1e-4 // a slope of just the agent's limit is one that it climbs
	_, leastCos := vec.SinCos(float64(b.Slope * (math.Pi / 180)))
	b.faces = resized(b.faces, len(b.in.Triangles))
	b.boxes = resized(b.boxes, len(b.faces))
	b.traits = resized(b.traits, len(b.faces))
	for i := range b.in.Triangles {
		b.setFace(i, leastCos-rounding)
		if len(b.fragments)+len(b.heads) > maxFragments {
			return false
		}
		b.addFace(int32(i))
	}
	return true
}

func (b *Baker) setFace(i int, leastCos float64) {
	t, f := &b.in.Triangles[i], &b.faces[i]
	perMetre := 1 / b.CellSize
	for k := range f {
		corner := &t.Corners[k]
		x, z := (float64(corner[0])-b.origin.X)*perMetre, (float64(corner[2])-b.origin.Z)*perMetre
		f[k] = vec.V3{X: x, Y: float64(corner[1]), Z: z}.Rounded() // so that its box is exact
	}
	around := &b.boxes[i]
	around.loX, around.hiX = rangeOf(float32(f[0].X), float32(f[1].X), float32(f[2].X))
	around.loY, around.hiY = rangeOf(float32(f[0].Y), float32(f[1].Y), float32(f[2].Y))
	around.loZ, around.hiZ = rangeOf(float32(f[0].Z), float32(f[1].Z), float32(f[2].Z))

	normal := f[1].Sub(f[0]).Cross(f[2].Sub(f[0]))
	normal.Y = float64(normal.Y * b.CellSize) // X and Z are in cells
	if t.TwoSided {
		normal.Y = math.Abs(normal.Y)
	}
	isWalkable := normal.Y > 0 && normal.Y*normal.Y >= leastCos*leastCos*normal.Dot(normal)
	b.traits[i] = traits{t.Solid, t.Area, isWalkable}
}

// rangeOf is min and max without their care for NaN, which takes longer than the rest of a small face.
func rangeOf(a, b, c float32) (lo, hi float32) {
	if b < a {
		a, b = b, a
	}
	if c < a {
		return c, b
	}
	if c > b {
		return a, c
	}
	return a, b
}

// cellsOver returns the first and the last cell of the field that a range touches. For none, the last is the lower.
func (b *Baker) cellsOver(lo, hi float64) (first, last int) {
	width := float64(b.width)
	if hi < 0 || lo >= width {
		return 0, -1
	}
	first, last = 0, b.width-1
	if lo > 0 {
		first = int(lo)
	}
	if hi < width {
		last = int(hi)
	}
	return first, last
}

func (b *Baker) addFace(i int32) {
	around := &b.boxes[i]
	firstX, lastX := b.cellsOver(float64(around.loX), float64(around.hiX))
	firstZ, lastZ := b.cellsOver(float64(around.loZ), float64(around.hiZ))
	if lastX < firstX || lastZ < firstZ {
		return
	}
	if around.hiX-float32(firstX) <= 1 && around.hiZ-float32(firstZ) <= 1 && around.loX >= 0 && around.loZ >= 0 {
		b.addFragment(firstZ*b.width+firstX, float64(around.loY), float64(around.hiY), i)
		return
	}

	// The face's corners from the least Z up. One long edge faces two short ones.
	low, middle, high := b.faces[i][0], b.faces[i][1], b.faces[i][2]
	if middle.Z < low.Z {
		low, middle = middle, low
	}
	if high.Z < middle.Z {
		middle, high = high, middle
	}
	if middle.Z < low.Z {
		low, middle = middle, low
	}
	long, lower, upper := newLine(low, high), newLine(low, middle), newLine(middle, high)
	// across returns the ends of the face's section at a Z, on the long edge and on a short one.
	across := func(z float64) (onLong, onShort rowPoint) {
		switch {
		case z <= low.Z:
			return lower.from, lower.from
		case z >= high.Z:
			return rowPoint{high.X, high.Y}, rowPoint{high.X, high.Y}
		case z < middle.Z:
			return long.at(z), lower.at(z)
		}
		return long.at(z), upper.at(z)
	}
	plane := b.planeOf(&b.faces[i])
	var corners [5]rowPoint // of the part in a row
	corners[0], corners[1] = across(float64(firstZ))
	for z := firstZ; z <= lastZ; z++ {
		count := 2
		if middle.Z >= float64(z) && middle.Z <= float64(z+1) {
			corners[2], count = upper.from, 3
		}
		onLong, onShort := across(float64(z + 1))
		corners[count], corners[count+1] = onShort, onLong
		b.addRow(corners[:count+2], z, i, &plane)
		corners[0], corners[1] = onLong, onShort
	}
}

// plane gives the heights of a gentle face over whole cells. Where the face covers only a part of one, that is too much by
// no more than the ground rises across it anyway.
type plane struct {
	isGentle   bool
	y          float64 // at the middle of the cell at 0, 0
	perX, perZ float64
	spread     float64 // from the middle of a cell to its highest corner
}

func (b *Baker) planeOf(f *face) (p plane) {
	normal := f[1].Sub(f[0]).Cross(f[2].Sub(f[0]))
	if !(math.Abs(normal.X)+math.Abs(normal.Z) < math.Abs(normal.Y)*b.CellSize) {
		return p
	}
	p = plane{isGentle: true, perX: -normal.X / normal.Y, perZ: -normal.Z / normal.Y}
	p.y = f[0].Y + float64(p.perX*(0.5-f[0].X)) + float64(p.perZ*(0.5-f[0].Z))
	p.spread = float64((math.Abs(p.perX) + math.Abs(p.perZ)) / 2)
	return p
}

// rowPoint is a point without its Z.
type rowPoint struct{ x, y float64 }

// line is an edge of a face, along Z.
type line struct {
	from, slope rowPoint
	fromZ       float64
}

func newLine(from, to vec.V3) line {
	perZ := 1 / (to.Z - from.Z)
	return line{rowPoint{from.X, from.Y}, rowPoint{(to.X - from.X) * perZ, (to.Y - from.Y) * perZ}, from.Z}
}

func (l *line) at(z float64) rowPoint {
	z -= l.fromZ
	return rowPoint{l.from.x + float64(l.slope.x*z), l.from.y + float64(l.slope.y*z)}
}

// addRow adds the fragments of a piece that lies within one row. A convex piece is at its lowest and its highest
// on its edges, so those are walked. To cut it up cell by cell would cost several times as much.
func (b *Baker) addRow(corners []rowPoint, z int, face int32, p *plane) {
	lo, hi := corners[0], corners[0]
	for _, corner := range corners[1:] {
		if corner.x < lo.x {
			lo.x = corner.x
		} else if corner.x > hi.x {
			hi.x = corner.x
		}
		if corner.y < lo.y {
			lo.y = corner.y
		} else if corner.y > hi.y {
			hi.y = corner.y
		}
	}
	const level = 0.002 // m; a piece that is no higher counts as high as that in every cell
	first, last := b.cellsOver(lo.x, hi.x)
	isInOneCell := lo.x >= float64(first) && hi.x <= float64(first+1)
	if isInOneCell {
		last = first
	}
	if hi.y-lo.y <= level || isInOneCell {
		for x := first; x <= last; x++ {
			b.addFragment(z*b.width+x, lo.y, hi.y, face)
		}
		return
	}

	if p.isGentle {
		y := p.y + float64(p.perX*float64(first)) + float64(p.perZ*float64(z))
		for x := first; x <= last; x, y = x+1, y+p.perX {
			bottom, top := y-p.spread, y+p.spread
			if bottom < lo.y {
				bottom = lo.y
			}
			if top > hi.y {
				top = hi.y
			}
			b.addFragment(z*b.width+x, bottom, top, face)
		}
		return
	}

	for x := first; x <= last; x++ {
		b.rowBottoms[x], b.rowTops[x] = hi.y, lo.y
	}
	from := corners[len(corners)-1]
	for _, to := range corners {
		b.walkEdge(from, to)
		from = to
	}
	for x := first; x <= last; x++ {
		b.addFragment(z*b.width+x, b.rowBottoms[x], b.rowTops[x], face)
	}
}

// walkEdge widens the row's heights by an edge's first corner, and by where the edge passes from cell to cell.
func (b *Baker) walkEdge(from, to rowPoint) {
	width := float64(b.width)
	if from.x >= 0 && from.x < width {
		b.widen(int(from.x), from.y)
	}
	if from.x > to.x {
		from, to = to, from
	}
	first, last := b.cellsOver(from.x, to.x)
	if last < first || first == last && from.x >= 0 && to.x < width {
		return
	}
	slope := (to.y - from.y) / (to.x - from.x)
	heightAt := func(x int) float64 { return from.y + float64(slope*(float64(x)-from.x)) }
	if from.x < 0 {
		b.widen(first, heightAt(first))
	}
	for x := first + 1; x <= last; x++ {
		y := heightAt(x)
		b.widen(x-1, y)
		b.widen(x, y)
	}
	if to.x >= width {
		b.widen(last, heightAt(last+1))
	}
}

func (r *raster) widen(x int, y float64) {
	if y < r.rowBottoms[x] {
		r.rowBottoms[x] = y
	}
	if y > r.rowTops[x] {
		r.rowTops[x] = y
	}
}

func (r *raster) addFragment(column int, bottom, top float64, face int32) {
	r.fragments = append(r.fragments, fragment{float32(bottom), float32(top), face, r.heads[column]})
	r.heads[column] = int32(len(r.fragments) - 1)
}
