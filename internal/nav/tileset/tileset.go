// Package tileset reads and writes navigation meshes in Detour's tile-set format.
//
// What Detour has no field for, such as the names and costs of areas, follows the last
// tile as JSON. Detour's readers stop before it. docs/navigation-server.md describes it.
package tileset

import "math/bits"

// Ending is that of a navigation mesh's file.
const Ending = ".navmesh"

// FileName returns that of the mesh of an agent in a scene.
func FileName(scene, agent string) string { return scene + "." + agent + Ending }

// Limits of the format.
const (
	MaxCorners = 6  // of a polygon
	MaxAreas   = 64 // the plain ground among them
	// referenceBits are shared by the numbers of a tile and of a polygon in it. Detour keeps 10 of 32 for itself.
	referenceBits = 22
	// maxInTile bounds a tile's vertices and polygons, since the top bit of a neighbour's number is a flag.
	maxInTile = 1<<15 - 2
)

// Set is a navigation mesh.
type Set struct {
	Info
	Origin   [3]float32 // the corner of the tile at 0, 0
	TileSize float32
	// Climb is how far apart in height the edges of two tiles may be from their middle, and still be joined.
	Climb float32
	Tiles []Tile
}

// Info is what a file says besides its tiles. One that another program wrote has none.
type Info struct {
	Scene  string  `json:"scene"`
	Agent  Agent   `json:"agent"`
	Areas  []Area  `json:"areas"` // by their numbers; the first is the plain ground
	Places []Place `json:"places,omitempty"`
	// Problems are for tools that draw the mesh.
	Problems []Problem `json:"problems,omitempty"`
}

// Problem is where a warning about play applies.
type Problem struct {
	Code   string       `json:"code"`
	Path   string       `json:"path"`
	Points [][3]float32 `json:"points"` // one or more
}

// Agent is who walks on a mesh. Lengths are metres.
type Agent struct {
	Name     string  `json:"name"`
	Radius   float64 `json:"radius"`
	Height   float64 `json:"height"`
	Step     float64 `json:"step"`
	Slope    float64 `json:"slope"` // degrees
	Drop     float64 `json:"drop"`
	CellSize float64 `json:"cellSize"`
}

// Area is a kind of ground. A metre on it counts as Cost metres.
type Area struct {
	Name string  `json:"name"`
	Cost float64 `json:"cost"`
}

// Place is a spawn or a goal.
type Place struct {
	Path    string `json:"path"`
	Entity  uint32 `json:"entity,omitempty"` // 0 for a prefab that each player gets
	IsSpawn bool   `json:"spawn,omitempty"`
	// Point is where it is on the mesh, or nil if it is not on it.
	Point *[3]float32 `json:"point,omitempty"`
}

// Tile is the part of a mesh that lies over one square.
type Tile struct {
	X, Z     int32
	Vertices [][3]float32
	Polygons []Polygon
	Links    []Link // those that start in it
}

// Polygon is convex, and counter-clockwise from above.
type Polygon struct {
	Corners []uint16    // among the tile's vertices
	Beyond  []Neighbour // for the edge that starts at each corner
	Area    uint8
	Doors   []uint32 // the entities that block it while they are closed

	// Triangles follow the height of the ground. They number the corners first, and then Extra.
	Extra     [][3]float32
	Triangles [][3]uint8
}

// Neighbour says what lies beyond an edge.
type Neighbour uint16

// An edge is a wall, lies on a border of its tile, or has a polygon of the same tile beyond it.
const (
	Wall Neighbour = 0

	border     Neighbour = 0x8000
	TowardMaxX           = border
	TowardMaxZ           = border | 2
	TowardMinX           = border | 4
	TowardMinZ           = border | 6
)

// Inside returns the Neighbour that is a polygon of the same tile.
func Inside(polygon int) Neighbour { return Neighbour(polygon + 1) }

// Polygon returns the number of a polygon of the same tile, if the neighbour is one.
func (n Neighbour) Polygon() (number int, ok bool) { return int(n) - 1, n != Wall && !n.IsBorder() }

// IsBorder reports whether the edge lies on a border of its tile.
func (n Neighbour) IsBorder() bool { return n&border != 0 }

// Link is a way between two points that is not walked.
type Link struct {
	From, To [3]float32
	Kind     Flags
	TwoWay   bool
	Area     uint8
	Entity   uint32 // that the link was authored on, or 0
}

// Flags are a polygon's, for Detour's filters.
type Flags uint16

// The ground is Walk, and Door too under one. A link has one of the others.
const (
	Walk Flags = 1 << iota
	Door
	Drop
	Jump
	Ladder
	Lift
)

// LinkKinds has the word for each kind of link.
var LinkKinds = map[Flags]string{Drop: "drop", Jump: "jump", Ladder: "ladder", Lift: "lift"}

// Vertex returns one of those that the polygon's triangles number.
func (p *Polygon) Vertex(t *Tile, i uint8) [3]float32 {
	if int(i) < len(p.Corners) {
		return t.Vertices[p.Corners[i]]
	}
	return p.Extra[int(i)-len(p.Corners)]
}

// numbering says how Detour packs a polygon's reference.
type numbering struct{ tileBits, polygonBits int }

// bitsFor returns the bits that number some things.
func bitsFor(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

func (s *Set) numbering() numbering {
	most := 0
	for i := range s.Tiles {
		most = max(most, len(s.Tiles[i].Polygons)+len(s.Tiles[i].Links))
	}
	return numbering{bitsFor(len(s.Tiles)), bitsFor(most)}
}

func (n numbering) reference(tile, polygon int) uint32 {
	const salt = 1 // that of a tile which has never been replaced
	return uint32((salt<<n.tileBits|tile)<<n.polygonBits | polygon)
}

// Fits reports whether Detour can number the set's polygons.
func (s *Set) Fits() bool {
	for i := range s.Tiles {
		if t := &s.Tiles[i]; max(len(t.Vertices)+2*len(t.Links), len(t.Polygons)+len(t.Links)) > maxInTile {
			return false
		}
	}
	n := s.numbering()
	return n.tileBits+n.polygonBits <= referenceBits
}
