package tileset

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Encode returns the file of a set that Fits.
func (s *Set) Encode() []byte {
	n := s.numbering()
	data := appendValues(make([]byte, 0, s.guessBytes()), setHeader{
		Magic:       setMagic,
		Version:     setVersion,
		Tiles:       int32(len(s.Tiles)),
		Origin:      s.Origin,
		TileWidth:   s.TileSize,
		TileDepth:   s.TileSize,
		MaxTiles:    1 << n.tileBits,
		MaxPolygons: 1 << n.polygonBits,
	})
	landings := s.landings()
	var tile []byte
	r := new(tileRecords)
	for i := range s.Tiles {
		t := &s.Tiles[i]
		s.setRecords(r, t)
		r.header.Slots += landings[[2]int32{t.X, t.Z}]
		slots := make([]byte, r.header.Slots*slotBytes)
		tile = appendValues(tile[:0],
			r.header, r.vertices, r.polygons, slots, r.details, r.detailVertices, r.detailTriangles, r.tree, r.links)
		data = appendValues(data, tileEntry{n.reference(i, 0), int32(len(tile))}, tile)
	}
	text, _ := json.Marshal(trailer{s.Info, s.doors(n)}) // its numbers are finite
	return appendValues(data, text, footer{uint32(len(text)), trailerMagic})
}

// guessBytes spares the file from being copied as it grows.
func (s *Set) guessBytes() (bytes int) {
	for i := range s.Tiles {
		bytes += 200 * (1 + len(s.Tiles[i].Polygons) + len(s.Tiles[i].Links))
	}
	return bytes
}

// MarshalBinary is Encode, for a cache.
func (s *Set) MarshalBinary() ([]byte, error) { return s.Encode(), nil }

func appendValues(data []byte, values ...any) []byte {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // all have a fixed size
	}
	return data
}

// TileAt returns the coordinates of the tile over a point.
func (s *Set) TileAt(point [3]float32) (at [2]int32) {
	for i, axis := range [2]int{0, 2} {
		at[i] = int32(math.Floor(float64((point[axis] - s.Origin[axis]) / s.TileSize)))
	}
	return at
}

// landings counts the two-way links that end in each tile, since each takes a slot there.
func (s *Set) landings() map[[2]int32]int32 {
	counts := map[[2]int32]int32{}
	for i := range s.Tiles {
		for _, link := range s.Tiles[i].Links {
			if link.TwoWay {
				counts[s.TileAt(link.To)]++
			}
		}
	}
	return counts
}

func (s *Set) doors(n numbering) []doorRecord {
	byEntity := map[uint32][]uint32{}
	for t := range s.Tiles {
		for p := range s.Tiles[t].Polygons {
			for _, entity := range s.Tiles[t].Polygons[p].Doors {
				byEntity[entity] = append(byEntity[entity], n.reference(t, p))
			}
		}
	}
	doors := []doorRecord{}
	for _, entity := range slices.Sorted(maps.Keys(byEntity)) {
		doors = append(doors, doorRecord{entity, byEntity[entity]})
	}
	return doors
}

// setRecords makes r a tile's records. It keeps the memory of the tile before.
func (s *Set) setRecords(r *tileRecords, t *Tile) {
	*r = tileRecords{
		vertices:        append(r.vertices[:0], t.Vertices...),
		polygons:        r.polygons[:0],
		details:         r.details[:0],
		detailVertices:  r.detailVertices[:0],
		detailTriangles: r.detailTriangles[:0],
		tree:            r.tree[:0],
		links:           r.links[:0],
	}
	for i := range t.Polygons {
		r.addPolygon(&t.Polygons[i])
	}
	for _, link := range t.Links {
		r.addLink(link, float32(s.Agent.Radius), sideOf(t, s.TileAt(link.To)))
	}

	h := &r.header
	h.Magic, h.Version = tileMagic, tileVersion
	h.X, h.Z = t.X, t.Z
	h.Height, h.Radius, h.Climb = float32(s.Agent.Height), float32(s.Agent.Radius), s.Climb
	h.Min, h.Max = s.bounds(t, slices.Concat(r.vertices, r.detailVertices))
	r.addTree(t)

	h.Vertices = int32(len(r.vertices))
	h.Polygons = int32(len(r.polygons))
	h.DetailMeshes = int32(len(r.details))
	h.DetailVertices = int32(len(r.detailVertices))
	h.DetailTriangles = int32(len(r.detailTriangles))
	h.TreeNodes = int32(len(r.tree))
	h.Links = int32(len(r.links))
	h.FirstLink = int32(len(t.Polygons))
}

