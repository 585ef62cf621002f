package join

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// roomless is the thickness in metres under which nothing is played inside a mesh.
// A larger one may be a hut or a sky, with a level's floor in it.
const roomless = 0.5

// hides reports whether the neighbour hides a fragment of a face with a normal.
// If a face of the neighbour only stands for it, gap is how far behind it that face may be.
func (c *contact) hides(fragment polygon, normal vec.V3) (gap float64, isHidden bool) {
	// The rim is not tested, since a neighbour that is a little out of line leaves it bare.
	core := fragment.over(fragment, normal, -c.pair.slack)
	center := fragment.center()
	if len(core) > 0 {
		center = core.center()
	}
	if c.pair.otherStays {
		if gap, ok := c.repeats(fragment, append(slices.Clip(core), center), normal); ok {
			return gap, true
		}
	}
	if c.pair.buries(center, normal, core) {
		return 0, true
	}
	return 0, len(core) == 0 && c.facesOpposite(normal) && c.pair.buriesBeside(center, normal)
}

// repeats reports whether the neighbour has the same surface as a fragment, facing the same way, at some points of it.
func (c *contact) repeats(fragment polygon, points []vec.V3, normal vec.V3) (gap float64, ok bool) {
	slack := c.pair.slack
	for _, point := range points {
		ahead := 0.0
		covers := func(f face) bool {
			if f.normal.Dot(normal) <= parallelCos {
				return false
			}
			lowest, highest := fragment.heights(planeThrough(f.corners[0], f.normal))
			ahead = highest
			isLevel := lowest >= -slack && highest <= slack
			return isLevel && len(polygon{point}.over(f.corners[:], f.normal, noiseShare*slack)) > 0
		}
		if !slices.ContainsFunc(c.faces, covers) {
			return 0, false
		}
		gap = max(gap, ahead)
	}
	return gap, true
}

func (c *contact) facesOpposite(normal vec.V3) bool {
	return slices.ContainsFunc(c.faces, func(f face) bool { return f.normal.Dot(normal) < -parallelCos })
}

// buries reports whether the space just in front of a point of a face, and of the corners
// of a polygon around it, is inside the other shape where nothing can be.
func (p *pair) buries(point, normal vec.V3, around polygon) bool {
	depth := float64(probeDepth * p.slack)
	forward := p.toOther.M.Apply(normal)
	probe := func(point vec.V3, depth float64) vec.V3 { return p.toOther.Apply(point).Add(forward.Scale(depth)) }
	space, enclosed := p.other.spaceAt(probe(point, depth), forward)
	if !enclosed {
		return false
	}
	if !p.other.solid && !p.leavesNoRoom(space, point, normal) {
		return false
	}
	direction := forward
	if !space.ahead.found { // the shape is open on that side
		direction = forward.Neg()
	}
	// The nearer probe leaves the faces of a gap that is too wide to be stitched.
	isOutside := func(point vec.V3) bool {
		return !p.other.exitAlong(probe(point, depth), direction).found || !p.other.exitAlong(probe(point, p.slack), direction).found
	}
	return !isOutside(point) && !slices.ContainsFunc(around, isOutside)
}

// leavesNoRoom reports whether nothing can play in a space inside the other shape, in front of a point of a face.
func (p *pair) leavesNoRoom(in space, point, normal vec.V3) bool {
	isThin := in.thickness < roomless
	if isThin && in.openSides == 0 {
		return true
	}
	// Two solids that touch or overlap hide each other's faces. A sheet may be a room's floor or a pot's lining.
	justBehind := point.Sub(normal.Scale(noiseShare * p.slack))
	boundsSolid := p.own.exitAlong(justBehind, normal.Neg()).found
	touches := in.behind.found && in.behind.distance <= 2*probeDepth*p.slack
	return boundsSolid && (isThin || touches || p.other.closed)
}

// buriesBeside is buries for a sliver, which may lie wholly in the strip that a neighbour leaves bare.
func (p *pair) buriesBeside(point, normal vec.V3) bool {
	u, v := tangents(normal)
	for _, aside := range [...]vec.V3{u, u.Neg(), v, v.Neg()} {
		if p.buries(point.Add(aside.Scale(p.slack)), normal, nil) {
			return true
		}
	}
	return false
}

// space is what surrounds a point inside a shape.
type space struct {
	ahead, behind exit
	thickness     float64 // the least of three directions
	openSides     int
}

// spaceAt looks in six directions from a point. It is enclosed if five lead out
// through a face, since artists leave out the side of a tile that nobody sees.
func (s *Shape) spaceAt(point, forward vec.V3) (_ space, enclosed bool) {
	beyondBounds := point.Sub(s.hi).Max(s.lo.Sub(point)).Largest()
	if beyondBounds > s.moved {
		return space{}, false
	}
	u, v := tangents(forward)
	around := space{thickness: math.Inf(1)}
	for _, axis := range [...]vec.V3{forward, u, v} {
		ahead, behind := s.exitAlong(point, axis), s.exitAlong(point, axis.Neg())
		for _, side := range [...]exit{ahead, behind} {
			if !side.found {
				around.openSides++
			}
		}
		if around.openSides > 1 {
			return space{}, false
		}
		if axis == forward {
			around.ahead, around.behind = ahead, behind
		}
		around.thickness = min(around.thickness, ahead.distance+behind.distance)
	}
	return around, true
}

// tangents returns two directions across a normal. They follow the axes where they can, as a kit's faces do.
func tangents(normal vec.V3) (u, v vec.V3) {
	axis := vec.V3{Y: 1}
	if math.Abs(normal.Y) > 0.7 {
		axis = vec.V3{X: 1}
	}
	u = normal.Cross(axis).Unit()
	return u, normal.Cross(u)
}
