package vec

import "math"

// Quat is a rotation.
type Quat struct{ X, Y, Z, W float64 }

// NoRotation is the identity.
var NoRotation = Quat{W: 1}

// QuatFrom32 widens a stored rotation, in the order x, y, z, w.
func QuatFrom32(q [4]float32) Quat {
	return Quat{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])}
}

// QuatFrom64 converts a rotation of a public API, in the order x, y, z, w.
func QuatFrom64(q [4]float64) Quat { return Quat{q[0], q[1], q[2], q[3]} }

// To64 converts q for a public API.
func (q Quat) To64() [4]float64 { return [4]float64{q.X, q.Y, q.Z, q.W} }

// To32 rounds q for storage. Rounding noise becomes zero, and of q and -q, which
// are one rotation, it picks the one whose last nonzero component is positive.
func (q Quat) To32() (out [4]float32) {
	q.Put32(&out)
	return out
}

// Put32 sets out to q.To32().
func (q Quat) Put32(out *[4]float32) {
	sign := 0.0
	round := func(x float64) float32 {
		if math.Abs(x) < 1e-9 {
			return 0
		}
		if sign == 0 {
			sign = math.Copysign(1, x)
		}
		return float32(sign * x)
	}
	out[3] = round(q.W)
	out[2] = round(q.Z)
	out[1] = round(q.Y)
	out[0] = round(q.X)
}

// Unit returns q at length 1, or the identity for zero.
func (q Quat) Unit() Quat {
	l := math.Sqrt(float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W))
	if l == 0 {
		return NoRotation
	}
	return Quat{q.X / l, q.Y / l, q.Z / l, q.W / l}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	a, b := V3{q.X, q.Y, q.Z}, V3{r.X, r.Y, r.Z}
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return Quat{v.X, v.Y, v.Z, float64(q.W*r.W) - a.Dot(b)}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v V3) V3 {
	u := V3{q.X, q.Y, q.Z}
	t := u.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(u.Cross(t))
}

// Mat returns the matrix of q.
func (q Quat) Mat() (m M3) {
	m.X, m.Y, m.Z = q.axes()
	return m
}

func (q Quat) axes() (x, y, z V3) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return V3{1 - yy - zz, xy + wz, xz - wy}, V3{xy - wz, 1 - xx - zz, yz + wx}, V3{xz + wy, yz - wx, 1 - xx - yy}
}

// Quat returns the rotation of an orthonormal, right-handed matrix. It solves
// for the largest component first, which keeps half turns accurate.
func (m M3) Quat() Quat {
	switch trace := m.X.X + m.Y.Y + m.Z.Z; {
	case trace > 0:
		return Quat{m.Y.Z - m.Z.Y, m.Z.X - m.X.Z, m.X.Y - m.Y.X, 1 + trace}.Unit()
	case m.X.X >= m.Y.Y && m.X.X >= m.Z.Z:
		return Quat{1 + m.X.X - m.Y.Y - m.Z.Z, m.X.Y + m.Y.X, m.Z.X + m.X.Z, m.Y.Z - m.Z.Y}.Unit()
	case m.Y.Y >= m.Z.Z:
		return Quat{m.X.Y + m.Y.X, 1 + m.Y.Y - m.X.X - m.Z.Z, m.Y.Z + m.Z.Y, m.Z.X - m.X.Z}.Unit()
	}
	return Quat{m.Z.X + m.X.Z, m.Y.Z + m.Z.Y, 1 + m.Z.Z - m.X.X - m.Y.Y, m.X.Y - m.Y.X}.Unit()
}
