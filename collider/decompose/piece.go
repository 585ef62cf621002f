package decompose

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// face is a triangle of solver.points.
type face [3]int32

func (s *solver) normal(f face) vec.V3 {
	a := s.points[f[0]]
	return s.points[f[1]].Sub(a).Cross(s.points[f[2]].Sub(a))
}

// piece is a part of the surface, which will become one hull. It is not changed once made.
type piece struct {
	faces []face
	// inner are corners where cuts meet inside the solid. Without them the hulls would leave it hollow.
	inner  []int32
	points []int32  // of both
	solid  []vec.V3 // samples of the solid that it stands for
	fit
	// final is set once no cut has been found for it.
	final bool
}

// fit is how well a hull stands for the mesh.
type fit struct {
	hull *hull.Hull
	// cost is the fourth power of the distance from the mesh, summed over the hull's surface.
	// That high a power follows the worst spot, and still rewards progress elsewhere.
	cost    float64
	worst   float64 // the largest distance
	worstAt vec.V3
	volume  float64
	lo, hi  vec.V3
}

// costPoints is how many of a piece's points its cost is measured on.
const costPoints = 300

// scratch returns marks with a zero for every point. The caller zeroes what it sets.
func (s *solver) scratch() []int32 {
	s.marks = append(s.marks, make([]int32, len(s.points)-len(s.marks))...)
	return s.marks
}

func (s *solver) newPiece(faces []face, inner []int32) *piece {
	p, seen := &piece{faces: faces, inner: inner}, s.scratch()
	add := func(points []int32) {
		for _, point := range points {
			if seen[point] == 0 {
				seen[point], p.points = 1, append(p.points, point)
			}
		}
	}
	for i := range faces {
		add(faces[i][:])
	}
	add(inner)
	points := make([][3]float32, len(p.points))
	for i, point := range p.points {
		seen[point], points[i] = 0, s.points[point].To32()
	}
	p.fit = s.measure(thin(points, costPoints), nil)
	return p
}

// thin returns about most of the points, spread over them and with the extremes on each axis. It reuses the slice.
func thin(points [][3]float32, most int) [][3]float32 {
	if len(points) <= most {
		return points
	}
	ends := [6][3]float32{points[0], points[0], points[0], points[0], points[0], points[0]}
	for _, p := range points {
		for axis, x := range p {
			if x < ends[axis][axis] {
				ends[axis] = p
			} else if x > ends[3+axis][axis] {
				ends[3+axis] = p
			}
		}
	}
	for i := range most {
		points[i] = points[scatter(i, most, len(points))]
	}
	return append(points[:most], ends[:]...)
}

// scatter picks the i-th of most from count. The jitter keeps it from falling in step with a mesh's rows.
func scatter(i, most, count int) int {
	first, next := i*count/most, (i+1)*count/most
	return first + int(uint32(i)*2654435761>>16)%(next-first)
}

// cutWeight is how much a face on a trial cut counts. It lies against the other half, but
// with no weight at all, slicing a ring ever thinner would look like progress.
const cutWeight = 0.1

// measure builds the hull of points and samples its surface. cut may be nil.
func (s *solver) measure(points [][3]float32, cut *plane) (f fit) {
	f.hull, _ = hull.Build(points, hull.Options{KeepFlat: true}) // there are points, and they are finite
	vertices, triangles := f.hull.Vertices, f.hull.Triangles
	if triangles == nil && len(vertices) > 2 { // it is flat, and only a thickened copy has faces to sample
		thick, _ := hull.Build(points, hull.Options{Thickness: 1e-4})
		vertices, triangles = thick.Vertices, thick.Triangles
	}
	f.lo, f.hi = vec.From32(vertices[0]), vec.From32(vertices[0])
	for _, v := range vertices {
		f.lo, f.hi = f.lo.Min(vec.From32(v)), f.hi.Max(vec.From32(v))
	}
	perLength := samplesAcross / max(f.hi.Sub(f.lo).Len(), 1e-9)
	for _, t := range triangles {
		a, b, c := vec.From32(vertices[t[0]]), vec.From32(vertices[t[1]]), vec.From32(vertices[t[2]])
		normal := b.Sub(a).Cross(c.Sub(a))
		f.volume += normal.Dot(a) / 6
		cost := s.sample(&f, a, b.Sub(a), c.Sub(a), float64(normal.Len()/2), perLength)
		if cut != nil && cut.holds(a) && cut.holds(b) && cut.holds(c) {
			cost = float64(cost * cutWeight)
		}
		f.cost += cost
	}
	return f
}

