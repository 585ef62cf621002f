package exact_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/internal/geom/exact"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/hullcheck"
)

func TestSignsMatchBigArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	scales := []float64{1, 1, 1, 0.1, 1e-7, 1e-17, 1e-44, 1e6, 1e37}
	near := map[int]int{}
	for range 30000 {
		var p [4][3]float32
		lo, hi := vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))
		kinds := 1 + r.IntN(len(scales))
		for i := range p {
			for axis := range 3 {
				p[i][axis] = float32(float64(r.IntN(5)-2) * scales[r.IntN(kinds)])
			}
			if i == 3 && r.IntN(2) == 0 { // as near to the plane as float32 allows
				p[3] = vec.From32(p[1]).Add(vec.From32(p[2])).Sub(vec.From32(p[0])).To32()
			}
			lo, hi = lo.Min(vec.From32(p[i])), hi.Max(vec.From32(p[i]))
		}
		want := hullcheck.Side(p[0], p[1], p[2], p[3])
		if got := exact.Orient(&p[0], &p[1], &p[2], &p[3]); got != want {
			t.Fatalf("Orient(%v) = %d, want %d", p, got, want)
		}
		space, a := exact.NewSpace(lo, hi), vec.From32(p[0])
		n := vec.From32(p[1]).Sub(a).Cross(vec.From32(p[2]).Sub(a))
		height := n.Dot(vec.From32(p[3])) - n.Dot(a)
		got := int(math.Copysign(1, height))
		if math.Abs(height) <= space.Slack {
			got = space.Near(&p[0], &p[1], &p[2], &p[3])
			near[got]++
		}
		if got != want {
			t.Fatalf("the filtered sign of %v is %d, want %d", p, got, want)
		}
	}
	if min(near[-1], near[0], near[1]) < 100 {
		t.Errorf("too few cases reached the exact path: %v", near)
	}
}
