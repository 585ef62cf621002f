package tileset

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Farthest is how far from the origin a mesh may reach, in metres.
const Farthest = 1e6

// maxOnBorder bounds the edges on a tile's borders, since joining two tiles compares each with each.
const maxOnBorder = 4096

var errCut = errors.New("it is cut short")

// Decode reads a file. It checks every index and number, and takes memory in proportion to the data.
func Decode(data []byte) (*Set, error) {
	in := &reader{data: data}
	header := readOne[setHeader](in)
	switch {
	case header.Magic != setMagic:
		return nil, errors.New("it is not a Detour tile set")
	case header.Version != setVersion:
		return nil, fmt.Errorf("it has version %d, and this reader knows %d", header.Version, setVersion)
	case !isInRange(header.Origin) || header.TileWidth != header.TileDepth:
		return nil, errors.New("its tiles are not squares at a sound origin")
	case !(header.TileWidth > 0.01 && header.TileWidth < Farthest):
		return nil, fmt.Errorf("its tiles are %v m wide", header.TileWidth)
	}
	s := &Set{Origin: header.Origin, TileSize: header.TileWidth}
	taken := map[[2]int32]bool{}
	for i := range header.Tiles {
		t, err := s.readTile(in)
		if err != nil {
			return nil, fmt.Errorf("tile %d: %w", i, err)
		}
		if taken[[2]int32{t.X, t.Z}] {
			return nil, fmt.Errorf("it has two tiles at %d, %d, and layers are not supported", t.X, t.Z)
		}
		taken[[2]int32{t.X, t.Z}] = true
		s.Tiles = append(s.Tiles, t)
	}
	if !s.Fits() {
		return nil, errors.New("it has more polygons than Detour can number")
	}
	if len(in.data) == 0 {
		return s, nil
	}
	if err := s.readTrailer(in); err != nil {
		return nil, fmt.Errorf("after its tiles: %w", err)
	}
	return s, nil
}

// reader gives zeros once it has run out of data.
type reader struct {
	data  []byte
	isCut bool
}

func (in *reader) take(size int64) []byte {
	if size < 0 || size > int64(len(in.data)) {
		in.isCut = true
		return nil
	}
	taken := in.data[:size]
	in.data = in.data[size:]
	return taken
}

func readOne[T any](in *reader) (value T) {
	_, _ = binary.Decode(in.take(int64(binary.Size(value))), binary.LittleEndian, &value) // take notes a cut
	return value
}

func readList[T any](in *reader, count int32) []T {
	var one T
	data := in.take(int64(count) * int64(binary.Size(one)))
	if len(data) == 0 {
		return nil
	}
	list := make([]T, count)
	_, _ = binary.Decode(data, binary.LittleEndian, list) // the size is right
	return list
}

func isInRange(point [3]float32) bool {
	isNear := func(x float32) bool { return math.Abs(float64(x)) <= 2*Farthest }
	return isNear(point[0]) && isNear(point[1]) && isNear(point[2])
}

func allInRange(points ...[3]float32) bool {
	return !slices.ContainsFunc(points, func(point [3]float32) bool { return !isInRange(point) })
}

func (s *Set) readTile(file *reader) (Tile, error) {
	entry := readOne[tileEntry](file)
	in := &reader{data: file.take(int64(entry.Bytes))}
	r := tileRecords{header: readOne[tileHeader](in)}
	h := &r.header
	if !in.isCut && (h.Magic != tileMagic || h.Version != tileVersion) {
		return Tile{}, fmt.Errorf("it is no Detour tile of version %d", tileVersion)
	}
	r.vertices = readList[[3]float32](in, h.Vertices)
	r.polygons = readList[polygonRecord](in, h.Polygons)
	in.take(int64(h.Slots) * slotBytes)
	r.details = readList[detailRecord](in, h.DetailMeshes)
	r.detailVertices = readList[[3]float32](in, h.DetailVertices)
	r.detailTriangles = readList[triangleRecord](in, h.DetailTriangles)
	in.take(int64(h.TreeNodes) * int64(binary.Size(treeNode{})))
	r.links = readList[linkRecord](in, h.Links)
	switch {
	case in.isCut:
		return Tile{}, errCut
	case len(r.details)+len(r.links) != len(r.polygons) || len(r.vertices) < 2*len(r.links):
		return Tile{}, errors.New("its counts do not add up")
	case !allInRange(r.vertices...) || !allInRange(r.detailVertices...) || !(h.Climb >= 0 && h.Climb < Farthest):
		return Tile{}, errors.New("it has a number that is out of range")
	}
	s.Climb = h.Climb
	return r.tile()
}

