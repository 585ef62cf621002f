package decompose

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// field tells in a few nanoseconds how far a point is outside the mesh. Each node
// of a grid holds the plane through its nearest point of the surface, which is
// exact near flat faces and, unlike interpolation, near sheets thinner than a cell.
type field struct {
	origin vec.V3
	cell   float64
	size   [3]int
	planes []tangent
}

// tangent gives the signed distance Normal.p + Offset near its node.
type tangent struct{ x, y, z, offset float32 }

const fieldNodes = 150_000

// distance returns how far p is outside; it is negative inside.
func (f *field) distance(p vec.V3) float64 {
	q := p.Sub(f.origin).Scale(1 / f.cell)
	x, y, z := min(max(int(q.X+0.5), 0), f.size[0]-1), min(max(int(q.Y+0.5), 0), f.size[1]-1), min(max(int(q.Z+0.5), 0), f.size[2]-1)
	t := &f.planes[(z*f.size[1]+y)*f.size[0]+x]
	return p.Dot(vec.V3{X: float64(t.x), Y: float64(t.y), Z: float64(t.z)}) + float64(t.offset)
}

func (f *field) node(at [3]int) vec.V3 {
	return f.origin.Add(vec.V3{X: float64(at[0]), Y: float64(at[1]), Z: float64(at[2])}.Scale(f.cell))
}

func (f *field) index(at [3]int) int { return (at[2]*f.size[1]+at[1])*f.size[0] + at[0] }

// span returns the nodes from lo to hi on an axis.
func (f *field) span(axis int, lo, hi float64) (first, last int) {
	return max(0, int(math.Ceil((lo-f.origin.At(axis))/f.cell))), min(f.size[axis]-1, int(math.Floor((hi-f.origin.At(axis))/f.cell)))
}

func newField(points []vec.V3, faces []face, extent vec.V3) *field {
	f := &field{cell: 1. / 256}
	for ; ; f.cell *= 1.03125 {
		for axis := range f.size {
			f.size[axis] = int(extent.At(axis)/f.cell) + 3
		}
		if f.size[0]*f.size[1]*f.size[2] <= fieldNodes {
			break
		}
	}
	// The odd offsets keep nodes off the faces and edges of meshes that were built on a grid.
	f.origin = extent.Scale(-0.5).Sub(vec.V3{X: 0.5137, Y: 0.4871, Z: 0.5293}.Scale(f.cell))
	count := f.size[0] * f.size[1] * f.size[2]
	nearest, enclosed := make([]found, count), make([]enclosure, count)
	for i := range nearest {
		nearest[i] = found{vec.V3{X: 9}, 99}
	}
	for _, t := range faces {
		corners := [3]vec.V3{points[t[0]], points[t[1]], points[t[2]]}
		f.seed(nearest, corners)
	}
	for axis := range 3 {
		f.castRays(enclosed, points, faces, axis)
	}
	f.spread(nearest)
	f.planes = make([]tangent, count)
	f.each(func(i int, p vec.V3) {
		normal := p.Sub(nearest[i].point).Unit()
		// A hull's face across a missing underside may be nearest to the node below it.
		if above := i + f.size[0]; enclosed[i].solid() || above < count && enclosed[above]&allRays == allRays&^downward {
			normal = normal.Neg()
		}
		f.planes[i] = tangent{float32(normal.X), float32(normal.Y), float32(normal.Z), float32(-normal.Dot(nearest[i].point))}
	})
	return f
}

func (f *field) each(visit func(i int, p vec.V3)) {
	for i, z := 0, 0; z < f.size[2]; z++ {
		for y := range f.size[1] {
			for x := range f.size[0] {
				visit(i, f.node([3]int{x, y, z}))
				i++
			}
		}
	}
}

// found is the nearest point of the surface known for a node.
type found struct {
	point  vec.V3
	distSq float64
}

func (n *found) offer(node, point vec.V3) {
	if d := node.Sub(point); d.Dot(d) < n.distSq {
		*n = found{point, d.Dot(d)}
	}
}

// seed offers a triangle to the nodes within a cell of it.
func (f *field) seed(nearest []found, t [3]vec.V3) {
	normal, margin := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit(), vec.One.Scale(float64(0.9*f.cell))
	lo, hi := t[0].Min(t[1]).Min(t[2]).Sub(margin), t[0].Max(t[1]).Max(t[2]).Add(margin)
	// Columns run along the normal's largest component, so that a slanted triangle costs its area and not its box.
	w := 0
	for axis := range 3 {
		if math.Abs(normal.At(axis)) > math.Abs(normal.At(w)) {
			w = axis
		}
	}
	u, v := (w+1)%3, (w+2)%3
	firstU, lastU := f.span(u, lo.At(u), hi.At(u))
	firstV, lastV := f.span(v, lo.At(v), hi.At(v))
	var at [3]int
	for at[u] = firstU; at[u] <= lastU && normal.At(w) != 0; at[u]++ {
		for at[v] = firstV; at[v] <= lastV; at[v]++ {
			at[w] = 0
			crossing, reach := f.origin.At(w)+t[0].Sub(f.node(at)).Dot(normal)/normal.At(w), margin.X/math.Abs(normal.At(w))
			first, last := f.span(w, max(lo.At(w), crossing-reach), min(hi.At(w), crossing+reach))
			for at[w] = first; at[w] <= last; at[w]++ {
				p, n := f.node(at), &nearest[f.index(at)]
				if height := p.Sub(t[0]).Dot(normal); height*height < n.distSq {
					n.offer(p, vec.NearestOnTriangle(p, t[0], t[1], t[2]))
				}
			}
		}
	}
}

// spread passes nearest points from node to node, forward and then back, as in Danielsson's distance transform.
func (f *field) spread(nearest []found) {
	strides := [3]int{1, f.size[0], f.size[0] * f.size[1]}
	for _, step := range []int{1, -1, 1} {
		start := func(axis int) int { return (1 - step) / 2 * (f.size[axis] - 1) }
		for z := start(2); z >= 0 && z < f.size[2]; z += step {
			for y := start(1); y >= 0 && y < f.size[1]; y += step {
				for x := start(0); x >= 0 && x < f.size[0]; x += step {
					at := [3]int{x, y, z}
					i, p := f.index(at), f.node(at)
					for axis, stride := range &strides {
						if uint(at[axis]-step) < uint(f.size[axis]) {
							nearest[i].offer(p, nearest[i-step*stride].point)
						}
					}
				}
			}
		}
	}
}

// samples returns at most some nodes that are inside the solid.
func (f *field) samples(most int) (inside []vec.V3) {
	f.each(func(_ int, p vec.V3) {
		if f.distance(p) < 0 {
			inside = append(inside, p)
		}
	})
	count := min(most, len(inside))
	for i := range count {
		inside[i] = inside[scatter(i, count, len(inside))]
	}
	return inside[:count]
}
