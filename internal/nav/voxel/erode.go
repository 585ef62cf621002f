package voxel

import "math"

// slack is how much nearer than the agent's radius the middle of a cell may be to an obstacle, in cells. A way
// must be 1.42 cells wide for its cells to be linked at every angle. So a gap is open if it is 0.82 cells
// wider than the agent, and closed if it is 0.6 cells narrower.
const slack = 0.3

// obstacle is the edge of a wall, or a point on a ledge, that the agent keeps its distance from.
type obstacle = segment

// erode removes the floors that are too near to an obstacle. Obstacles are found where links are missing,
// and spread along the links, so that each storey has its own.
func (b *Baker) erode() {
	b.obstacles, b.queue = b.obstacles[:0], b.queue[:0]
	for i := range b.floors {
		f := &b.floors[i]
		if f.region == removed || min(f.links[0], f.links[1], f.links[2], f.links[3]) != none {
			continue
		}
		for d, other := range &f.links {
			if other == none {
				b.findObstacle(int32(i), direction(d))
			}
		}
	}
	for next := 0; next < len(b.queue); next++ {
		f := &b.floors[b.queue[next]]
		for _, other := range &f.links {
			if other != none && b.floors[other].obstacle != f.obstacle {
				b.offer(other, f.obstacle)
			}
		}
	}

	least := max(0, b.radius-slack)
	for _, i := range b.queue {
		if f := &b.floors[i]; float64(f.distSq) < least*least {
			f.region = removed
		}
	}
}

// offer makes an obstacle a floor's own, if it is the nearest so far. Outlines need it a little beyond the radius.
func (b *Baker) offer(i, obstacle int32) {
	f, reach := &b.floors[i], b.radius+1.5
	if distSq := float32(b.obstacles[obstacle].distSq(f.middle())); distSq < f.distSq && float64(distSq) < reach*reach {
		f.obstacle, f.distSq = obstacle, distSq
		b.queue = append(b.queue, i)
	}
}

// findObstacle finds what keeps the agent from stepping from a floor in a direction.
func (b *Baker) findObstacle(i int32, d direction) {
	f := &b.floors[i]
	column, ok := b.beside(f, d)
	if !ok {
		return
	}
	y, middle := float64(f.y), f.middle()
	found, isWall := b.nearestEdge(column, y+b.step, y+b.Height, middle, false)
	if !isWall && b.Balances {
		return
	}
	if !isWall {
		beyond := middle.add(offsets[d])
		rim, hasRim := b.nearestEdge(b.columnOf(f), y-b.step, y+b.step, beyond, true)
		if !hasRim {
			rim = segment{middle, middle}
		}
		// Only the point counts: the rest of that edge may run into the floor.
		found = segment{rim.nearest(beyond), rim.nearest(beyond)}
	}
	b.obstacles = append(b.obstacles, found)
	b.offer(i, int32(len(b.obstacles)-1))
}

// nearestEdge returns the nearest edge to a point of what a column holds between two heights.
func (b *Baker) nearestEdge(column int, bottom, top float64, to Point, onlyWalkable bool) (nearest segment, ok bool) {
	const rounding = 1e-3 // a face on the column's side is in it
	x, z := float64(column%b.width), float64(column/b.width)
	leastSq := math.Inf(1)
	var p piece
	for i := b.heads[column]; i != none; i = b.fragments[i].next {
		fragment := &b.fragments[i]
		isLevel := float64(fragment.top) > bottom && float64(fragment.bottom) < top
		if !isLevel || onlyWalkable && !b.traits[fragment.face].isWalkable {
			continue
		}
		around := &b.boxes[fragment.face]
		if around.distSq(to) >= leastSq {
			continue
		}
		p.set(&b.faces[fragment.face])
		p.clip(axisX, x-rounding, x+1+rounding, around.loX, around.hiX)
		p.clip(axisZ, z-rounding, z+1+rounding, around.loZ, around.hiZ)
		p.clip(axisY, bottom, top, fragment.bottom, fragment.top)
		for k := range p.count {
			if distSq := p.edge(k).distSq(to); distSq < leastSq {
				nearest, leastSq, ok = p.edge(k), distSq, true
			}
		}
		if leastSq <= 0.25 { // nothing in the next column is nearer than its side
			break
		}
	}
	return nearest, ok
}

// stepTo returns the floor of the mesh that is linked to one in a direction, or none.
func (b *Baker) stepTo(f *floor, d direction) int32 {
	if other := f.links[d]; other != none && b.floors[other].region != removed {
		return other
	}
	return none
}

// wallShare returns how far the mesh reaches from the middle of a floor toward that of the next, where it ends.
// It is never nothing and never all the way, so that outlines keep clear of each other.
func (b *Baker) wallShare(f *floor, d direction) float64 {
	const least, most = 0.15, 0.9
	if f.links[d] == none {
		return 0.5
	}
	other := &b.floors[f.links[d]]
	far := math.Sqrt(float64(other.distSq))
	near := min(math.Sqrt(float64(f.distSq)), far+1)
	if near <= far { // the nearest obstacle has not spread this far
		return 0.5
	}
	return max(least, min((near-b.radius)/(near-far), most))
}