func (r *tileRecords) tile() (Tile, error) {
	t := Tile{X: r.header.X, Z: r.header.Z, Vertices: r.vertices[:len(r.vertices)-2*len(r.links)]}
	t.Polygons = slices.Grow(t.Polygons, len(r.details))
	t.Links = slices.Grow(t.Links, len(r.links))
	onBorder := 0
	for i := range r.details {
		p, isSound := r.polygon(i, len(t.Vertices))
		if !isSound {
			return Tile{}, fmt.Errorf("polygon %d refers to what the tile lacks", i)
		}
		for _, neighbour := range p.Beyond {
			if neighbour.IsBorder() {
				onBorder++
			}
		}
		t.Polygons = append(t.Polygons, p)
	}
	if onBorder > maxOnBorder {
		return Tile{}, fmt.Errorf("it has over %d edges on its borders", maxOnBorder)
	}
	for i, link := range r.links {
		if !allInRange(link.From, link.To) {
			return Tile{}, fmt.Errorf("link %d is out of range", i)
		}
		p := &r.polygons[len(r.details)+i]
		t.Links = append(t.Links, Link{
			From: link.From, To: link.To, TwoWay: link.TwoWay != 0, Entity: link.Entity,
			Kind: p.Flags, Area: p.AreaAndType % MaxAreas,
		})
	}
	return t, nil
}

func (r *tileRecords) polygon(i, vertices int) (p Polygon, isSound bool) {
	record, detail := &r.polygons[i], r.details[i]
	corners := int(record.CornerCount)
	extra, hasExtra := part(r.detailVertices, detail.FirstVertex, detail.Vertices)
	triangles, hasTriangles := part(r.detailTriangles, detail.FirstTriangle, detail.Triangles)
	if corners < 3 || corners > MaxCorners || !hasExtra || !hasTriangles || len(triangles) == 0 {
		return p, false
	}
	p = Polygon{
		Corners: record.Corners[:corners], Beyond: record.Beyond[:corners], Area: record.AreaAndType % MaxAreas, Extra: extra,
	}
	isSound = int(slices.Max(p.Corners)) < vertices && corners+len(extra) <= math.MaxUint8
	for _, neighbour := range p.Beyond {
		number, isInside := neighbour.Polygon()
		isSound = isSound && (!isInside || number < len(r.details))
	}
	p.Triangles = make([][3]uint8, len(triangles))
	for k := range triangles {
		p.Triangles[k] = triangles[k].Corners
		isSound = isSound && int(slices.Max(p.Triangles[k][:])) < corners+len(extra)
	}
	return p, isSound
}

// part returns some items of a list, if it has them.
func part[T any](list []T, first uint32, count uint8) ([]T, bool) {
	end := int64(first) + int64(count)
	if count == 0 || end > int64(len(list)) {
		return nil, count == 0
	}
	return list[first:end], true
}

func (s *Set) readTrailer(in *reader) error {
	text := in.take(int64(len(in.data) - binary.Size(footer{})))
	if readOne[footer](in) != (footer{uint32(len(text)), trailerMagic}) {
		return errCut
	}
	var t trailer
	if err := json.Unmarshal(text, &t); err != nil {
		return err
	}
	s.Info = t.Info
	isUnsound := func(area Area) bool { return !(area.Cost >= 1 && area.Cost < Farthest) }
	if len(s.Areas) > MaxAreas || slices.ContainsFunc(s.Areas, isUnsound) {
		return errors.New("the areas are out of range")
	}
	isNowhere := func(p Problem) bool { return len(p.Points) == 0 || !allInRange(p.Points...) }
	if slices.ContainsFunc(s.Problems, isNowhere) {
		return errors.New("a problem has no place")
	}
	n := s.numbering()
	for _, door := range t.Doors {
		for _, reference := range door.Polygons {
			tile := int(reference >> n.polygonBits & (1<<n.tileBits - 1))
			polygon := int(reference & (1<<n.polygonBits - 1))
			if tile >= len(s.Tiles) || polygon >= len(s.Tiles[tile].Polygons) {
				return fmt.Errorf("the door %d has a polygon that the tiles lack", door.Entity)
			}
			p := &s.Tiles[tile].Polygons[polygon]
			p.Doors = append(p.Doors, door.Entity)
		}
	}
	return nil
}
