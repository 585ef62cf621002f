package voxel

import (
	"math"
	"slices"
)

// direction leads from a column to one beside it. Each is a left turn from the one before, as seen from above.
type direction int

const (
	towardMinX direction = iota
	towardMaxZ
	towardMaxX
	towardMinZ
	directions
)

var offsets = [directions]Point{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}

func (d direction) next() direction     { return (d + 1) & 3 }
func (d direction) previous() direction { return (d + 3) & 3 }
func (d direction) opposite() direction { return d ^ 2 }

// floor is ground in a column, with room for the agent above it.
type floor struct {
	y, ceiling float32
	links      [directions]int32 // the floors that the agent can step to, or none
	x, z       int16
	ground     int32 // in field.grounds
	// isStacked says that another storey may be near. One that is would reach over this column, if only with eroded floors.
	isStacked bool

	// The nearest obstacle, if there is one near, and the square of its distance in cells.
	obstacle int32
	distSq   float32
	region   int32 // or one of the values below
}

// Floors that are in no region.
const (
	unassigned = -1 - iota
	removed
	outside // the tile, in the field's border
)

func (f *floor) middle() Point { return Point{float64(f.x) + 0.5, float64(f.z) + 0.5} }

// ground is what sets the polygons over some floors apart from others.
type ground struct {
	area  uint8
	doors []uint32
}

// field has the floors of every column.
type field struct {
	floors []floor
	starts []int32 // by column, with one more: its first floor
	// grounds starts with each area, under no door.
	grounds []ground
	spans   []span // of the column at hand
}

// span is a stretch of a column that is solid, or has no room for the agent.
type span struct {
	bottom, top float32
	// The highest face in it that can be walked on, if it has any.
	walkableTop float32
	area        uint8
}

const noTop = -math.MaxFloat32

// join makes a span cover another too. A tie goes to the higher area, so that a patch which lies flush with the ground counts.
func (s *span) join(other *span) {
	if other.bottom < s.bottom {
		s.bottom = other.bottom
	}
	if other.top > s.top {
		s.top = other.top
	}
	if other.walkableTop > s.walkableTop || other.walkableTop == s.walkableTop && other.area > s.area {
		s.walkableTop, s.area = other.walkableTop, other.area
	}
}

func (b *Baker) columnOf(f *floor) int { return int(f.z)*b.width + int(f.x) }

// beside returns the column next to a floor's, unless that is outside the field.
func (b *Baker) beside(f *floor, d direction) (column int, ok bool) {
	x, z := int(f.x)+int(offsets[d].X), int(f.z)+int(offsets[d].Z)
	return z*b.width + x, uint(x) < uint(b.width) && uint(z) < uint(b.width)
}

// headroom returns the least room that the agent needs, in metres.
func (b *Baker) headroom() float32 {
	const rounding = 0.001 // a lintel of just the agent's height is one that it passes
	return float32(b.Height - rounding)
}

// findFloors takes the top of each span that has walkable ground within a step of it. So a kerb, or the foot of a steep
// bank, is stood on too.
func (b *Baker) findFloors() {
	b.floors = b.floors[:0]
	b.starts = resized(b.starts, len(b.heads)+1)
	climb, headroom := float32(b.step), b.headroom()
	keepsEdges := b.Balances || b.radius < 2 // the floors on both sides of a ledge may then stay
	empty := floor{links: [directions]int32{none, none, none, none}, obstacle: none, distSq: math.MaxFloat32}
	for z := range b.width {
		for x := range b.width {
			column := z*b.width + x
			b.starts[column] = int32(len(b.floors))
			b.findSpans(column, headroom)
			empty.isStacked, empty.region = len(b.spans) > 1 || keepsEdges, outside
			if uint(x-b.border) < uint(b.TileCells) && uint(z-b.border) < uint(b.TileCells) {
				empty.region = unassigned
			}
			for i := range b.spans {
				s := &b.spans[i]
				if s.top-s.walkableTop > climb {
					continue
				}
				b.floors = append(b.floors, empty)
				f := &b.floors[len(b.floors)-1]
				f.x, f.z, f.ground = int16(x), int16(z), int32(s.area)
				f.y, f.ceiling = s.top, math.MaxFloat32
				if i+1 < len(b.spans) {
					f.ceiling = b.spans[i+1].bottom
				}
			}
		}
	}
	b.starts[len(b.heads)] = int32(len(b.floors))
}

// findSpans sets spans to those of a column, from the lowest up. All fragments of a convex solid make one, which fills it.
func (b *Baker) findSpans(column int, headroom float32) {
	b.spans = b.spans[:0]
	var open span
	solid := int32(none)
	for i := b.heads[column]; i != none; i = b.fragments[i].next {
		f := &b.fragments[i]
		traits := b.traits[f.face]
		s := span{f.bottom, f.top, noTop, traits.area}
		if traits.isWalkable {
			s.walkableTop = f.top
		}
		isNear := s.bottom-open.top < headroom && open.bottom-s.top < headroom
		switch {
		case solid == none:
			open = s
		case isNear || solid == traits.solid && solid != 0:
			open.join(&s)
		default:
			b.addSpan(open, headroom)
			open = s
		}
		solid = traits.solid
	}
	if solid != none {
		b.addSpan(open, headroom)
	}
}

