package join

import (
	"math"

	"ksbuild/internal/geom/surface"
)

// Stitching tips or turns over the triangles that are thinner than its moves, and engines catch on those.

func (s *stitcher) isTipped(t int) bool {
	return s.mesh.Normal(t).Dot(s.normals[s.mesh.Labels[t]]) <= parallelCos
}

// collapseNeedles removes the tipped triangles that have a short side.
func (s *stitcher) collapseNeedles() {
	m := s.mesh
	room, into := s.roomByVertex(), identity(len(m.Vertices))
	settled := make([]bool, len(m.Vertices))
	for t := range m.Triangles {
		if !s.isTipped(t) {
			continue
		}
		for e := surface.Edge(3 * t); e.Triangle() == t; e++ {
			from, to := m.Ends(e)
			if room[from] < room[to] {
				from, to = to, from
			}
			if !settled[from] && into[to] == to && m.Vertices[to].Sub(m.Vertices[from]).Len() <= room[from] {
				into[from] = to
				settled[from], settled[to] = true, true
				break
			}
		}
	}
	s.merge(into)
}

// dropCaps removes the tipped triangles whose corners lie in a line. Each leaves a T-junction, which is then closed.
func (s *stitcher) dropCaps() {
	m := s.mesh
	kept := &surface.Mesh{Vertices: m.Vertices}
	for t, corners := range m.Triangles {
		if !s.isTipped(t) || !s.isCap(t) {
			kept.Add(corners, m.Labels[t])
		}
	}
	if len(kept.Triangles) < len(m.Triangles) {
		s.mesh = kept
		s.rim = s.findRim()
		s.splitEdges(math.Inf(1))
	}
}

func (s *stitcher) isCap(t int) bool {
	c, room := s.mesh.Corners(t), s.room(t)
	hasShortSide := min(c[1].Sub(c[0]).Len(), c[2].Sub(c[1]).Len(), c[0].Sub(c[2]).Len()) <= room
	height := min(distanceToLine(c[0], c[1], c[2]), distanceToLine(c[1], c[2], c[0]), distanceToLine(c[2], c[0], c[1]))
	return !hasShortSide && height <= room/4
}