// bounds returns the tile's square, from the lowest of some points to the highest.
func (s *Set) bounds(t *Tile, points [][3]float32) (lo, hi [3]float32) {
	bottom, top := vec.Bounds(points)
	corner := func(x, z int32, y float64) [3]float32 {
		point := vec.V3{X: float64(x), Z: float64(z)}.Scale(float64(s.TileSize)).Add(vec.From32(s.Origin))
		point.Y = y
		return point.To32()
	}
	return corner(t.X, t.Z, bottom.Y), corner(t.X+1, t.Z+1, top.Y)
}

func (r *tileRecords) addPolygon(p *Polygon) {
	const mostAcrossBorder = 4 // the polygons that Detour joins an edge to
	record := polygonRecord{Flags: Walk, CornerCount: uint8(len(p.Corners)), AreaAndType: p.Area}
	if p.Doors != nil {
		record.Flags |= Door
	}
	copy(record.Corners[:], p.Corners)
	copy(record.Beyond[:], p.Beyond)
	r.polygons = append(r.polygons, record)
	for _, neighbour := range p.Beyond {
		if neighbour.IsBorder() {
			r.header.Slots += mostAcrossBorder
		} else {
			r.header.Slots++
		}
	}

	r.details = append(r.details, detailRecord{
		FirstVertex:   uint32(len(r.detailVertices)),
		FirstTriangle: uint32(len(r.detailTriangles)),
		Vertices:      uint8(len(p.Extra)),
		Triangles:     uint8(len(p.Triangles)),
	})
	r.detailVertices = append(r.detailVertices, p.Extra...)
	for _, triangle := range p.Triangles {
		r.detailTriangles = append(r.detailTriangles, triangleRecord{triangle, rimFlags(triangle, p.Triangles)})
	}
}

// rimFlags marks the edges of a triangle that no other has.
func rimFlags(triangle [3]uint8, all [][3]uint8) (flags uint8) {
	for k, from := range triangle {
		to := triangle[(k+1)%3]
		sharesEdge := func(t [3]uint8) bool {
			return t[0] == to && t[1] == from || t[1] == to && t[2] == from || t[2] == to && t[0] == from
		}
		if !slices.ContainsFunc(all, sharesEdge) {
			flags |= 1 << (2 * k)
		}
	}
	return flags
}

// addLink adds a link, which to Detour is also a polygon of two vertices.
func (r *tileRecords) addLink(link Link, radius float32, side uint8) {
	record := linkRecord{
		From: link.From, To: link.To, Radius: radius, Polygon: uint16(len(r.polygons)), Side: side, Entity: link.Entity,
	}
	if link.TwoWay {
		record.TwoWay = 1
	}
	r.links = append(r.links, record)

	first := uint16(len(r.vertices))
	r.vertices = append(r.vertices, link.From, link.To)
	r.polygons = append(r.polygons, polygonRecord{
		Corners: [MaxCorners]uint16{first, first + 1}, Flags: link.Kind, CornerCount: 2, AreaAndType: link.Area | isLink,
	})
	r.header.Slots += 3 // onto it, back from it, and on to its end
}

// sideOf returns Detour's number for the direction from one tile to another.
func sideOf(t *Tile, other [2]int32) uint8 {
	const itself = 0xff
	sides := [3][3]uint8{{5, 4, 3}, {6, itself, 2}, {7, 0, 1}} // by X, and then by Z
	toward := func(from, to int32) int32 { return 1 + max(-1, min(to-from, 1)) }
	return sides[toward(t.X, other[0])][toward(t.Z, other[1])]
}
