package split

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// weighted is a plane that probes start on.
type weighted struct {
	convex.Plane
	weight float64
}

// planesOfProbes returns the planes that probes start on, the heaviest first. Each faces the air.
func (s *search) planesOfProbes(p *piece, weigh func(*probe) float64) (planes []weighted) {
	// Those on faces go first, since their normals are exact.
	for _, onFace := range []bool{true, false} {
		for i := range p.probes {
			r := &p.probes[i]
			if r.isOnFace != onFace {
				continue
			}
			at := slices.IndexFunc(planes, func(w weighted) bool {
				return w.Normal.Dot(r.along) > 0.9999 && s.height(w.Plane, r.from) == 0
			})
			if at < 0 {
				at = len(planes)
				planes = append(planes, weighted{Plane: convex.Through(r.from, r.along)})
			}
			planes[at].weight += weigh(r)
		}
	}
	slices.SortStableFunc(planes, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	return planes
}

// cutAlongFaces cuts along the plane with the most area of sunken faces. Each such cut puts those
// on a hull for good, so repeating it ends with an exact result, and walls come out as boxes.
func (s *search) cutAlongFaces(p *piece) [][]*fragment {
	const attempts = 4
	planes := s.planesOfProbes(p, func(r *probe) float64 {
		if r.isOnFace {
			return r.area
		}
		return r.area / 1000
	})
	for _, plane := range planes[:min(len(planes), attempts)] {
		if sides := s.cut(p, plane.Plane); sides != nil {
			return sides
		}
	}
	return s.cutBest(p)
}

// How many planes of each kind are tried.
const (
	facePlanes   = 6
	creasePlanes = 4
	spokes       = 4
)

// candidates returns planes that may cut a piece well.
func (s *search) candidates(p *piece, planes []convex.Plane) []convex.Plane {
	center, size := p.center(), p.hi.Sub(p.lo).Len()
	add := func(c convex.Plane) {
		isNear := func(other convex.Plane) bool {
			dot := other.Normal.Dot(c.Normal)
			return math.Abs(dot) > 0.998 && math.Abs(float64(dot*other.Height(center))-c.Height(center)) < size/100
		}
		if c.Normal != (vec.V3{}) && !slices.ContainsFunc(planes, isNear) {
			planes = append(planes, c)
		}
	}
	deep := s.planesOfProbes(p, func(r *probe) float64 { return math.Sqrt(float64(r.area * s.costAt(r, r.length))) })
	for _, plane := range deep[:min(len(deep), facePlanes)] {
		add(plane.Plane)
	}
	// Midway between two deep faces lies the concave edge where they meet, or the middle of their slot.
	most := len(planes) + creasePlanes
	for i := 1; i < min(len(deep), 12); i++ {
		for j := 0; j < i && len(planes) < most; j++ {
			a, b := deep[i], deep[j]
			if across := a.Normal.Sub(b.Normal); across.Len() > 0.3 {
				add(convex.Plane{Normal: across.Unit(), Offset: (a.Offset - b.Offset) / across.Len()})
			}
		}
	}
	axes := axesOf(p)
	for _, axis := range axes {
		lo, hi := p.shape.Cell.Span(convex.Plane{Normal: axis})
		add(convex.Plane{Normal: axis, Offset: float64((lo + hi) / 2)})
	}
	if len(p.probes) == 0 {
		return planes
	}
	// The hull bridges a hollow at the worst probe. A cut along the probe breaks the bridge.
	worst := slices.MaxFunc(p.probes, func(a, b probe) int { return cmp.Compare(a.depth, b.depth) })
	end := worst.from.Add(worst.along.Scale(worst.depth))
	u := axes[0].Cross(worst.along)
	if u.Len() < 0.5 {
		u = axes[1].Cross(worst.along)
	}
	u = u.Unit()
	for i := range spokes {
		sin, cos := vec.Circle(i, 2*spokes)
		add(convex.Through(end, u.Scale(cos).Add(u.Cross(worst.along).Scale(sin))))
	}
	for _, axis := range axes {
		add(convex.Through(end, axis))
	}
	return planes
}

// axesOf returns the principal axes of a piece's hull, the longest first. They turn with the mesh.
func axesOf(p *piece) [3]vec.V3 {
	var spread vec.M3
	var sum vec.V3
	center, total := p.center(), 0.0
	for _, t := range p.hull.Triangles {
		a, b, c := cornersOf(p.hull, t)
		area := b.Sub(a).Cross(c.Sub(a)).Len()
		for _, middle := range [3]vec.V3{a.Add(b), b.Add(c), c.Add(a)} { // exact for second moments
			offset := middle.Scale(0.5).Sub(center)
			spread = spread.Add(vec.Outer(offset, area))
			sum = sum.Add(offset.Scale(area))
			total += area
		}
	}
	if total > 0 {
		spread = spread.Add(vec.Outer(sum, -1/total))
	} else {
		for _, corner := range p.hull.Vertices {
			spread = spread.Add(vec.Outer(vec.From32(corner).Sub(center), 1))
		}
	}
	values, turn := spread.Eigen(1e-6)
	frame, order := turn.Mat(), []int{0, 1, 2}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values.At(b), values.At(a)) })
	axes := [3]vec.V3{frame.X, frame.Y, frame.Z}
	return [3]vec.V3{axes[order[0]], axes[order[1]], axes[order[2]]}
}

