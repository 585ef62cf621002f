package simplify

import (
	"slices"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// mesh is the source after some collapses. Vertices and triangles keep their numbers.
type mesh struct {
	source    *source
	vertices  []vertex
	triangles []triangle
	// fans holds the vertices' lists of triangles. It only grows, so an undone collapse finds the old lists in place.
	fans    []int32
	history []collapse
}

type vertex struct {
	at      vec.V3
	fan     span  // may hold removed triangles
	latest  int32 // the last collapse into it, or none
	removed int32 // the collapse that removed it, or none
}

type span struct{ start, end int32 }

type triangle struct {
	corners [3]uint32
	removed int32 // the collapse that removed it, or none
	normal  vec.V3
}

// collapse records that one vertex was merged into another, with what is needed to undo that.
type collapse struct {
	from, into uint32
	was        vertex // into, beforehand
}

func newMesh(m *surface.Mesh) *mesh {
	s := newSource(m)
	w := &mesh{
		source:    s,
		vertices:  make([]vertex, len(m.Vertices)),
		triangles: make([]triangle, len(m.Triangles)),
		fans:      s.fans,
	}
	for v, at := range m.Vertices {
		w.vertices[v] = vertex{at: at, fan: span{s.first[v], s.first[v+1]}, latest: none, removed: none}
	}
	for t, corners := range m.Triangles {
		w.triangles[t] = triangle{corners: corners, removed: none, normal: s.normals[t]}
	}
	return w
}

// fan returns the triangles at a vertex, among which some may be removed.
func (m *mesh) fan(v uint32) []int32 {
	s := m.vertices[v].fan
	return m.fans[s.start:s.end]
}

func (m *mesh) corners(t int32) [3]vec.V3 {
	c := &m.triangles[t].corners
	return [3]vec.V3{m.vertices[c[0]].at, m.vertices[c[1]].at, m.vertices[c[2]].at}
}

// isOriginal reports whether a triangle is there, and just as in the source.
func (m *mesh) isOriginal(t int32) bool {
	tri := &m.triangles[t]
	return tri.removed == none && tri.corners == m.source.Triangles[t] && m.corners(t) == m.source.Corners(int(t))
}

// survivor returns the vertex that v has been merged into, or v.
func (m *mesh) survivor(v uint32) uint32 {
	for m.vertices[v].removed != none {
		v = m.history[m.vertices[v].removed].into
	}
	return v
}

// latestAt returns the last collapse into a corner of a triangle, or none.
func (m *mesh) latestAt(t int32) int32 {
	c := &m.triangles[t].corners
	return max(m.vertices[c[0]].latest, m.vertices[c[1]].latest, m.vertices[c[2]].latest)
}

// merge collapses the edge between two vertices to a point. The caller sets the normals.
func (m *mesh) merge(from, into uint32, at vec.V3) {
	if m.history == nil {
		m.history = make([]collapse, 0, len(m.vertices))
		m.fans = slices.Grow(m.fans, 3*len(m.fans)/2)
	}
	id := int32(len(m.history))
	m.history = append(m.history, collapse{from: from, into: into, was: m.vertices[into]})
	start := int32(len(m.fans))
	for _, t := range m.fan(from) {
		tri := &m.triangles[t]
		switch {
		case tri.removed != none:
		case has(&tri.corners, into):
			tri.removed = id
		default:
			tri.corners[cornerOf(&tri.corners, from)] = into
			m.fans = append(m.fans, t)
		}
	}
	for _, t := range m.fan(into) {
		if m.triangles[t].removed == none {
			m.fans = append(m.fans, t)
		}
	}
	m.vertices[from].removed = id
	m.vertices[into] = vertex{at: at, fan: span{start, int32(len(m.fans))}, latest: id, removed: none}
}

// blocker returns a later collapse that must be undone before this one can be, or none.
func (m *mesh) blocker(id int32) int32 {
	into := m.history[id].into
	if v := &m.vertices[into]; v.removed != none {
		return v.removed
	} else if v.latest != id {
		return v.latest
	}
	for _, t := range m.fan(into) {
		if removed := m.triangles[t].removed; removed != none {
			return removed
		}
		if latest := m.latestAt(t); latest > id {
			return latest
		}
	}
	return none
}

// split undoes a collapse that has no blocker. It appends the triangles at its two vertices to restored.
func (m *mesh) split(id int32, restored []int32) []int32 {
	c := &m.history[id]
	m.vertices[c.into] = c.was
	m.vertices[c.from].removed = none
	for _, t := range m.fan(c.into) {
		if m.triangles[t].removed == none {
			restored = append(restored, t)
		}
	}
	for _, t := range m.fan(c.from) {
		switch tri := &m.triangles[t]; tri.removed {
		case none:
			tri.corners[cornerOf(&tri.corners, c.into)] = c.from
			restored = append(restored, t)
		case id:
			tri.removed = none
			restored = append(restored, t)
		}
	}
	for _, t := range restored {
		p := m.corners(t)
		m.triangles[t].normal = p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Unit()
	}
	return restored
}

// result returns the triangles that are left, and their vertices in order of first use.
func (m *mesh) result() *surface.Mesh {
	count := 0
	for t := range m.triangles {
		if m.triangles[t].removed == none {
			count++
		}
	}
	out := &surface.Mesh{
		Vertices:  make([]vec.V3, 0, min(len(m.vertices), count+2)),
		Triangles: make([][3]uint32, 0, count),
		Labels:    make([]int32, 0, count),
	}
	numbers := make([]uint32, len(m.vertices)) // from 1
	for t := range m.triangles {
		if m.triangles[t].removed != none {
			continue
		}
		corners := m.triangles[t].corners
		for k, v := range corners {
			if numbers[v] == 0 {
				out.Vertices = append(out.Vertices, m.vertices[v].at)
				numbers[v] = uint32(len(out.Vertices))
			}
			corners[k] = numbers[v] - 1
		}
		out.Triangles = append(out.Triangles, corners)
		out.Labels = append(out.Labels, m.source.Labels[t])
	}
	return out
}
