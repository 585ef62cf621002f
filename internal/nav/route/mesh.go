// Package route finds ways across a navigation mesh. Package navmesh is its public face.
package route

import (
	"iter"
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Mesh is a set of tiles whose polygons are numbered and linked. It does not change.
type Mesh struct {
	*tileset.Set
	Polygons []Polygon
	tiles    map[[2]int32]*tile
}

// tile is one of the set's, with the number of its first polygon.
type tile struct {
	*tileset.Tile
	first int32
}

// Polygon is convex, and counter-clockwise from above.
type Polygon struct {
	Corners []vec.V3
	Exits   []Exit
	Area    uint8
	Source  *tileset.Polygon
	Tile    *tileset.Tile
	lo, hi  vec.V3
}

// Exit is a way out of a polygon: a part of an edge, or a link.
type Exit struct {
	From, To int32
	Edge     int32 // or none, for a link
	// Right and Left are the ends of the opening, as one who leaves sees them. A link leads from Right to Left.
	Right, Left vec.V3
	Link        *tileset.Link
}

const none = -1

// Position is a point on a polygon.
type Position struct {
	Polygon int32
	Point   vec.V3
}

// New links the polygons of a set, as Detour does when it loads one. Unlike Detour, it follows links of any length.
func New(set *tileset.Set) *Mesh {
	m := &Mesh{Set: set, tiles: make(map[[2]int32]*tile, len(set.Tiles))}
	polygons := 0
	for i := range set.Tiles {
		polygons += len(set.Tiles[i].Polygons)
	}
	m.Polygons = make([]Polygon, 0, polygons)
	for i := range set.Tiles {
		m.addTile(&set.Tiles[i])
	}
	for i := range set.Tiles {
		m.joinEdges(m.tiles[[2]int32{set.Tiles[i].X, set.Tiles[i].Z}])
	}
	m.AddLinks()
	return m
}

// AddLinks takes in the tiles' links. It is for a baker, which needs the mesh to place them, and so makes it without any.
func (m *Mesh) AddLinks() {
	for i := range m.Tiles {
		for k := range m.Tiles[i].Links {
			m.addLink(&m.Tiles[i].Links[k])
		}
	}
}

func (m *Mesh) addTile(t *tileset.Tile) {
	m.tiles[[2]int32{t.X, t.Z}] = &tile{t, int32(len(m.Polygons))}
	corners := make([]vec.V3, 0, len(t.Polygons)*tileset.MaxCorners)
	for i := range t.Polygons {
		source, first := &t.Polygons[i], len(corners)
		for _, corner := range source.Corners {
			corners = append(corners, vec.From32(t.Vertices[corner]))
		}
		p := Polygon{Corners: corners[first:], Area: source.Area, Source: source, Tile: t}
		p.lo, p.hi = source.Bounds(t)
		m.Polygons = append(m.Polygons, p)
	}
}

// Edge returns the ends of an edge.
func (p *Polygon) Edge(i int) (from, to vec.V3) {
	if i+1 == len(p.Corners) {
		return p.Corners[i], p.Corners[0]
	}
	return p.Corners[i], p.Corners[i+1]
}

// across says what lies over each border of a tile.
var across = map[tileset.Neighbour]struct {
	dx, dz   int32
	opposite tileset.Neighbour
	axis     int // that the border runs along
}{
	tileset.TowardMaxX: {1, 0, tileset.TowardMinX, 2},
	tileset.TowardMinX: {-1, 0, tileset.TowardMaxX, 2},
	tileset.TowardMaxZ: {0, 1, tileset.TowardMinZ, 0},
	tileset.TowardMinZ: {0, -1, tileset.TowardMaxZ, 0},
}

func (m *Mesh) joinEdges(t *tile) {
	const usualExits = 3
	exits := make([]Exit, 0, usualExits*len(t.Polygons)) // those of one tile lie together in memory
	ends := make([]int, len(t.Polygons))
	for i := range t.Polygons {
		p := &m.Polygons[t.first+int32(i)]
		for edge, beyond := range p.Source.Beyond {
			exit := Exit{From: t.first + int32(i), Edge: int32(edge)}
			exit.Right, exit.Left = p.Edge(edge)
			if number, isInside := beyond.Polygon(); isInside {
				exit.To = t.first + int32(number)
				exits = append(exits, exit)
			} else if beyond.IsBorder() {
				exits = m.appendAcrossBorder(exits, t, beyond, exit)
			}
		}
		ends[i] = len(exits)
	}
	start := 0
	for i, end := range ends {
		m.Polygons[t.first+int32(i)].Exits = exits[start:end:end]
		start = end
	}
}

// appendAcrossBorder appends the parts of an edge that meet edges of the next tile.
func (m *Mesh) appendAcrossBorder(exits []Exit, t *tile, border tileset.Neighbour, whole Exit) []Exit {
	const mostParts = 16
	next, isKnown := across[border]
	other := m.tiles[[2]int32{t.X + next.dx, t.Z + next.dz}]
	if !isKnown || other == nil {
		return exits
	}
	limit := len(exits) + mostParts
	for i := range other.Polygons {
		for edge, beyond := range other.Polygons[i].Beyond {
			if beyond != next.opposite || len(exits) == limit {
				continue
			}
			part := whole
			part.To = other.first + int32(i)
			left, right := m.Polygons[part.To].Edge(edge)
			if m.narrow(&part, right, left, next.axis) {
				exits = append(exits, part)
			}
		}
	}
	return exits
}

// narrow cuts an exit down to where it meets another edge along an axis, and reports whether it does.
func (m *Mesh) narrow(exit *Exit, right, left vec.V3, axis int) bool {
	const leastWidth = 0.01 // m
	at := func(from, to vec.V3, along float64) vec.V3 {
		return between(from, to, (along-from.At(axis))/(to.At(axis)-from.At(axis)))
	}
	start, end := max(exit.Right.At(axis), right.At(axis)), min(exit.Left.At(axis), left.At(axis))
	width := end - start
	if exit.Left.At(axis) < exit.Right.At(axis) {
		start, end = min(exit.Right.At(axis), right.At(axis)), max(exit.Left.At(axis), left.At(axis))
		width = start - end
	}
	if width < leastWidth {
		return false
	}
	exit.Right, exit.Left = at(exit.Right, exit.Left, start), at(exit.Right, exit.Left, end)
	aboveRight, aboveLeft := at(right, left, start).Y-exit.Right.Y, at(right, left, end).Y-exit.Left.Y
	return aboveRight*aboveLeft < 0 || min(math.Abs(aboveRight), math.Abs(aboveLeft)) <= 2*float64(m.Climb)
}

func (m *Mesh) addLink(link *tileset.Link) {
	reach := Reach{Across: max(m.Agent.Radius, float64(m.Climb)), Up: float64(m.Climb), Down: float64(m.Climb)}
	from, hasStart := m.Nearest(vec.From32(link.From), reach, nil)
	to, hasEnd := m.Nearest(vec.From32(link.To), reach, nil)
	add := func(from, to Position) {
		p := &m.Polygons[from.Polygon]
		exit := Exit{From: from.Polygon, To: to.Polygon, Edge: none, Right: from.Point, Left: to.Point, Link: link}
		p.Exits = append(p.Exits, exit)
	}
	if hasStart && hasEnd {
		add(from, to)
		if link.TwoWay {
			add(to, from)
		}
	}
}

// Walls gives the edges of a polygon that lead nowhere.
func (p *Polygon) Walls() iter.Seq2[vec.V3, vec.V3] {
	return func(yield func(from, to vec.V3) bool) {
		for edge, beyond := range p.Source.Beyond {
			if beyond == tileset.Wall && !yield(p.Edge(edge)) {
				return
			}
		}
	}
}

// Triangles gives the polygon's surface.
func (p *Polygon) Triangles() iter.Seq[[3]vec.V3] {
	return func(yield func([3]vec.V3) bool) {
		for _, t := range p.Source.Triangles {
			corner := func(k int) vec.V3 { return vec.From32(p.Source.Vertex(p.Tile, t[k])) }
			if !yield([3]vec.V3{corner(0), corner(1), corner(2)}) {
				return
			}
		}
	}
}

// Middle returns the mean of the polygon's corners.
func (p *Polygon) Middle() vec.V3 { return vec.Mean(p.Corners) }

// Size returns the polygon's area as it is seen from above, in square metres.
func (p *Polygon) Size() (size float64) {
	for i := 2; i < len(p.Corners); i++ {
		size += vec.Leftness(p.Corners[0], p.Corners[i-1], p.Corners[i])
	}
	return float64(size / 2)
}

func between(from, to vec.V3, share float64) vec.V3 { return from.Add(to.Sub(from).Scale(share)) }
