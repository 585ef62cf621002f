// Package meshcheck measures meshes for tests and benchmarks. It shares no method with the code that it checks.
package meshcheck

import (
	"math"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// Between returns the greater of the distances from each mesh to the other: their Hausdorff distance.
func Between(a, b *surface.Mesh, precision float64) float64 {
	return greatest(b, a, precision, Distance(a, b, precision), math.Inf(1))
}

// Distance returns how far the furthest point of one mesh is from another. Some point is that far, and none is further
// by more than precision, which must be positive. Where the meshes coincide, the time is that of a query for each such
// length of their edges.
func Distance(from, to *surface.Mesh, precision float64) float64 {
	return greatest(from, to, precision, 0, math.Inf(1))
}

// Within reports whether no point of either mesh is found to be further than a limit from the other. It may overlook
// one that is further by less than precision. It is quicker than Between.
func Within(a, b *surface.Mesh, limit, precision float64) bool {
	return greatest(a, b, precision, limit, limit) <= limit && greatest(b, a, precision, limit, limit) <= limit
}

// probe is a point, and the triangle that is nearest to it.
type probe struct {
	at       vec.V3
	triangle int
	distance float64
}

// greatest halves triangles until none can hold a point that is further than the furthest found, or that is
// further than enough.
func greatest(from, to *surface.Mesh, precision, found, enough float64) float64 {
	if len(from.Triangles) == 0 {
		return found
	}
	if len(to.Triangles) == 0 {
		return math.Inf(1)
	}
	index := newTree(to)
	measure := func(at vec.V3, guess int) probe {
		p := index.nearest(at, guess)
		found = max(found, p.distance)
		return p
	}
	probes := make([]probe, len(from.Vertices))
	isMeasured := make([]bool, len(from.Vertices))
	guess := 0
	for _, t := range from.Triangles {
		for _, v := range t {
			if !isMeasured[v] && found <= enough {
				probes[v], isMeasured[v] = measure(from.Vertices[v], guess), true
			}
			guess = probes[v].triangle
		}
	}
	var waiting [][3]probe
	for _, t := range from.Triangles {
		waiting = append(waiting, [3]probe{probes[t[0]], probes[t[1]], probes[t[2]]})
		for len(waiting) > 0 && found <= enough {
			c := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			if isWithin(to, c, found+precision) {
				continue
			}
			c = longestFirst(c)
			middle := measure(c[0].at.Add(c[1].at).Scale(0.5), c[0].triangle)
			waiting = append(waiting, [3]probe{c[0], middle, c[2]}, [3]probe{middle, c[1], c[2]})
		}
	}
	return found
}

// isWithin reports whether one triangle of m is within a limit of all three corners, and so of all between them.
func isWithin(m *surface.Mesh, corners [3]probe, limit float64) bool {
	for _, near := range corners {
		isNear := func(p probe) bool { return p.triangle == near.triangle || distance(m, near.triangle, p.at) <= limit }
		if isNear(corners[0]) && isNear(corners[1]) && isNear(corners[2]) {
			return true
		}
	}
	return false
}

// longestFirst turns a triangle so that its first edge is the longest.
func longestFirst(c [3]probe) [3]probe {
	best, longest := 0, 0.0
	for k := range c {
		if length := c[k].at.Sub(c[(k+1)%3].at).Len(); length > longest {
			best, longest = k, length
		}
	}
	return [3]probe{c[best], c[(best+1)%3], c[(best+2)%3]}
}

func distance(m *surface.Mesh, triangle int, p vec.V3) float64 {
	c := m.Corners(triangle)
	return vec.NearestOnTriangle(p, c[0], c[1], c[2]).Sub(p).Len()
}
