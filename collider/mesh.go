package collider

import (
	"fmt"
	"slices"
	"sync/atomic"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// Mesh is a set of triangles, counter-clockwise seen from outside. Once it is in a
// Shape it remembers what was measured on it, so it must not be modified or copied.
type Mesh struct {
	Vertices  [][3]float32
	Triangles [][3]uint32

	sealed    bool    // it was closed before its triangles with no area were dropped
	cutOff    float64 // how far the primitive that it stands for reaches outside it
	bounds    memo[bounds]
	extent    memo[extent]
	integrals memo[integrals]
	mirrored  memo[Mesh]
}

// memo holds a value that is worked out on first use, and read without a lock.
type memo[T any] struct{ value atomic.Pointer[T] }

// get returns the same pointer to every caller, though several may compute at once.
func (m *memo[T]) get(mesh *Mesh, compute func(*Mesh) *T) *T {
	if v := m.value.Load(); v != nil {
		return v
	}
	m.value.CompareAndSwap(nil, compute(mesh))
	return m.value.Load()
}

type bounds struct{ lo, hi vec.V3 }

func (b bounds) center() vec.V3 { return b.lo.Add(b.hi).Scale(0.5) }

// boundsOf returns the bounds of the points after the map m.
func boundsOf(points [][3]float32, m vec.M3) bounds {
	if len(points) == 0 {
		return bounds{}
	}
	first := m.Apply(vec.From32(points[0]))
	b := bounds{first, first}
	for _, p := range points {
		q := m.Apply(vec.From32(p))
		b.lo, b.hi = b.lo.Min(q), b.hi.Max(q)
	}
	return b
}

func measureBounds(m *Mesh) *bounds {
	lo, hi := vec.Bounds(m.Vertices)
	return &bounds{lo, hi}
}

// extent is the thickness and length of a convex mesh.
type extent struct{ thickness, length float64 }

func measureExtent(m *Mesh) *extent {
	thickness, length := (&hull.Hull{Vertices: m.Vertices, Triangles: m.Triangles}).Extent()
	return &extent{thickness, length}
}

// mirrorX returns the mirror image in X, still facing outward.
func mirrorX(m *Mesh) *Mesh {
	out := m.transformed(vec.Diagonal(vec.V3{X: -1, Y: 1, Z: 1}))
	out.sealed = m.sealed
	return out
}

func (m *Mesh) transformed(by vec.M3) *Mesh {
	out := &Mesh{Vertices: make([][3]float32, len(m.Vertices)), Triangles: m.Triangles}
	for i, p := range m.Vertices {
		out.Vertices[i] = by.Apply(vec.From32(p)).To32()
	}
	if by.Det() < 0 {
		out.Triangles = make([][3]uint32, len(m.Triangles))
		for i, t := range m.Triangles {
			out.Triangles[i] = [3]uint32{t[0], t[2], t[1]}
		}
	}
	return out
}

// usedVertices returns the vertices that the triangles name, or all of them if
// there are no triangles. It checks the indices and the coordinates.
func (m *Mesh) usedVertices() ([][3]float32, error) {
	used, count := make([]bool, len(m.Vertices)), 0
	for i := range m.Triangles {
		t := &m.Triangles[i]
		if uint64(max(t[0], t[1], t[2])) >= uint64(len(used)) {
			v := t[slices.IndexFunc(t[:], func(v uint32) bool { return uint64(v) >= uint64(len(used)) })]
			return nil, fmt.Errorf("triangle %d names vertex %d, but there are only %d", i, v, len(used))
		}
		used[t[0]], used[t[1]], used[t[2]] = true, true, true
	}
	for _, is := range used {
		if is {
			count++
		}
	}
	all := count == 0 || count == len(used)
	points := m.Vertices
	if !all {
		points = make([][3]float32, 0, count)
	}
	for i := range m.Vertices {
		p := &m.Vertices[i]
		if !all && !used[i] {
			continue
		}
		if !isFinite(float64(p[0]) + float64(p[1]) + float64(p[2])) {
			return nil, fmt.Errorf("vertex %d is %v: %w", i, *p, hull.ErrNotFinite)
		}
		if !all {
			points = append(points, *p)
		}
	}
	if len(points) == 0 {
		return nil, ErrEmpty
	}
	return points, nil
}

func (m *Mesh) point(v uint32) vec.V3 {
	p := &m.Vertices[v]
	return vec.V3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}
}
