package simplify

import "ksbuild/internal/geom/vec"

// quadric is the sum of the squared distances to some planes, each weighted by an area. It is a function of the offset
// from its vertex. Measured from the origin, it would lose a small tolerance in a large level to rounding.
type quadric struct {
	squares  vec.V3 // the matrix's diagonal: xx, yy, zz
	mixed    vec.V3 // the rest of it: yz, zx, xy
	linear   vec.V3
	constant float64
}

func sourceQuadrics(s *source) []quadric {
	quadrics := make([]quadric, len(s.Vertices))
	for t, corners := range s.Triangles {
		n := s.normals[t]
		weighted := n.Scale(s.areas[t])
		squares := weighted.Mul(n)
		mixed := vec.V3{X: weighted.Y, Y: weighted.Z, Z: weighted.X}.Mul(vec.V3{X: n.Z, Y: n.X, Z: n.Y})
		for _, v := range corners {
			q := &quadrics[v]
			q.squares = q.squares.Add(squares)
			q.mixed = q.mixed.Add(mixed)
		}
	}
	return quadrics
}

// weight returns the sum of the areas.
func (q *quadric) weight() float64 { return q.squares.X + q.squares.Y + q.squares.Z }

// times returns the product of the matrix and d.
func (q *quadric) times(d vec.V3) vec.V3 {
	return vec.V3{
		X: float64(q.squares.X*d.X) + float64(q.mixed.Z*d.Y) + float64(q.mixed.Y*d.Z),
		Y: float64(q.mixed.Z*d.X) + float64(q.squares.Y*d.Y) + float64(q.mixed.X*d.Z),
		Z: float64(q.mixed.Y*d.X) + float64(q.mixed.X*d.Y) + float64(q.squares.Z*d.Z),
	}
}

// at returns the value at an offset.
func (q *quadric) at(d vec.V3) float64 {
	return q.times(d).Add(q.linear).Add(q.linear).Dot(d) + q.constant
}

// shift makes q a function of the offset from d.
func (q *quadric) shift(d vec.V3) {
	linear := q.times(d).Add(q.linear)
	q.constant += linear.Add(q.linear).Dot(d)
	q.linear = linear
}

func (q *quadric) add(r *quadric) {
	q.squares = q.squares.Add(r.squares)
	q.mixed = q.mixed.Add(r.mixed)
	q.linear = q.linear.Add(r.linear)
	q.constant += r.constant
}

// least returns the offset at which q is least. A weak pull towards near decides where the planes leave it open.
func (q *quadric) least(near vec.V3) vec.V3 {
	const pull = 0.002
	damping := float64(pull * q.weight())
	x := vec.V3{X: q.squares.X + damping, Y: q.mixed.Z, Z: q.mixed.Y}
	y := vec.V3{X: q.mixed.Z, Y: q.squares.Y + damping, Z: q.mixed.X}
	z := vec.V3{X: q.mixed.Y, Y: q.mixed.X, Z: q.squares.Z + damping}
	yz := y.Cross(z)
	determinant := x.Dot(yz)
	if !(determinant > 0) {
		return near
	}
	slope := q.times(near).Add(q.linear)
	step := vec.V3{X: yz.Dot(slope), Y: z.Cross(x).Dot(slope), Z: x.Cross(y).Dot(slope)}
	return near.Sub(step.Scale(1 / determinant))
}
