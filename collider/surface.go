package collider

import (
	"math"

	"ksbuild/internal/geom/vec"
)

type triangle [3]vec.V3

func (t *triangle) center() vec.V3 { return t[0].Add(t[1]).Add(t[2]).Scale(1. / 3) }

func (t *triangle) normal() vec.V3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

func (t *triangle) distance(p vec.V3) float64 {
	return p.Sub(vec.NearestOnTriangle(p, t[0], t[1], t[2])).Len()
}

func (m *Mesh) triangle(i int) triangle {
	t := &m.Triangles[i]
	return triangle{m.point(t[0]), m.point(t[1]), m.point(t[2])}
}

// surface is a tree of boxes over a mesh's triangles, for distances and rays.
type surface struct {
	mesh  *Mesh
	nodes []branch // the root is first, and a first child follows its parent
	order []int32
}

type branch struct {
	bounds
	from, to, second int32 // second is 0 in a leaf
}

// newSurface needs at least one triangle.
func newSurface(m *Mesh) *surface {
	s := &surface{mesh: m, order: make([]int32, len(m.Triangles))}
	centers := make([][3]float32, len(m.Triangles))
	for i := range s.order {
		t := m.triangle(i)
		s.order[i], centers[i] = int32(i), t.center().To32()
	}
	s.split(centers, 0, int32(len(s.order)), 0)
	return s
}

func (s *surface) split(centers [][3]float32, from, to int32, depth int) bounds {
	at := len(s.nodes)
	s.nodes = append(s.nodes, branch{from: from, to: to})
	box := bounds{vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))}
	if to-from <= 6 {
		for _, i := range s.order[from:to] {
			for _, p := range s.mesh.triangle(int(i)) {
				box = bounds{box.lo.Min(p), box.hi.Max(p)}
			}
		}
		s.nodes[at].bounds = box
		return box
	}
	for i := from; i < to; i += 1 + (to-from)/32 {
		p := vec.From32(centers[i])
		box = bounds{box.lo.Min(p), box.hi.Max(p)}
	}
	size, axis, middle := box.hi.Sub(box.lo), 0, from
	for size.At(axis) < size.Largest() {
		axis++
	}
	for i, cut := from, float32(box.center().At(axis)); i < to; i++ {
		if centers[i][axis] < cut {
			centers[i], centers[middle], s.order[i], s.order[middle] = centers[middle], centers[i], s.order[middle], s.order[i]
			middle++
		}
	}
	if middle == from || middle == to || depth > 48 {
		middle = from + (to-from)/2
	}
	a := s.split(centers, from, middle, depth+1)
	s.nodes[at].second = int32(len(s.nodes))
	b := s.split(centers, middle, to, depth+1)
	s.nodes[at].bounds = bounds{a.lo.Min(b.lo), a.hi.Max(b.hi)}
	return s.nodes[at].bounds
}

func (b *bounds) distance(p vec.V3) float64 {
	return b.lo.Sub(p).Max(p.Sub(b.hi)).Max(vec.V3{}).Len()
}

// nearest returns the distance from p to the surface, and the triangle at that distance.
func (s *surface) nearest(p vec.V3) (least float64, found triangle) {
	least = math.Inf(1)
	var visit func(at int32)
	visit = func(at int32) {
		n := &s.nodes[at]
		if n.second == 0 {
			for _, i := range s.order[n.from:n.to] {
				t := s.mesh.triangle(int(i))
				if d := t.distance(p); d < least {
					least, found = d, t
				}
			}
			return
		}
		a, b := at+1, n.second
		toA, toB := s.nodes[a].distance(p), s.nodes[b].distance(p)
		if toB < toA {
			a, b, toA, toB = b, a, toB, toA
		}
		if toA < least {
			visit(a)
		}
		if toB < least {
			visit(b)
		}
	}
	visit(0)
	return least, found
}

// contains reports whether the rays from p along the axes leave the mesh more or less often
// than they enter it. As in a decomposition, only an underside may be missing: a paper cup is hollow.
func (s *surface) contains(p vec.V3) bool {
	// The odd offsets keep the rays off the edges of symmetric meshes.
	p = p.Add(vec.V3{X: 1.37e-9, Y: 2.91e-9, Z: 0.73e-9}.Scale(s.nodes[0].hi.Sub(s.nodes[0].lo).Largest()))
	for axis := range 3 {
		var crossings [2]int
		if s.cross(0, p, axis, &crossings); crossings[1] == 0 || crossings[0] == 0 && axis != 1 {
			return false
		}
	}
	return true
}

// cross adds the signed crossings of the line through p, behind p and ahead of it.
func (s *surface) cross(at int32, p vec.V3, w int, crossings *[2]int) {
	n, u, v := &s.nodes[at], (w+1)%3, (w+2)%3
	if p.At(u) < n.lo.At(u) || p.At(u) > n.hi.At(u) || p.At(v) < n.lo.At(v) || p.At(v) > n.hi.At(v) {
		return
	}
	if n.second != 0 {
		s.cross(at+1, p, w, crossings)
		s.cross(n.second, p, w, crossings)
		return
	}
	for _, i := range s.order[n.from:n.to] {
		t := s.mesh.triangle(int(i))
		a, b, c := t[0].Sub(p), t[1].Sub(p), t[2].Sub(p)
		if ab, bc, ca := a.Cross(b).At(w), b.Cross(c).At(w), c.Cross(a).At(w); min(ab, bc, ca) > 0 || max(ab, bc, ca) < 0 {
			side := 0
			if (a.Dot(t.normal()) > 0) == (ab > 0) {
				side = 1
			}
			crossings[side] += int(math.Copysign(1, ab))
		}
	}
}
