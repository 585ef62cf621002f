package vec

import "math"

// Add returns m + n.
func (m M3) Add(n M3) M3 { return M3{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z)} }

// Outer returns the matrix v * transpose(v) * weight.
func Outer(v V3, weight float64) M3 {
	w := v.Scale(weight)
	return M3{w.Scale(v.X), w.Scale(v.Y), w.Scale(v.Z)}
}

// Eigen returns the eigenvalues of the symmetric matrix m, and the rotation whose
// columns are its eigenvectors. An entry off the diagonal counts as zero when it
// is at most noise times the smaller diagonal entry of its row and column.
//
// It uses Jacobi rotations. Each turns by at most 45 degrees, so a diagonal
// matrix keeps its axes in order and gets the identity.
func (m M3) Eigen(noise float64) (values V3, axes Quat) {
	// Each step clears xy, then renames the axes x, y, z to z, x, y.
	xx, yy, zz, xy, yz, zx := m.X.X, m.Y.Y, m.Z.Z, m.X.Y, m.Y.Z, m.Z.X
	x, y, z := V3{X: 1}, V3{Y: 1}, V3{Z: 1}
	turned := false
	for range 16 {
		settled := true
		for range 3 {
			if off := math.Abs(xy); off > noise*math.Abs(xx) || off > noise*math.Abs(yy) {
				gap, twice := yy-xx, xy+xy
				t := twice / (gap + math.Copysign(math.Sqrt(float64(gap*gap)+float64(twice*twice)), gap))
				c := 1 / math.Sqrt(1+float64(t*t))
				s := t * c
				xx, yy, xy = xx-float64(t*xy), yy+float64(t*xy), 0
				zx, yz = float64(c*zx)-float64(s*yz), float64(s*zx)+float64(c*yz)
				x, y = x.Scale(c).Sub(y.Scale(s)), x.Scale(s).Add(y.Scale(c))
				settled, turned = false, true
			}
			xx, yy, zz, xy, yz, zx = yy, zz, xx, yz, zx, xy
			x, y, z = y, z, x
		}
		if settled {
			break
		}
	}
	if !turned {
		return V3{xx, yy, zz}, NoRotation
	}
	return V3{xx, yy, zz}, M3{x, y, z}.Quat()
}

// Stretch returns the most by which m lengthens any direction.
func (m M3) Stretch() float64 {
	const slant = 1e-5 // less is the rounding of a rotation
	isSlanted := func(a, b V3) bool {
		dot := a.Dot(b)
		return dot*dot > slant*slant*a.Dot(a)*b.Dot(b)
	}
	if !isSlanted(m.X, m.Y) && !isSlanted(m.Y, m.Z) && !isSlanted(m.Z, m.X) {
		return max(m.X.Len(), m.Y.Len(), m.Z.Len())
	}
	// Under shear a diagonal grows more than any axis does.
	squares, _ := m.Transpose().Mul(m).Eigen(1e-12)
	return math.Sqrt(squares.Largest())
}
