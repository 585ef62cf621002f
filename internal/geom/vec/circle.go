package vec

import "math"

// Circle returns the sine and cosine of i/n of a full turn, for 0 <= i and 0 < n.
// The angle is folded into the first octant in integers, so quarter turns are
// exact and mirror images are equal to the last bit.
func Circle(i, n int) (sin, cos float64) {
	quadrant, rest := 4*(i%n)/n, 4*(i%n)%n
	switch {
	case 2*rest < n:
		sin, cos = sinCos(float64(math.Pi / 2 * float64(rest) / float64(n)))
	case 2*rest > n:
		cos, sin = sinCos(float64(math.Pi / 2 * float64(n-rest) / float64(n)))
	default:
		sin, cos = math.Sqrt2/2, math.Sqrt2/2
	}
	for range quadrant {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// sinCos sums the Taylor series, which reach full precision for |x| <= pi/4.
func sinCos(x float64) (sin, cos float64) {
	sin, cos = 1, 1
	for k := 18; k > 0; k -= 2 {
		sin = 1 - sin*x*x/float64(k*(k+1))
		cos = 1 - cos*x*x/float64(k*(k-1))
	}
	return float64(x * sin), cos
}

// SinCos returns the sine and cosine of a finite angle in radians, the same on every machine.
func SinCos(angle float64) (sin, cos float64) {
	const quarter = math.Pi / 2
	angle = math.Mod(angle, 4*quarter)
	quarters := math.Round(angle / quarter)
	sin, cos = sinCos(angle - float64(quarters*quarter))
	for range int(quarters) & 3 {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// Turn returns the rotation about a vector by its length, in radians.
func Turn(v V3) Quat {
	sin, cos := SinCos(float64(v.Len() / 2))
	axis := v.Unit().Scale(sin)
	return Quat{axis.X, axis.Y, axis.Z, cos}
}
