package voxel

import (
	"math"
	"slices"
)

// How far a simplified outline may be from the traced one, in steps. Between regions it only has to lose its stairs.
const (
	wallTolerance = 0.6 * grain
	openTolerance = 1.3 * grain
)

// chain is the stops of a loop from one kept vertex to the next, both included.
type chain []stop

// simplify marks the vertices to keep, by Douglas and Peucker's method. It keeps more wherever an outline would
// cross or touch another, so the polygons are linked just as the floors are. What one region keeps on a shared
// stretch the other must keep too, so it goes on until no region asks for more.
func (b *Baker) simplify(regions []region) {
	for isChanged := true; isChanged; {
		isChanged = false
		for r := range regions {
			for b.refine(&regions[r]) {
				isChanged = true
			}
		}
	}
}

// refine keeps some more vertices of a region, and reports whether it needed any.
func (b *Baker) refine(r *region) (isChanged bool) {
	var all []chain
	for _, l := range r.loops {
		chains := b.chainsOf(l)
		for _, c := range chains {
			isChanged = b.keepStrays(c) || isChanged
		}
		if !isChanged && b.isCollapsed(l, chains) {
			isChanged = b.split(slices.MaxFunc(chains, func(a, b chain) int { return len(a) - len(b) }))
		}
		all = append(all, chains...)
	}
	if isChanged {
		return true
	}
	for _, c := range all {
		if len(c) > 2 && b.collides(c, all) {
			isChanged = b.split(c) || isChanged
		}
	}
	return isChanged
}

// chainsOf cuts a loop at its kept vertices. A loop without any keeps its lowest, which is a true corner of it.
func (b *Baker) chainsOf(l loop) (chains []chain) {
	isKept := func(s stop) bool { return b.vertices[s.vertex].isKept }
	if !slices.ContainsFunc(l, isKept) {
		lowest := &b.vertices[l[0].vertex]
		for _, s := range l {
			if v := &b.vertices[s.vertex]; v.X+v.Z < lowest.X+lowest.Z {
				lowest = v
			}
		}
		lowest.isKept = true
	}
	first := slices.IndexFunc(l, isKept)
	closed, start := chain(slices.Concat(l[first:], l[:first+1])), 0
	for i := 1; i < len(closed); i++ {
		if isKept(closed[i]) {
			chains = append(chains, closed[start:i+1])
			start = i
		}
	}
	return chains
}

func (b *Baker) ends(c chain) (from, to *vertex) {
	return &b.vertices[c[0].vertex], &b.vertices[c[len(c)-1].vertex]
}

func (b *Baker) shortcut(c chain) segment {
	from, to := b.ends(c)
	return segment{from.Point, to.Point}
}

// stray returns the stop of a chain that is farthest from its shortcut, and by how many times what is allowed.
// Height counts too, since Detour joins tiles by the heights of their edges.
func (b *Baker) stray(c chain) (farthest int, excess float64) {
	from, to := b.ends(c)
	shortcut, tolerance, climb := b.shortcut(c), wallTolerance, b.Climb()
	if c[0].beyond.isOpen {
		tolerance = openTolerance
	}
	excess = -1
	for i := 1; i < len(c)-1; i++ {
		v := &b.vertices[c[i].vertex]
		share := shortcut.share(v.Point)
		height := float64(from.y) + float64(share*float64(to.y-from.y))
		off := max(math.Sqrt(shortcut.at(share).distSq(v.Point))/tolerance, math.Abs(float64(v.y)-height)/climb)
		if off > excess {
			farthest, excess = i, off
		}
	}
	return farthest, excess
}

// keepStrays splits a chain until all of it is near its shortcuts, and reports whether it had to.
func (b *Baker) keepStrays(c chain) bool {
	farthest, excess := b.stray(c)
	if excess <= 1 {
		return false
	}
	b.vertices[c[farthest].vertex].isKept = true
	b.keepStrays(c[:farthest+1])
	b.keepStrays(c[farthest:])
	return true
}

// split keeps the farthest vertex of a chain, and reports whether it has one.
func (b *Baker) split(c chain) bool {
	farthest, _ := b.stray(c)
	b.vertices[c[farthest].vertex].isKept = true
	return farthest > 0
}

// isCollapsed reports whether a loop's shortcuts enclose nothing, or go around the other way.
func (b *Baker) isCollapsed(l loop, chains []chain) bool {
	traced, simplified := 0.0, 0.0
	for i, s := range l {
		traced += leftness(Point{}, b.vertices[s.vertex].Point, b.vertices[l[(i+1)%len(l)].vertex].Point)
	}
	for _, c := range chains {
		shortcut := b.shortcut(c)
		simplified += leftness(Point{}, shortcut.from, shortcut.to)
	}
	return traced*simplified <= 0
}

// collides reports whether a chain's shortcut meets another, or may have passed over the start of one.
func (b *Baker) collides(c chain, all []chain) bool {
	shortcut, sweptSq := b.shortcut(c), 0.0
	for _, s := range c {
		sweptSq = max(sweptSq, shortcut.distSq(b.vertices[s.vertex].Point))
	}
	const rounding = 1e-6
	for _, otherChain := range all {
		other := b.shortcut(otherChain)
		share := shortcut.share(other.from)
		isSwept := share > 0 && share < 1 && shortcut.distSq(other.from) <= sweptSq+rounding
		if isSwept || shortcut.crosses(other) || other == (segment{shortcut.to, shortcut.from}) {
			return true
		}
	}
	return false
}
