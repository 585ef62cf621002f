package collide

import (
	"math"

	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
)

// Ray has a direction of length 1.
type Ray struct {
	Origin, Direction vec.V3
	// BackFaces makes every triangle block from behind.
	BackFaces bool
}

// Raycast sets hit to where a ray first meets the solid, if that is no further than hit.Distance.
// A ray that starts inside a solid meets it there. Triangles have no inside.
func (s *Solid) Raycast(r *Ray, hit *Contact) bool {
	origin, direction := s.pointToLocal(r.Origin), s.directionToLocal(r.Direction)
	var local Contact
	switch s.kind {
	case capsule:
		local = s.rayOnCapsule(origin, direction)
	case box:
		local = s.rayOnBox(origin, direction)
	case hull:
		local = rayOnPlanes(s.planes, origin, direction)
	case halfSpace:
		local = rayOnPlanes([]plane{{normal: vec.V3{Y: 1}}}, origin, direction)
	case triangles:
		local = s.surface.raycast(origin, direction, hit.Distance, r.BackFaces)
	}
	if !(local.Distance <= hit.Distance) {
		return false
	}
	hit.Distance, hit.Triangle = local.Distance, local.Triangle
	hit.Point = r.Origin.Add(r.Direction.Scale(local.Distance))
	hit.Normal = r.Direction.Neg()
	if local.Normal != (vec.V3{}) {
		hit.Normal = s.normalToWorld(local.Normal)
	}
	return true
}

// miss is further than any distance. The zero Contact is that of a ray that starts inside.
var miss = Contact{Distance: math.NaN()}

// span is the part of a ray that is behind all planes so far.
type span struct {
	enters, leaves float64
	normal         vec.V3 // of the plane that it enters by
}

// clip takes how far the origin is in front of a plane, and how fast the ray nears it. It reports whether any is left.
func (s *span) clip(normal vec.V3, ahead, closing float64) bool {
	// A ray along a face still meets the solid, so that none slips between two that stand side by side.
	if math.Abs(closing) < seam {
		ahead -= seam
	}
	switch {
	case ahead > 0 && closing <= 0:
		return false
	case closing > 0 && ahead > float64(s.enters*closing):
		s.enters, s.normal = ahead/closing, normal
	case closing < 0 && ahead > float64(s.leaves*closing):
		s.leaves = ahead / closing
	}
	return s.enters <= s.leaves
}

func rayOnPlanes(planes []plane, origin, direction vec.V3) Contact {
	inside := span{leaves: math.MaxFloat32}
	for i := range planes {
		p := &planes[i]
		if !inside.clip(p.normal, p.normal.Dot(origin)-p.offset, -p.normal.Dot(direction)) {
			return miss
		}
	}
	return Contact{Distance: inside.enters, Normal: inside.normal}
}

func (s *Shape) rayOnBox(o, d vec.V3) Contact {
	inside := span{leaves: math.MaxFloat32}
	between := func(axis vec.V3, origin, direction, half float64) bool {
		return inside.clip(axis, origin-half, -direction) && inside.clip(axis.Neg(), -origin-half, direction)
	}
	if !between(vec.V3{X: 1}, o.X, d.X, s.hi.X) ||
		!between(vec.V3{Y: 1}, o.Y, d.Y, s.hi.Y) ||
		!between(vec.V3{Z: 1}, o.Z, d.Z, s.hi.Z) {
		return miss
	}
	return Contact{Distance: inside.enters, Normal: inside.normal}
}

// entry returns where a ray that starts outside a sphere at the origin enters it, or NaN.
// It goes by the nearest point of the line, which stays exact however far away the ray starts.
func entry(origin, direction vec.V3, radius float64) float64 {
	speedSq := direction.Dot(direction)
	nearestAt := -origin.Dot(direction) / speedSq
	nearest := origin.Add(direction.Scale(nearestAt))
	if nearestAt < 0 {
		return math.NaN()
	}
	return nearestAt - math.Sqrt((float64(radius*radius)-nearest.Dot(nearest))/speedSq)
}

