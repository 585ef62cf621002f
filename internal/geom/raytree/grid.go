package raytree

// NewGrid indexes boxes that lie side by side in rows, such as the cells of a heightfield, with one in
// each leaf. Their layout says where to split, so it is many times faster than New.
func NewGrid(columns, rows int, boxOf func(item int) Box) *Tree {
	t := &Tree{Order: make([]int32, columns*rows), nodes: make([]node, 0, 1+columns*rows/3)}
	for place := range t.Order {
		t.Order[place] = int32(place)
	}
	_, all := gridBuilder{t, columns, boxOf}.add(stretch{0, columns}, stretch{0, rows}, noSlot)
	t.reach(&all)
	return t
}

type gridBuilder struct {
	*Tree
	columns int
	boxOf   func(item int) Box
}

// stretch is some columns or some rows.
type stretch struct{ first, count int }

// halves are in powers of two where they can be, so that most nodes are full.
func (s stretch) halves() [2]stretch {
	half := 1
	for 2*half < s.count {
		half *= 2
	}
	return [2]stretch{{s.first, half}, {s.first + half, s.count - half}}
}

// add makes the node whose children are the quarters of a rectangle, and returns it with its box.
func (b gridBuilder) add(columns, rows stretch, above slot) (ref, Box) {
	index, whole := len(b.nodes), nothing
	b.nodes = append(b.nodes, node{above: above})
	for child := range width {
		across, down := columns.halves()[child%2], rows.halves()[child/2]
		r, box := leaf(0, 0), nothing
		if cells := across.count * down.count; cells == 1 {
			item := down.first*b.columns + across.first
			r, box = leaf(item, 1), b.boxOf(item)
		} else if cells > 1 {
			r, box = b.add(across, down, slot(width*index+child))
		}
		b.nodes[index].children[child] = r
		b.nodes[index].setBox(child, &box)
		whole.Add(&box)
	}
	return ref(index), whole
}
