package collider

import (
	"cmp"
	"errors"
	"math"

	"ksbuild/cone"
	"ksbuild/internal/geom/vec"
)

// untapered returns r as a plain capsule, cylinder or cone, if its Taper is one.
func (r Request) untapered() Request {
	bottom, top := r.Taper[0], r.Taper[1]
	switch {
	case !r.Type.facts().Tapers, r.Taper == [2]float64{}:
	case bottom == top:
		r.Radius = top
	case r.Type == Cylinder && top == 0:
		r.Type, r.Radius, r.Axis = Cone, bottom, cmp.Or(r.Axis, AxisY)
	case r.Type == Cylinder && bottom == 0:
		r.Rotation = vec.QuatFrom64(r.Rotation).Unit().Mul(turnOnto[r.Axis]).Mul(vec.Quat{Z: 1}).To64()
		r.Type, r.Radius, r.Axis = Cone, top, AxisY
	default:
		return r
	}
	r.Taper = [2]float64{}
	return r
}

// fitTapered makes the hull of a capsule or a cylinder whose ends differ. No engine has those shapes.
func (c *Collider) fitTapered(part *Part, r Request) error {
	if r.Height == 0 {
		return errors.New("a shape with two radii needs a height")
	}
	sides := cmp.Or(r.Sides, cone.DefaultSides)
	var points [][3]float32
	ring := func(y, radius float64) {
		for i := range sides {
			sin, cos := vec.Circle(i, sides)
			points = append(points, vec.V3{X: float64(cos * radius), Y: y, Z: float64(sin * radius)}.To32())
		}
	}
	for end, side := range []float64{-1, 1} {
		radius, tip := r.Taper[end], float64(side*r.Height/2)
		if r.Type == Cylinder {
			ring(tip, radius)
			continue
		}
		const bands = 8
		for band := range bands + 1 {
			sin, cos := vec.Circle(band, 2*bands)
			ring(tip-float64(side*radius)+float64(cos*radius), float64(math.Abs(sin)*radius))
		}
	}
	var err error
	part.Shape = Shape{Type: Convex}
	part.Rotation = vec.QuatFrom64(part.Rotation).Mul(turnOnto[r.Axis]).To64()
	part.Shape.Mesh, err = c.fitHull(points)
	return err
}
