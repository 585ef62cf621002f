package collider

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

const (
	// partShare is how far a primitive may be from the mesh, over its own diagonal, if no tolerance is given.
	// The default for a whole house is over 10 cm, which nobody expects to lose from a door that was exact.
	partShare = 0.02
	// liftShare is how much of the tolerance a primitive may move a broad face by.
	liftShare = 0.1
	// broadShare is the share of a hull's area from which a face is a floor or a wall, and no facet of a curve.
	// A cube's sides are broad, and those of an eight-sided column are not.
	broadShare = 1.0 / 7
)

// usePrimitives replaces each hull of a decomposition by the closest box, sphere or capsule that is
// within the tolerance, if there is one. isDefault says that the request gave no tolerance of its own.
func (g *gauge) usePrimitives(workers Workers, c *Collider, r Request, isDefault bool) {
	errors := make([]float64, len(c.Parts))
	workers.Each(len(c.Parts), func(i int) {
		mesh := c.Parts[i].Shape.Mesh
		if len(mesh.Triangles) == 0 || mayBeFlat(mesh, vec.One) { // Place knows how thick to make such a hull
			return
		}
		s := &substitution{gauge: g, hull: mesh, facets: facetsOf(mesh), cutOff: c.Error, limit: r.Tolerance}
		if isDefault {
			s.limit = min(s.limit, max(c.deviation, partShare*diagonalOf(mesh)))
		}
		s.search(r.BoxesOnly)
		if s.best != nil {
			c.Parts[i], errors[i] = *s.best, s.bestError
			// Primitives overlap where the hulls only touched, and that should not make a body heavier.
			c.Parts[i].padding = 1 - integrate(mesh).volume/s.best.Volume()
		}
	})
	c.deviation = max(c.deviation, slices.Max(errors))
}

func diagonalOf(m *Mesh) float64 {
	box := m.bounds.get(m, measureBounds)
	return box.hi.Sub(box.lo).Len()
}

// substitution is the search for a primitive in place of one hull.
type substitution struct {
	*gauge
	hull   *Mesh
	facets []facet
	cutOff float64 // how far the mesh may reach outside the hull
	limit  float64

	floors    []facet // the broad facets that lie on the mesh
	best      *Part
	bestError float64
}

func (s *substitution) search(boxesOnly bool) {
	s.floors = s.findFloors()
	for _, box := range boxesAround(s.hull, s.facets) {
		s.try(box, s.goal())
	}
	if boxesOnly {
		return
	}
	for _, round := range roundsAround(s.hull) {
		// It lies around the hull. Halfway in, it is half as far out, and the hull's corners as far outside it.
		off := s.try(round, 2*s.goal())
		if inset := float32(off / 2); off > 0 && inset < round.Shape.Radius/2 {
			round.Shape.Radius -= inset
			round.Shape.Height = max(0, round.Shape.Height-float32(2*inset))
			s.try(round, s.goal())
		}
	}
}

// goal is the error that the next candidate has to meet. A later one must be clearly better.
func (s *substitution) goal() float64 {
	if s.best == nil {
		return s.limit
	}
	return float64(0.9 * s.bestError)
}

// try keeps a primitive if it meets the goal. It returns its error, or infinity if that is over limit.
func (s *substitution) try(part Part, limit float64) float64 {
	isPerfect := s.best != nil && s.bestError <= s.cutOff
	if isPerfect {
		return math.Inf(1)
	}
	movesFloor := slices.ContainsFunc(s.floors, func(f facet) bool { return s.moves(&part, f) })
	if movesFloor && part.Shape.Type != Box {
		return math.Inf(1)
	}
	off := s.errorOf(&part, limit)
	// A box that is wholly inside the mesh has moved only a face that is covered.
	if off <= s.goal() && (!movesFloor || off == 0) {
		s.best, s.bestError = &part, off
	}
	return off
}

// errorOf bounds the distance between a primitive and the mesh that the hull stands for, or is infinite past limit.
func (s *substitution) errorOf(part *Part, limit float64) float64 {
	v, err := newVolume(part, s.solid)
	if err != nil {
		return math.Inf(1)
	}
	leftOut := 0.0
	for _, corner := range s.hull.Vertices {
		leftOut = v.beyond(corner, leftOut)
	}
	floor := 0.0
	if leftOut > s.solid.Noise {
		floor = leftOut + s.cutOff
	}
	if floor > limit {
		return math.Inf(1)
	}
	off, err := s.measurePart(part, nil, floor, limit)
	if err != nil || off > limit {
		return math.Inf(1)
	}
	return off
}

// moves reports whether a primitive fails to keep a flat face where it is. A round one keeps none.
func (s *substitution) moves(part *Part, f facet) bool {
	if part.Shape.Type != Box {
		return true
	}
	across := vec.QuatFrom64(part.Rotation).Inverse().Rotate(f.normal).Abs()
	top := load(&part.Position).Dot(f.normal) + float64(across.Dot(vec.From32(part.Shape.Size))/2)
	return top-f.offset > max(liftShare*s.limit, 2*s.solid.Noise)
}

// findFloors returns the faces on which something may stand or slide. Within the tolerance
// a shallow ramp is a box, but one with a step at its foot.
func (s *substitution) findFloors() (floors []facet) {
	total := 0.0
	for _, f := range s.facets {
		total += f.area
	}
	isOnMesh := func(p vec.V3) bool {
		nearest, _ := s.solid.Nearest(p, 0)
		return nearest.Sub(p).Len() <= max(liftShare*s.limit, 2*s.solid.Noise)
	}
	least := max(broadShare*total, s.limit*diagonalOf(s.hull)) // the side of a wire is no floor
	for _, f := range s.facets {
		if f.area >= least && slices.ContainsFunc(f.centers, isOnMesh) {
			floors = append(floors, f)
		}
	}
	return floors
}

// facet is a flat face of a hull.
type facet struct {
	normal       vec.V3
	offset, area float64
	edge         vec.V3   // the shortest of its largest triangle, which on a rectangle is a side
	centers      []vec.V3 // of its triangles
}

// facetsOf returns a hull's faces, the largest first.
func facetsOf(m *Mesh) (facets []facet) {
	const parallel = 1 - 1e-7 // the cosine
	triangles := make([]facet, len(m.Triangles))
	for i, t := range m.Triangles {
		a, b, c := m.point(t[0]), m.point(t[1]), m.point(t[2])
		cross := b.Sub(a).Cross(c.Sub(a))
		triangles[i] = facet{
			normal:  cross.Unit(),
			offset:  cross.Unit().Dot(a),
			area:    float64(cross.Len() / 2),
			edge:    slices.MinFunc([]vec.V3{b.Sub(a), c.Sub(b), a.Sub(c)}, byLength),
			centers: []vec.V3{a.Add(b).Add(c).Scale(1.0 / 3)},
		}
	}
	largestFirst := func(a, b facet) int { return cmp.Compare(b.area, a.area) }
	slices.SortStableFunc(triangles, largestFirst)
	for _, t := range triangles {
		i := slices.IndexFunc(facets, func(f facet) bool { return f.normal.Dot(t.normal) > parallel })
		if i < 0 {
			facets = append(facets, t)
			continue
		}
		facets[i].area += t.area
		facets[i].centers = append(facets[i].centers, t.centers...)
	}
	slices.SortStableFunc(facets, largestFirst)
	return facets
}

func byLength(a, b vec.V3) int { return cmp.Compare(a.Dot(a), b.Dot(b)) }
