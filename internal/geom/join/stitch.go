package join

import (
	"math"
	"slices"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// Stitched is several pieces as one surface.
type Stitched struct {
	Mesh    *surface.Mesh
	PieceOf []int32   // by triangle
	Moved   []float64 // by piece: a bound on how far its points are from where they were authored
}

// Stitch closes the open rims of trimmed pieces against each other. It welds the
// vertices that are close, and splits each edge at the vertices that lie on it.
func Stitch(pieces []Trimmed, tolerance float64) Stitched { return stitch(pieces, tolerance, 1) }

// stitcher works on a mesh whose labels are triangles of the pieces, which it looks up at the end.
type stitcher struct {
	mesh    *surface.Mesh
	rim     *rim
	pieceOf []int32  // by label
	normals []vec.V3 // by label, before anything moved
	// drift bounds, for each triangle's label, how far stitching has moved it, and slack how far it may.
	drift []float64
	slack []float64 // by piece
}

// stitch lets vertices move by a share of their slack.
func stitch(pieces []Trimmed, tolerance, share float64) Stitched {
	noise := float64(noiseShare * tolerance)
	s := &stitcher{mesh: &surface.Mesh{}}
	for i, p := range pieces {
		s.mesh.Append(p.Mesh)
		s.pieceOf = append(s.pieceOf, slices.Repeat([]int32{int32(i)}, len(p.Mesh.Triangles))...)
		s.slack = append(s.slack, max(float64(share*slackAfter(p.Moved, tolerance)), noise))
	}
	labels := s.mesh.Labels
	s.mesh.Labels = make([]int32, len(labels))
	s.normals = make([]vec.V3, len(labels))
	for t := range labels {
		s.mesh.Labels[t] = int32(t)
		s.normals[t] = s.mesh.Normal(t)
	}
	s.drift = make([]float64, len(labels))

	// What fits exactly goes first, so that a fine mesh is not crushed by the wider reach.
	s.rim = s.findRim()
	s.weld(noise, s.fitsExactly)
	s.splitEdges(noise)
	if share > 0 {
		s.weld(tolerance, s.isOfAnotherPiece)
		s.splitEdges(tolerance)
		s.weld(tolerance, s.endsACrack)
		s.splitEdges(tolerance)
		for i, p := range pieces { // a sliver is worse than a mesh that cannot be simplified
			s.slack[i] = max(s.slack[i], Budget(p.Moved, tolerance))
		}
		s.collapseNeedles()
		s.dropCaps()
	}

	out := Stitched{Mesh: s.mesh, PieceOf: make([]int32, len(s.mesh.Labels)), Moved: make([]float64, len(pieces))}
	for i, p := range pieces {
		out.Moved[i] = p.Gap
	}
	for original, piece := range s.pieceOf {
		out.Moved[piece] = max(out.Moved[piece], pieces[piece].Moved+s.drift[original])
	}
	for t, original := range s.mesh.Labels {
		out.PieceOf[t] = s.pieceOf[original]
		out.Mesh.Labels[t] = labels[original]
	}
	return out
}

// rim is the open borders of the mesh.
type rim struct {
	edges    []surface.Edge
	vertices []rimVertex               // where each of those starts, so a vertex is listed once for each border through it
	tree     *bvh.Tree                 // of the vertices
	edgesAt  map[uint32][]surface.Edge // that start or end at each vertex
}

type rimVertex struct {
	vertex uint32
	next   uint32 // where its edge leads
	piece  int32
	normal vec.V3
}

func (s *stitcher) findRim() *rim {
	r := &rim{edges: s.mesh.OpenEdges(), edgesAt: map[uint32][]surface.Edge{}}
	boxes := make([]bvh.Box, len(r.edges))
	for i, e := range r.edges {
		from, to := s.mesh.Ends(e)
		r.vertices = append(r.vertices, rimVertex{from, to, s.pieceOf[s.mesh.Labels[e.Triangle()]], s.mesh.Normal(e.Triangle())})
		r.edgesAt[from] = append(r.edgesAt[from], e)
		r.edgesAt[to] = append(r.edgesAt[to], e)
		boxes[i] = boxAround(s.mesh.Vertices[from:from+1], 0)
	}
	r.tree = bvh.New(boxes)
	return r
}

// room returns how much further a triangle may move.
func (s *stitcher) room(t int) float64 {
	original := s.mesh.Labels[t]
	return s.slack[s.pieceOf[original]] - s.drift[original]
}

func (s *stitcher) roomByVertex() []float64 {
	room := slices.Repeat([]float64{math.Inf(1)}, len(s.mesh.Vertices))
	for t, corners := range s.mesh.Triangles {
		for _, v := range corners {
			room[v] = min(room[v], s.room(t))
		}
	}
	return room
}

// backToBack keeps the two sides of a thin wall apart.
func backToBack(a, b vec.V3) bool { return a.Dot(b) < -0.5 }

func (s *stitcher) fitsExactly(_, _ *rimVertex) bool { return true }

func (s *stitcher) isOfAnotherPiece(a, b *rimVertex) bool {
	return a.piece != b.piece && !backToBack(a.normal, b.normal)
}

// endsACrack reports whether the rim comes to one of two vertices, steps to the other, and runs straight back.
func (s *stitcher) endsACrack(a, b *rimVertex) bool {
	if b.next == a.vertex {
		a, b = b, a
	}
	if a.next != b.vertex {
		return false
	}
	leaving := s.mesh.Vertices[b.next].Sub(s.mesh.Vertices[b.vertex]).Unit()
	return slices.ContainsFunc(s.rim.edgesAt[a.vertex], func(e surface.Edge) bool {
		_, to := s.mesh.Ends(e)
		return to == a.vertex && s.runsAgainst(e, leaving)
	})
}

// runsAgainst reports whether an edge is within 25 degrees of the reverse of a direction.
func (s *stitcher) runsAgainst(e surface.Edge, direction vec.V3) bool {
	from, to := s.mesh.Ends(e)
	return s.mesh.Vertices[to].Sub(s.mesh.Vertices[from]).Unit().Dot(direction) < -0.9
}

// weld moves each vertex of the rim onto the nearest earlier one within reach that suits it and stays where it is.
func (s *stitcher) weld(reach float64, suits func(own, other *rimVertex) bool) {
	m, r, changed := s.mesh, s.rim, false
	room := s.roomByVertex()
	into := identity(len(m.Vertices))
	settled := make([]bool, len(m.Vertices))
	for k := range r.vertices {
		own := &r.vertices[k]
		if settled[own.vertex] {
			continue
		}
		nearest := min(reach, room[own.vertex])
		r.tree.Query(boxAround(m.Vertices[own.vertex:own.vertex+1], nearest), func(i int32) bool {
			other := &r.vertices[i]
			stays := settled[other.vertex] && into[other.vertex] == other.vertex
			distance := m.Vertices[other.vertex].Sub(m.Vertices[own.vertex]).Len()
			if stays && distance <= nearest && suits(own, other) {
				nearest = distance
				into[own.vertex] = other.vertex
				changed = true
			}
			return true
		})
		settled[own.vertex] = true
	}
	if changed {
		s.merge(into)
		s.rim = s.findRim()
	}
}

// merge moves each vertex v onto into[v].
func (s *stitcher) merge(into []uint32) {
	m := s.mesh
	s.addDrift(func(t int) (furthest float64) {
		for _, v := range m.Triangles[t] {
			furthest = max(furthest, m.Vertices[into[v]].Sub(m.Vertices[v]).Len())
		}
		return furthest
	})
	s.mesh = m.Merged(into)
}

// addDrift notes how far one step moves each triangle. Those split from one original move side by side.
func (s *stitcher) addDrift(step func(t int) float64) {
	before := slices.Clone(s.drift)
	for t, original := range s.mesh.Labels {
		s.drift[original] = max(s.drift[original], before[original]+step(t))
	}
}