const samplesAcross = 16

// sample returns a triangle's cost and updates f's worst spot, from the points of a Kronecker lattice folded into it.
func (s *solver) sample(f *fit, origin, u, v vec.V3, area, perLength float64) float64 {
	count := 1 + int(float64(area*perLength*perLength)+float64(math.Sqrt(max(u.Dot(u), v.Dot(v)))*perLength/8))
	sum, x, y := 0.0, 1./3, 1./3
	for range count {
		p := origin.Add(u.Scale(x)).Add(v.Scale(y))
		if x+y > 1 {
			p = origin.Add(u.Scale(1 - x)).Add(v.Scale(1 - y))
		}
		if d := s.field.distance(p); d > 0 {
			if sum += float64(d * d * d * d); d > f.worst {
				f.worst, f.worstAt = d, p
			}
		}
		if x += 0.7548776662466927; x >= 1 {
			x--
		}
		if y += 0.5698402909980532; y >= 1 {
			y--
		}
	}
	return sum * area / float64(count)
}

func (s *solver) join(a, b *piece) *piece {
	p := s.newPiece(slices.Concat(a.faces, b.faces), slices.Concat(a.inner, b.inner))
	p.solid = slices.Concat(a.solid, b.solid)
	return p
}

// shells returns a piece's connected parts, or the piece itself if it has one or more than most.
func (s *solver) shells(p *piece, most int) []*piece {
	parent := s.scratch() // a point's parent plus 1, or 0 at a root
	root := func(i int32) int32 {
		for parent[i] != 0 {
			if up := parent[parent[i]-1]; up != 0 {
				parent[i] = up
			}
			i = parent[i] - 1
		}
		return i
	}
	for _, f := range p.faces {
		for _, point := range f[1:] {
			if a, b := root(f[0]), root(point); a != b {
				parent[b] = a + 1
			}
		}
	}
	var roots []int32
	var groups [][]face
	for _, f := range p.faces {
		i := slices.Index(roots, root(f[0]))
		if i < 0 {
			if i, roots, groups = len(roots), append(roots, root(f[0])), append(groups, nil); len(roots) > most {
				break
			}
		}
		groups[i] = append(groups[i], f)
	}
	for _, point := range p.points {
		parent[point] = 0
	}
	if len(groups) < 2 || len(groups) > most {
		return []*piece{p}
	}
	out := make([]*piece, len(groups))
	for i, faces := range groups {
		out[i] = s.newPiece(faces, nil)
	}
	if !shareSolid(p, out) {
		return []*piece{p}
	}
	return out
}

// shareSolid gives each of p's samples of the solid to the shell whose hull has it. It fails if some
// are in none: a slice of a solid has separate surfaces, with the solid between them.
func shareSolid(p *piece, shells []*piece) bool {
	left := p.solid
	// The smallest goes first, since a large hull may span the solid of other shells, as a wheel's rim spans its hub.
	for _, shell := range slices.SortedStableFunc(slices.Values(shells), func(a, b *piece) int { return cmp.Compare(a.volume, b.volume) }) {
		left, shell.solid = shell.sort(left)
	}
	return len(left) <= len(p.solid)/100
}

// sort returns the points that are outside the piece's hull, and those inside.
func (p *piece) sort(points []vec.V3) (outside, inside []vec.V3) {
	sides := p.sides()
	for _, q := range points {
		if sides == nil || slices.ContainsFunc(sides, func(side plane) bool { return side.normal.Dot(q) > side.offset+2e-3 }) {
			outside = append(outside, q)
		} else {
			inside = append(inside, q)
		}
	}
	return outside, inside
}

// sides returns the planes of the piece's hull.
func (p *piece) sides() (sides []plane) {
	for _, t := range p.hull.Triangles {
		a := vec.From32(p.hull.Vertices[t[0]])
		normal := vec.From32(p.hull.Vertices[t[1]]).Sub(a).Cross(vec.From32(p.hull.Vertices[t[2]]).Sub(a)).Unit()
		sides = append(sides, plane{normal, normal.Dot(a)})
	}
	return sides
}
