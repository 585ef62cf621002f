package simplify

import (
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

const (
	// none is no triangle, collapse, sample or face. Across an edge, it means an open border.
	none = -1
	// tangled lies across an edge that has more than two triangles, or two that wind the same way.
	tangled = -2
)

// source is the mesh as it was given, with its adjacency. It never changes.
type source struct {
	*surface.Mesh
	normals []vec.V3   // by triangle; zero if it has no area
	areas   []float64  // by triangle
	across  [][3]int32 // by triangle: the neighbour over the edge from corner k to the next, or none, or tangled
	first   []int32    // by vertex, and one more: where its triangles start in fans
	fans    []int32
}

func newSource(m *surface.Mesh) *source {
	s := &source{
		Mesh:    m,
		normals: make([]vec.V3, len(m.Triangles)),
		areas:   make([]float64, len(m.Triangles)),
		across:  make([][3]int32, len(m.Triangles)),
	}
	for t, c := range m.Triangles {
		a := m.Vertices[c[0]]
		normal := m.Vertices[c[1]].Sub(a).Cross(m.Vertices[c[2]].Sub(a))
		if length := normal.Len(); length > 0 {
			s.normals[t] = normal.Scale(1 / length)
			s.areas[t] = length / 2
		}
	}
	s.listFans()
	s.pairEdges()
	return s
}

// listFans sorts the triangles by vertex.
func (s *source) listFans() {
	ends := make([]int32, len(s.Vertices)+2)
	for _, c := range s.Triangles {
		ends[c[0]+2]++
		ends[c[1]+2]++
		ends[c[2]+2]++
	}
	for v := 2; v < len(ends); v++ {
		ends[v] += ends[v-1]
	}
	s.fans = make([]int32, 3*len(s.Triangles))
	for t, c := range s.Triangles {
		for _, v := range c {
			s.fans[ends[v+1]] = int32(t)
			ends[v+1]++
		}
	}
	s.first = ends[:len(s.Vertices)+1]
}

// pairEdges fills in across. It takes the edges at one vertex at a time, so that no hash table is needed.
func (s *source) pairEdges() {
	type edge struct {
		vertex            uint32 // one more than the vertex that the counts are for
		leaving, arriving int32
		arrival           int32 // the triangle of an arriving edge
	}
	edges := make([]edge, len(s.Vertices)) // by far end
	for v := range uint32(len(s.Vertices)) {
		to := func(far uint32) *edge {
			e := &edges[far]
			if e.vertex != v+1 {
				*e = edge{vertex: v + 1}
			}
			return e
		}
		fan := s.fan(v)
		for _, t := range fan {
			next, previous := others(&s.Triangles[t], v)
			to(next).leaving++
			back := to(previous)
			back.arriving++
			back.arrival = t
		}
		for _, t := range fan {
			c := &s.Triangles[t]
			k := cornerOf(c, v)
			switch e := &edges[c[following[k]]]; {
			case c[0] == c[1] || c[1] == c[2] || c[2] == c[0]:
				s.across[t] = [3]int32{tangled, tangled, tangled}
			case e.leaving > 1 || e.arriving > 1:
				s.across[t][k] = tangled
			case e.arriving == 0:
				s.across[t][k] = none
			default:
				s.across[t][k] = e.arrival
			}
		}
	}
}

// fan returns the triangles at a vertex.
func (s *source) fan(v uint32) []int32 { return s.fans[s.first[v]:s.first[v+1]] }

// following and preceding give the corners beside a corner.
var (
	following = [3]int{1, 2, 0}
	preceding = [3]int{2, 0, 1}
)

// cornerOf returns which corner of a triangle v is.
func cornerOf(c *[3]uint32, v uint32) int {
	k := 0
	if c[1] == v {
		k = 1
	}
	if c[2] == v {
		k = 2
	}
	return k
}

// others returns the vertices after and before v in a triangle.
func others(c *[3]uint32, v uint32) (next, previous uint32) {
	next, previous = c[1], c[2]
	if c[1] == v {
		next, previous = c[2], c[0]
	}
	if c[2] == v {
		next, previous = c[0], c[1]
	}
	return next, previous
}

func has(c *[3]uint32, v uint32) bool { return c[0] == v || c[1] == v || c[2] == v }
