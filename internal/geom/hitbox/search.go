package hitbox

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// The charges for a point's distance, against the radius of a shape. They were chosen on public characters,
// where lower ones give tighter shapes that more shots at the skin miss.
const (
	outsideCost = 6
	farCost     = 30 // on top of that, for what is beyond nearShare
	insideCost  = 3
)

const (
	fitPoints = 768 // of a part, that the search looks at
	// thinnestShare is half of the least thickness of a shape, as a share of the skin's size.
	thinnestShare = 1.0 / 400
	// nearShare is how far outside a point may be for little: 2.7 cm on a person of 1.8 m.
	nearShare  = 0.015
	halvings   = 7  // of the search's step, which starts at a quarter of the shape's size
	mostRounds = 12 // with one step
	// A box must be better than a capsule by this factor, and a capsule than a sphere: they are
	// cheaper to hit-test, and a round end leaves no gap when a joint bends.
	simplerBonus = 1.01
)

// search looks for the shape that costs least.
type search struct {
	points         []vec.V3
	thinnest, near float64
}

// snuggest returns the best shape of some kinds for a bone's points. size is that of the whole skin.
func snuggest(points []vec.V3, others neighbours, boneAxes vec.Quat, kinds Kind, size float64) Shape {
	s := search{points: thinned(points, fitPoints), thinnest: max(size*thinnestShare, 1e-6), near: size * nearShare}
	rotations := append(eachAxisUp(boneAxes), eachAxisUp(principalAxes(s.points))...)
	var best Shape
	least := math.Inf(1)
	for _, kind := range []Kind{Sphere, Capsule, Box} {
		if kinds&kind == 0 {
			continue
		}
		shape := s.improve(s.start(kind, rotations))
		// Shots at another bone's points would name this one if they are inside it. That only picks
		// the kind: in the search, it pulls the shapes back from each joint and leaves gaps.
		cost := s.cost(&shape) + float64(insideCost*others.weight*shape.Inside(others.points...))
		if best.Kind == 0 || float64(cost*simplerBonus) < least {
			best, least = shape, cost
		}
	}
	return best
}

// cost is the radius of the ball with a shape's area, plus a charge for the points outside.
// The charge grows only in proportion to distance, so a few far points cannot outweigh the rest.
func (s *search) cost(shape *Shape) float64 {
	outside, far := shape.Outside(s.points, s.near)
	charge := float64(outsideCost*outside) + float64(farCost*far)
	return math.Sqrt(shape.Area()/(4*math.Pi)) + charge/float64(len(s.points))
}

// start returns the best first guess among some rotations.
func (s *search) start(kind Kind, rotations []vec.Quat) Shape {
	best := around(s.points, kind, rotations[0], s.thinnest)
	if kind == Sphere {
		return best
	}
	for _, rotation := range rotations[1:] {
		if shape := around(s.points, kind, rotation, s.thinnest); s.cost(&shape) < s.cost(&best) {
			best = shape
		}
	}
	if kind == Box {
		return s.align(best)
	}
	return best
}

// align turns a box, and wraps it around the points anew after each turn. improve alone can
// stop short: a box that touches its points gets worse by a turn, until its sides follow.
func (s *search) align(best Shape) Shape {
	least := s.cost(&best)
	step := best.Half.Largest() / 4
	for range halvings {
		for range mostRounds {
			before := least
			for _, axis := range []vec.V3{axisX, axisY, axisZ, axisX.Neg(), axisY.Neg(), axisZ.Neg()} {
				shape := best
				turn(axis)(&shape, step)
				shape = around(s.points, Box, shape.Rotation, s.thinnest)
				if cost := s.cost(&shape); cost < least {
					best, least = shape, cost
				}
			}
			if least == before {
				break
			}
		}
		step /= 2
	}
	return best
}

// improve makes each move that lowers the cost, with ever smaller steps.
func (s *search) improve(best Shape) Shape {
	least := s.cost(&best)
	step := (best.Half.Largest() + best.Radius) / 4
	for range halvings + 1 {
		for range mostRounds {
			before := least
			for _, move := range moves[best.Kind] {
				for _, by := range [2]float64{-step, step} {
					shape := best
					move(&shape, by)
					if !s.allows(&shape) {
						continue
					}
					if cost := s.cost(&shape); cost < least {
						best, least = shape, cost
						break
					}
				}
			}
			if least == before {
				break
			}
		}
		step /= 2
	}
	return best
}

func (s *search) allows(shape *Shape) bool {
	return shape.Half.Smallest() >= 0 && shape.Half.Smallest()+shape.Radius >= s.thinnest
}

// move changes a shape by about a distance, which may be negative.
type move func(s *Shape, by float64)

var (
	axisX = vec.V3{X: 1}
	axisY = vec.V3{Y: 1}
	axisZ = vec.V3{Z: 1}

	moves = map[Kind][]move{
		Sphere: {swell, shift(axisX), shift(axisY), shift(axisZ)},
		Capsule: {
			swell, fatten, pull(axisY), pull(axisY.Neg()), shift(axisX), shift(axisZ), turn(axisX), turn(axisZ),
		},
		Box: {
			pull(axisX), pull(axisX.Neg()), pull(axisY), pull(axisY.Neg()), pull(axisZ), pull(axisZ.Neg()),
			turn(axisX), turn(axisY), turn(axisZ),
		},
	}
)

func swell(s *Shape, by float64) { s.Radius += by }

// fatten changes a capsule's radius, and keeps its length.
func fatten(s *Shape, by float64) {
	s.Radius += by
	s.Half.Y -= by
}

func shift(axis vec.V3) move {
	return func(s *Shape, by float64) { s.Center = s.Center.Add(s.Rotation.Rotate(axis).Scale(by)) }
}

// pull moves one side, and leaves the opposite one.
func pull(side vec.V3) move {
	return func(s *Shape, by float64) {
		s.Half = s.Half.Add(side.Abs().Scale(by / 2))
		s.Center = s.Center.Add(s.Rotation.Rotate(side).Scale(by / 2))
	}
}

func turn(axis vec.V3) move {
	return func(s *Shape, by float64) {
		v := axis.Scale(by / 2 / (s.Half.Largest() + s.Radius))
		s.Rotation = s.Rotation.Mul(vec.Quat{X: v.X, Y: v.Y, Z: v.Z, W: 1}).Unit()
	}
}

// thinned returns at most so many of some points, taken evenly.
func thinned(points []vec.V3, most int) []vec.V3 {
	if len(points) <= most {
		return points
	}
	out := make([]vec.V3, most)
	for i := range out {
		// One from each run, at a place that varies: a fixed stride would keep step with blendAt.
		at := (float64(i) + fraction(i*i, math.Phi)) / float64(most)
		out[i] = points[int(at*float64(len(points)))]
	}
	return out
}

// principalAxes returns the directions in which some points spread most and least.
func principalAxes(points []vec.V3) vec.Quat {
	var mean vec.V3
	for _, p := range points {
		mean = mean.Add(p)
	}
	mean = mean.Scale(1 / float64(len(points)))
	var spread vec.M3
	for _, p := range points {
		spread = spread.Add(vec.Outer(p.Sub(mean), 1))
	}
	_, axes := spread.Eigen(1e-9)
	return axes
}

// eachAxisUp returns the three rotations whose Y is one of the axes of another.
func eachAxisUp(axes vec.Quat) []vec.Quat {
	cycle := vec.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}
	return []vec.Quat{axes, axes.Mul(cycle), axes.Mul(cycle.Inverse())}
}
