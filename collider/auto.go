package collider

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/geom/split"
	"ksbuild/internal/geom/vec"
)

// fewestOwnSides keeps plain prisms and pyramids hulls, since some engines make every cylinder round.
const fewestOwnSides = 8

// fitWithin makes an Auto or a Decompose collider, and measures it.
func fitWithin(workers Workers, mesh *Mesh, points [][3]float32, r Request) (*Collider, error) {
	if points == nil {
		return nil, ErrEmpty
	}
	r.MaxVertices, r.MaxParts = cmp.Or(r.MaxVertices, DefaultMaxVertices), cmp.Or(r.MaxParts, DefaultMaxParts)
	exact := &Collider{MaxVertices: r.MaxVertices}
	clean, err := exact.fitTriangles(workers, mesh)
	if err != nil {
		return nil, err
	}
	g := newGauge(clean, clean.Vertices)
	if g == nil {
		return nil, ErrEmpty
	}
	isDefault := r.Tolerance == 0
	r.Tolerance = cmp.Or(r.Tolerance, 0.01*g.solid.Diagonal)
	allowMesh := r.Type == Auto && r.AllowMesh
	var c *Collider
	if r.Type == Auto && (!allowMesh || !exact.InsideOut) { // a mesh that faces inward is a room
		c, err = g.cheapestConvex(r)
	}
	switch {
	case c != nil || err != nil:
	case allowMesh:
		c, exact.Parts = exact, []Part{meshPart(TriangleMesh, clean)}
	default:
		c = g.decomposed(workers, r)
		if r.Primitives {
			g.usePrimitives(workers, c, r, isDefault)
		}
	}
	if err != nil {
		return nil, err
	}
	c.Tolerance = r.Tolerance
	turn := vec.QuatFrom64(r.Rotation).Unit()
	for i := range c.Parts {
		p := &c.Parts[i]
		p.Rotation = turn.Mul(vec.QuatFrom64(p.Rotation)).To64()
		if store(&p.Position, turn.Rotate(load(&p.Position))); r.HasCenter {
			store(&p.Position, load(&p.Position).Add(load(&r.Center)))
		}
	}
	return c, nil
}

func meshPart(t Type, m *Mesh) Part {
	return Part{Shape: Shape{Type: t, Mesh: m}, Rotation: vec.NoRotation.To64(), Scale: vec.One.To64()}
}

func (g *gauge) decomposed(workers Workers, r Request) *Collider {
	result := split.Run(g.solid, split.Options{
		Tolerance:   r.Tolerance,
		MaxParts:    r.MaxParts,
		MaxVertices: r.MaxVertices,
		Workers:     workers,
	})
	c := &Collider{MaxVertices: r.MaxVertices, deviation: result.Error}
	for _, h := range result.Hulls {
		c.Parts = append(c.Parts, meshPart(Convex, &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}))
		c.Error = max(c.Error, h.Error)
	}
	return c
}

// cheapestConvex returns the first primitive or hull that is within the tolerance, or nil.
func (g *gauge) cheapestConvex(r Request) (*Collider, error) {
	h, err := hull.Build(g.points, hull.Options{MaxVertices: 4096, KeepFlat: true})
	if err != nil {
		return nil, err
	}
	corners := &Mesh{Vertices: h.Vertices}
	for _, group := range candidates(h, r) {
		var best *Collider
		limit := r.Tolerance
		for _, request := range group {
			from := corners
			if request.MaxVertices = r.MaxVertices; request.Type == Convex {
				from = g.mesh
			}
			c, err := Fit(from, request)
			if err == nil {
				c.deviation, err = g.measure(c, limit)
			}
			if err != nil {
				return nil, err
			}
			if c.deviation <= limit && (best == nil || c.deviation < limit) {
				best, limit = c, 0.9*c.deviation // a later pose must be clearly better
			}
		}
		if best != nil {
			return best, nil
		}
	}
	return nil, nil
}

