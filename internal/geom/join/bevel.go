package join

import (
	"math"
	"slices"

	"ksbuild/internal/geom/disjoint"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// bevelShare is how much of the tolerance sharpening may take.
const bevelShare = 0.95

// facet is a flat region of a mesh.
type facet struct {
	plane           plane
	area, perimeter float64
}

// sharpened returns m with each small bevel replaced by the edge that it rounds off, and
// how far that moves any point, which is at most limit. Two bevelled tiles would leave a groove.
//
// The vertices around a bevelled corner are joined by short edges. They all move to
// where the wide facets around them meet, and the bevel's faces lose their area.
func sharpened(m *surface.Mesh, twins []surface.Edge, tolerance, limit float64) (_ *surface.Mesh, moved float64) {
	clusters := clustersOfShortEdges(m, 2*limit)
	if len(clusters) == 0 {
		return m, 0
	}
	planesAt := widePlanes(m, twins, 2*tolerance)
	out := &surface.Mesh{Vertices: slices.Clone(m.Vertices), Triangles: m.Triangles, Labels: m.Labels}
	into := identity(len(m.Vertices))
	for _, cluster := range clusters {
		corner, ok := sharpCorner(m, cluster, planesAt, noiseShare*tolerance)
		furthest := 0.0
		for _, v := range cluster {
			furthest = max(furthest, m.Vertices[v].Sub(corner).Len())
		}
		if !ok || furthest > limit {
			continue
		}
		moved = max(moved, furthest)
		out.Vertices[cluster[0]] = corner
		for _, v := range cluster {
			into[v] = cluster[0]
		}
	}
	if moved == 0 {
		return m, 0
	}
	return out.Merged(into), moved
}

func identity(n int) []uint32 {
	numbers := make([]uint32, n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// clustersOfShortEdges returns each group of two or more vertices that edges up to a length connect.
func clustersOfShortEdges(m *surface.Mesh, longest float64) [][]uint32 {
	sets := disjoint.New[uint32](len(m.Vertices))
	for e := range surface.Edge(3 * len(m.Triangles)) {
		if from, to := m.Ends(e); m.Vertices[to].Sub(m.Vertices[from]).Len() <= longest {
			sets.Unite(from, to)
		}
	}
	return sets.Groups()
}

// widePlanes returns, for each vertex, the planes of the facets at it that are at least so wide.
func widePlanes(m *surface.Mesh, twins []surface.Edge, width float64) [][]plane {
	facetOf, count := surface.Flood(twins, func(seed int, across surface.Edge) bool {
		return m.Normal(seed).Dot(m.Normal(across.Triangle())) > flatCos
	})
	facets := make([]facet, count)
	for t := range m.Triangles {
		f, c := &facets[facetOf[t]], m.Corners(t)
		if f.area == 0 {
			f.plane = planeThrough(c[0], m.Normal(t))
		}
		f.area += float64(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2)
		for k, twin := range twins[3*t : 3*t+3] {
			if twin == surface.NoEdge || facetOf[twin.Triangle()] != facetOf[t] {
				f.perimeter += c[(k+1)%3].Sub(c[k]).Len()
			}
		}
	}
	planesAt := make([][]plane, len(m.Vertices))
	for t, corners := range m.Triangles {
		f := &facets[facetOf[t]]
		if 2*f.area < width*f.perimeter { // for a strip, the two sides are equal at that width
			continue
		}
		for _, v := range corners {
			if !slices.Contains(planesAt[v], f.plane) {
				planesAt[v] = append(planesAt[v], f.plane)
			}
		}
	}
	return planesAt
}

// sharpCorner returns the point nearest to a cluster that lies in all the wide planes at it.
// There is none at the rim of a thin wall, or where fewer than two planes meet.
func sharpCorner(m *surface.Mesh, cluster []uint32, planesAt [][]plane, noise float64) (corner vec.V3, ok bool) {
	for _, v := range cluster {
		corner = corner.Add(m.Vertices[v].Scale(1 / float64(len(cluster))))
	}
	var fixed []vec.V3 // the directions in which the corner may no longer move
	for _, v := range cluster {
		for _, p := range planesAt[v] {
			free := p.normal
			for _, direction := range fixed {
				free = free.Sub(direction.Scale(free.Dot(direction)))
			}
			if free.Len() > 0.1 {
				corner = corner.Sub(free.Scale(p.height(corner) / free.Dot(p.normal)))
				fixed = append(fixed, free.Unit())
			} else if math.Abs(p.height(corner)) > noise {
				return corner, false
			}
		}
	}
	return corner, len(fixed) >= 2
}
