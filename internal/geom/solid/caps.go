package solid

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/vec"
)

// hairline is the width of crack that is welded shut, as a fraction of the diagonal.
const hairline = 1e-5

// Weld returns triangles in which each vertex stands for the first at its place. Those on the
// border of a hole need only be within a hairline of it. Triangles that collapse are left out.
func Weld(vertices [][3]float32, triangles [][3]uint32) [][3]uint32 {
	first := make([]uint32, len(vertices))
	byPlace := make(map[[3]float32]uint32, len(vertices))
	for i, v := range vertices {
		if _, ok := byPlace[v]; !ok {
			byPlace[v] = uint32(i)
		}
		first[i] = byPlace[v]
	}
	welded := renumber(slices.Clone(triangles), first)

	border := borderOf(welded)
	if len(border) == 0 {
		return welded
	}
	bounds := emptyBox
	for _, t := range welded {
		bounds = bounds.with(vec.From32(vertices[t[0]]), vec.From32(vertices[t[1]]), vec.From32(vertices[t[2]]))
	}
	reach := hairline * bounds.hi.Sub(bounds.lo).Len()
	grid := map[[3]int32]uint32{}
	for _, e := range border {
		first[e.from] = nearbyOrAdd(grid, vec.From32(vertices[e.from]).Sub(bounds.lo).Scale(1/reach), e.from)
	}
	return renumber(welded, first)
}

// nearbyOrAdd returns a vertex in one of the eight cells of a grid around a point, or else puts this one there.
func nearbyOrAdd(grid map[[3]int32]uint32, p vec.V3, vertex uint32) uint32 {
	for i := range int32(8) {
		if other, ok := grid[[3]int32{int32(p.X) + i&1, int32(p.Y) + i>>1&1, int32(p.Z) + i>>2}]; ok {
			return other
		}
	}
	grid[[3]int32{int32(math.Round(p.X)), int32(math.Round(p.Y)), int32(math.Round(p.Z))}] = vertex
	return vertex
}

func renumber(triangles [][3]uint32, to []uint32) [][3]uint32 {
	for i, t := range triangles {
		triangles[i] = [3]uint32{to[t[0]], to[t[1]], to[t[2]]}
	}
	return slices.DeleteFunc(triangles, func(t [3]uint32) bool { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0] })
}

type halfEdge struct{ from, to uint32 }

