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
type face struct {
	corners    [3]vec.V3
	lo, hi     vec.V3
	solid      int32
	area       uint8
	isWalkable bool
}

// raster has every triangle in each column that it touches.
type raster struct {
	faces     []face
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
	for i := range b.in.Triangles {
		b.setFace(&b.faces[i], &b.in.Triangles[i], leastCos-rounding)
		if len(b.fragments)+len(b.heads) > maxFragments {
			return false
		}
		b.addFace(int32(i))
	}
	return true
}

func (b *Baker) setFace(f *face, t *Triangle, leastCos float64) {
	first := vec.From32(t.Corners[0])
	normal := vec.From32(t.Corners[1]).Sub(first).Cross(vec.From32(t.Corners[2]).Sub(first))
	if t.TwoSided {
		normal.Y = math.Abs(normal.Y)
	}
	f.isWalkable = normal.Y > 0 && normal.Y >= leastCos*normal.Len()
	f.solid, f.area = t.Solid, t.Area
	for k := range f.corners {
		f.corners[k] = b.inCells(t.Corners[k])
	}
	f.lo = f.corners[0].Min(f.corners[1]).Min(f.corners[2])
	f.hi = f.corners[0].Max(f.corners[1]).Max(f.corners[2])
}

// cellsOver returns the first and the last cell of the field that a range touches. For none, the last is the lower.
func (b *Baker) cellsOver(lo, hi float64) (first, last int) {
	if hi < 0 || lo >= float64(b.width) {
		return 0, -1
	}
	return int(max(lo, 0)), int(min(hi, float64(b.width-1)))
}

func (b *Baker) addFace(i int32) {
	f := &b.faces[i]
	firstX, lastX := b.cellsOver(f.lo.X, f.hi.X)
	firstZ, lastZ := b.cellsOver(f.lo.Z, f.hi.Z)
	if lastX < firstX || lastZ < firstZ {
		return
	}
	var pieces [3]piece
	row, rest, next := &pieces[0], &pieces[1], &pieces[2]
	rest.setTriangle(f.corners[0], f.corners[1], f.corners[2])
	if f.lo.Z < 0 {
		rest.split(axisZ, 0, row, next)
		rest, next = next, rest
	}
	for z := firstZ; z <= lastZ; z++ {
		if f.hi.Z <= float64(z+1) {
			b.addRow(rest, z, i)
			break
		}
		rest.split(axisZ, float64(z+1), row, next)
		rest, next = next, rest
		b.addRow(row, z, i)
	}
}

// addRow adds the fragments of a piece that lies within one row. A convex piece is at its lowest and its highest
// on its edges, so those are walked. To cut it up cell by cell would cost several times as much.
func (b *Baker) addRow(p *piece, z int, face int32) {
	if p.count == 0 {
		return
	}
	lo, hi := p.corners[0], p.corners[0]
	for _, corner := range p.corners[1:p.count] {
		lo.X, hi.X = min(lo.X, corner.X), max(hi.X, corner.X)
		lo.Y, hi.Y = min(lo.Y, corner.Y), max(hi.Y, corner.Y)
	}
	first, last := b.cellsOver(lo.X, hi.X)
	isInOneCell := lo.X >= float64(first) && hi.X <= float64(first+1)
	if lo.Y == hi.Y || isInOneCell {
		for x := first; x <= last; x++ {
			b.addFragment(z*b.width+x, lo.Y, hi.Y, face)
		}
		return
	}

	for x := first; x <= last; x++ {
		b.rowBottoms[x], b.rowTops[x] = hi.Y, lo.Y
	}
	from := p.corners[p.count-1]
	for _, to := range p.corners[:p.count] {
		b.walkEdge(from, to)
		from = to
	}
	for x := first; x <= last; x++ {
		b.addFragment(z*b.width+x, b.rowBottoms[x], b.rowTops[x], face)
	}
}

// walkEdge widens the row's heights by an edge's first corner, and by where the edge passes from cell to cell.
func (b *Baker) walkEdge(from, to vec.V3) {
	if from.X >= 0 && from.X < float64(b.width) {
		b.widen(int(from.X), from.Y)
	}
	if from.X > to.X {
		from, to = to, from
	}
	if to.X < 0 || from.X >= float64(b.width) {
		return
	}
	first := 0
	if from.X >= 0 {
		first = int(from.X) + 1
	}
	slope := (to.Y - from.Y) / (to.X - from.X)
	for x, last := first, int(min(to.X, float64(b.width))); x <= last; x++ {
		y := from.Y + float64(slope*(float64(x)-from.X))
		if x > 0 {
			b.widen(x-1, y)
		}
		if x < b.width {
			b.widen(x, y)
		}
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
