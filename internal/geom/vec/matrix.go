package vec

// M3 is a linear map, given by its columns: the images of the three axes.
type M3 struct{ X, Y, Z V3 }

// Diagonal returns the map that scales each axis.
func Diagonal(s V3) M3 { return M3{V3{X: s.X}, V3{Y: s.Y}, V3{Z: s.Z}} }

// Apply returns m * v.
func (m M3) Apply(v V3) V3 { return m.apply(v) }

// apply is small enough to be inlined. Go keeps no M3 in registers, so one that is
// passed by value is copied, which costs more than the arithmetic. That is why
// the work done for every node goes through pointers.
func (m *M3) apply(v V3) V3 {
	return V3{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Mul returns the map n followed by m.
func (m M3) Mul(n M3) M3 { return M3{m.apply(n.X), m.apply(n.Y), m.apply(n.Z)} }

// Scaled returns m * Diagonal(s).
func (m M3) Scaled(s V3) M3 { return M3{m.X.Scale(s.X), m.Y.Scale(s.Y), m.Z.Scale(s.Z)} }

// Transpose returns m with rows and columns swapped: the inverse of a rotation.
func (m M3) Transpose() M3 {
	return M3{V3{m.X.X, m.Y.X, m.Z.X}, V3{m.X.Y, m.Y.Y, m.Z.Y}, V3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Det returns the determinant, which is negative for a mirror.
func (m M3) Det() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Decompose returns a rotation and the length of each column. A mirror gives a
// negative X scale. The two reproduce m unless it is sheared; then the rotation
// keeps the direction of Y, the axis of every round primitive. Zero columns are
// allowed.
func (m M3) Decompose() (rotation M3, scale V3) {
	scale = rotation.SetRotationOf(&m)
	return rotation, scale
}

// SetRotationOf sets m to the rotation that from decomposes into, and returns the scale.
func (m *M3) SetRotationOf(from *M3) V3 {
	a, b, c := from.X, from.Y, from.Z
	scale := V3{a.Len(), b.Len(), c.Len()}
	if a.Dot(b.Cross(c)) < 0 {
		scale.X, a = -scale.X, a.Neg()
	}
	y := b.Unit()
	if y == (V3{}) {
		y = c.Cross(a).Unit()
	}
	if y == (V3{}) {
		y = V3{Y: 1}
		if only := a.Add(c); only.Y != 0 {
			y = only.Perpendicular()
		}
	}
	z := a.Cross(y).Unit()
	if z == (V3{}) {
		z = y.Cross(c).Cross(y).Unit()
	}
	if z == (V3{}) {
		z = y.Perpendicular()
	}
	m.X, m.Y, m.Z = y.Cross(z), y, z
	return scale
}

// Affine is a linear map followed by a translation.
type Affine struct {
	M M3
	T V3
}

// Identity is the map that moves nothing.
var Identity = Affine{M: Diagonal(One)}

// TRS returns the map that scales, then rotates, then translates.
func TRS(t V3, r Quat, s V3) (a Affine) {
	a.SetTRS(t, r, s)
	return a
}

// SetTRS sets a to TRS(t, r, s).
func (a *Affine) SetTRS(t V3, r Quat, s V3) {
	x, y, z := r.axes()
	a.M.X, a.M.Y, a.M.Z, a.T = x.Scale(s.X), y.Scale(s.Y), z.Scale(s.Z), t
}

// FromColumns converts a transform of a public API: three axes and the origin.
func FromColumns(c [4][3]float64) Affine {
	return Affine{M3{From64(c[0]), From64(c[1]), From64(c[2])}, From64(c[3])}
}

// Columns converts a for a public API.
func (a Affine) Columns() [4][3]float64 {
	return [4][3]float64{a.M.X.To64(), a.M.Y.To64(), a.M.Z.To64(), a.T.To64()}
}

// Apply maps a point.
func (a Affine) Apply(p V3) V3 { return a.M.apply(p).Add(a.T) }

// Mul returns the map b followed by a.
func (a Affine) Mul(b Affine) Affine {
	b.Then(&a)
	return b
}

// Then sets a to itself followed by next, which is another map.
func (a *Affine) Then(next *Affine) {
	a.M.X = next.M.apply(a.M.X)
	a.M.Y = next.M.apply(a.M.Y)
	a.M.Z = next.M.apply(a.M.Z)
	a.T = next.M.apply(a.T).Add(next.T)
}

// Within returns a as seen from frame, which has no scale. It subtracts the
// origins before it rotates, so that it stays exact far from the world's origin.
func (a Affine) Within(frame Affine) Affine {
	a.SetWithin(&a, &frame)
	return a
}

// SetWithin sets a to b.Within(*frame).
func (a *Affine) SetWithin(b, frame *Affine) {
	a.M.X = frame.M.undo(b.M.X)
	a.M.Y = frame.M.undo(b.M.Y)
	a.M.Z = frame.M.undo(b.M.Z)
	a.T = frame.M.undo(b.T.Sub(frame.T))
}

// undo applies the transpose of m.
func (m *M3) undo(v V3) V3 { return V3{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// Inverse returns the opposite map, if there is one.
func (a Affine) Inverse() (Affine, bool) {
	det := a.M.Det()
	if det == 0 {
		return Affine{}, false
	}
	m := M3{a.M.Y.Cross(a.M.Z), a.M.Z.Cross(a.M.X), a.M.X.Cross(a.M.Y)}.Transpose().Scaled(One.Scale(1 / det))
	return Affine{m, m.Apply(a.T).Neg()}, true
}