func (s *Shape) rayOnCapsule(origin, direction vec.V3) Contact {
	onAxis := func(p vec.V3) vec.V3 { return vec.V3{Y: max(s.lo.Y, min(p.Y, s.hi.Y))} }
	at := func(distance float64) vec.V3 { return origin.Add(direction.Scale(distance)) }
	if origin.Sub(onAxis(origin)).Len() <= s.radius {
		return Contact{}
	}
	distance := math.NaN()
	side := entry(vec.V3{X: origin.X, Z: origin.Z}, vec.V3{X: direction.X, Z: direction.Z}, s.radius)
	if side >= 0 && math.Abs(at(side).Y) <= s.hi.Y {
		distance = side
	}
	for _, end := range [2]vec.V3{s.lo, s.hi} {
		if onCap := entry(origin.Sub(end), direction, s.radius); onCap >= 0 && !(distance <= onCap) {
			distance = onCap
		}
	}
	return Contact{Distance: distance, Normal: at(distance).Sub(onAxis(at(distance)))}
}

// seam is how far beside a triangle a ray may pass and still meet it, in metres. Within one mesh nothing
// could slip through without it. It is for pieces that stand side by side, each at its own rounded pose.
const seam = 2e-5

// sight is the view along a ray, in which the ray is the point 0, 0. A corner has one place in it whichever
// triangle asks, so neighbours agree about their edge. See Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection" (2013).
type sight struct {
	x, y, z                int // z is the axis that the ray goes along fastest
	originX, originY       float64
	originZ                float64
	shearX, shearY, scaleZ float64
}

func newSight(origin, direction vec.V3) sight {
	o, d := [3]float64{origin.X, origin.Y, origin.Z}, [3]float64{direction.X, direction.Y, direction.Z}
	x, y, z := 0, 1, 2
	if size := direction.Abs(); size.X > size.Y && size.X > size.Z {
		x, y, z = 1, 2, 0
	} else if size.Y > size.Z {
		x, y, z = 2, 0, 1
	}
	if d[z] < 0 { // so that the front of a triangle has one sign
		x, y = y, x
	}
	scale := 1 / d[z]
	return sight{x, y, z, o[x], o[y], o[z], d[x] * scale, d[y] * scale, scale}
}

func (s *sight) project(p *[3]float32) (x, y, z float64) {
	z = float64(p[s.z]) - s.originZ
	return float64(p[s.x]) - s.originX - float64(s.shearX*z), float64(p[s.y]) - s.originY - float64(s.shearY*z), z
}

// meet returns the distance to a triangle, or NaN, and whether the ray comes from behind it.
func (s *sight) meet(t *triangle) (distance float64, isBehind bool) {
	ax, ay, az := s.project(&t.corners[0])
	bx, by, bz := s.project(&t.corners[1])
	cx, cy, cz := s.project(&t.corners[2])
	// Each is twice the area between the ray and an edge.
	u, v, w := float64(cx*by)-float64(cy*bx), float64(ax*cy)-float64(ay*cx), float64(bx*ay)-float64(by*ax)
	area := u + v + w
	outside := math.Abs(u) + math.Abs(v) + math.Abs(w) - math.Abs(area)
	if outside > 0 {
		edges := math.Abs(ax-bx) + math.Abs(ay-by) + math.Abs(ax-cx) + math.Abs(ay-cy)
		// A triangle that is seen edge on has no distance that could be trusted.
		if outside > float64(2*seam*edges) || outside > math.Abs(area)/64 {
			return math.NaN(), false
		}
	}
	return (float64(u*az) + float64(v*bz) + float64(w*cz)) * s.scaleZ / area, area < 0
}

func (s *surface) raycast(origin, direction vec.V3, within float64, backFaces bool) Contact {
	var walk raytree.Walk
	walk.Start(s.tree, origin, vec.One.Scale(seam), direction)
	first, end := walk.Next(within)
	if first == end {
		return miss
	}
	var buffer leafBuffer
	view, nearest := newSight(origin, direction), miss
	for ; first < end; first, end = walk.Next(within) {
		leaf := s.leaf(first, end, &buffer)
		for i := range leaf {
			t := &leaf[i]
			distance, isBehind := view.meet(t)
			if !(distance >= 0 && distance <= within) || isBehind && !backFaces && !s.blocksFromBehind(t) {
				continue
			}
			a := widen(&t.corners[0])
			normal := widen(&t.corners[1]).Sub(a).Cross(widen(&t.corners[2]).Sub(a))
			if isBehind {
				normal = normal.Neg()
			}
			within, nearest = distance, Contact{Distance: distance, Normal: normal, Triangle: t.index}
		}
	}
	return nearest
}
