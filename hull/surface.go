package hull

import (
	"ksbuild/internal/geom/exact"
	"ksbuild/internal/geom/vec"
)

type point = [3]float32

// edge names side i of face f as f*4 + i. It runs from corner i to the next.
type edge int32

func (e edge) face() int32 { return int32(e >> 2) }

func (e edge) next() edge { return e&^3 | (0b001001>>(uint(e&3)*2))&3 }

// face is a triangle of the growing hull. It fills one cache line.
type face struct {
	normal  vec.V3 // outward, and twice the area long
	offset  float64
	corner  [3]int32
	twin    [3]edge // the same edge in the neighbour
	outside list    // points above this face
	dead    bool
	queued  bool  // its index is in the builder's queue
	flat    uint8 // bit i is set when the neighbour across side i is coplanar
}

// height is the rounded distance of p above the face, times the normal's length.
func (f *face) height(p vec.V3) float64 { return f.normal.Dot(p) - f.offset }

// surface is a convex, closed mesh of triangles that grows a vertex at a time.
// Neighbours may be coplanar, but no triangle is degenerate.
type surface struct {
	space exact.Space
	verts []point // includes those that later ones have buried
	faces []face
	spare []int32 // dead faces, to use again

	// What the last insert did.
	removed, added []int32

	stack, horizon []edge
}

// start makes the surface a tetrahedron, with t[3] below the triangle of the others.
func (s *surface) start(t [4]point) {
	s.verts = append(s.verts[:0], t[:]...)
	s.faces = append(s.faces[:0],
		face{corner: [3]int32{0, 1, 2}, twin: [3]edge{4, 8, 12}},
		face{corner: [3]int32{1, 0, 3}, twin: [3]edge{0, 14, 9}},
		face{corner: [3]int32{2, 1, 3}, twin: [3]edge{1, 6, 13}},
		face{corner: [3]int32{0, 2, 3}, twin: [3]edge{2, 10, 5}})
	for i := range s.faces {
		f := &s.faces[i]
		a := widen(&t[f.corner[0]])
		f.normal = widen(&t[f.corner[1]]).Sub(a).Cross(widen(&t[f.corner[2]]).Sub(a))
		f.offset = f.normal.Dot(a)
	}
	s.spare, s.removed, s.added = s.spare[:0], s.removed[:0], append(s.added[:0], 0, 1, 2, 3)
}

// widen is vec.From32 without the copy of the array, which stalls the hot loops.
func widen(p *point) vec.V3 { return vec.V3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])} }

// side returns the exact sign of the height of p, given that the rounded one is within the slack.
func (s *surface) side(f *face, p *point) int {
	return s.space.Near(&s.verts[f.corner[0]], &s.verts[f.corner[1]], &s.verts[f.corner[2]], p)
}

// sees reports whether p is strictly above f.
func (s *surface) sees(f *face, p *point) bool {
	h := f.height(widen(p))
	return h >= -s.space.Slack && (h > s.space.Slack || s.side(f, p) > 0)
}

// insert adds the vertex eye, which is strictly above the face from. The removed
// faces keep their contents until the next insert.
func (s *surface) insert(from int32, eye *point) {
	s.spare = append(s.spare, s.removed...)
	s.findHorizon(from, eye)

	apex, top := int32(len(s.verts)), widen(eye)
	s.verts = append(s.verts, *eye)
	for len(s.spare) < len(s.horizon) {
		s.spare = append(s.spare, int32(len(s.faces)))
		s.faces = append(s.faces, face{})
	}
	keep := len(s.spare) - len(s.horizon)
	s.added, s.spare = s.spare[keep:], s.spare[:keep]

	faces, verts, added := s.faces, s.verts, s.added
	before := added[len(added)-1]
	last := s.horizon[len(s.horizon)-1]
	tail := faces[last.face()].corner[last&3]
	u := widen(&verts[tail]).Sub(top)
	for i, rim := range s.horizon {
		id := added[i]
		f, beyond := &faces[id], &faces[rim.face()]
		head := beyond.corner[rim&3]
		v := widen(&verts[head]).Sub(top)
		f.normal = u.Cross(v)
		f.offset = f.normal.Dot(top)
		f.corner[0], f.corner[1], f.corner[2] = tail, head, apex
		f.twin[0], f.twin[2] = rim, edge(before<<2|1)
		f.outside, f.dead = 0, false
		faces[before].twin[1] = edge(id<<2 | 2)
		beyond.twin[rim&3] = edge(id << 2)
		before, tail, u = id, head, v
	}
}

// findHorizon removes the faces that see eye, by a depth-first search that meets
// the edges around them in order. It lists each as a side of the face that stays.
func (s *surface) findHorizon(from int32, eye *point) {
	faces, at, slack := s.faces, widen(eye), s.space.Slack
	first := &faces[from]
	first.dead = true
	removed, horizon, stack := s.removed[:0], s.horizon[:0], s.stack[:0]
	removed = append(removed, from)
	stack = append(stack, first.twin[2], first.twin[1], first.twin[0])
	for len(stack) > 0 {
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		f := &faces[e.face()]
		if f.dead {
			continue
		}
		if h := f.height(at); h < -slack || h <= slack && s.side(f, eye) <= 0 {
			horizon = append(horizon, e)
			continue
		}
		f.dead = true
		removed = append(removed, e.face())
		e = e.next()
		stack = append(stack, f.twin[e.next()&3], f.twin[e&3])
	}
	s.removed, s.horizon, s.stack = removed, horizon, stack
}
