package solid

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// mostBentCorners bounds the work on one bent cap, which grows with their cube.
const mostBentCorners = 96

// rimNormals returns the normal of a triangle beside each edge of a border.
func rimNormals(vertices [][3]float32, triangles [][3]uint32, border []halfEdge) map[halfEdge]vec.V3 {
	normals := make(map[halfEdge]vec.V3, len(border))
	for _, e := range border {
		normals[e] = vec.V3{}
	}
	for _, t := range triangles {
		for k := range t {
			e := halfEdge{t[(k+1)%3], t[k]}
			if _, isOpen := normals[e]; isOpen {
				a, b, c := vec.From32(vertices[t[0]]), vec.From32(vertices[t[1]]), vec.From32(vertices[t[2]])
				normals[e] = b.Sub(a).Cross(c.Sub(a)).Unit()
			}
		}
	}
	return normals
}

// appendBentCap appends the cap of least area, by Barequet and Sharir's dynamic programme. A triangle that folds
// back on the mesh costs more: else a beam without its back and its underside would be closed as a wedge.
func (o *outline) appendBentCap(caps [][3]uint32, rim map[halfEdge]vec.V3) [][3]uint32 {
	n := len(o.loop)
	beside := make([]vec.V3, n) // of the edge from each corner to the next
	for i, v := range o.loop {
		beside[i] = rim[halfEdge{v, o.loop[(i+1)%n]}]
	}
	// The best cap for the corners from i to k has the triangle i, tip[i*n+k], k.
	cost, tip := make([]float64, n*n), make([]int, n*n)
	for span := 2; span < n; span++ {
		for i, k := 0, span; k < n; i, k = i+1, k+1 {
			cost[i*n+k] = math.Inf(1)
			for j := i + 1; j < k; j++ {
				if sum := cost[i*n+j] + cost[j*n+k] + o.costOf([3]int{i, j, k}, beside); sum < cost[i*n+k] {
					cost[i*n+k] = sum
					tip[i*n+k] = j
				}
			}
		}
	}
	for pending := [][2]int{{0, n - 1}}; len(pending) > 0; pending = pending[1:] {
		if i, k := pending[0][0], pending[0][1]; k-i >= 2 {
			j := tip[i*n+k]
			caps = append(caps, [3]uint32{o.loop[i], o.loop[j], o.loop[k]})
			pending = append(pending, [2]int{i, j}, [2]int{j, k})
		}
	}
	return caps
}

// costOf returns the cost of the triangle between three corners.
func (o *outline) costOf(corners [3]int, beside []vec.V3) float64 {
	const (
		folded  = -0.999 // the cosine between the normals
		penalty = 1000
	)
	a, b, c := o.points[corners[0]], o.points[corners[1]], o.points[corners[2]]
	cross := b.Sub(a).Cross(c.Sub(a))
	area := cross.Len()
	for k, from := range corners {
		isOnRim := (from+1)%len(o.loop) == corners[(k+1)%3]
		if isOnRim && cross.Dot(beside[from]) < folded*area {
			return float64(penalty * area)
		}
	}
	return area
}