// cutBest cuts a piece along the best plane that it finds, of its own and some others. It may return nil.
func (s *search) cutBest(p *piece, others ...convex.Plane) [][]*fragment {
	o := s.outlineOf(p)
	best, least := convex.Plane{}, math.Inf(1)
	// A later plane must be clearly better, so that a cut stays on a face where that is as good.
	compare := func(planes []convex.Plane) {
		const batch, clearly = 4, 0.98
		for planes := range slices.Chunk(planes, batch) {
			var scores [batch]float64
			s.workers.Each(len(planes), func(i int) { scores[i] = s.try(p, o, planes[i], least) })
			for i, plane := range planes {
				if scores[i] < clearly*least {
					best, least = plane, scores[i]
				}
			}
		}
	}
	compare(s.candidates(p, others))
	if !math.IsInf(least, 1) {
		if least > 0 {
			compare(nudges(p, best))
		}
		if sides := s.cut(p, best); sides != nil {
			return sides
		}
	}
	axis := axesOf(p)[0]
	return s.cut(p, convex.Through(p.center(), axis))
}

// nudges returns a plane slid and tilted a little, each way.
func nudges(p *piece, plane convex.Plane) (planes []convex.Plane) {
	const step = 0.3
	section := p.shape.Cell.Below(plane)
	lo, hi := p.shape.Cell.Span(plane)
	section.Corners = slices.DeleteFunc(section.Corners, func(q vec.V3) bool { return plane.Height(q) < 1e-6*lo })
	if len(section.Corners) == 0 {
		return nil
	}
	pivot, axes := section.Center(), axesOf(p)
	// Tilts are about the piece's own axes, so that a cut through a prism can stay along it.
	along := slices.MinFunc(axes[:], func(a, b vec.V3) int {
		return cmp.Compare(math.Abs(a.Dot(plane.Normal)), math.Abs(b.Dot(plane.Normal)))
	})
	u := along.Cross(plane.Normal).Unit()
	for _, by := range []float64{-step, step} {
		planes = append(planes,
			convex.Plane{Normal: plane.Normal, Offset: plane.Offset + float64(0.4*by*(hi-lo))},
			convex.Through(pivot, plane.Normal.Add(u.Scale(by))),
			convex.Through(pivot, plane.Normal.Add(u.Cross(plane.Normal).Scale(by))))
	}
	return planes
}
