package voxel

import (
	"cmp"
	"slices"

	"ksbuild/internal/nav/tileset"
)

// polygon is the numbers of its corners.
type polygon []int32

func (p polygon) edge(i int) edge { return edge{p[i], p[(i+1)%len(p)]} }

// addPolygons covers each region with convex polygons, and links them.
func (b *Baker) addPolygons(tile *tileset.Tile, regions []region) {
	var all []polygon
	beyond := map[edge]tileset.Neighbour{}
	for r := range regions {
		floors := regions[r].floors
		ground := b.grounds[b.floors[floors[0]].ground]
		isFlat := b.isFlat(floors)
		if !isFlat {
			b.own(floors)
		}
		for _, p := range b.polygonsOf(&regions[r], beyond) {
			for i := range p {
				e := p.edge(i)
				beyond[edge{e.to, e.from}] = tileset.Inside(len(all))
			}
			all = append(all, p)
			out := tileset.Polygon{Area: ground.area, Doors: ground.doors, Triangles: fan(len(p))}
			if !isFlat {
				b.followGround(&out, p)
			}
			tile.Polygons = append(tile.Polygons, out)
		}
		if !isFlat {
			b.disown(floors)
		}
	}

	numbers := map[int32]uint16{} // of the vertices, in the tile
	for i, p := range all {
		out := &tile.Polygons[i]
		for k, v := range p {
			if _, isKnown := numbers[v]; !isKnown {
				numbers[v] = uint16(len(tile.Vertices))
				tile.Vertices = append(tile.Vertices, b.published(b.vertices[v]))
			}
			out.Corners = append(out.Corners, numbers[v])
			out.Beyond = append(out.Beyond, beyond[p.edge(k)])
		}
	}
}

// published returns a vertex in the level's space. It counts from the level's origin, so that two tiles agree on their border.
func (b *Baker) published(v vertex) [3]float32 {
	coordinate := func(steps float64, tile int32) float32 {
		steps += float64((int(tile)*b.TileCells - b.border) * grain)
		return float32(steps * b.CellSize / grain)
	}
	return [3]float32{coordinate(v.X, b.in.X), v.y, coordinate(v.Z, b.in.Z)}
}

// polygonsOf returns a region's polygons, and notes the edges that are on the tile's borders.
func (b *Baker) polygonsOf(r *region, beyond map[edge]tileset.Neighbour) []polygon {
	var points []Point
	var vertices []int32 // of the points
	number := func(s stop) int32 {
		if !slices.Contains(vertices, s.vertex) {
			vertices = append(vertices, s.vertex)
			points = append(points, b.vertices[s.vertex].Point)
		}
		return int32(slices.Index(vertices, s.vertex))
	}
	var edges []edge
	for _, l := range r.loops {
		for _, c := range b.chainsOf(l) {
			from, to := c[0], c[len(c)-1]
			edges = append(edges, edge{number(from), number(to)})
			if from.beyond.border.IsBorder() {
				beyond[edge{from.vertex, to.vertex}] = from.beyond.border
			}
		}
	}
	triangles, _ := triangulate(points, edges) // simplify has left the loops apart
	polygons := merge(points, triangles)
	for _, p := range polygons {
		for i := range p {
			p[i] = vertices[p[i]]
		}
	}
	return polygons
}

// merge joins triangles into convex polygons, across the longest edges first.
func merge(points []Point, triangles [][3]int32) []polygon {
	polygons := make([]polygon, len(triangles))
	owners := make(map[edge]int, 3*len(triangles))
	var inner []edge
	for i := range triangles {
		polygons[i] = triangles[i][:]
		for k := range 3 {
			e := polygons[i].edge(k)
			owners[e] = i
			if _, isShared := owners[edge{e.to, e.from}]; isShared {
				inner = append(inner, e)
			}
		}
	}
	lengthSq := func(e edge) float64 { return points[e.from].distSq(points[e.to]) }
	slices.SortStableFunc(inner, func(a, b edge) int { return cmp.Compare(lengthSq(b), lengthSq(a)) })

	for _, e := range inner {
		left, right := owners[e], owners[edge{e.to, e.from}]
		joined := slices.Concat(polygons[left].without(e), polygons[right].without(edge{e.to, e.from}))
		if len(joined) > tileset.MaxCorners || !joined.isConvex(points) {
			continue
		}
		polygons[left], polygons[right] = joined, nil
		for k := range joined {
			owners[joined.edge(k)] = left
		}
	}
	return slices.DeleteFunc(polygons, func(p polygon) bool { return p == nil })
}

// without returns the corners from the end of an edge around to its start, which is left out.
func (p polygon) without(e edge) polygon {
	start := slices.Index(p, e.from)
	return slices.Concat(p[start+1:], p[:start])
}

// isConvex allows no straight corner, at which Detour's rays could take a wall for the opening beside it.
func (p polygon) isConvex(points []Point) bool {
	for i := range p {
		if leftness(points[p[i]], points[p[(i+1)%len(p)]], points[p[(i+2)%len(p)]]) <= 0 {
			return false
		}
	}
	return true
}

// fan returns triangles that cover a polygon with some corners.
func fan(corners int) (triangles [][3]uint8) {
	for i := uint8(2); int(i) < corners; i++ {
		triangles = append(triangles, [3]uint8{0, i - 1, i})
	}
	return triangles
}
