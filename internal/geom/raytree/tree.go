// Package raytree finds the boxes that a ray or a moving box meets, the nearest first. It takes
// longer to build than package bvh, and is for trees that answer a great many queries.
package raytree

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Box is a box along the axes.
type Box struct{ Lo, Hi [3]float32 }

var (
	infinity = float32(math.Inf(1))
	// nothing holds no point, and changes no box that it is added to.
	nothing = Box{[3]float32{infinity, infinity, infinity}, [3]float32{-infinity, -infinity, -infinity}}
)

// Around returns the box from lo to hi. A walk allows for its rounding.
func Around(lo, hi vec.V3) Box { return Box{lo.To32(), hi.To32()} }

// Add grows a box to hold another. Go's min and max are slower, since they look for NaN.
func (b *Box) Add(other *Box) {
	for axis := range 3 {
		if x := other.Lo[axis]; x < b.Lo[axis] {
			b.Lo[axis] = x
		}
		if x := other.Hi[axis]; x > b.Hi[axis] {
			b.Hi[axis] = x
		}
	}
}

// Holds reports whether another box is inside this one.
func (b *Box) Holds(other *Box) bool {
	grown := *b
	grown.Add(other)
	return grown == *b
}

// area is half of the surface, to which the chance that a ray meets the box is in proportion.
func (b *Box) area() float32 {
	x, y, z := b.Hi[0]-b.Lo[0], b.Hi[1]-b.Lo[1], b.Hi[2]-b.Lo[2]
	return float32(x*y) + float32(y*z) + float32(z*x)
}

const width = 4 // children of a node

// node fills two lines of a processor's cache.
type node struct {
	planes   [3][2][width]float32 // by axis, the low and the high side of each child
	children [width]ref
	above    slot // that leads here
	_        [12]byte
}

// ref is the index of a node or, if it is negative, a leaf: a run of places in Order.
type ref int32

// MostInLeaf is the most items that a leaf can have.
const MostInLeaf = 7

func leaf(first, count int) ref { return ^ref(first<<3 | count) }

func (r ref) places() (first, end int) {
	first = int(^r >> 3)
	return first, first + int(^r&MostInLeaf)
}

// slot is a child of a node, as width times the node's index plus the child's.
type slot int32

const noSlot slot = -1

// Tree is an index of up to 2^28 boxes. Any number of goroutines may walk it while none grows it.
type Tree struct {
	// Order has the items as the leaves hold them. A walk gives places in it.
	Order []int32
	nodes []node
	// extent is the greatest size of any coordinate.
	extent float64
	leaves []slot // by place; made by the first Grow
}

func (n *node) box(child int) Box {
	p := &n.planes
	return Box{
		[3]float32{p[0][0][child], p[1][0][child], p[2][0][child]},
		[3]float32{p[0][1][child], p[1][1][child], p[2][1][child]},
	}
}

func (n *node) setBox(child int, b *Box) {
	for axis := range 3 {
		n.planes[axis][0][child] = b.Lo[axis]
		n.planes[axis][1][child] = b.Hi[axis]
	}
}

func (t *Tree) reach(b *Box) {
	t.extent = max(t.extent, vec.From32(b.Lo).Abs().Largest(), vec.From32(b.Hi).Abs().Largest())
}

// Grow makes the box of the item at a place hold another box too. The tree gets slower the more it is grown.
func (t *Tree) Grow(place int, more *Box) {
	if t.leaves == nil {
		t.findLeaves()
	}
	t.reach(more)
	for at := t.leaves[place]; at != noSlot; {
		n, child := &t.nodes[at/width], int(at%width)
		box := n.box(child)
		box.Add(more)
		n.setBox(child, &box)
		at = n.above
	}
}

func (t *Tree) findLeaves() {
	t.leaves = make([]slot, len(t.Order))
	for i := range t.nodes {
		for child, r := range t.nodes[i].children {
			for place, end := r.places(); r < 0 && place < end; place++ {
				t.leaves[place] = slot(width*i + child)
			}
		}
	}
}
