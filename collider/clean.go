package collider

import (
	"math"
	"math/bits"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// manyTriangles is the size of mesh from which a second thread pays.
const manyTriangles = 1 << 14

// cleaned returns m with equal vertices welded, and without unused vertices or
// triangles that have no area or repeat another. A triangle and its reverse both
// stay, because that is how a two-sided face is made. The indices must be valid.
func (m *Mesh) cleaned() (*Mesh, error) { return m.cleanedOn(parallel.Serial) }

// cleanedOn is cleaned with a second goroutine for a large mesh, if workers has one free.
func (m *Mesh) cleanedOn(workers Workers) (*Mesh, error) {
	if len(m.Triangles) < manyTriangles {
		workers = parallel.Serial
	}
	w, out := welded{m, m.weld()}, new(Mesh)
	var flat int
	var repeats []int
	// A repeat brings no new vertex, so neither pass needs the other's result.
	parallel.Both(workers,
		func() { out.Vertices, out.Triangles, flat = w.renumbered() },
		func() { repeats, out.sealed = w.repeats() })
	if flat+len(repeats) > 0 {
		for _, i := range repeats {
			out.Triangles[i] = [3]uint32{}
		}
		out.Triangles = slices.DeleteFunc(out.Triangles, func(t [3]uint32) bool { return t[0] == t[1] })
	}
	if len(out.Triangles) == 0 {
		return nil, ErrEmpty
	}
	return out, nil
}

// welded is a mesh in which each vertex stands for the first one at its place.
type welded struct {
	*Mesh
	first []uint32
}

// corners returns a triangle, turned so that its lowest vertex is first.
func (w *welded) corners(i int) (a, b, c uint32) {
	t := &w.Triangles[i]
	a, b, c = w.first[t[0]], w.first[t[1]], w.first[t[2]]
	for a > b || a > c {
		a, b, c = b, c, a
	}
	return a, b, c
}

// renumbered returns the vertices in the order of their first use, and every triangle
// in terms of them. Those with no area use none, are all zeros, and are counted in flat.
func (w *welded) renumbered() (vertices [][3]float32, triangles [][3]uint32, flat int) {
	places := 0
	for v, first := range w.first {
		if first == uint32(v) {
			places++
		}
	}
	vertices, triangles = make([][3]float32, min(places, 3*len(w.Triangles))), make([][3]uint32, len(w.Triangles))
	numbers, count := zeros(len(w.first)), uint32(0) // from 1
	number := func(v uint32) uint32 {
		if numbers[v] == 0 {
			from, to := &w.Vertices[v], &vertices[count]
			to[0], to[1], to[2] = from[0]+0, from[1]+0, from[2]+0 // the sum is never a negative zero
			count++
			numbers[v] = count
		}
		return numbers[v] - 1
	}
	for i := range triangles {
		a, b, c := w.corners(i)
		origin := w.point(a)
		if a == b || b == c || c == a || w.point(b).Sub(origin).Cross(w.point(c).Sub(origin)) == (vec.V3{}) {
			flat++
			continue
		}
		t := &triangles[i]
		t[0], t[1], t[2] = number(a), number(b), number(c)
	}
	return vertices[:count], triangles, flat
}

// repeats lists the triangles that equal an earlier one, and reports whether the others
// are closed. It chains triangles by their first vertex, which stays in the processor's
// cache where one large hash table does not.
func (w *welded) repeats() (list []int, closed bool) {
	const maxChain = 16
	latest, earlier := zeros(len(w.first)), make([]uint32, len(w.Triangles)) // triangles plus one
	crowded := map[[3]uint32]bool{}                                          // those past the end of a full chain, as in a fan
	var rim uint64
	for i := range w.Triangles {
		a, b, c := w.corners(i)
		if a == b || b == c || c == a {
			continue
		}
		length, seen := 0, false
		for at := latest[a]; at != 0 && !seen; at, length = earlier[at-1], length+1 {
			_, second, third := w.corners(int(at - 1))
			seen = second == b && third == c
		}
		if !seen && length == maxChain {
			key := [3]uint32{a, b, c}
			seen, crowded[key] = crowded[key], true
		} else if !seen {
			earlier[i], latest[a] = latest[a], uint32(i+1)
		}
		if seen {
			list = append(list, i)
		} else {
			rim += edgeSum(a, b, c)
		}
	}
	return list, rim == 0
}

// zeros writes its result, since a fresh page that is read before it is written faults twice.
func zeros(n int) []uint32 {
	list := make([]uint32, n)
	clear(list)
	return list
}

// weld returns, for each vertex, the first one at the same place. Its hash table takes
// a fraction of the memory and time of a map. A slot holds a vertex plus one in its low
// bits and part of the hash in the rest, so that few probes need to fetch a vertex.
func (m *Mesh) weld() []uint32 {
	first := make([]uint32, len(m.Vertices)) // each holds its vertex's hash until its turn
	for i := range m.Vertices {
		p := &m.Vertices[i]
		first[i] = uint32(mix(mix(placeBits(p[0])<<32|placeBits(p[1])) + placeBits(p[2])))
	}
	slots := zeros(1 << bits.Len(uint(len(first)+len(first)/2)))
	low := uint32(len(slots) - 1)
	for i, hash := range first {
		p := &m.Vertices[i]
		first[i] = uint32(i)
		if math.IsNaN(float64(p[0] + p[1] + p[2])) {
			continue // it is unused, and would equal nothing
		}
		for slot := hash; ; slot++ {
			at := slots[slot&low]
			if at == 0 {
				slots[slot&low] = hash&^low | uint32(i+1)
				break
			}
			if (at^hash)&^low == 0 && m.Vertices[at&low-1] == *p {
				first[i] = at&low - 1
				break
			}
		}
	}
	return first
}

// placeBits is the same for both zeros.
func placeBits(x float32) uint64 {
	if x == 0 {
		return 0
	}
	return uint64(math.Float32bits(x))
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// isClosed reports whether every edge is used as often in one direction as in the other.
func isClosed(triangles [][3]uint32) bool {
	var rim uint64
	for i := range triangles {
		t := &triangles[i]
		rim += edgeSum(t[0], t[1], t[2])
	}
	return rim == 0 && len(triangles) > 0
}

// edgeSum adds up a 64-bit hash of each edge of a triangle. An edge's hash cancels that of
// its reverse, so the sum over a mesh shows whether it is closed, with no table of edges.
// With two hashes g and h of a vertex, that of the edge from u to v is g(u)h(v) - g(v)h(u).
func edgeSum(a, b, c uint32) uint64 {
	ga, gb, gc := mix(mix(uint64(a))), mix(mix(uint64(b))), mix(mix(uint64(c)))
	ha, hb, hc := mix(ga), mix(gb), mix(gc)
	return (gb-ga)*(hc-ha) - (gc-ga)*(hb-ha)
}
