package terrain

import (
	"cmp"
	"slices"
)

const (
	// mostFields bounds the number of shapes, and the search for them. Smaller rectangles stay triangles.
	mostFields = 1024
	// mostAspect is how many times longer than wide the least rectangle may be. No field is narrower than that one:
	// a strip is all seam, and Jolt pads it to a square.
	mostAspect = 16
)

// rectangle is some cells, none of which is missing.
type rectangle struct{ i, j, width, depth int }

func (r rectangle) area() int { return r.width * r.depth }

func (r rectangle) overlaps(o rectangle) bool {
	return r.i < o.i+o.width && o.i < r.i+r.width && r.j < o.j+o.depth && o.j < r.j+r.depth
}

// row returns where a row of the rectangle starts in the list of cells.
func (r rectangle) row(cells []cell, j int) int {
	index, _ := findCell(cells, node{int16(r.i), int16(r.j + j)})
	return index
}

func findCell(cells []cell, n node) (index int, ok bool) {
	return slices.BinarySearchFunc(cells, n, func(c cell, n node) int { return cmp.Compare(c.order(), n.order()) })
}

// cover returns rectangles of good cells that do not overlap, largest first. The fewest are hard to find, so it is
// greedy. Each round takes all that are at least half as large as the largest, so that the rounds are few.
func cover(cells []cell, leastCells int, isGood func(cell int) bool) []rectangle {
	isFree := make([]bool, len(cells))
	for c := range cells {
		isFree[c] = isGood(c)
	}
	before := previousRows(cells)
	var taken []rectangle
	for len(taken) < mostFields {
		candidates := maximalRectangles(cells, before, isFree, leastCells)
		if len(candidates) == 0 {
			break
		}
		slices.SortStableFunc(candidates, func(a, b rectangle) int { return b.area() - a.area() })
		start := len(taken)
		for _, r := range candidates {
			if 2*r.area() < candidates[0].area() || len(taken) == mostFields {
				break
			}
			if slices.ContainsFunc(taken[start:], r.overlaps) {
				continue
			}
			taken = append(taken, r)
			for j := range r.depth {
				clear(isFree[r.row(cells, j):][:r.width])
			}
		}
	}
	slices.SortStableFunc(taken, func(a, b rectangle) int { return b.area() - a.area() })
	return taken
}

// previousRows returns, by cell, the one in the same column of the row before, or none.
func previousRows(cells []cell) []int32 {
	before := make([]int32, len(cells))
	other := 0
	for c := range cells {
		wanted := node{cells[c].i, cells[c].j - 1}
		for cells[other].order() < wanted.order() {
			other++
		}
		before[c] = none
		if cells[other].node == wanted {
			before[c] = int32(other)
		}
	}
	return before
}

// maximalRectangles returns the large rectangles of free cells that can grow neither sideways nor into earlier rows.
// Each row is a histogram of how far its columns reach back, and a stack finds the rectangles under that.
func maximalRectangles(cells []cell, before []int32, isFree []bool, leastCells int) (found []rectangle) {
	depths := make([]int32, len(cells))
	var open []rectangle // by rising depth, with no width yet
	// closeAt ends the open rectangles that are deeper than the column at i, and returns where the last began.
	closeAt := func(i, j, depth int) (start int) {
		start = i
		for len(open) > 0 && open[len(open)-1].depth > depth {
			r := open[len(open)-1]
			open = open[:len(open)-1]
			r.width, r.j = i-r.i, j-r.depth+1
			narrow := min(r.width, r.depth)
			if r.area() >= leastCells && narrow*narrow*mostAspect >= leastCells {
				found = append(found, r)
			}
			start = r.i
		}
		return start
	}
	for c := range cells {
		i, j := int(cells[c].i), int(cells[c].j)
		if isFree[c] {
			depths[c] = 1
			if before[c] != none {
				depths[c] += depths[before[c]]
			}
		}
		depth := int(depths[c])
		start := closeAt(i, j, depth)
		if depth > 0 && (len(open) == 0 || open[len(open)-1].depth < depth) {
			open = append(open, rectangle{i: start, depth: depth})
		}
		if isLast := c+1 == len(cells) || cells[c+1].order() != cells[c].order()+1; isLast {
			closeAt(i+1, j, 0)
		}
	}
	return found
}
