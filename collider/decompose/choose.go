package decompose

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// trialPoints is how many points stand for each half while planes are compared.
const trialPoints = 40

// outline is a piece's points and edges, laid out to try many planes.
type outline struct {
	points []vec.V3
	edges  [][2]int32
	loose  []vec.V3 // points of the solid, which the hulls must cover too
}

func (s *solver) outline(p *piece) *outline {
	o, local := &outline{points: make([]vec.V3, len(p.points))}, s.scratch()
	for i, point := range p.points {
		local[point], o.points[i] = int32(i), s.points[point]
	}
	const mostFaces = 1000
	count := min(len(p.faces), mostFaces)
	keys := make([]uint64, 0, 3*count)
	for i := range count {
		f := p.faces[scatter(i, count, len(p.faces))]
		for k := range f {
			a, b := local[f[k]], local[f[(k+1)%3]]
			keys = append(keys, uint64(min(a, b))<<32|uint64(max(a, b)))
		}
	}
	for _, point := range p.points {
		local[point] = 0
	}
	if len(p.inner) > 0 {
		for i, count := 0, min(len(p.inner), 16); i < count; i++ {
			o.loose = append(o.loose, s.points[p.inner[scatter(i, count, len(p.inner))]])
		}
		for i, count := 0, min(len(p.solid), 16); i < count; i++ {
			o.loose = append(o.loose, p.solid[scatter(i, count, len(p.solid))])
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		o.edges = append(o.edges, [2]int32{int32(key >> 32), int32(key & math.MaxUint32)})
	}
	return o
}

// try returns a score for cutting along a plane; lower is better. Adding the halves'
// squares prefers an even cut where no cut helps yet, as with the first through a ring.
func (s *solver) try(o *outline, c plane) float64 {
	heights, used := make([]float64, len(o.points)), make([]uint8, len(o.points))
	for i, p := range o.points {
		heights[i] = c.height(p)
	}
	var sides [2][][3]float32
	var section [][3]float32
	for _, e := range o.edges {
		ha, hb := heights[e[0]], heights[e[1]]
		if ha*hb < 0 {
			section = append(section, crossing(o.points[e[0]], o.points[e[1]], ha, hb).To32())
		}
		for k, point := range e {
			// A point on the plane belongs to each side that an edge leads to.
			h := cmp.Or(heights[point], heights[e[1-k]])
			if side := uint8(max(0, math.Copysign(1, h))); h != 0 && used[point]>>side&1 == 0 {
				used[point], sides[side] = used[point]|1<<side, append(sides[side], o.points[point].To32())
			}
		}
	}
	for _, p := range o.loose {
		if h := c.height(p); h != 0 {
			side := max(0, int(math.Copysign(1, h)))
			sides[side] = append(sides[side], p.To32())
		}
	}
	if sides[0] == nil || sides[1] == nil {
		return math.Inf(1)
	}
	most := trialPoints
	if len(o.points) < 200 { // in a coarse mesh every corner counts
		most = len(o.points)
	}
	section = thin(section, most/2)
	a, b := s.measure(append(thin(sides[0], most), section...), &c), s.measure(append(thin(sides[1], most), section...), &c)
	return math.Sqrt(float64(a.cost*a.cost)+float64(b.cost*b.cost)) + float64(0.5*(a.cost+b.cost))
}

// candidates returns planes that may cut a piece well.
func (s *solver) candidates(p *piece) (planes []plane) {
	add := func(normal, through vec.V3) {
		c := plane{normal.Unit(), normal.Unit().Dot(through)}
		if normal != (vec.V3{}) && !slices.ContainsFunc(planes, func(other plane) bool {
			dot := other.normal.Dot(c.normal)
			return math.Abs(dot) > 0.9995 && math.Abs(float64(dot*other.offset)-c.offset) < 2e-3
		}) {
			planes = append(planes, c)
		}
	}
	// The planes of the faces deepest inside the hull separate built objects exactly.
	for _, f := range s.deepFaces(p) {
		if len(planes) < 12 {
			add(s.normal(f), s.points[f[0]])
		}
	}
	middle, x, y, z := p.lo.Add(p.hi).Scale(0.5), s.axes[0], s.axes[1], s.axes[2]
	for _, axis := range s.axes {
		reach := axis.Abs().Dot(p.hi.Sub(p.lo))
		for _, step := range []float64{0, -0.25, 0.25} {
			add(axis, middle.Add(axis.Scale(float64(step*reach))))
		}
		add(axis, p.worstAt)
	}
	for _, diagonal := range []vec.V3{x.Add(y), x.Sub(y), y.Add(z), y.Sub(z), z.Add(x), z.Sub(x)} {
		add(diagonal, p.worstAt)
	}
	// The hull's face over the worst spot bridges a hollow. Its long edges run across it.
	for _, edge := range bridge(p) {
		add(edge, p.worstAt)
	}
	return planes
}

// deepFaces returns some of a piece's faces, those that are largest and furthest inside its hull first.
func (s *solver) deepFaces(p *piece) []face {
	type scored struct {
		face
		score float64
	}
	sides := p.sides()
	var all []scored
	count := min(len(p.faces), 40_000/(len(sides)+100))
	for i := range count {
		f := p.faces[scatter(i, count, len(p.faces))]
		middle, depth := s.points[f[0]].Add(s.points[f[1]]).Add(s.points[f[2]]).Scale(1./3), 1.0
		for _, side := range sides {
			depth = min(depth, side.offset-side.normal.Dot(middle))
		}
		if depth > 1e-3 {
			all = append(all, scored{f, depth * s.normal(f).Len()})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	faces := make([]face, len(all))
	for i := range all {
		faces[i] = all[i].face
	}
	if len(p.faces) > 1000 { // a smooth surface has no planes of its own
		return faces[:min(len(faces), 3)]
	}
	return faces
}

// bridge returns the edges of the hull's face that is nearest to its worst spot.
func bridge(p *piece) (edges []vec.V3) {
	least := math.Inf(1)
	for _, t := range p.hull.Triangles {
		a, b, c := vec.From32(p.hull.Vertices[t[0]]), vec.From32(p.hull.Vertices[t[1]]), vec.From32(p.hull.Vertices[t[2]])
		if d := vec.NearestOnTriangle(p.worstAt, a, b, c).Sub(p.worstAt).Len(); d < least {
			least, edges = d, []vec.V3{b.Sub(a), c.Sub(b), a.Sub(c)}
		}
	}
	return edges
}

// split cuts a piece along the best plane that it finds, or returns nil.
func (s *solver) split(p *piece) []*piece {
	o := s.outline(p)
	best, least := plane{}, math.Inf(1)
	compare := func(planes []plane) {
		scores := make([]float64, len(planes))
		s.workers.Each(len(planes), func(i int) { scores[i] = s.try(o, planes[i]) })
		for i, score := range scores {
			if score < least {
				best, least = planes[i], score
			}
		}
	}
	if compare(s.candidates(p)); math.IsInf(least, 1) {
		return nil
	}
	// Then it slides and tilts the plane, in ever smaller steps.
	for step := 0.3; step > 0.05 && least > 0; step /= 2 {
		middle := p.lo.Add(p.hi).Scale(0.5)
		pivot, u := middle.Sub(best.normal.Scale(best.normal.Dot(middle)-best.offset)), best.normal.Perpendicular()
		if i := slices.IndexFunc(s.axes[:], func(axis vec.V3) bool { return math.Abs(axis.Dot(best.normal)) < 0.01 }); i >= 0 {
			u = s.axes[i]
		}
		var planes []plane
		for _, by := range []float64{-step, step} {
			planes = append(planes, plane{best.normal, best.offset + float64(0.4*by*best.normal.Abs().Dot(p.hi.Sub(p.lo)))})
			for _, toward := range []vec.V3{u, best.normal.Cross(u)} {
				normal := best.normal.Add(toward.Scale(by)).Unit()
				planes = append(planes, plane{normal, normal.Dot(pivot)})
			}
		}
		compare(planes)
	}
	halves := s.cut(p, best)
	// Two halves that are each nearly as bad as the whole, as a sliced ring's are, lead nowhere. Halving does.
	if halves == nil || min(halves[0].cost, halves[1].cost) > 0.75*p.cost {
		if bisected := s.cut(p, s.bisector(p)); bisected != nil {
			return bisected
		}
	}
	return halves
}

// bisector returns the plane across the middle of a piece's longest main axis.
func (s *solver) bisector(p *piece) (c plane) {
	longest := -1.0
	for _, axis := range s.axes {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, v := range p.hull.Vertices {
			lo, hi = min(lo, axis.Dot(vec.From32(v))), max(hi, axis.Dot(vec.From32(v)))
		}
		if hi-lo > longest {
			longest, c = hi-lo, plane{axis, float64((lo + hi) / 2)}
		}
	}
	return c
}
