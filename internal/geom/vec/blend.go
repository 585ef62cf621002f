package vec

import "math"

// Dot returns the cosine of half the angle between two rotations. It is negative
// if they are more than half a turn apart as they are written.
func (q Quat) Dot(r Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

// Scale multiplies each component.
func (q Quat) Scale(s float64) Quat {
	return Quat{float64(q.X * s), float64(q.Y * s), float64(q.Z * s), float64(q.W * s)}
}

// Add adds component by component.
func (q Quat) Add(r Quat) Quat { return Quat{q.X + r.X, q.Y + r.Y, q.Z + r.Z, q.W + r.W} }

// Slerp returns the rotation at the fraction t of the shorter arc from q to r, which have length 1.
//
// It sums the series of sin(t a) / sin(a) in cos(a) - 1, from Eberly, "A Fast and Accurate
// Algorithm for Computing SLERP" (2011). Package math's sine differs between machines,
// and the keys of a clip are close together, so three or four terms are enough.
func (q Quat) Slerp(r Quat, t float64) Quat {
	cos, side := q.Dot(r), 1.0
	if cos < 0 {
		cos, side = -cos, -1
	}
	x, s := min(cos, 1)-1, 1-t
	weightQ, weightR := s, t
	termQ, termR := s, t
	// Each term is under half of the one before it.
	for i := 1.0; math.Abs(termQ)+math.Abs(termR) > 1e-10; i++ {
		step := x / float64(i*(i+i+1))
		termQ = float64(termQ * float64((float64(s*s)-float64(i*i))*step))
		termR = float64(termR * float64((float64(t*t)-float64(i*i))*step))
		weightQ += termQ
		weightR += termR
	}
	return q.Scale(weightQ).Add(r.Scale(side * weightR))
}

// HermiteWeights returns how much the value and the slope at each end of a cubic count,
// at the fraction s of the way along it.
func HermiteWeights(s float64) (from, leaving, to, arriving float64) {
	rest := 1 - s
	to = float64(float64(s*s) * (3 - s - s))
	return 1 - to, float64(float64(s*rest) * rest), to, -float64(float64(s*s) * rest)
}

// Hermite returns the point at the fraction s of a cubic in four dimensions. The slopes are per unit of s.
func Hermite(from, leaving, to, arriving Quat, s float64) Quat {
	a, b, c, d := HermiteWeights(s)
	return from.Scale(a).Add(leaving.Scale(b)).Add(to.Scale(c)).Add(arriving.Scale(d))
}
