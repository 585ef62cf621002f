package terrain

import (
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// build makes a field of each rectangle, and measures the result as it will be published.
func (g *grid) build(rectangles []rectangle, tolerance float64) *Terrain {
	t := &Terrain{}
	isCovered := make([]bool, len(g.mesh.Triangles))
	for _, r := range rectangles {
		f, cells := g.field(r)
		t.Error = max(t.Error, g.measure(&f, cells))
		t.Fields = append(t.Fields, f)
		for _, c := range cells {
			isCovered[g.cells[c].triangles[0]], isCovered[g.cells[c].triangles[1]] = true, true
		}
	}
	// A rounded rotation is not quite of length 1, and a loader may or may not correct that.
	_, length := g.span()
	doubt := float64(length / (1 << 23))
	var moved float64
	t.Rest, moved = g.rest(isCovered, tolerance-doubt)
	t.Error = max(t.Error, moved) + doubt
	return t
}

// field returns the field over a rectangle, and its cells row by row.
func (g *grid) field(r rectangle) (Field, []int32) {
	center := g.lattice.point(float64(2*r.i+r.width)/2, float64(2*r.j+r.depth)/2)
	center.Y = g.heights.center
	size := vec.V3{X: g.lattice.u.Len() * float64(r.width), Y: g.heights.size, Z: g.lattice.v.Len() * float64(r.depth)}
	f := Field{
		Center:   vec.From32(center.To32()),
		Rotation: vec.QuatFrom32(g.lattice.rotation().To32()),
		Size:     size.Rounded(),
		Columns:  r.width + 1,
		Rows:     r.depth + 1,
		Samples:  make([]uint16, (r.width+1)*(r.depth+1)),
		Labels:   make([]int32, 0, 2*r.area()),
	}
	cells := make([]int32, 0, r.area())
	for j := range r.depth {
		start := r.row(g.cells, j)
		for i := range r.width {
			c := &g.cells[start+i]
			for k, v := range &c.corners {
				f.Samples[(j+k/2)*f.Columns+i+k%2] = g.posts[g.postOf[v]].sample
			}
			f.Labels = append(f.Labels, g.mesh.Labels[c.triangles[0]], g.mesh.Labels[c.triangles[1]])
			cells = append(cells, int32(start+i))
		}
	}
	return f, cells
}

// measure returns the greatest error of a field's cells, and moves their posts to where the field has them.
func (g *grid) measure(f *Field, cells []int32) (worst float64) {
	var samples [4]vec.V3
	for n, index := range cells {
		i, j := n%(f.Columns-1), n/(f.Columns-1)
		if i == 0 {
			samples[1], samples[3] = f.point(0, j), f.point(0, j+1)
		}
		samples = [4]vec.V3{samples[1], f.point(i+1, j), samples[3], f.point(i+1, j+1)}
		c := &g.cells[index]
		worst = max(worst, g.cellError(c, &samples))
		for k, v := range &c.corners {
			if p := &g.posts[g.postOf[v]]; !p.isInField {
				p.isInField, p.at = true, samples[k]
			}
		}
	}
	return worst
}

// rest returns the triangles that no field covers, or nil, and how far their vertices moved to meet the fields.
func (g *grid) rest(isCovered []bool, limit float64) (rest *surface.Mesh, moved float64) {
	rest = &surface.Mesh{}
	numbers := map[vec.V3]uint32{}
	for t, corners := range g.mesh.Triangles {
		if isCovered[t] {
			continue
		}
		var points [3]vec.V3
		snapped := 0
		for k, v := range corners {
			points[k] = g.mesh.Vertices[v]
			if g.postOf[v] == none {
				continue
			}
			p := &g.posts[g.postOf[v]]
			if distance := p.at.Sub(points[k]).Len(); p.isInField && distance <= limit {
				points[k] = p.at
				moved = max(moved, distance)
				snapped++
			}
		}
		if snapped == len(corners) && g.isClosedStep(corners, isCovered) {
			continue
		}
		for k, p := range points {
			if _, ok := numbers[p]; !ok {
				numbers[p] = uint32(len(rest.Vertices))
				rest.Vertices = append(rest.Vertices, p)
			}
			corners[k] = numbers[p]
		}
		rest.Triangles = append(rest.Triangles, corners)
		rest.Labels = append(rest.Labels, g.mesh.Labels[t])
	}
	if len(rest.Triangles) == 0 {
		return nil, moved
	}
	return rest, moved
}

// isClosedStep reports whether a triangle whose corners are all samples has shrunk to the side of a field's cell.
// It was the riser of a step that is lower than the tolerance.
func (g *grid) isClosedStep(corners [3]uint32, isCovered []bool) bool {
	a, b, c := g.nodes[corners[0]], g.nodes[corners[1]], g.nodes[corners[2]]
	first := node{min(a.i, b.i, c.i), min(a.j, b.j, c.j)}
	last := node{max(a.i, b.i, c.i), max(a.j, b.j, c.j)}
	var beside node
	switch last {
	case node{first.i + 1, first.j}:
		beside = node{first.i, first.j - 1}
	case node{first.i, first.j + 1}:
		beside = node{first.i - 1, first.j}
	default:
		return false
	}
	for _, n := range [2]node{first, beside} {
		if index, ok := findCell(g.cells, n); ok && isCovered[g.cells[index].triangles[0]] {
			return true
		}
	}
	return false
}
