package raytree

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Walk goes through the leaves that a moving box meets. It is meant to lie on the stack.
type Walk struct {
	nodes []node
	axes  [3]axis
	size  int
	// stack has the bits of a distance above those of a ref. The nearest is on top.
	stack [(width-1)*mostLevels + width]uint64
}

// axis is a walk along one axis.
type axis struct {
	front, back float32 // the sides of the moving box that lead and that trail
	inverse     float32 // 1 over its speed
	first       uint32  // which side of another box it comes to first
}

func (a axis) span(near, far float32) span {
	return span{bits((near - a.front) * a.inverse), bits((far - a.back) * a.inverse)}
}

// Start begins a walk for a box with a middle and half its lengths, which are zero
// for a ray. Distances are in lengths of the direction, which is zero for a box at rest.
func (w *Walk) Start(t *Tree, middle, half, direction vec.V3) {
	// The tests are in float32. A margin of a few of its last places makes sure that they miss nothing.
	const rounding = 1.0 / (1 << 21)
	margin := float64(rounding * (t.extent + math.Abs(middle.X) + math.Abs(middle.Y) + math.Abs(middle.Z)))
	w.axes[0].set(middle.X, half.X+margin, direction.X)
	w.axes[1].set(middle.Y, half.Y+margin, direction.Y)
	w.axes[2].set(middle.Z, half.Z+margin, direction.Z)
	w.nodes, w.stack[0], w.size = t.nodes, 0, min(len(t.nodes), 1)
}

func (a *axis) set(middle, half, speed float64) {
	const slowest = 1e-20 // with an infinite inverse, a distance could be NaN
	if math.Abs(speed) < slowest {
		speed = slowest
	}
	half = math.Copysign(half, speed)
	a.first = uint32(math.Float64bits(speed) >> 63)
	a.front, a.back, a.inverse = float32(middle+half), float32(middle-half), 1/float32(speed)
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

// entry returns a child as the stack has it, and 1 if it is met. Each of its spans is where the walk is
// between the child's two sides on one axis.
func entry(child ref, x, y, z span, limit int32) (uint64, int) {
	enters, leaves := max(0, x.enters, y.enters, z.enters), min(limit, x.leaves, y.leaves, z.leaves)
	return uint64(enters)<<32 | uint64(uint32(child)), int(uint64(int64(enters)-int64(leaves)-1) >> 63)
}

type span struct{ enters, leaves int32 }

// push adds the children of a node that are met, and returns the stack's new size.
// It is written out for each child, which takes a third fewer instructions than a loop.
func (w *Walk) push(n *node, start int, limit int32) int {
	x, y, z := w.axes[0], w.axes[1], w.axes[2]
	nearX, nearY, nearZ := &n.planes[0][x.first&1], &n.planes[1][y.first&1], &n.planes[2][z.first&1]
	farX, farY, farZ := &n.planes[0][^x.first&1], &n.planes[1][^y.first&1], &n.planes[2][^z.first&1]
	room := (*[width]uint64)(w.stack[start:])
	count, met := 0, 0
	room[0], count = entry(n.children[0], x.span(nearX[0], farX[0]), y.span(nearY[0], farY[0]), z.span(nearZ[0], farZ[0]), limit)
	room[count&3], met = entry(n.children[1], x.span(nearX[1], farX[1]), y.span(nearY[1], farY[1]), z.span(nearZ[1], farZ[1]), limit)
	count += met
	room[count&3], met = entry(n.children[2], x.span(nearX[2], farX[2]), y.span(nearY[2], farY[2]), z.span(nearZ[2], farZ[2]), limit)
	count += met
	room[count&3], met = entry(n.children[3], x.span(nearX[3], farX[3]), y.span(nearY[3], farY[3]), z.span(nearZ[3], farZ[3]), limit)
	count += met

	order := func(i, k int) { room[i], room[k] = max(room[i], room[k]), min(room[i], room[k]) }
	if count > 1 {
		order(0, 1)
	}
	if count > 2 {
		order(1, 2)
		order(0, 1)
	}
	if count > 3 {
		order(2, 3)
		order(1, 2)
		order(0, 1)
	}
	return start + count
}
