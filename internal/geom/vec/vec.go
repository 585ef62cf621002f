// Package vec is the arithmetic that reaches published bytes.
//
// Go may fuse x*y + z into one rounding on arm64 and with GOAMD64=v3, which
// changes the last bit. An explicit float64(x*y) forbids that, so every product
// that feeds a sum is written so. A product that is returned needs it too,
// because the caller's sum can fuse with it after inlining.
package vec

import "math"

// V3 is a point or a direction. It is a struct because Go keeps structs, and
// not arrays, in registers.
type V3 struct{ X, Y, Z float64 }

// One is the unit scale.
var One = V3{1, 1, 1}

// From32 widens a stored point.
func From32(p [3]float32) V3 { return V3{float64(p[0]), float64(p[1]), float64(p[2])} }

// From64 converts a point of a public API.
func From64(p [3]float64) V3 { return V3{p[0], p[1], p[2]} }

// To32 rounds a for storage. Negative zero becomes zero, so that equal points have equal bytes.
func (a V3) To32() [3]float32 { return [3]float32{Round32(a.X), Round32(a.Y), Round32(a.Z)} }

// Put32 sets out to a.To32(), without the copy that an array result costs.
func (a V3) Put32(out *[3]float32) { out[0], out[1], out[2] = Round32(a.X), Round32(a.Y), Round32(a.Z) }

// Rounded returns a as it is after storage, but for the sign of zero.
func (a V3) Rounded() V3 {
	return V3{float64(float32(a.X)), float64(float32(a.Y)), float64(float32(a.Z))}
}

// To64 converts a for a public API.
func (a V3) To64() [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

// Round32 rounds x to a float32 that is never negative zero.
func Round32(x float64) float32 {
	if f := float32(x); f != 0 {
		return f
	}
	return 0
}

// At returns the component on axis 0, 1 or 2.
func (a V3) At(axis int) float64 {
	switch axis {
	case 0:
		return a.X
	case 1:
		return a.Y
	}
	return a.Z
}

// Add returns a + b.
func (a V3) Add(b V3) V3 { return V3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a V3) Sub(b V3) V3 { return V3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a V3) Neg() V3 { return V3{-a.X, -a.Y, -a.Z} }

// Scale returns a * s.
func (a V3) Scale(s float64) V3 { return V3{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)} }

// Mul multiplies component by component.
func (a V3) Mul(b V3) V3 { return V3{float64(a.X * b.X), float64(a.Y * b.Y), float64(a.Z * b.Z)} }

// Dot returns the dot product.
func (a V3) Dot(b V3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross returns the right-handed cross product.
func (a V3) Cross(b V3) V3 {
	return V3{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Len returns the length. IEEE 754 fixes the result of a square root.
func (a V3) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a at length 1, or zero for zero.
func (a V3) Unit() V3 {
	l := a.Len()
	if l == 0 {
		return V3{}
	}
	return V3{a.X / l, a.Y / l, a.Z / l}
}

// Level returns a without its Y.
func (a V3) Level() V3 { return V3{X: a.X, Z: a.Z} }

// Abs returns the absolute value of each component.
func (a V3) Abs() V3 { return V3{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min returns the smaller of each pair of components.
func (a V3) Min(b V3) V3 { return V3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the larger of each pair of components.
func (a V3) Max(b V3) V3 { return V3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Smallest returns the smallest component.
func (a V3) Smallest() float64 { return min(a.X, a.Y, a.Z) }

// Largest returns the largest component.
func (a V3) Largest() float64 { return max(a.X, a.Y, a.Z) }

// Perpendicular returns a unit vector at a right angle to a, which is not zero.
func (a V3) Perpendicular() V3 {
	if math.Abs(a.X) > math.Abs(a.Z) {
		return V3{-a.Y, a.X, 0}.Unit()
	}
	return V3{0, -a.Z, a.Y}.Unit()
}

// Denoised returns a with the components that are only rounding noise beside the largest set to zero.
func (a V3) Denoised() V3 {
	noise := a.Abs().Largest() / (1 << 22)
	keep := func(x float64) float64 {
		if math.Abs(x) <= noise {
			return 0
		}
		return x
	}
	return V3{keep(a.X), keep(a.Y), keep(a.Z)}
}

// Fits32 reports whether every component is a finite float32.
func (a V3) Fits32() bool {
	return math.Abs(a.X) <= math.MaxFloat32 && math.Abs(a.Y) <= math.MaxFloat32 && math.Abs(a.Z) <= math.MaxFloat32
}
