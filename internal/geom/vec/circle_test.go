package vec

import (
	"math"
	"testing"
)

func TestCircleIsAccurateAndSymmetric(t *testing.T) {
	for n := 1; n < 100; n++ {
		for i := range n {
			sin, cos := Circle(i, n)
			wantSin, wantCos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			if math.Abs(sin-wantSin) > 2e-15 || math.Abs(cos-wantCos) > 2e-15 {
				t.Errorf("Circle(%d, %d) = %v, %v, want %v, %v", i, n, sin, cos, wantSin, wantCos)
			}
			if backSin, backCos := Circle(n-i, n); backSin != -sin || backCos != cos {
				t.Errorf("Circle(%d, %d) is not the mirror image of its opposite", i, n)
			}
		}
	}
}
