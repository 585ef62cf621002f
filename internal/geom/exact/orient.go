// Package exact decides, without rounding error, on which side of a plane a
// float32 point lies.
package exact

import (
	"math"
	"math/bits"

	"ksbuild/internal/geom/vec"
)

// Space holds what the tests need to know about one set of points.
type Space struct {
	// Slack bounds the rounding error of n·p - n·a, with n = (b-a) × (c-a), for
	// any four points of the set. Beyond it, the rounded sign is right.
	Slack float64
	grid  vec.V3 // a power of two for each axis, which scales the set to below 2^55
}

// NewSpace returns the space of points between lo and hi.
func NewSpace(lo, hi vec.V3) Space {
	size, reach := hi.Sub(lo), lo.Abs().Max(hi.Abs())
	grid := func(x float64) float64 {
		_, exp := math.Frexp(x)
		return math.Ldexp(1, 55-exp)
	}
	// The errors add up to less than 32 * 2^-53 of this sum; twice that is allowed.
	sum := reach.Dot(vec.V3{X: size.Y * size.Z, Y: size.Z * size.X, Z: size.X * size.Y})
	return Space{Slack: sum * 0x1p-47, grid: vec.V3{X: grid(reach.X), Y: grid(reach.Y), Z: grid(reach.Z)}}
}

// Near is Orient for a point whose rounded height over the plane is within Slack.
//
// The determinant is then known to be small, so on an integer grid it can be
// taken modulo 2^128: nine multiplications and no carries beyond two words.
func (s *Space) Near(a, b, c, p *[3]float32) int {
	if a[0] == p[0] && b[0] == p[0] && c[0] == p[0] ||
		a[1] == p[1] && b[1] == p[1] && c[1] == p[1] ||
		a[2] == p[2] && b[2] == p[2] && c[2] == p[2] || *p == *a || *p == *b || *p == *c {
		return 0
	}
	ux, vx, wx, okX := differences(a[0], b[0], c[0], p[0], s.grid.X)
	uy, vy, wy, okY := differences(a[1], b[1], c[1], p[1], s.grid.Y)
	uz, vz, wz, okZ := differences(a[2], b[2], c[2], p[2], s.grid.Z)
	if !okX || !okY || !okZ {
		return Orient(a, b, c, p)
	}
	det := product(uy, vz).add(product(-uz, vy)).times(wx).
		add(product(uz, vx).add(product(-ux, vz)).times(wy)).
		add(product(ux, vy).add(product(-uy, vx)).times(wz))
	switch {
	case int64(det.hi) < 0:
		return -1
	case det == wide{}:
		return 0
	}
	return 1
}

// differences returns b-a, c-a and p-a in grid steps, and whether all four lie on the grid.
func differences(a, b, c, p float32, grid float64) (u, v, w int64, ok bool) {
	fa, fb, fc, fp := float64(a)*grid, float64(b)*grid, float64(c)*grid, float64(p)*grid
	ia, ib, ic, ip := int64(fa), int64(fb), int64(fc), int64(fp)
	return ib - ia, ic - ia, ip - ia, float64(ia) == fa && float64(ib) == fb && float64(ic) == fc && float64(ip) == fp
}

// wide is an integer modulo 2^128.
type wide struct{ hi, lo uint64 }

func product(a, b int64) wide { return wide{uint64(a >> 63), uint64(a)}.times(b) }

func (a wide) times(b int64) wide {
	hi, lo := bits.Mul64(a.lo, uint64(b))
	return wide{hi + a.hi*uint64(b) + a.lo*uint64(b>>63), lo}
}

func (a wide) add(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return wide{a.hi + b.hi + carry, lo}
}

// Orient returns 1 if the triangle a, b, c is counter-clockwise seen from p, -1 if
// it is clockwise, and 0 if the four are coplanar. All must be finite.
func Orient(a, b, c, p *[3]float32) int {
	// The filter is from Shewchuk, "Adaptive Precision Floating-Point Arithmetic
	// and Fast Robust Geometric Predicates" (1997), with its bound rounded up.
	origin := vec.From32(*a)
	u, v, w := vec.From32(*b).Sub(origin), vec.From32(*c).Sub(origin), vec.From32(*p).Sub(origin)
	plus := vec.V3{X: u.Y, Y: u.Z, Z: u.X}.Mul(vec.V3{X: v.Z, Y: v.X, Z: v.Y})
	minus := vec.V3{X: u.Z, Y: u.X, Z: u.Y}.Mul(vec.V3{X: v.Y, Y: v.Z, Z: v.X})
	det, slack := plus.Sub(minus).Dot(w), plus.Abs().Add(minus.Abs()).Dot(w.Abs())*0x1p-50
	switch {
	case det > slack:
		return 1
	case det < -slack:
		return -1
	case slack == 0:
		return 0
	}
	var sum accumulator
	sum.addDeterminant(b, c, p)
	sum.addDeterminant(c, a, p)
	sum.addDeterminant(a, b, p)
	sum.addDeterminant(b, a, c)
	return sum.sign()
}

// accumulator is a fixed-point number wide enough for any product of three
// float32 values. Each word is a 32-bit digit with room for pending carries.
type accumulator [28]int64

func (s *accumulator) addDeterminant(a, b, c *[3]float32) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		s.addProduct(a[i], b[j], c[k])
		s.addProduct(-a[i], b[k], c[j])
	}
}

func (s *accumulator) addProduct(x, y, z float32) {
	mx, ex := split(x)
	my, ey := split(y)
	mz, ez := split(z)
	exp := ex + ey + ez
	p := product(mx*my, mz<<(exp%32))
	digits := s[exp/32:][:3]
	digits[0] += int64(uint32(p.lo))
	digits[1] += int64(p.lo >> 32)
	digits[2] += int64(p.hi)
}

// split returns x as mantissa * 2^(exp-150).
func split(x float32) (mantissa int64, exp uint32) {
	b := math.Float32bits(x)
	mantissa, exp = int64(b&(1<<23-1)), b>>23&0xff
	if exp != 0 {
		mantissa |= 1 << 23
	}
	if x < 0 {
		mantissa = -mantissa
	}
	return mantissa, max(exp, 1)
}

func (s *accumulator) sign() int {
	var carry, seen int64
	for _, digit := range s {
		digit += carry
		seen |= digit & (1<<32 - 1)
		carry = digit >> 32
	}
	switch {
	case carry < 0:
		return -1
	case carry|seen == 0:
		return 0
	}
	return 1
}
