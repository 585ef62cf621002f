package fracture

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/planar"
	"ksbuild/internal/geom/vec"
)

// meshWriter gathers what is left of each solid as one mesh.
type meshWriter struct {
	mesh         Mesh
	inner        [][3]uint32
	normals, uvs bool
	vertexOf     []uint32 // by corner, plus 1
}

func (w *meshWriter) begin(source *Mesh) {
	m := &w.mesh
	m.Vertices, m.Normals, m.UVs, m.Triangles = m.Vertices[:0], m.Normals[:0], m.UVs[:0], m.Triangles[:0]
	w.inner, w.normals, w.uvs = w.inner[:0], len(source.Normals) > 0, len(source.UVs) > 0
}

func (w *meshWriter) vertex(p, normal, uv vec.V3) uint32 {
	m := &w.mesh
	if m.Vertices = append(m.Vertices, p.To32()); w.normals {
		m.Normals = append(m.Normals, normal.To32())
	}
	if w.uvs {
		m.UVs = append(m.UVs, [2]float32{vec.Round32(uv.X), vec.Round32(uv.Y)})
	}
	return uint32(len(m.Vertices) - 1)
}

// triangle leaves out one that rounding has collapsed. Its two edges cancel, so the mesh stays closed.
func (w *meshWriter) triangle(t [3]uint32, inner bool) {
	switch v := w.mesh.Vertices; {
	case collapsed([3][3]float32{v[t[0]], v[t[1]], v[t[2]]}):
	case inner:
		w.inner = append(w.inner, t)
	default:
		w.mesh.Triangles = append(w.mesh.Triangles, t)
	}
}

func (w *meshWriter) add(c *cutter) {
	if len(c.live) == 0 {
		return
	}
	w.vertexOf = slices.Grow(w.vertexOf[:0], len(c.corners))[:len(c.corners)]
	for _, u := range c.list {
		w.vertexOf[u.corner] = 0
	}
	for _, f := range c.faces {
		ring := c.list[f.start : f.start+f.count]
		for k, u := range ring {
			i := u.corner
			if at := &c.corners[i]; w.vertexOf[i] == 0 {
				normal := at.normal
				if int(i) >= len(c.src.corners) {
					normal = normal.Unit()
				}
				w.vertexOf[i] = 1 + w.vertex(c.points[at.point], normal, at.uv)
			}
			if k >= 2 {
				w.triangle([3]uint32{w.vertexOf[ring[0].corner] - 1, w.vertexOf[ring[k-1].corner] - 1, w.vertexOf[i] - 1}, f.inner)
			}
		}
	}
	for _, s := range c.sections {
		w.section(s, c.points)
	}
}

// section gives a cut a flat normal, and UVs that are its plane's coordinates.
func (w *meshWriter) section(s section, points []vec.V3) {
	u := s.normal.Perpendicular()
	v := s.normal.Cross(u)
	var loops []planar.Loop
	for _, ring := range s.rings(points) {
		l := make(planar.Loop, len(ring))
		for i, p := range ring {
			flat := vec.V3{X: p.Dot(u), Y: p.Dot(v)}
			l[i] = planar.Node{X: flat.X, Y: flat.Y, Vertex: w.vertex(p, s.normal, flat)}
		}
		loops = append(loops, l)
	}
	planar.Triangulate(loops, func(t [3]uint32) { w.triangle(t, true) })
}

func (w *meshWriter) finish() Mesh {
	m := &w.mesh
	return Mesh{slices.Clone(m.Vertices), slices.Clone(m.Normals), slices.Clone(m.UVs), slices.Concat(m.Triangles, w.inner), len(w.inner)}
}

// rings links a section's edges. As many leave a point as reach it. Where several
// do, the sharpest left turn keeps parts that only touch from crossing.
func (s section) rings(points []vec.V3) (rings [][]vec.V3) {
	edges := s.edges
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(int(a.from-b.from), int(a.to-b.to)) })
	direction := func(i int) vec.V3 { return points[edges[i].to].Sub(points[edges[i].from]).Unit() }
	leftness := func(i, j int) float64 {
		a, b := direction(i), direction(j)
		return math.Copysign(1-a.Dot(b), a.Cross(b).Dot(s.normal))
	}
	used := make([]bool, len(edges))
	free := make([]vec.V3, 0, len(edges))
	for first := range edges {
		ring := free
		for i := first; !used[i]; {
			ring, used[i] = append(ring, points[edges[i].from]), true
			next := -1
			j, _ := slices.BinarySearchFunc(edges, edges[i].to, func(e edge, p int32) int { return int(e.from - p) })
			for ; j < len(edges) && edges[j].from == edges[i].to; j++ {
				if (!used[j] || j == first) && (next < 0 || leftness(i, j) > leftness(i, next)) {
					next = j
				}
			}
			i = next
		}
		if free = ring[len(ring):]; len(ring) >= 3 {
			rings = append(rings, ring)
		}
	}
	return rings
}
