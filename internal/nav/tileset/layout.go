package tileset

// These mirror Detour's structs. All are little-endian, and a multiple of four bytes.

const (
	setMagic     = 'M'<<24 | 'S'<<16 | 'E'<<8 | 'T'
	setVersion   = 1
	tileMagic    = 'D'<<24 | 'N'<<16 | 'A'<<8 | 'V'
	tileVersion  = 7
	trailerMagic = 'V'<<24 | 'N'<<16 | 'S'<<8 | 'K' // KSNV on disk
)

type setHeader struct {
	Magic, Version, Tiles int32
	Origin                [3]float32
	TileWidth, TileDepth  float32
	MaxTiles, MaxPolygons int32
}

type tileEntry struct {
	Reference uint32
	Bytes     int32
}

type tileHeader struct {
	Magic, Version int32
	X, Z, Layer    int32
	UserID         uint32

	Polygons, Vertices, Slots                     int32
	DetailMeshes, DetailVertices, DetailTriangles int32
	TreeNodes, Links, FirstLink                   int32

	Height, Radius, Climb float32
	Min, Max              [3]float32
	TreeScale             float32
}

// slotBytes is the room that Detour needs for each way out of a polygon. It fills them in on load.
const slotBytes = 12

type polygonRecord struct {
	FirstSlot   uint32
	Corners     [MaxCorners]uint16
	Beyond      [MaxCorners]Neighbour
	Flags       Flags
	CornerCount uint8
	AreaAndType uint8
}

// isLink is the bit of AreaAndType above the area.
const isLink = MaxAreas

type detailRecord struct {
	FirstVertex, FirstTriangle uint32
	Vertices, Triangles        uint8
	_                          uint16
}

type triangleRecord struct {
	Corners [3]uint8
	OnRim   uint8 // two bits for each edge
}

type treeNode struct {
	Min, Max [3]uint16
	// Index is a polygon's, or else minus the number of nodes that skips the node and those below it.
	Index int32
}

type linkRecord struct {
	From, To [3]float32
	Radius   float32
	Polygon  uint16
	TwoWay   uint8
	Side     uint8 // of the tile that To is in
	Entity   uint32
}

// tileRecords is a tile's sections, in their order. The slots come after the polygons.
type tileRecords struct {
	header          tileHeader
	vertices        [][3]float32
	polygons        []polygonRecord
	details         []detailRecord
	detailVertices  [][3]float32
	detailTriangles []triangleRecord
	tree            []treeNode
	links           []linkRecord
}

// trailer is the JSON after the last tile.
type trailer struct {
	Info
	Doors []doorRecord `json:"doors"`
}

type doorRecord struct {
	Entity   uint32   `json:"entity"`
	Polygons []uint32 `json:"polygons"` // Detour's references
}

// footer ends a file that has a trailer.
type footer struct{ TrailerBytes, Magic uint32 }
