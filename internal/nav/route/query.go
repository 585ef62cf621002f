package route

import (
	"math/rand/v2"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Query is the choices and the memory of one searcher. It is for one goroutine at a time.
type Query struct {
	*Mesh
	// Costs has what a metre in each area counts as. Each is at least 1, and at most Forbidden.
	Costs [tileset.MaxAreas]float64
	// Avoided has the kinds of link not to take.
	Avoided tileset.Flags

	closed   map[uint32]bool // doors, by entity
	nodes    []node          // by polygon
	round    uint32          // a node is of this search if it has this number
	open     []opening
	corridor []*Exit
	queue    []int32
}

// NewQuery returns a query with the published costs, and every door open.
func (m *Mesh) NewQuery() *Query {
	q := &Query{Mesh: m, closed: map[uint32]bool{}, nodes: make([]node, len(m.Polygons))}
	for area := range q.Costs {
		q.Costs[area] = 1
	}
	for i, area := range m.Areas {
		q.Costs[i] = area.Cost
	}
	return q
}

// SetDoor switches the polygons under a door on or off.
func (q *Query) SetDoor(entity uint32, isOpen bool) {
	if isOpen {
		delete(q.closed, entity)
	} else {
		q.closed[entity] = true
	}
}

// Allows reports whether a polygon may be entered.
func (q *Query) Allows(polygon int32) bool {
	return q.Costs[q.Polygons[polygon].Area] < Forbidden && !q.isClosed(polygon)
}

func (q *Query) isClosed(polygon int32) bool {
	isClosed := func(door uint32) bool { return q.closed[door] }
	return len(q.closed) > 0 && slices.ContainsFunc(q.Polygons[polygon].Source.Doors, isClosed)
}

// allowsExit lets one who is where no one may be get out of there.
func (q *Query) allowsExit(exit *Exit) bool {
	if link := exit.Link; link != nil && (link.Kind&q.Avoided != 0 || q.Costs[link.Area] >= Forbidden) {
		return false
	}
	return q.Allows(exit.To) || !q.Allows(exit.From)
}

// begin forgets the last search.
func (q *Query) begin() {
	if q.round++; q.round == 0 {
		clear(q.nodes)
		q.round = 1
	}
}

// flood returns the polygons that the exits which pass lead to from some others, those first.
// The list is valid until the next search.
func (q *Query) flood(passes func(*Exit) bool, from ...int32) []int32 {
	q.begin()
	q.queue = q.queue[:0]
	visit := func(polygon int32) {
		if q.nodes[polygon].round != q.round {
			q.nodes[polygon].round = q.round
			q.queue = append(q.queue, polygon)
		}
	}
	for _, polygon := range from {
		visit(polygon)
	}
	for next := 0; next < len(q.queue); next++ {
		exits := q.Polygons[q.queue[next]].Exits
		for i := range exits {
			if passes(&exits[i]) {
				visit(exits[i].To)
			}
		}
	}
	return q.queue
}

// Reached marks the polygons that can be reached from any of some.
func (q *Query) Reached(from ...int32) []bool {
	reached := make([]bool, len(q.Polygons))
	for _, polygon := range q.flood(q.allowsExit, from...) {
		reached[polygon] = true
	}
	return reached
}

// Leading marks the polygons from which any of some can be reached.
func (q *Query) Leading(to ...int32) []bool {
	entries := make([][]int32, len(q.Polygons))
	for i := range q.Polygons {
		for _, exit := range q.Polygons[i].Exits {
			if q.allowsExit(&exit) {
				entries[exit.To] = append(entries[exit.To], int32(i))
			}
		}
	}
	leading := make([]bool, len(q.Polygons))
	for rest := slices.Clone(to); len(rest) > 0; {
		polygon := rest[len(rest)-1]
		rest = rest[:len(rest)-1]
		if !leading[polygon] {
			leading[polygon] = true
			rest = append(rest, entries[polygon]...)
		}
	}
	return leading
}

// Random returns a position that can be reached from another. Each square metre is as likely as any.
func (q *Query) Random(source *rand.Rand, from Position) Position {
	polygons := q.flood(q.allowsExit, from.Polygon)
	number := polygons[pick(source, len(polygons), func(i int) float64 { return q.Polygons[polygons[i]].Size() })]
	return Position{number, q.Polygons[number].Random(source)}
}

// Random returns a point of the polygon's surface.
func (p *Polygon) Random(source *rand.Rand) vec.V3 {
	k := 1 + pick(source, len(p.Corners)-2, func(i int) float64 {
		return vec.Leftness(p.Corners[0], p.Corners[i+1], p.Corners[i+2])
	})
	u, v := float64(source.Float64()), float64(source.Float64())
	if u+v > 1 { // the other half of the parallelogram
		u, v = 1-u, 1-v
	}
	return p.Nearest(between(p.Corners[0], p.Corners[k], u).Add(p.Corners[k+1].Sub(p.Corners[0]).Scale(v)))
}

// pick draws one of some things, each as likely as its weight says.
func pick(source *rand.Rand, count int, weight func(i int) float64) int {
	total := 0.0
	for i := range count {
		total += weight(i)
	}
	left := float64(source.Float64() * total)
	for i := range count {
		if left -= weight(i); left < 0 {
			return i
		}
	}
	return count - 1
}
