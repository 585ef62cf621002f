package voxel

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// dropSpacing is how far apart the drops along a ledge are, in the agent's radii.
const dropSpacing = 5

// dropReach returns how far from its start a drop may land, in metres. The wall below a ledge may lean out.
func (s *Settings) dropReach() float64 { return float64(3*s.Radius) + float64(2*s.CellSize) }

// addDrops adds links for the places where the agent can walk off a ledge, and lands within its limit.
func (b *Baker) addDrops(tile *tileset.Tile) {
	if b.Drop <= b.step && !b.Balances {
		return
	}
	for _, p := range tile.Polygons {
		for i, beyond := range p.Beyond {
			if beyond == tileset.Wall {
				from, to := tile.Vertices[p.Corners[i]], tile.Vertices[p.Corners[(i+1)%len(p.Corners)]]
				b.addDropsAlong(tile, b.inCells(from), b.inCells(to))
			}
		}
	}
}

// addDropsAlong tries an edge at every radius, so that it finds a window or a gap in a railing.
func (b *Baker) addDropsAlong(tile *tileset.Tile, from, to vec.V3) {
	along := flat(to).sub(flat(from))
	outward := Point{-along.Z, along.X}.scale(1 / along.length())
	tries := math.Ceil(along.length() / b.radius)
	for i := 0.5; i < tries; i++ {
		start := from.Add(to.Sub(from).Scale(i / tries))
		if b.hasDropNear(tile, start, outward) || !b.isOverLedge(flat(start), outward, start.Y) {
			continue
		}
		for _, reach := range [2]float64{float64(2*b.radius) + 2, b.dropReach() / b.CellSize} {
			way := segment{flat(start), flat(start).add(outward.scale(reach))}
			if y, ok := b.landing(way, start.Y); ok {
				link := tileset.Link{From: b.inMetres(way.from, start.Y), To: b.inMetres(way.to, y), Kind: tileset.Drop}
				tile.Links = append(tile.Links, link)
				break
			}
		}
	}
}

// hasDropNear reports whether a drop that goes much the same way starts near a point.
func (b *Baker) hasDropNear(tile *tileset.Tile, start vec.V3, outward Point) bool {
	const leastCos = 0.7
	spacing := float64(dropSpacing * b.radius)
	return slices.ContainsFunc(tile.Links, func(link tileset.Link) bool {
		from := b.inCells(link.From)
		way := flat(b.inCells(link.To)).sub(flat(from))
		isNear := flat(from).distSq(flat(start)) < spacing*spacing && math.Abs(from.Y-start.Y) < b.Height
		return isNear && way.dot(outward) > leastCos*way.length()
	})
}

// isOverLedge is a quick test that spares most edges the exact one: beyond a ledge, a column is empty at the agent's height.
func (b *Baker) isOverLedge(start, outward Point, y float64) bool {
	distance := b.radius + 1.5
	if b.Balances {
		distance = 1
	}
	p := start.add(outward.scale(distance))
	for i := b.heads[int(p.Z)*b.width+int(p.X)]; i != none; i = b.fragments[i].next {
		if f := &b.fragments[i]; float64(f.top) > y-b.step && float64(f.bottom) < y+b.Height {
			return false
		}
	}
	return true
}

// landing returns the height at which the agent lands if it walks a way at a height, and falls at its end.
func (b *Baker) landing(way segment, y float64) (ground float64, ok bool) {
	ground, ok = b.groundBelow(way.to, y+b.step)
	isFall := y-ground > b.step || b.Balances
	if !ok || !isFall || y-ground > max(b.Drop, b.step) {
		return 0, false
	}
	clearance := max(b.step, float64(b.radius*b.rise())) // the ground may slope under the agent
	fall := segment{way.to, way.to}
	return ground, b.isFree(way, y+b.step, y+b.Height) && b.isFree(fall, ground+clearance, y+b.Height)
}

// groundBelow returns the height of the highest face below a point, and whether it can be walked on.
func (b *Baker) groundBelow(p Point, y float64) (ground float64, isWalkable bool) {
	ground = math.Inf(-1)
	try := func(i int) {
		f := &b.faces[i]
		height, isOver := vec.HeightOnTriangle(vec.V3{X: p.X, Z: p.Z}, f[0], f[1], f[2])
		if isOver && height <= y && (height > ground || height == ground && b.traits[i].isWalkable) {
			ground, isWalkable = height, b.traits[i].isWalkable
		}
	}
	if width := float64(b.width); p.X >= 0 && p.X < width && p.Z >= 0 && p.Z < width {
		for i := b.heads[int(p.Z)*b.width+int(p.X)]; i != none; i = b.fragments[i].next {
			try(int(b.fragments[i].face))
		}
		return ground, isWalkable
	}
	// A drop may land beyond the field, where no column lists the faces.
	x, z := float32(p.X), float32(p.Z)
	for i := range b.boxes {
		if around := &b.boxes[i]; x >= around.loX && x <= around.hiX && z >= around.loZ && z <= around.hiZ {
			try(i)
		}
	}
	return ground, isWalkable
}

// isFree reports whether the agent can go along a way, and meet no face between two heights.
func (b *Baker) isFree(way segment, bottom, top float64) bool {
	radius := b.radius - slack
	swept := box{
		float32(min(way.from.X, way.to.X) - radius), float32(max(way.from.X, way.to.X) + radius),
		float32(min(way.from.Z, way.to.Z) - radius), float32(max(way.from.Z, way.to.Z) + radius),
		float32(bottom), float32(top),
	}
	var p piece
	for i := range b.boxes {
		around := &b.boxes[i]
		isApart := around.hiX < swept.loX || around.loX > swept.hiX || around.hiZ < swept.loZ || around.loZ > swept.hiZ
		if isApart || around.hiY <= swept.loY || around.loY >= swept.hiY {
			continue
		}
		p.set(&b.faces[i])
		p.clip(axisY, bottom, top, around.loY, around.hiY)
		for k := range p.count {
			if p.edge(k).distSqTo(way) < radius*radius {
				return false
			}
		}
	}
	return true
}