// addSpan puts a span in its place, joined with those that leave no room between them.
func (f *field) addSpan(s span, headroom float32) {
	first := 0
	for first < len(f.spans) && s.bottom-f.spans[first].top >= headroom {
		first++
	}
	if first == len(f.spans) {
		f.spans = append(f.spans, s)
		return
	}
	end := first
	for ; end < len(f.spans) && f.spans[end].bottom-s.top < headroom; end++ {
		s.join(&f.spans[end])
	}
	if end == first+1 {
		f.spans[first] = s
	} else {
		f.spans = slices.Replace(f.spans, first, end, s)
	}
}

// applyVolumes gives each floor its ground.
func (b *Baker) applyVolumes() {
	b.grounds = resized(b.grounds, Blocked+1)
	for area := range b.grounds {
		b.grounds[area] = ground{area: uint8(area)}
	}
	for i := range b.in.Volumes {
		b.applyVolume(&b.in.Volumes[i])
	}
}

func (b *Baker) applyVolume(v *Volume) {
	const flush = 0.01 // m; an area whose top is level with the ground still marks it
	reach, leastTop := 0.0, -flush
	if v.Door != 0 {
		reach, leastTop = b.radius, b.step
	}
	outline := make([]Point, len(v.Outline))
	lo, hi := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	for i, corner := range v.Outline {
		p := corner.sub(b.origin).scale(1 / b.CellSize)
		outline[i] = p
		lo, hi = Point{min(lo.X, p.X), min(lo.Z, p.Z)}, Point{max(hi.X, p.X), max(hi.Z, p.Z)}
	}
	firstX, lastX := b.cellsOver(lo.X-reach, hi.X+reach)
	firstZ, lastZ := b.cellsOver(lo.Z-reach, hi.Z+reach)
	marked := map[int32]int32{} // what each ground becomes
	for z := firstZ; z <= lastZ; z++ {
		row := b.floors[b.starts[z*b.width+firstX]:b.starts[z*b.width+lastX+1]]
		for i := range row {
			f := &row[i]
			isLevel := v.Top-float64(f.y) > leastTop && v.Bottom-float64(f.y) < b.Height
			if !isLevel || !isWithin(outline, f.middle(), reach) {
				continue
			}
			if _, isKnown := marked[f.ground]; !isKnown {
				marked[f.ground] = b.groundIn(v, b.grounds[f.ground])
			}
			f.ground = marked[f.ground]
		}
	}
}

// groundIn returns the number of what a ground becomes inside a volume.
func (b *Baker) groundIn(v *Volume, g ground) int32 {
	if v.Door == 0 {
		g.area = v.Area
	} else if !slices.Contains(g.doors, v.Door) {
		g.doors = slices.Sorted(slices.Values(append(slices.Clone(g.doors), v.Door)))
	}
	isSame := func(other ground) bool { return other.area == g.area && slices.Equal(other.doors, g.doors) }
	if !slices.ContainsFunc(b.grounds, isSame) {
		b.grounds = append(b.grounds, g)
	}
	return int32(slices.IndexFunc(b.grounds, isSame))
}

// connect links the floors that the agent can step between, and removes those that it cannot stand on.
func (b *Baker) connect() {
	climb, height := float32(b.step), b.headroom()
	floors, starts := b.floors, b.starts
	link := func(i int, d direction, column int) {
		f := &floors[i]
		for j := starts[column]; j < starts[column+1]; j++ {
			other := &floors[j]
			isInStep := other.y-f.y <= climb && f.y-other.y <= climb
			if isInStep && f.ceiling-other.y >= height && other.ceiling-f.y >= height {
				f.links[d], other.links[d.opposite()] = j, int32(i)
			}
		}
	}
	b.queue = b.queue[:0]
	steepest := climb + float32(b.rise())
	for i := range floors { // in their order, each is linked from behind before it links on
		f := &floors[i]
		if int(f.z)+1 < b.width {
			link(i, towardMaxZ, b.columnOf(f)+b.width)
		}
		if int(f.x)+1 < b.width {
			link(i, towardMaxX, b.columnOf(f)+1)
		}
		if b.grounds[f.ground].area == Blocked || b.isSteeper(f, steepest) {
			b.queue = append(b.queue, int32(i))
		}
	}
	for _, i := range b.queue {
		b.remove(&floors[i])
	}
}

// isSteeper reports whether the ground rises by more than some metres from one side of a floor to the
// other. A rough cliff would otherwise be a flight of stairs, with treads that no foot fits on.
func (b *Baker) isSteeper(f *floor, most float32) bool {
	for d := range direction(2) {
		if before, after := f.links[d], f.links[d.opposite()]; before != none && after != none {
			if rise := b.floors[after].y - b.floors[before].y; rise > most || -rise > most {
				return true
			}
		}
	}
	return false
}

// remove takes a floor out of the mesh, and cuts the links to it. It keeps its own.
func (b *Baker) remove(f *floor) {
	f.region = removed
	for d, other := range f.links {
		if other != none {
			b.floors[other].links[direction(d).opposite()] = none
		}
	}
}
