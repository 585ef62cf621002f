package surface

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Edge is a side of a triangle: edge 3t+k leads from corner k of triangle t to the next.
type Edge int32

// NoEdge is the twin of an edge on an open border.
const NoEdge Edge = -1

// Triangle returns the triangle that has the edge.
func (e Edge) Triangle() int { return int(e / 3) }

// Ends returns the vertices that an edge leads from and to.
func (m *Mesh) Ends(e Edge) (from, to uint32) {
	t := &m.Triangles[e/3]
	return t[e%3], t[(e+1)%3]
}

// edgeIndex lists the edges that leave each vertex, in the order of where they lead.
type edgeIndex struct {
	starts []int32 // by vertex, and one more
	edges  []outgoing
}

type outgoing struct {
	to   uint32
	edge Edge
}

func (m *Mesh) indexEdges() edgeIndex {
	x := edgeIndex{starts: make([]int32, len(m.Vertices)+1), edges: make([]outgoing, 3*len(m.Triangles))}
	for _, t := range m.Triangles {
		for _, v := range t {
			x.starts[v+1]++
		}
	}
	for v := range m.Vertices {
		x.starts[v+1] += x.starts[v]
	}
	next := slices.Clone(x.starts)
	for e := range Edge(len(x.edges)) {
		from, to := m.Ends(e)
		x.edges[next[from]] = outgoing{to, e}
		next[from]++
	}
	for v := range m.Vertices {
		slices.SortStableFunc(x.edges[x.starts[v]:x.starts[v+1]], func(a, b outgoing) int { return cmp.Compare(a.to, b.to) })
	}
	return x
}

// between returns the edges from one vertex to another.
func (x *edgeIndex) between(from, to uint32) []outgoing {
	leaving := x.edges[x.starts[from]:x.starts[from+1]]
	first, _ := slices.BinarySearchFunc(leaving, to, func(o outgoing, to uint32) int { return cmp.Compare(o.to, to) })
	end := first
	for end < len(leaving) && leaving[end].to == to {
		end++
	}
	return leaving[first:end]
}

// mostAround bounds the work at an edge that very many triangles share.
const mostAround = 16

// Twins returns, for each edge, the one that runs back along it on the same
// surface, or NoEdge. Where solids share an edge, each keeps to its own faces.
func (m *Mesh) Twins() []Edge {
	index := m.indexEdges()
	normals := make([]vec.V3, len(m.Triangles))
	for t := range normals {
		normals[t] = m.Normal(t)
	}
	twins := make([]Edge, 3*len(m.Triangles))
	for e := range Edge(len(twins)) {
		from, to := m.Ends(e)
		back := index.between(to, from)
		twins[e] = m.nextBehind(e, back[:min(len(back), mostAround)], normals)
	}
	for e, twin := range twins {
		if twin != NoEdge && twins[twin] != Edge(e) { // a fin, on the edge between two other faces
			twins[e] = NoEdge
		}
	}
	return twins
}

// nextBehind returns the candidate whose triangle is met first when that of e is turned backward
// about the edge, through the solid that it bounds. One that lies on it bounds another solid.
func (m *Mesh) nextBehind(e Edge, candidates []outgoing, normals []vec.V3) Edge {
	const lyingOn = 1e-6 // as 1 - cos of the angle between the two
	behind := normals[e.Triangle()].Neg()
	best, bestTurn := NoEdge, math.Inf(1)
	for _, c := range candidates {
		normal := normals[c.edge.Triangle()]
		if 1-normal.Dot(behind) < lyingOn {
			continue
		}
		if len(candidates) == 1 {
			return c.edge
		}
		from, to := m.Ends(e)
		along := m.Vertices[to].Sub(m.Vertices[from]).Unit()
		if turn := turnTo(along.Cross(normal), along.Cross(behind), behind); turn < bestTurn {
			best, bestTurn = c.edge, turn
		}
	}
	return best
}

// turnTo rises from 0 to 4 with the angle from x, by way of y, to a unit vector in their plane.
func turnTo(v, x, y vec.V3) float64 {
	if v.Dot(y) >= 0 {
		return 1 - v.Dot(x)
	}
	return 3 + v.Dot(x)
}

// Shell is a part of a mesh whose triangles are joined edge to edge.
type Shell struct {
	Mesh *Mesh
	Open bool // it has a border
}

// Shells returns the mesh's shells, in the order of their first triangles.
func (m *Mesh) Shells() []Shell {
	twins := m.Twins()
	shellOf, count := Flood(twins, func(int, Edge) bool { return true })
	shells := make([]Shell, count)
	for e, twin := range twins {
		if twin == NoEdge {
			shells[shellOf[e/3]].Open = true
		}
	}
	meshes, _ := m.Split(shellOf, count)
	for i := range shells {
		shells[i].Mesh = meshes[i]
	}
	return shells
}

// Flood numbers the groups of triangles that are joined by edges. A group grows from its first
// triangle, the seed, across each edge that joins accepts. That edge is the new triangle's.
func Flood(twins []Edge, joins func(seed int, across Edge) bool) (groupOf []int32, groups int) {
	const unseen = -1
	groupOf = slices.Repeat([]int32{unseen}, len(twins)/3)
	var stack []int
	for seed := range groupOf {
		if groupOf[seed] != unseen {
			continue
		}
		groupOf[seed] = int32(groups)
		stack = append(stack, seed)
		for len(stack) > 0 {
			t := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, twin := range twins[3*t : 3*t+3] {
				if twin != NoEdge && groupOf[twin.Triangle()] == unseen && joins(seed, twin) {
					groupOf[twin.Triangle()] = int32(groups)
					stack = append(stack, twin.Triangle())
				}
			}
		}
		groups++
	}
	return groupOf, groups
}

// OpenEdges returns the edges along which none runs back.
func (m *Mesh) OpenEdges() (open []Edge) {
	index := m.indexEdges()
	for e := range Edge(3 * len(m.Triangles)) {
		if from, to := m.Ends(e); len(index.between(to, from)) == 0 {
			open = append(open, e)
		}
	}
	return open
}
