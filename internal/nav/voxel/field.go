package voxel

import (
	"cmp"
	"math"
	"slices"
)

// direction leads from a column to one beside it. Each is a right turn from the one before, as seen from below.
type direction int

const directions direction = 4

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

	// The nearest obstacle, if there is one near, and the square of its distance in cells.
	obstacle int32
	distSq   float32
	region   int32 // or one of the values below
}

// Floors that are in no region.
const (
	unassigned = -1 - iota
	removed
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

// span is a stretch of a column that is solid.
type span struct {
	bottom, top float32
	face        *face
}

func (b *Baker) columnOf(f *floor) int { return int(f.z)*b.width + int(f.x) }

// beside returns the column next to a floor's, unless that is outside the field.
func (b *Baker) beside(f *floor, d direction) (column int, ok bool) {
	x, z := int(f.x)+int(offsets[d].X), int(f.z)+int(offsets[d].Z)
	return z*b.width + x, uint(x) < uint(b.width) && uint(z) < uint(b.width)
}

func (b *Baker) findFloors() {
	b.floors = b.floors[:0]
	b.starts = resized(b.starts, len(b.heads)+1)
	climb := float32(b.climb())
	for z := range b.width {
		for x := range b.width {
			column := z*b.width + x
			b.starts[column] = int32(len(b.floors))
			if b.heads[column] != none {
				b.addFloors(b.spansOf(column), int16(x), int16(z), climb)
			}
		}
	}
	b.starts[len(b.heads)] = int32(len(b.floors))
}

// spansOf returns a span for each fragment of a column, from the lowest bottom up.
func (b *Baker) spansOf(column int) []span {
	spans := b.spans[:0]
	for i := b.heads[column]; i != none; {
		// A convex solid is filled: each of its fragments reaches down to the lowest.
		first, solid := len(spans), b.faces[b.fragments[i].face].solid
		bottom := b.fragments[i].bottom
		for isSameSolid := true; isSameSolid; {
			f := &b.fragments[i]
			spans = append(spans, span{top: f.top, face: &b.faces[f.face]})
			bottom = min(bottom, f.bottom)
			i = f.next
			isSameSolid = i != none && solid != 0 && b.faces[b.fragments[i].face].solid == solid
		}
		for k := first; k < len(spans); k++ {
			spans[k].bottom = bottom
		}
	}
	b.spans = spans
	byBottom := func(a, b span) int { return cmp.Compare(a.bottom, b.bottom) }
	if len(spans) > 2 || len(spans) == 2 && spans[0].bottom > spans[1].bottom {
		slices.SortStableFunc(spans, byBottom)
	}
	return spans
}

// addFloors adds those of one column. What is lower than a step above walkable ground, such as a kerb or
// the foot of a steep bank, is stood on too.
func (b *Baker) addFloors(spans []span, x, z int16, climb float32) {
	const rounding = 0.001 // m; a lintel of just the agent's height is one that it passes
	height := float32(b.Height - rounding)
	top := spans[0].top
	var walkable *span // the highest so far
	for i := range spans {
		s := &spans[i]
		top = max(top, s.top)
		if s.face.isWalkable && (walkable == nil || s.isAbove(walkable)) {
			walkable = s
		}
		ceiling := float32(math.MaxFloat32)
		if i+1 < len(spans) {
			ceiling = spans[i+1].bottom
		}
		if ceiling-top >= height && walkable != nil && top-walkable.top <= climb {
			b.floors = append(b.floors, floor{
				y: top, ceiling: ceiling, x: x, z: z, ground: int32(walkable.face.area),
				links: [directions]int32{none, none, none, none}, obstacle: none, distSq: math.MaxFloat32, region: unassigned,
			})
		}
	}
}

// isAbove breaks a tie by area, so that a patch which lies flush with the plain ground counts.
func (s *span) isAbove(other *span) bool {
	return s.top > other.top || s.top == other.top && s.face.area > other.face.area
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
		reach, leastTop = b.radius, b.climb()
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
	const rounding = 0.001 // as in addFloors
	climb, height := float32(b.climb()), float32(b.Height-rounding)
	for i := range b.floors {
		f := &b.floors[i]
		for _, d := range [2]direction{1, 2} { // the other two are linked from the other side
			column, ok := b.beside(f, d)
			if !ok {
				continue
			}
			for j := b.starts[column]; j < b.starts[column+1]; j++ {
				other := &b.floors[j]
				isInStep := other.y-f.y <= climb && f.y-other.y <= climb
				if isInStep && f.ceiling-other.y >= height && other.ceiling-f.y >= height {
					f.links[d], other.links[d.opposite()] = j, int32(i)
				}
			}
		}
	}

	b.queue = b.queue[:0]
	steepest := climb + float32(b.rise())
	for i := range b.floors {
		if f := &b.floors[i]; b.grounds[f.ground].area == Blocked || b.isSteeper(f, steepest) {
			b.queue = append(b.queue, int32(i))
		}
	}
	for _, i := range b.queue {
		b.remove(&b.floors[i])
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
