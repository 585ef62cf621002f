package vec

import (
	"math/rand/v2"
	"testing"
)

func TestEigenReproducesTheMatrix(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	compose := func(values V3, axes Quat) M3 { return axes.Mat().Scaled(values).Mul(axes.Mat().Transpose()) }
	for range 1000 {
		values := V3{float64(1 + r.IntN(4)), float64(1 + r.IntN(4)), r.NormFloat64()}
		m := compose(values, Quat{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Unit())
		if got := compose(m.Eigen(1e-14)); !(got.X.Sub(m.X).Len()+got.Y.Sub(m.Y).Len()+got.Z.Sub(m.Z).Len() < 1e-12) {
			t.Fatalf("got %v, want %v", got, m)
		}
		if got, axes := Diagonal(values).Eigen(0); got != values || axes != NoRotation {
			t.Fatalf("diagonal %v gave %v and %v", values, got, axes)
		}
	}
}
