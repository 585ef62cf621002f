package check

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
)

// gap is the separating axis test: positive when two boxes are apart.
func gap(a, b solid) float64 {
	axes := []vec.V3{a.M.X, a.M.Y, a.M.Z, b.M.X, b.M.Y, b.M.Z}
	for _, u := range axes[:3] {
		for _, v := range axes[3:6] {
			if cross := u.Cross(v); cross.Len() > 1e-6 {
				axes = append(axes, cross.Unit())
			}
		}
	}
	widest := math.Inf(-1)
	for _, d := range axes {
		widest = max(widest, b.support(d.Neg()).Sub(a.support(d)).Dot(d), a.support(d.Neg()).Sub(b.support(d)).Dot(d))
	}
	return widest
}

func TestIntersectsAgreesWithSeparatingAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	box := func(aligned bool) solid {
		step := func() float64 { return float64(random.IntN(9)) / 4 }
		turn := vec.NoRotation
		if !aligned {
			turn = vec.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}.Unit()
		}
		size := vec.V3{X: step() + 0.1, Y: step() + 0.1, Z: step() + 0.1}
		return solid{&collider.Shape{Type: collider.Box, Size: size.To32()}, vec.TRS(vec.V3{X: step(), Y: step(), Z: step()}, turn, vec.One)}
	}
	hits := 0
	for i := range 20000 {
		a, b := box(i%2 == 0), box(i%4 == 0)
		got := intersects(func(d vec.V3) vec.V3 { return a.support(d).Sub(b.support(d.Neg())) })
		if apart := gap(a, b); math.Abs(apart) > 1e-6 && got != (apart < 0) {
			t.Fatalf("case %d: intersects is %v for a gap of %g", i, got, apart)
		}
		if got {
			hits++
		}
	}
	if hits < 2000 || hits > 18000 {
		t.Errorf("%d hits: the cases are lopsided", hits)
	}
}
