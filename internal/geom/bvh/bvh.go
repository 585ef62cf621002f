// Package bvh finds which of many boxes overlap another. The boxes are sorted
// along a Morton curve and grouped by eights, which is quick to build.
package bvh

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Box is an axis-aligned box.
type Box struct{ Lo, Hi [3]float32 }

// Around returns the box from lo to hi.
func Around(lo, hi vec.V3) Box { return Box{lo.To32(), hi.To32()} }

// overlaps reports whether two boxes touch.
func (b *Box) overlaps(o *Box) bool {
	return b.Lo[0] <= o.Hi[0] && o.Lo[0] <= b.Hi[0] && b.Lo[2] <= o.Hi[2] && o.Lo[2] <= b.Hi[2] && b.Lo[1] <= o.Hi[1] && o.Lo[1] <= b.Hi[1]
}

func union(boxes []Box) Box {
	u := boxes[0]
	for i := range boxes {
		for axis := range 3 {
			if x := boxes[i].Lo[axis]; x < u.Lo[axis] {
				u.Lo[axis] = x
			}
			if x := boxes[i].Hi[axis]; x > u.Hi[axis] {
				u.Hi[axis] = x
			}
		}
	}
	return u
}

const fanOut = 8

// Tree is an index of boxes. It is safe for concurrent queries.
type Tree struct {
	levels [][]Box // leaves first
	items  []int32 // by leaf
}

// New indexes boxes.
func New(boxes []Box) *Tree {
	t := &Tree{items: make([]int32, len(boxes))}
	if len(boxes) == 0 {
		return t
	}
	all := union(boxes)
	origin := vec.From32(all.Lo)
	scale := 511.5 / max(vec.From32(all.Hi).Sub(origin).Largest(), 1e-30)
	order := make([]uint64, len(boxes))
	for i := range boxes {
		cell := vec.From32(boxes[i].Lo).Sub(origin).Add(vec.From32(boxes[i].Hi).Sub(origin)).Scale(scale)
		order[i] = vec.Morton(clamp(cell.X), clamp(cell.Y), clamp(cell.Z))<<32 | uint64(i)
	}
	level := make([]Box, len(boxes))
	for i, key := range sortByCode(order) {
		t.items[i], level[i] = int32(uint32(key)), boxes[uint32(key)]
	}
	for t.levels = [][]Box{level}; len(level) > fanOut; t.levels = append(t.levels, level) {
		above := make([]Box, 0, (len(level)+fanOut-1)/fanOut)
		for group := range slices.Chunk(level, fanOut) {
			above = append(above, union(group))
		}
		level = above
	}
	return t
}

// clamp returns a cell's number. That of a NaN is 0.
func clamp(cell float64) int {
	if !(cell > 0) {
		return 0
	}
	return int(min(cell, 1023))
}

// sortByCode is a stable radix sort on bits 32 to 61.
func sortByCode(keys []uint64) []uint64 {
	other := make([]uint64, len(keys))
	for shift := 32; shift < 62; shift += 10 {
		var start [1025]int32
		for _, k := range keys {
			start[k>>shift&1023+1]++
		}
		for i := range 1024 {
			start[i+1] += start[i]
		}
		for _, k := range keys {
			other[start[k>>shift&1023]] = k
			start[k>>shift&1023]++
		}
		keys, other = other, keys
	}
	return keys
}

// Query calls visit with the index of each box that overlaps box, until it returns false.
func (t *Tree) Query(box Box, visit func(item int32) bool) {
	if len(t.levels) > 0 {
		t.query(len(t.levels)-1, 0, &box, visit)
	}
}

func (t *Tree) query(depth, first int, box *Box, visit func(int32) bool) bool {
	level := t.levels[depth]
	for i := first; i < min(first+fanOut, len(level)); i++ {
		switch {
		case !level[i].overlaps(box):
		case depth == 0 && !visit(t.items[i]), depth > 0 && !t.query(depth-1, i*fanOut, box, visit):
			return false
		}
	}
	return true
}
