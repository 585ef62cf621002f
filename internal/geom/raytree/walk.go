package raytree

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Walk goes through the leaves that a moving box meets. It is meant to lie on the stack.
type Walk struct {
	nodes []node
	// By axis: the sides of the moving box that lead and that trail, 1 over its speed,
	// and which side of another box it comes to first.
	front, back, inverse [3]float32
	first                [3]uint8
	size                 int
	// stack has the bits of a distance above those of a ref. The nearest is on top.
	stack [(width-1)*mostLevels + 2]uint64
}

// Start begins a walk for a box with a middle and half its lengths, which are zero
// for a ray. Distances are in lengths of the direction, which is zero for a box at rest.
func (w *Walk) Start(t *Tree, middle, half, direction vec.V3) {
	// The tests are in float32. A margin of a few of its last places makes sure that they miss nothing.
	const rounding = 1.0 / (1 << 21)
	margin := float64(rounding * (t.extent + math.Abs(middle.X) + math.Abs(middle.Y) + math.Abs(middle.Z)))
	w.setAxis(0, middle.X, half.X+margin, direction.X)
	w.setAxis(1, middle.Y, half.Y+margin, direction.Y)
	w.setAxis(2, middle.Z, half.Z+margin, direction.Z)
	w.nodes, w.stack[0], w.size = t.nodes, 0, min(len(t.nodes), 1)
}

func (w *Walk) setAxis(axis int, middle, half, speed float64) {
	const slowest = 1e-20 // with an infinite inverse, a distance could be NaN
	if math.Abs(speed) < slowest {
		speed = slowest
	}
	half = math.Copysign(half, speed)
	w.first[axis] = uint8(math.Float64bits(speed) >> 63)
	w.front[axis], w.back[axis], w.inverse[axis] = float32(middle+half), float32(middle-half), 1/float32(speed)
}

// bits returns an integer that is ordered as a distance is, unless both are negative, which
// never matters here. Integers have a minimum without a branch, and a branch here is a toss of a coin.
func bits(distance float32) int32 { return int32(math.Float32bits(distance)) }

// Next returns the places in Order of the next leaf that is within a distance. They are equal at the end.
func (w *Walk) Next(within float64) (first, end int) {
	limit, size := bits(float32(math.Abs(within)))+2, w.size
	for size > 0 {
		size--
		top := w.stack[size]
		if int32(top>>32) > limit {
			continue
		}
		r := ref(top)
		if r >= 0 {
			size = w.push(&w.nodes[r], size, limit)
		} else if first, end = r.places(); first < end {
			w.size = size
			return first, end
		}
	}
	w.size = 0
	return 0, 0
}

// push adds the children of a node that are met, and returns the stack's new size.
func (w *Walk) push(n *node, size int, limit int32) int {
	x, y, z := w.first[0]&1, w.first[1]&1, w.first[2]&1
	nearX, nearY, nearZ := &n.planes[0][x], &n.planes[1][y], &n.planes[2][z]
	farX, farY, farZ := &n.planes[0][x^1], &n.planes[1][y^1], &n.planes[2][z^1]
	start := size
	for i := range width {
		enters := max(0,
			bits((nearX[i]-w.front[0])*w.inverse[0]),
			bits((nearY[i]-w.front[1])*w.inverse[1]),
			bits((nearZ[i]-w.front[2])*w.inverse[2]))
		leaves := min(limit,
			bits((farX[i]-w.back[0])*w.inverse[0]),
			bits((farY[i]-w.back[1])*w.inverse[1]),
			bits((farZ[i]-w.back[2])*w.inverse[2]))
		w.stack[size] = uint64(enters)<<32 | uint64(uint32(n.children[i]))
		if enters <= leaves {
			size++
		}
	}
	for i := start + 1; i < size; i++ {
		for k := i; k > start; k-- {
			a, b := w.stack[k-1], w.stack[k]
			w.stack[k-1], w.stack[k] = max(a, b), min(a, b)
		}
	}
	return size
}
