package solid

import (
	"math"
	"testing"

	"ksbuild/internal/geom/vec"
)

// Two tubes, one in the other, that face away from each other and share no vertex.
func TestOnlySharedCapsJoinShells(t *testing.T) {
	var vertices [][3]float32
	var triangles [][3]uint32
	for _, tube := range [][][2]float32{{{0, 0}, {0, 4}, {4, 4}, {4, 0}}, {{1, 1}, {3, 1}, {3, 3}, {1, 3}}} {
		base := uint32(len(vertices))
		for i, corner := range tube {
			vertices = append(vertices, [3]float32{corner[0], 0, corner[1]}, [3]float32{corner[0], 1, corner[1]})
			here, next := base+2*uint32(i), base+2*uint32((i+1)%4)
			triangles = append(triangles, [3]uint32{here, next, next + 1}, [3]uint32{here, next + 1, here + 1})
		}
	}
	for want, caps := range map[float64][][3]uint32{
		2 * (16 + 4): Caps(vertices, triangles),
		2 * (16 - 4): SharedCaps(vertices, triangles),
	} {
		area := 0.0
		for _, c := range caps {
			a := vec.From32(vertices[c[0]])
			area += vec.From32(vertices[c[1]]).Sub(a).Cross(vec.From32(vertices[c[2]]).Sub(a)).Len() / 2
		}
		if open := borderOf(append(caps, triangles...)); len(open) > 0 || math.Abs(area-want) > 1e-9 {
			t.Errorf("%d edges are open, and the caps have an area of %g, want %g", len(open), area, want)
		}
	}
}
