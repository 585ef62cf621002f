package fracture

import (
	"cmp"
	"fmt"
	"slices"

	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/vec"
)

// source is a mesh that is ready to be cut.
type source struct {
	mesh    *Mesh
	points  []vec.V3 // welded
	corners []corner // one for each vertex of the mesh
	solids  []body
	lo, hi  vec.V3
}

// corner is a point as one side of a seam sees it.
type corner struct {
	point      int32
	normal, uv vec.V3
}

// face is a convex part of a source triangle: a range of a list of corners.
type face struct {
	start, count int32
	inner        bool
}

// body is a solid: a shell and its cavities. Solids may overlap, so each is cut alone.
type body struct {
	faces   []face
	corners []int32
	patches []patch
	lo, hi  vec.V3
	volume  float64
}

// newSource repairs only a mesh that cannot be cut as it is, so that a closed one is never changed.
func newSource(m *Mesh) (*source, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	points, triangles := weld(m)
	if i := slices.IndexFunc(points, func(p vec.V3) bool { return !p.Fits32() }); i >= 0 {
		return nil, fmt.Errorf("the mesh has a vertex that is not finite: %v", points[i].To32())
	}
	joined, open := findShells(triangles)
	if open != nil {
		mend(points, triangles, open)
		joined, open = findShells(triangles)
	}
	if open == nil {
		if s := closedSource(m, points, triangles, joined); s != nil {
			return s, nil
		}
	}

	d := newDraft(m, points, triangles)
	if d.isFlat(d.facets) {
		if open != nil {
			return nil, fmt.Errorf("%w, and %w: it is a flat sheet", ErrOpen, ErrNoVolume)
		}
		return nil, ErrNoVolume
	}
	d.repair()
	s := d.source(len(m.Normals) > 0, len(m.UVs) > 0)
	if s == nil {
		return nil, ErrNoVolume
	}
	return s, nil
}

// closedSource takes a closed mesh, its triangles as welded, and their shells. It returns nil if none has a volume.
func closedSource(m *Mesh, points []vec.V3, triangles [][3]int32, joined disjoint.Sets[int32]) *source {
	s := &source{mesh: m, points: points, corners: make([]corner, len(m.Vertices))}
	for i, n := range m.Normals {
		s.corners[i].normal = vec.From32(n)
	}
	for i, uv := range m.UVs {
		s.corners[i].uv = vec.From32([3]float32{uv[0], uv[1]})
	}
	labels, count := joined.Labels()
	shells := make([]body, count)
	for i, t := range triangles {
		if collapsed(t) {
			continue
		}
		shell := &shells[labels[i]]
		shell.faces = append(shell.faces, face{int32(len(shell.corners)), 3, i >= len(triangles)-m.Inner})
		for k, v := range m.Triangles[i] {
			s.corners[v].point, shell.corners = t[k], append(shell.corners, int32(v))
		}
	}
	if s.nest(shells); len(s.solids) == 0 {
		return nil
	}
	for i := range s.solids {
		s.divide(&s.solids[i])
	}
	return s
}

func collapsed[T comparable](t [3]T) bool { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0] }

// findShells joins the triangles that share an edge. An edge is open unless it is walked as often one way as the other.
func findShells(triangles [][3]int32) (joined disjoint.Sets[int32], open []uint64) {
	type tally struct{ triangle, balance int32 }
	var edges edgeTable
	edges.reset(len(triangles) * 3 / 2)
	tallies, joined := make([]tally, 0, len(triangles)*3/2), disjoint.New[int32](len(triangles))
	for i, t := range triangles {
		for k := 0; k < 3 && !collapsed(t); k++ {
			n, added := edges.number(t[k], t[(k+1)%3])
			if added {
				tallies = append(tallies, tally{triangle: int32(i)})
			} else {
				joined.Unite(tallies[n].triangle, int32(i))
			}
			tallies[n].balance += int32(cmp.Compare(t[k], t[(k+1)%3]))
		}
	}
	for n, key := range edges.keys {
		if tallies[n].balance != 0 {
			open = append(open, key)
		}
	}
	slices.Sort(open)
	return joined, open
}

// triangle returns the triangle that starts at a place in a solid's corners.
func (s *source) triangle(of *body, at int) (a, b, c vec.V3) {
	return s.points[s.corners[of.corners[at]].point], s.points[s.corners[of.corners[at+1]].point], s.points[s.corners[of.corners[at+2]].point]
}

// nest makes solids of shells. One that faces inward is a cavity of the smallest
// solid around it. With none around it, it is inside out, and is turned.
func (s *source) nest(shells []body) {
	for i := range shells {
		s.survey(&shells[i])
	}
	shells = slices.DeleteFunc(shells, func(shell body) bool {
		size := shell.hi.Sub(shell.lo).Len()
		return max(shell.volume, -shell.volume) <= size*size*size*1e-12 // a sheet with two sides
	})
	slices.SortStableFunc(shells, func(a, b body) int { return cmp.Compare(max(b.volume, -b.volume), max(a.volume, -a.volume)) })
	for _, shell := range shells {
		if shell.volume < 0 {
			if around := s.around(&shell); around != nil {
				for _, f := range shell.faces {
					around.faces = append(around.faces, face{f.start + int32(len(around.corners)), 3, f.inner})
				}
				around.corners = append(around.corners, shell.corners...)
				continue
			}
			for _, f := range shell.faces {
				slices.Reverse(shell.corners[f.start:][:3])
			}
		}
		if s.solids == nil {
			s.lo, s.hi = shell.lo, shell.hi
		}
		s.solids, s.lo, s.hi = append(s.solids, shell), s.lo.Min(shell.lo), s.hi.Max(shell.hi)
	}
}

// survey finds a shell's bounds and volume.
func (s *source) survey(shell *body) {
	if shell.faces == nil {
		return
	}
	origin, _, _ := s.triangle(shell, 0)
	shell.lo, shell.hi = origin, origin
	for at := 0; at < len(shell.corners); at += 3 {
		a, b, c := s.triangle(shell, at)
		shell.lo, shell.hi = shell.lo.Min(a).Min(b).Min(c), shell.hi.Max(a).Max(b).Max(c)
		shell.volume += a.Sub(origin).Dot(b.Sub(origin).Cross(c.Sub(origin))) / 6
	}
}

func (s *source) around(cavity *body) *body {
	// Uneven weights keep the ray off the edges of a regular mesh.
	a, b, c := s.triangle(cavity, 0)
	p := a.Scale(0.2871).Add(b.Scale(0.3313)).Add(c.Scale(0.3816))
	for i := len(s.solids) - 1; i >= 0; i-- {
		outer, winding := &s.solids[i], 0
		if outer.lo.Min(cavity.lo) != outer.lo || outer.hi.Max(cavity.hi) != outer.hi {
			continue
		}
		for at := 0; at < len(outer.corners); at += 3 {
			a, b, c := s.triangle(outer, at)
			if x, facing := pierce(p, a, b, c); x > p.X {
				winding += facing
			}
		}
		if winding > 0 {
			return outer
		}
	}
	return nil
}
