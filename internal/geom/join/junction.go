package join

import (
	"cmp"
	"slices"

	"ksbuild/internal/geom/surface"
)

// junction is a vertex that lies on an edge of another triangle, and makes a T with it.
type junction struct {
	vertex        uint32
	along, offset float64 // how far it is from the edge's start, and from the edge
}

// splitEdges splits each edge of the rim at the vertices of other borders that run back along it.
func (s *stitcher) splitEdges(reach float64) {
	m := s.mesh
	junctions := map[surface.Edge][]junction{}
	bends := make([]float64, len(m.Triangles))
	isSplit := make([]bool, len(m.Triangles))
	for _, e := range s.rim.edges {
		t := e.Triangle()
		for _, j := range s.junctionsOn(e, min(reach, s.room(t))) {
			junctions[e] = append(junctions[e], j)
			bends[t] = max(bends[t], j.offset)
			isSplit[t] = true
		}
	}
	if len(junctions) == 0 {
		return
	}
	s.addDrift(func(t int) float64 { return bends[t] })
	out := &surface.Mesh{Vertices: m.Vertices}
	for t, corners := range m.Triangles {
		var sides [3][]junction
		for k := 0; k < 3 && isSplit[t]; k++ {
			sides[k] = junctions[surface.Edge(3*t+k)]
		}
		addSplit(out, corners, sides, m.Labels[t])
	}
	s.mesh = out
	s.rim = s.findRim()
}

// junctionsOn returns the junctions within reach of an edge, in order from its start.
func (s *stitcher) junctionsOn(e surface.Edge, reach float64) (found []junction) {
	m, r := s.mesh, s.rim
	from, to := m.Ends(e)
	start, end := m.Vertices[from], m.Vertices[to]
	direction, length := end.Sub(start).Unit(), end.Sub(start).Len()
	corners, normal := m.Triangles[e.Triangle()], m.Normal(e.Triangle())
	// A junction that bent the edge past the far corner would turn the triangle over.
	reach = min(reach, distanceToLine(m.Vertices[corners[(e+2)%3]], start, end)/2)
	runsBack := func(other surface.Edge) bool {
		return s.runsAgainst(other, direction) && !backToBack(normal, m.Normal(other.Triangle()))
	}
	r.tree.Query(boxAround(polygon{start, end}, reach), func(i int32) bool {
		v := r.vertices[i].vertex
		j := junction{v, m.Vertices[v].Sub(start).Dot(direction), distanceToLine(m.Vertices[v], start, end)}
		isOnEdge := j.offset <= reach && j.along > j.offset && j.along < length-j.offset
		if isOnEdge && !slices.Contains(corners[:], v) && slices.ContainsFunc(r.edgesAt[v], runsBack) {
			found = append(found, j)
		}
		return true
	})
	slices.SortFunc(found, func(a, b junction) int { return cmp.Or(cmp.Compare(a.along, b.along), cmp.Compare(a.vertex, b.vertex)) })
	return slices.Compact(found)
}

// addSplit adds a triangle that has junctions on its sides, by halving it at the middle one of the fullest side.
func addSplit(m *surface.Mesh, t [3]uint32, sides [3][]junction, label int32) {
	for range 2 {
		if len(sides[0]) < max(len(sides[1]), len(sides[2])) {
			t = [3]uint32{t[1], t[2], t[0]}
			sides = [3][]junction{sides[1], sides[2], sides[0]}
		}
	}
	if len(sides[0]) == 0 {
		if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] { // a sharp corner may have one junction on both its sides
			m.Add(t, label)
		}
		return
	}
	middle := len(sides[0]) / 2
	v := sides[0][middle].vertex
	addSplit(m, [3]uint32{t[0], v, t[2]}, [3][]junction{sides[0][:middle], nil, sides[2]}, label)
	addSplit(m, [3]uint32{v, t[1], t[2]}, [3][]junction{sides[0][middle+1:], sides[1], nil}, label)
}
