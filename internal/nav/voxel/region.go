package voxel

import "slices"

// region is linked floors of one ground, of which none is above another. It may have holes.
type region struct {
	floors []int32
	rim    []int32 // the floors that are on its outlines
	loops  []loop
}

// leastFloors is the size of the smallest island that is kept.
const leastFloors = 4

// findRegions gives each floor of the tile itself a region.
func (b *Baker) findRegions() (regions []region) {
	b.owners = resized(b.owners, len(b.heads))
	fill(b.owners, none)
	b.queue = slices.Grow(b.queue[:0], len(b.floors)) // the regions' floors are parts of it
	for i := range b.floors {
		if b.floors[i].region != unassigned {
			continue
		}
		r := b.flood(int32(i), int32(len(regions)))
		b.disown(r.floors)
		if !b.isScrap(r.floors) {
			regions = append(regions, r)
			continue
		}
		for _, scrap := range r.floors {
			b.floors[scrap].region = removed
		}
	}
	return regions
}

// flood grows a region from one floor. It leaves its floors in owners.
func (b *Baker) flood(seed, number int32) (r region) {
	first := len(b.queue)
	b.queue = append(b.queue, seed)
	floors, queue := b.floors, b.queue
	floors[seed].region = number
	b.owners[b.columnOf(&floors[seed])] = seed
	for next := first; next < len(queue); next++ {
		f := &floors[queue[next]]
		inner := 0
		for _, i := range &f.links {
			if i == none {
				continue
			}
			other := &floors[i]
			if other.region == unassigned && other.ground == f.ground && (!other.isStacked || !b.meetsOtherStorey(other)) {
				other.region = number
				b.owners[b.columnOf(other)] = i
				queue = append(queue, i)
			}
			if other.region == number {
				inner++
			}
		}
		if inner < len(f.links) {
			r.rim = append(r.rim, queue[next])
		}
	}
	b.queue, r.floors = queue, queue[first:]
	return r
}

// meetsOtherStorey reports whether the region at hand has a floor in or around another's column that is
// not on the same storey. Its outline would then touch itself where the floors do not.
func (b *Baker) meetsOtherStorey(f *floor) bool {
	column := b.columnOf(f)
	if b.owners[column] != none {
		return true
	}
	for d := range directions {
		beside, _ := b.beside(f, d) // the field has a border
		if owner := b.owners[beside]; owner != none && owner != f.links[d] {
			return true
		}
		across, _ := b.beside(f, d.next())
		if owner := b.owners[beside+across-column]; owner != none && !b.isDiagonal(f, d, owner) {
			return true
		}
	}
	return false
}

// isDiagonal reports whether two steps lead to another floor: one in a direction, and one in the next.
func (b *Baker) isDiagonal(f *floor, d direction, other int32) bool {
	leads := func(first, second direction) bool {
		return f.links[first] != none && b.floors[f.links[first]].links[second] == other
	}
	return leads(d, d.next()) || leads(d.next(), d)
}

func (b *Baker) own(floors []int32) {
	for _, i := range floors {
		b.owners[b.columnOf(&b.floors[i])] = i
	}
}

func (b *Baker) disown(floors []int32) {
	for _, i := range floors {
		b.owners[b.columnOf(&b.floors[i])] = none
	}
}

// isScrap reports whether some floors are too few to stand on, and lead nowhere.
func (b *Baker) isScrap(floors []int32) bool {
	if len(floors) >= leastFloors {
		return false
	}
	for _, i := range floors {
		for d := range directions {
			if other := b.stepTo(&b.floors[i], d); other != none && !slices.Contains(floors, other) {
				return false
			}
		}
	}
	return true
}
