package route

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Reach says how far from a point to look, in metres.
type Reach struct{ Across, Up, Down float64 }

// Nearest returns the nearest position within reach of a point that accept, unless it is nil, agrees to.
func (m *Mesh) Nearest(point vec.V3, reach Reach, accept func(Position) bool) (nearest Position, ok bool) {
	least := math.Inf(1)
	m.EachAround(point, reach, func(at Position) {
		off := at.Point.Sub(point)
		// Ground within a step counts as level, so that a point over stairs is not drawn to their side.
		off.Y = max(0, math.Abs(off.Y)-float64(m.Climb))
		if distSq := off.Dot(off); distSq < least && (accept == nil || accept(at)) {
			nearest, least, ok = at, distSq, true
		}
	})
	return nearest, ok
}

// Find returns the position of a spawn or a goal, if it is on the mesh.
func (m *Mesh) Find(place tileset.Place) (Position, bool) {
	const rounding = 0.05 // m
	if place.Point == nil {
		return Position{}, false
	}
	return m.Nearest(vec.From32(*place.Point), Reach{Across: rounding, Up: float64(m.Climb), Down: float64(m.Climb)}, nil)
}

// EachAround visits the nearest position, as seen from above, of each polygon that has it within reach of a point.
func (m *Mesh) EachAround(point vec.V3, reach Reach, visit func(Position)) {
	lo := point.Sub(vec.V3{X: reach.Across, Y: reach.Down, Z: reach.Across})
	hi := point.Add(vec.V3{X: reach.Across, Y: reach.Up, Z: reach.Across})
	m.eachTileIn(lo, hi, func(t *tile) {
		for i := t.first; i < t.first+int32(len(t.Polygons)); i++ {
			p := &m.Polygons[i]
			if p.lo.X > hi.X || p.hi.X < lo.X || p.lo.Z > hi.Z || p.hi.Z < lo.Z || p.lo.Y > hi.Y || p.hi.Y < lo.Y {
				continue
			}
			if at := p.Nearest(point); at.Y >= lo.Y && at.Y <= hi.Y && at.Sub(point).Level().Len() <= reach.Across {
				visit(Position{i, at})
			}
		}
	})
}

// eachTileIn visits at least the tiles that a box touches.
func (m *Mesh) eachTileIn(lo, hi vec.V3, visit func(*tile)) {
	origin, size := vec.From32(m.Origin), float64(m.TileSize)
	firstX, lastX := math.Floor((lo.X-origin.X)/size), math.Floor((hi.X-origin.X)/size)
	firstZ, lastZ := math.Floor((lo.Z-origin.Z)/size), math.Floor((hi.Z-origin.Z)/size)
	isFew := (lastX-firstX+1)*(lastZ-firstZ+1) <= float64(len(m.Tiles)) && max(-firstX, -firstZ, lastX, lastZ) < 1<<30
	if !isFew {
		for i := range m.Tiles {
			visit(m.tiles[[2]int32{m.Tiles[i].X, m.Tiles[i].Z}])
		}
		return
	}
	for z := firstZ; z <= lastZ; z++ {
		for x := firstX; x <= lastX; x++ {
			if t := m.tiles[[2]int32{int32(x), int32(z)}]; t != nil {
				visit(t)
			}
		}
	}
}

// Nearest returns the point of the polygon's surface that is nearest to another, as seen from above.
func (p *Polygon) Nearest(point vec.V3) vec.V3 {
	nearest, leastSq := point, math.Inf(1)
	for i := range p.Corners {
		if from, to := p.Edge(i); vec.Leftness(from, to, point) < 0 {
			if onEdge, distSq := nearestOnEdge(from, to, point); distSq < leastSq {
				nearest, leastSq = onEdge, distSq
			}
		}
	}
	nearest.Y = p.heightAt(nearest)
	return nearest
}

// heightAt returns the height of the surface at a point that is over it, but for rounding.
func (p *Polygon) heightAt(point vec.V3) (y float64) {
	for t := range p.Triangles() {
		if y, isOver := vec.HeightOnTriangle(point, t[0], t[1], t[2]); isOver {
			return y
		}
	}
	leastSq := math.Inf(1)
	for t := range p.Triangles() {
		for k := range t {
			if onEdge, distSq := nearestOnEdge(t[k], t[(k+1)%3], point); distSq < leastSq {
				y, leastSq = onEdge.Y, distSq
			}
		}
	}
	return y
}

// nearestOnEdge goes by the view from above.
func nearestOnEdge(from, to, point vec.V3) (nearest vec.V3, distSq float64) {
	along, nearest := to.Sub(from).Level(), from
	if t := along.Dot(point.Sub(from)); t > 0 {
		nearest = between(from, to, min(1, t/along.Dot(along)))
	}
	off := point.Sub(nearest).Level()
	return nearest, off.Dot(off)
}