// borderOf returns the edges that a mesh lacks, sorted: one for each time that its triangles
// run along an edge more often one way than the other. As many leave each vertex as reach it.
func borderOf(triangles [][3]uint32) (border []halfEdge) {
	// A key has the lower vertex, the higher one, and a bit for the direction.
	keys := make([]uint64, 0, 3*len(triangles))
	for _, t := range triangles {
		for k := range t {
			a, b := uint64(t[k]), uint64(t[(k+1)%3])
			if a < b {
				keys = append(keys, a<<33|b<<1)
			} else {
				keys = append(keys, b<<33|a<<1|1)
			}
		}
	}
	slices.Sort(keys)
	upward := 0
	for i, key := range keys {
		upward += 1 - 2*int(key&1)
		if i+1 < len(keys) && keys[i+1]>>1 == key>>1 {
			continue
		}
		low, high := uint32(key>>33), uint32(key>>1)
		for ; upward > 0; upward-- {
			border = append(border, halfEdge{high, low})
		}
		for ; upward < 0; upward++ {
			border = append(border, halfEdge{low, high})
		}
	}
	slices.SortFunc(border, func(a, b halfEdge) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	return border
}

// loopsOf joins a border into loops, none of which passes a vertex twice.
func loopsOf(border []halfEdge) (loops [][]uint32) {
	leaving := map[uint32][]uint32{}
	for _, e := range border {
		leaving[e.from] = append(leaving[e.from], e.to)
	}
	for _, e := range border {
		path, onPath := []uint32{e.from}, map[uint32]int{e.from: 0}
		for at := e.from; len(leaving[at]) > 0; at = path[len(path)-1] {
			next := leaving[at][0]
			leaving[at] = leaving[at][1:]
			start, closesLoop := onPath[next]
			if !closesLoop {
				onPath[next] = len(path)
				path = append(path, next)
				continue
			}
			loops = append(loops, slices.Clone(path[start:]))
			for _, v := range path[start+1:] {
				delete(onPath, v)
			}
			path = path[:start+1]
		}
	}
	return loops
}

// Caps returns triangles that close every hole of a welded mesh. With them, as many triangles
// run one way along each edge as the other, so every point has a whole winding number.
// They may overlap each other, with opposite windings, and may have no area. None joins two shells.
func Caps(vertices [][3]float32, triangles [][3]uint32) [][3]uint32 {
	var shellOf []uint32 // found only if a hole may lie in another
	return capsOf(vertices, triangles, func(a, b *outline) bool {
		if shellOf == nil {
			shellOf = connectedParts(len(vertices), triangles)
		}
		return shellOf[a.loop[0]] == shellOf[b.loop[0]]
	})
}

// SharedCaps is Caps for a mesh that must be closed only as a whole. One cap may join
// two shells, as the missing rim of a mug joins its inner wall to its outer.
func SharedCaps(vertices [][3]float32, triangles [][3]uint32) [][3]uint32 {
	return capsOf(vertices, triangles, func(_, _ *outline) bool { return true })
}

func capsOf(vertices [][3]float32, triangles [][3]uint32, mayJoin func(a, b *outline) bool) (caps [][3]uint32) {
	border := borderOf(triangles)
	var flat []*outline
	var rim map[halfEdge]vec.V3
	for _, loop := range loopsOf(border) {
		switch o := newOutline(vertices, loop); {
		case o.isFlat():
			flat = append(flat, o)
		case len(loop) <= mostBentCorners:
			if rim == nil {
				rim = rimNormals(vertices, triangles, border)
			}
			caps = o.appendBentCap(caps, rim)
		default:
			caps = zip(caps, vertices, loop)
		}
	}
	findIslands(flat, mayJoin)
	for _, o := range flat {
		if !o.isIsland {
			caps = o.appendFlatCap(caps)
		}
	}
	return caps
}

// connectedParts returns a number for each vertex, which is the same for all that triangles connect.
func connectedParts(vertices int, triangles [][3]uint32) []uint32 {
	parts, _ := disjoint.OfTriangles(vertices, triangles).Labels()
	return parts
}

// zip appends a cap for a loop of any length. It always cuts off the corner whose neighbours are
// nearest to each other, so that the cap runs along a narrow opening, however that bends.
func zip(caps [][3]uint32, vertices [][3]float32, loop []uint32) [][3]uint32 {
	count := len(loop)
	before, after := make([]int, count), make([]int, count)
	earAt := func(i int) ear {
		span := vec.From32(vertices[loop[after[i]]]).Sub(vec.From32(vertices[loop[before[i]]]))
		return ear{before[i], i, after[i], span.Len()}
	}
	ears := make(earQueue, count)
	for i := range loop {
		before[i] = (i + count - 1) % count
		after[i] = (i + 1) % count
		ears[i] = earAt(i)
	}
	heap.Init(&ears)
	for count >= 3 {
		e := heap.Pop(&ears).(ear)
		if isStale := before[e.tip] != e.before || after[e.tip] != e.after; isStale {
			continue
		}
		caps = append(caps, [3]uint32{loop[e.before], loop[e.tip], loop[e.after]})
		after[e.before] = e.after
		before[e.after] = e.before
		before[e.tip] = -1
		heap.Push(&ears, earAt(e.before))
		heap.Push(&ears, earAt(e.after))
		count--
	}
	return caps
}

// ear is a corner of a loop, and the distance between its neighbours.
type ear struct {
	before, tip, after int
	span               float64
}

type earQueue []ear

func (q *earQueue) Len() int           { return len(*q) }
func (q *earQueue) Less(i, j int) bool { return (*q)[i].span < (*q)[j].span }
func (q *earQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *earQueue) Push(e any)         { *q = append(*q, e.(ear)) }
func (q *earQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
