package raytree

// mostBins is how many places along an axis a split is tried at. See Wald, "On fast Construction of
// SAH-based Bounding Volume Hierarchies" (2007).
const mostBins = 12

// Below the depth of carefulLevels, runs are only halved. That bounds the depth for any input, at mostLevels.
const (
	carefulLevels = 16
	mostLevels    = carefulLevels + 14
)

type item struct {
	Box
	index int32
}

// run is some items in a row, from a place on.
type run struct {
	first int
	items []item
	box   Box
}

type builder struct {
	*Tree
	leafSize int
}

// New indexes count finite boxes, with up to leafSize in a leaf.
func New(count, leafSize int, boxOf func(item int) Box) *Tree {
	b := builder{&Tree{Order: make([]int32, count)}, leafSize}
	if count == 0 {
		return b.Tree
	}
	all := run{items: make([]item, count)}
	for i := range all.items {
		all.items[i] = item{boxOf(i), int32(i)}
	}
	all.box = boxAround(all.items)
	b.reach(&all.box)
	b.nodes = make([]node, 0, 1+count/(2*leafSize))
	b.add(all, noSlot, 0)
	for place := range all.items {
		b.Order[place] = all.items[place].index
	}
	return b.Tree
}

func boxAround(items []item) Box {
	box := nothing
	for i := range items {
		box.Add(&items[i].Box)
	}
	return box
}

// add makes the node for a run, and those below it.
func (b builder) add(whole run, above slot, depth int) ref {
	index := len(b.nodes)
	b.nodes = append(b.nodes, node{above: above})
	for child, part := range b.divide(whole, depth < carefulLevels) {
		r := leaf(part.first, len(part.items))
		if len(part.items) > b.leafSize {
			r = b.add(part, slot(width*index+child), depth+1)
		}
		b.nodes[index].children[child] = r
		b.nodes[index].setBox(child, &part.box)
	}
	return ref(index)
}

// divide splits a run into the children of a node, of which the last may be empty.
func (b builder) divide(whole run, isCareful bool) [width]run {
	parts := [width]run{whole, {box: nothing}, {box: nothing}, {box: nothing}}
	for count := 1; count < width; count++ {
		largest, most := -1, float32(-1)
		for i := range count {
			size := float32(len(parts[i].items))
			if isCareful {
				size = parts[i].box.area()
			}
			if len(parts[i].items) > b.leafSize && !(size <= most) {
				largest, most = i, size
			}
		}
		if largest < 0 {
			break
		}
		if isCareful {
			parts[largest], parts[count] = parts[largest].split()
		} else {
			parts[largest], parts[count] = parts[largest].halve()
		}
	}
	return parts
}

func (r run) cutAt(count int, left, right Box) (run, run) {
	return run{r.first, r.items[:count], left}, run{r.first + count, r.items[count:], right}
}

func (r run) halve() (run, run) {
	half := len(r.items) / 2
	return r.cutAt(half, boxAround(r.items[:half]), boxAround(r.items[half:]))
}

// ruler sorts items into bins by their middles on one axis.
type ruler struct {
	axis, bins   int
	start, scale float32
}

func (r *ruler) binOf(b *Box) int {
	position := (b.Lo[r.axis] + b.Hi[r.axis] - r.start) * r.scale
	switch {
	case position >= float32(r.bins):
		return r.bins - 1
	case position > 0:
		return int(position)
	}
	return 0
}

// newRuler takes the axis on which the middles of some items are furthest apart. A sample of them will do.
func newRuler(items []item) ruler {
	const samples = 64
	spread := nothing
	for i := 0; i < len(items); i += 1 + len(items)/samples {
		b := &items[i].Box
		middle := [3]float32{b.Lo[0] + b.Hi[0], b.Lo[1] + b.Hi[1], b.Lo[2] + b.Hi[2]} // twice over
		spread.Add(&Box{middle, middle})
	}
	length, axis := func(axis int) float32 { return spread.Hi[axis] - spread.Lo[axis] }, 0
	for other := 1; other < 3; other++ {
		if length(other) > length(axis) {
			axis = other
		}
	}
	bins := min(mostBins, 2+len(items)/3) // most runs are short, and their bins would cost more than their items
	return ruler{axis, bins, spread.Lo[axis], float32(bins) / length(axis)}
}

// split divides a run where a ray can expect to meet the fewest items.
func (r run) split() (run, run) {
	along := newRuler(r.items)
	bins := along.bins
	var counts [mostBins]int
	var boxes, rights [mostBins]Box
	for bin := range bins {
		boxes[bin] = nothing
	}
	for i := range r.items {
		bin := along.binOf(&r.items[i].Box)
		counts[bin]++
		boxes[bin].Add(&r.items[i].Box)
	}
	rights[bins-1] = boxes[bins-1]
	for bin := bins - 2; bin > 0; bin-- {
		rights[bin] = rights[bin+1]
		rights[bin].Add(&boxes[bin])
	}

	best, bestLeft, leastCost := 0, nothing, infinity
	left, count := nothing, 0
	for bin := 1; bin < bins; bin++ {
		left.Add(&boxes[bin-1])
		count += counts[bin-1]
		cost := float32(left.area()*float32(count)) + float32(rights[bin].area()*float32(len(r.items)-count))
		if count > 0 && count < len(r.items) && cost < leastCost {
			best, bestLeft, leastCost = bin, left, cost
		}
	}
	if best == 0 { // they are all in one place
		return r.halve()
	}

	count = 0
	for i := range r.items {
		if along.binOf(&r.items[i].Box) < best {
			r.items[i], r.items[count] = r.items[count], r.items[i]
			count++
		}
	}
	return r.cutAt(count, bestLeft, rights[best])
}
