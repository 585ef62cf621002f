package voxel

import (
	"math"

	"ksbuild/internal/nav/tileset"
)

const (
	// heightTolerance is how far above or below the ground a polygon's triangles may be, in cells' widths.
	heightTolerance = 1.5
	// sampleCells is how far apart the ground is looked at.
	sampleCells = 3
	// mostInPolygon bounds the vertices of a polygon's triangles, which a byte counts.
	mostInPolygon = 120
)

func (b *Baker) isFlat(floors []int32) bool {
	lowest, highest := b.floors[floors[0]].y, b.floors[floors[0]].y
	for _, i := range floors {
		lowest, highest = min(lowest, b.floors[i].y), max(highest, b.floors[i].y)
	}
	return float64(highest-lowest) <= heightTolerance*b.CellSize
}

// misfit returns the ground of the region at hand under a point, and by how many tolerances a height misses it.
func (b *Baker) misfit(p Point, y float64) (ground vertex, excess float64) {
	// A point of the outline may be over a column beside the region's.
	for _, off := range [...]Point{{}, offsets[towardMinX], offsets[towardMinZ], offsets[towardMaxZ], offsets[towardMaxX]} {
		column := p.scale(1.0 / grain).add(off)
		if i := b.owners[int(column.Z)*b.width+int(column.X)]; i != none {
			ground = vertex{Point: p, y: b.floors[i].y}
			return ground, math.Abs(float64(ground.y)-y) / (heightTolerance * b.CellSize)
		}
	}
	return vertex{}, 0
}

// relief is the vertices of a polygon's triangles.
type relief struct {
	vertices []vertex // the corners first
	rim      []edge
}

// followGround gives a polygon more triangles where its own are far from the ground: first along
// its edges, and then in rounds, each of which adds the worst point of every triangle.
func (b *Baker) followGround(out *tileset.Polygon, p polygon) {
	var r relief
	for _, v := range p {
		r.vertices = append(r.vertices, b.vertices[v])
	}
	for i := range p {
		b.followEdge(&r, edge{int32(i), int32((i + 1) % len(p))})
	}
	for known := 0; known < len(r.vertices); {
		known = len(r.vertices)
		points := make([]Point, known)
		for i, v := range r.vertices {
			points[i] = v.Point
		}
		triangles, isComplete := triangulate(points, r.rim)
		if !isComplete { // rounding has folded the rim of a sliver; what it has so far stays
			return
		}
		out.Extra, out.Triangles = nil, nil
		for _, v := range r.vertices[len(p):] {
			out.Extra = append(out.Extra, b.published(v))
		}
		for _, t := range triangles {
			out.Triangles = append(out.Triangles, [3]uint8{uint8(t[0]), uint8(t[1]), uint8(t[2])})
			worst, excess := b.worstInside(r.vertices[t[0]], r.vertices[t[1]], r.vertices[t[2]])
			if excess > 1 && len(r.vertices) < mostInPolygon && !r.has(worst) {
				r.vertices = append(r.vertices, worst)
			}
		}
	}
}

func (r *relief) has(v vertex) bool {
	for i := len(r.vertices) - 1; i >= 0; i-- {
		if r.vertices[i].Point == v.Point {
			return true
		}
	}
	return false
}

// followEdge adds an edge to the rim, split where it is far from the ground.
func (b *Baker) followEdge(r *relief, e edge) {
	from, to := r.vertices[e.from], r.vertices[e.to]
	if from.X > to.X || from.X == to.X && from.Z > to.Z { // the polygon beyond it must split it alike
		from, to = to, from
	}
	line := segment{from.Point, to.Point}
	samples := math.Floor(to.sub(from.Point).length() / (sampleCells * grain))
	var worst vertex
	most := 1.0
	for i := 1.0; i < samples; i++ {
		share := i / samples
		p := line.at(share)
		y := float64(from.y) + float64(share*float64(to.y-from.y))
		if ground, excess := b.misfit(Point{math.Round(p.X), math.Round(p.Z)}, y); excess > most {
			worst, most = ground, excess
		}
	}
	if most == 1 || len(r.vertices) >= mostInPolygon/2 {
		r.rim = append(r.rim, e)
		return
	}
	middle := int32(len(r.vertices))
	r.vertices = append(r.vertices, worst)
	b.followEdge(r, edge{e.from, middle})
	b.followEdge(r, edge{middle, e.to})
}

// worstInside returns the sample of the ground that a triangle misses by most.
func (b *Baker) worstInside(u, v, w vertex) (worst vertex, most float64) {
	const spacing = sampleCells * grain
	first := func(lo float64) float64 { return float64(math.Floor(lo/spacing)*spacing) + grain/2 }
	area := leftness(u.Point, v.Point, w.Point)
	// A point just inside an edge would make a sliver that stands on end.
	clearOf := func(from, to vertex) float64 { return float64(to.sub(from.Point).length() * grain) }
	leastU, leastV, leastW := clearOf(v, w), clearOf(w, u), clearOf(u, v)
	for z, lastZ := first(min(u.Z, v.Z, w.Z)), max(u.Z, v.Z, w.Z); z < lastZ; z += spacing {
		for x, lastX := first(min(u.X, v.X, w.X)), max(u.X, v.X, w.X); x < lastX; x += spacing {
			p := Point{x, z}
			ofU, ofV, ofW := leftness(v.Point, w.Point, p), leftness(w.Point, u.Point, p), leftness(u.Point, v.Point, p)
			if ofU <= leastU || ofV <= leastV || ofW <= leastW {
				continue
			}
			y := (float64(ofU*float64(u.y)) + float64(ofV*float64(v.y)) + float64(ofW*float64(w.y))) / area
			if ground, excess := b.misfit(p, y); excess > most {
				worst, most = ground, excess
			}
		}
	}
	return worst, most
}
