package meshcheck

import (
	"math"
	"testing"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

func strips(ends ...float64) *surface.Mesh {
	m := &surface.Mesh{}
	for i := 0; i < len(ends); i += 2 {
		n := uint32(len(m.Vertices))
		lo, hi := ends[i], ends[i+1]
		m.Vertices = append(m.Vertices, vec.V3{X: lo}, vec.V3{X: lo, Z: 1}, vec.V3{X: hi, Z: 1}, vec.V3{X: hi})
		m.Triangles = append(m.Triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	}
	return m
}

func TestDistanceFindsAGapBetweenVertices(t *testing.T) {
	const precision = 1e-3
	whole, gapped := strips(0, 3), strips(0, 1, 1.4, 3)
	if got := Distance(whole, gapped, precision); got > 0.2+1e-12 || got < 0.2-precision {
		t.Errorf("the middle of the gap is %g away, want 0.2", got)
	}
	if got := Distance(gapped, whole, precision); got > 1e-12 {
		t.Errorf("a part is %g from the whole", got)
	}
	if got := Between(gapped, whole, precision); got < 0.2-precision {
		t.Errorf("Between gives %g, want 0.2", got)
	}
	if got := Distance(whole, &surface.Mesh{}, precision); !math.IsInf(got, 1) {
		t.Errorf("nothing is %g away", got)
	}
}
