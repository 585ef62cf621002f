package voxel

import "slices"

// region is linked floors of one ground, of which none is above another. It may have holes.
type region struct {
	floors []int32
	loops  []loop
}

// leastFloors is the size of the smallest island that is kept.
const leastFloors = 4

func (b *Baker) isInTile(f *floor) bool {
	return uint(int(f.x)-b.border) < uint(b.TileCells) && uint(int(f.z)-b.border) < uint(b.TileCells)
}

// findRegions gives each floor of the tile itself a region.
func (b *Baker) findRegions() (regions []region) {
	b.owners = resized(b.owners, len(b.heads))
	fill(b.owners, none)
	b.queue = slices.Grow(b.queue[:0], len(b.floors)) // the regions' floors are parts of it
	for i := range b.floors {
		if f := &b.floors[i]; f.region != unassigned || !b.isInTile(f) {
			continue
		}
		floors := b.flood(int32(i), int32(len(regions)))
		b.disown(floors)
		if !b.isScrap(floors) {
			regions = append(regions, region{floors: floors})
			continue
		}
		for _, scrap := range floors {
			b.floors[scrap].region = removed
		}
	}
	return regions
}

// flood grows a region from one floor. It leaves its floors in owners.
func (b *Baker) flood(seed, number int32) []int32 {
	first := len(b.queue)
	add := func(i int32) {
		b.floors[i].region = number
		b.owners[b.columnOf(&b.floors[i])] = i
		b.queue = append(b.queue, i)
	}
	add(seed)
	for next := first; next < len(b.queue); next++ {
		f := &b.floors[b.queue[next]]
		for _, i := range f.links {
			if i == none {
				continue
			}
			other := &b.floors[i]
			if other.region == unassigned && other.ground == f.ground && b.isInTile(other) && !b.meetsOtherStorey(other) {
				add(i)
			}
		}
	}
	return b.queue[first:]
}

// meetsOtherStorey reports whether the region at hand has a floor in or around another's column that is
// not on the same storey. Its outline would then touch itself where the floors do not.
func (b *Baker) meetsOtherStorey(f *floor) bool {
	column := b.columnOf(f)
	if b.starts[column+1]-b.starts[column] == 1 && !b.Balances {
		return false // another storey would reach over this column, if only with the floors that were eroded
	}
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