// candidates returns requests for the shapes that may fit a hull, from the cheapest.
// Those in one group cost the same.
func candidates(h *hull.Hull, r Request) [][]Request {
	frame := tightFrame(h.Vertices, h.Triangles)
	if len(h.Triangles) == 0 { // flat, and any thickness shows its outline
		if thick, err := hull.Build(h.Vertices, hull.Options{FlatRatio: flatRatio}); err == nil {
			frame = tightFrame(thick.Vertices, thick.Triangles)
		}
	}
	box := []Request{{Type: Box, Rotation: frame.Quat().To64()}}
	mesh := &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}
	body := integrate(mesh)
	if body.volume == 0 {
		return [][]Request{box, {{Type: Convex}}}
	}
	_, principal := body.spread.Eigen(1e-9)
	spread := principal.Mat()
	var axes []vec.V3
	var capsules []Request
	var round [4][]Request // cylinders with the usual sides and with their own, then cones
	for _, axis := range []vec.V3{{Y: 1}, {X: 1}, {Z: 1}, largestFace(mesh), spread.X, spread.Y, spread.Z, frame.X, frame.Y, frame.Z} {
		if axis == (vec.V3{}) || slices.ContainsFunc(axes, func(a vec.V3) bool { return a.Cross(axis).Len() < 1e-5 }) {
			continue
		}
		axes = append(axes, axis)
		request, own := around(h.Vertices, body.center, axis)
		request.Type = Capsule
		capsules = append(capsules, request)
		for i, kind := range []Type{Cylinder, Cone} {
			request.Type, request.Sides = kind, r.Sides
			round[2*i] = append(round[2*i], request)
			if request.Sides = min(own, cone.MaxSides, (r.MaxVertices-i)/(2-i)); r.Sides == 0 && request.Sides >= fewestOwnSides {
				round[2*i+1] = append(round[2*i+1], request)
			}
		}
	}
	return [][]Request{box, {{Type: Sphere}}, capsules, round[0], round[1], round[2], round[3], {{Type: Convex}}}
}

// around poses a round shape on the line through center, with its heavy end down and
// a corner on the point farthest from the line. It also counts the points of that ring.
func around(points [][3]float32, center, axis vec.V3) (r Request, sides int) {
	lo, hi, radius, level := math.Inf(1), math.Inf(-1), 0.0, 0.0
	corner := axis.Perpendicular()
	split := func(p [3]float32) (float64, vec.V3) {
		q := vec.From32(p).Sub(center)
		return q.Dot(axis), q.Sub(axis.Scale(q.Dot(axis)))
	}
	for _, p := range points {
		y, out := split(p)
		// Of equal corners the one toward +Z wins, so that an upright shape is not turned.
		if d := out.Len(); d > radius*(1+bendNoise) || d > radius*(1-bendNoise) && out.Z > corner.Z {
			radius, level, corner = d, y, out
		}
		lo, hi = min(lo, y), max(hi, y)
	}
	for _, p := range points {
		if y, out := split(p); out.Len() > 0.999*radius && math.Abs(y-level) < 0.001*(hi-lo) {
			sides++
		}
	}
	middle := denoise(center.Add(axis.Scale((lo+hi)/2)), float32Noise*max(radius, hi-lo))
	if lo+hi < -0.01*(hi-lo) {
		axis = axis.Neg()
	}
	z := corner.Unit()
	turn := snapRotation(vec.M3{X: axis.Cross(z), Y: axis, Z: z}.Quat())
	return Request{Axis: AxisY, Center: middle.To64(), HasCenter: true, Rotation: turn.To64()}, sides
}

// largestFace returns the normal of a hull's largest flat face. That is the axis
// of a cone or a cylinder whose inertia is the same all round, as Blender's cone's is.
func largestFace(m *Mesh) (best vec.V3) {
	normals := make([]vec.V3, len(m.Triangles))
	for i := range normals {
		t := &m.Triangles[i]
		normals[i] = m.point(t[1]).Sub(m.point(t[0])).Cross(m.point(t[2]).Sub(m.point(t[0])))
	}
	slices.SortStableFunc(normals, func(a, b vec.V3) int { return cmp.Compare(b.Dot(b), a.Dot(a)) })
	for _, n := range normals[:min(len(normals), 256)] {
		unit, sum := n.Unit(), vec.V3{}
		for _, other := range normals {
			if along := other.Dot(unit); along > 0 && along*along > 0.99999*other.Dot(other) {
				sum = sum.Add(other)
			}
		}
		if sum.Dot(sum) > best.Dot(best) {
			best = sum
		}
	}
	return best.Unit()
}
