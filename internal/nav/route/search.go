package route

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Forbidden is the cost of an area to keep out of. It is finite, so that the way out of one has a length.
const Forbidden = tileset.Farthest

// node is the best way into a polygon so far.
type node struct {
	entry       vec.V3
	cost, total float64 // up to the entry, and with the straight line on to the goal
	exit        *Exit   // by which the polygon before is left
	before      int32
	round       uint32
	isClosed    bool
}

// opening is a node that waits its turn. A node that gets better waits again, and its old turn is skipped.
type opening struct {
	total   float64
	polygon int32
}

// search is A*. It leaves the exits from one position to another in corridor, and returns the last
// polygon. If the other cannot be reached, that is the one which came nearest.
func (q *Query) search(from, to Position) (last int32) {
	q.begin()
	q.nodes[from.Polygon] = node{entry: from.Point, total: to.Point.Sub(from.Point).Len(), before: none, round: q.round}
	q.open = append(q.open[:0], opening{polygon: from.Polygon})
	last, leastLeft := from.Polygon, math.Inf(1)
	for len(q.open) > 0 {
		polygon := q.pop()
		n := &q.nodes[polygon]
		if n.isClosed {
			continue
		}
		n.isClosed = true
		if polygon == to.Polygon {
			last = polygon
			break
		}
		if left := n.total - n.cost; left < leastLeft {
			last, leastLeft = polygon, left
		}
		q.expand(polygon, to)
	}

	q.corridor = q.corridor[:0]
	for n := &q.nodes[last]; n.before != none; n = &q.nodes[n.before] {
		q.corridor = append(q.corridor, n.exit)
	}
	slices.Reverse(q.corridor)
	return last
}

func (q *Query) expand(polygon int32, goal Position) {
	p, n := &q.Polygons[polygon], &q.nodes[polygon]
	for i := range p.Exits {
		exit := &p.Exits[i]
		next := &q.nodes[exit.To]
		isKnown := next.round == q.round
		if isKnown && next.isClosed || !q.allowsExit(exit) {
			continue
		}
		var entry vec.V3
		cost := n.cost
		if exit.Link == nil {
			entry = crossing(exit, n.entry, goal.Point)
			cost += float64(entry.Sub(n.entry).Len() * q.Costs[p.Area])
		} else {
			entry = exit.Left
			cost += float64(exit.Right.Sub(n.entry).Len() * q.Costs[p.Area])
			cost += float64(entry.Sub(exit.Right).Len() * q.Costs[exit.Link.Area])
		}
		left := goal.Point.Sub(entry).Len()
		if exit.To == goal.Polygon {
			left = float64(left * q.Costs[q.Polygons[exit.To].Area])
		}
		if total := cost + left; !isKnown || total < next.total {
			*next = node{entry: entry, cost: cost, total: total, exit: exit, before: polygon, round: q.round}
			q.push(opening{total, exit.To})
		}
	}
}

// crossing returns the point of an exit through which the way from one point to another is shortest. Detour takes
// the middle, which makes a large polygon seem a detour.
func crossing(exit *Exit, from, to vec.V3) vec.V3 {
	// The two points' distances from the exit's line say where between their feet on it the way crosses, or bounces.
	along := exit.Left.Sub(exit.Right)
	before, after := from.Sub(exit.Right), to.Sub(exit.Right)
	depth := func(v vec.V3) float64 { return math.Abs(float64(along.Z*v.X) - float64(along.X*v.Z)) }
	foot := func(v vec.V3) float64 { return float64(along.X*v.X) + float64(along.Z*v.Z) }
	near, far := depth(before), depth(after)
	share, whole := float64(foot(before)*far)+float64(foot(after)*near), foot(along)*(near+far)
	switch {
	case share <= 0:
		return exit.Right
	case share >= whole:
		return exit.Left
	}
	return exit.Right.Add(along.Scale(share / whole))
}

// push and pop keep open a binary heap. Package container/heap would allocate for each.
func (q *Query) push(o opening) {
	q.open = append(q.open, o)
	i := len(q.open) - 1
	for ; i > 0 && q.open[(i-1)/2].total > o.total; i = (i - 1) / 2 {
		q.open[i] = q.open[(i-1)/2]
	}
	q.open[i] = o
}

func (q *Query) pop() int32 {
	open := q.open[:len(q.open)-1]
	top, moved, i := q.open[0], q.open[len(open)], 0
	for child := 1; child < len(open); child = 2*i + 1 {
		if child+1 < len(open) && open[child+1].total < open[child].total {
			child++
		}
		if open[child].total >= moved.total {
			break
		}
		open[i], i = open[child], child
	}
	q.open[i] = moved
	q.open = open
	return top.polygon
}
