package collider

import (
	"math"

	"ksbuild/internal/geom/solid"
)

// Measure returns a bound on how far c is from the mesh that it was fitted to, in the
// node's units: on how far the mesh reaches outside c, and on how far any point of c
// is outside the mesh. It is about a hundredth too high at most; see docs/geometry.md.
func (c *Collider) Measure(mesh *Mesh) (float64, error) {
	if c.Tolerance > 0 || len(c.Parts) == 0 || !c.Parts[0].Shape.Type.facts().Convex {
		return c.deviation, nil
	}
	points, err := mesh.usedVertices()
	if err != nil {
		return 0, err
	}
	g := newGauge(mesh, points)
	if g == nil { // only points and lines, which have no outside
		return c.Error, nil
	}
	return g.measure(c, math.Inf(1))
}

// gauge measures colliders against one mesh.
type gauge struct {
	mesh   *Mesh
	points [][3]float32
	solid  *solid.Solid
}

// newGauge returns nil for a mesh with no area.
func newGauge(mesh *Mesh, points [][3]float32) *gauge {
	s := solid.New(mesh.Vertices, mesh.Triangles)
	if s == nil {
		return nil
	}
	return &gauge{mesh, points, s}
}

// measure bounds the error of a collider of one part. Past limit, the result may be any higher number.
func (g *gauge) measure(c *Collider, limit float64) (float64, error) {
	if c.Parts[0].Shape.Type == Convex { // it has the mesh's points, but for what Error says
		return g.measurePart(&c.Parts[0], nil, c.Error, limit)
	}
	return g.measurePart(&c.Parts[0], g.points, 0, limit)
}

// measurePart bounds how far a part reaches outside the mesh, and how far some points lie
// outside the part. The result is at least floor. Past limit, it may be any higher number.
func (g *gauge) measurePart(part *Part, points [][3]float32, floor, limit float64) (float64, error) {
	v, err := newVolume(part, g.solid)
	if err != nil {
		return 0, err
	}
	for _, p := range points {
		if floor = v.beyond(p, floor); floor > limit {
			return floor, nil
		}
	}
	bound := max(floor, g.solid.Reach(v.Shape, floor, limit).Bound)
	if bound <= solid.Negligible*g.solid.Noise {
		return 0, nil
	}
	return bound, nil
}
