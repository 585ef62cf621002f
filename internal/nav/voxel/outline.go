package voxel

import (
	"math"

	"ksbuild/internal/nav/tileset"
)

// grain is the number of steps across a cell. The vertices of outlines are whole steps, so that tests on them are exact.
const grain = 16

// vertex is a point of an outline. Regions that meet at it share it.
type vertex struct {
	Point  // in steps
	y      float32
	isKept bool // it stays when the outline is simplified
}

// frontier is what lies beyond a stretch of an outline. The zero frontier is a wall.
type frontier struct {
	isOpen bool
	border tileset.Neighbour // Wall, but on a border of the tile
	// other is the region beyond it or, across a border, the ground.
	other int32
}

// loop is a closed outline, with its region to the left as seen from above.
type loop []stop

// stop is a vertex of a loop, with what lies beyond the stretch that starts at it.
type stop struct {
	vertex int32
	beyond frontier
}

// side is an edge of a floor's cell.
type side struct {
	floor int32
	direction
}

// outlines has the vertices of the regions' loops.
type outlines struct {
	vertices []vertex
	corners  map[side]int32 // the vertex at the end of a side, for the lowest-numbered floor around it
	traced   []uint8        // by floor: a bit for each direction
}

var borders = [directions]tileset.Neighbour{tileset.TowardMinX, tileset.TowardMaxZ, tileset.TowardMaxX, tileset.TowardMinZ}

// trace gives each region its loops.
func (b *Baker) trace(regions []region) {
	b.vertices, b.corners = b.vertices[:0], map[side]int32{}
	b.traced = resized(b.traced, len(b.floors))
	clear(b.traced)
	for r := range regions {
		for _, i := range regions[r].rim {
			for d := range directions {
				if b.traced[i]&(1<<d) == 0 && b.isOnOutline(side{i, d}) {
					regions[r].loops = append(regions[r].loops, b.loopFrom(side{i, d}))
				}
			}
		}
	}
}

func (b *Baker) isOnOutline(s side) bool {
	f := &b.floors[s.floor]
	other := f.links[s.direction]
	return other == none || b.floors[other].region != f.region
}

func (b *Baker) frontierOf(s side) frontier {
	i := b.stepTo(&b.floors[s.floor], s.direction)
	switch {
	case i == none:
		return frontier{}
	case b.floors[i].region != outside:
		return frontier{isOpen: true, other: b.floors[i].region}
	}
	return frontier{isOpen: true, border: borders[s.direction], other: b.floors[i].ground}
}

// after returns the side that follows one on its outline.
func (b *Baker) after(s side) side {
	s.direction = s.next()
	for range directions { // around the corner at most once
		if b.isOnOutline(s) {
			break
		}
		s = side{b.floors[s.floor].links[s.direction], s.previous()}
	}
	return s
}

// loopFrom follows an outline around. Along a wall it has a vertex for each side, at the
// agent's radius from the obstacle. Elsewhere it runs through the corners of the cells.
func (b *Baker) loopFrom(s side) (l loop) {
	for b.traced[s.floor]&(1<<s.direction) == 0 {
		b.traced[s.floor] |= 1 << s.direction
		next := b.after(s)
		here, there := b.frontierOf(s), b.frontierOf(next)
		if !here.isOpen {
			l = append(l, stop{vertex: b.addWallVertex(s)})
		}
		if here.isOpen || there.isOpen {
			corner := b.cornerAfter(s)
			l = append(l, stop{corner, there})
			b.vertices[corner].isKept = b.vertices[corner].isKept || here != there
			if next.floor == s.floor && here.isOpen != there.isOpen {
				b.slideAlongBorder(corner, s, next)
			}
		}
		s = next
	}
	return l
}

func inSteps(p Point) Point { return Point{math.Round(p.X * grain), math.Round(p.Z * grain)} }

// addWallVertex keeps it off the tile's borders, where only open stretches lie.
func (b *Baker) addWallVertex(s side) int32 {
	f := &b.floors[s.floor]
	p := inSteps(f.middle().add(offsets[s.direction].scale(b.wallShare(f, s.direction))))
	lo, hi := float64(b.border*grain+1), float64((b.border+b.TileCells)*grain-1)
	b.vertices = append(b.vertices, vertex{Point: Point{max(lo, min(p.X, hi)), max(lo, min(p.Z, hi))}, y: f.y})
	return int32(len(b.vertices) - 1)
}

// cornerAfter returns the vertex at the end of a side. It is as high as the highest floor around it.
func (b *Baker) cornerAfter(s side) int32 {
	f := &b.floors[s.floor]
	name, y := s, f.y
	// Around a corner one way, the side that leads on is the one that ends there. The other way it is the next.
	for _, isForward := range [2]bool{true, false} {
		at := s
		for range directions - 1 {
			if isForward {
				at = side{b.stepTo(&b.floors[at.floor], at.direction), at.next()}
			} else {
				at = side{b.stepTo(&b.floors[at.floor], at.next()), at.previous()}
			}
			if at.floor == none {
				break
			}
			y = max(y, b.floors[at.floor].y)
			if at.floor < name.floor {
				name = at
			}
		}
	}
	if _, isKnown := b.corners[name]; !isKnown {
		toCorner := offsets[s.direction].add(offsets[s.next()]).scale(0.5)
		b.corners[name] = int32(len(b.vertices))
		b.vertices = append(b.vertices, vertex{Point: inSteps(f.middle().add(toCorner)), y: y})
	}
	return b.corners[name]
}

// slideAlongBorder moves the corner where a wall meets a border of the tile onto the wall's line, which would
// otherwise have a kink in every tile. One of the two sides of the cell is that wall, and the other is open.
func (b *Baker) slideAlongBorder(corner int32, wall, open side) {
	const least = 0.25 // Detour does not join edges that are much shorter
	if b.frontierOf(wall).isOpen {
		wall, open = open, wall
	}
	if !b.frontierOf(open).border.IsBorder() {
		return
	}
	f := &b.floors[wall.floor]
	outside := &b.floors[f.links[open.direction]]
	share := 1.0
	if b.stepTo(outside, wall.direction) == none {
		share = b.wallShare(outside, wall.direction)
	}
	share = max(least, (share+b.wallShare(f, wall.direction))/2)
	p := inSteps(f.middle().add(offsets[open.direction].scale(0.5)).add(offsets[wall.direction].scale(share)))
	lo, hi := float64(b.border*grain), float64((b.border+b.TileCells)*grain)
	b.vertices[corner].Point = Point{max(lo, min(p.X, hi)), max(lo, min(p.Z, hi))}
}
