// Package voxel turns the triangles over one square of a level into a tile of a navigation mesh.
//
//	rasterise -> floors -> erode -> regions -> outlines -> polygons -> heights -> drops
//
// The steps are those of Recast (Mikko Mononen), with one difference that matters. Recast rounds
// walls to whole cells, so whether a doorway is open depends on how it lies on the grid. Here a cell
// keeps its distance to the walls themselves, and outlines run between the cells, at the agent's radius.
//
// In a tile, X and Z are in cells from the corner of its field, and Y is in metres.
package voxel

import (
	"errors"
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
)

// Version changes whenever the same input gives another tile.
const Version = 1

// Settings are an agent and the grid that it is baked on.
type Settings struct {
	tileset.Agent
	TileCells int // along a side
	// Balances lets the agent stand at the very edge of a ledge, and stride over a gap in the floor.
	Balances bool
}

// Blocked is the area of ground that cannot be walked on.
const Blocked = math.MaxUint8

// Triangle is a face of a collider, in the level's space.
type Triangle struct {
	Corners [3][3]float32
	// Solid numbers the convex solid that it bounds, from 1, or is 0. A solid's triangles follow each other.
	Solid    int32
	Area     uint8
	TwoSided bool
}

// Volume marks the ground on which the agent would touch it: as an area or, if Door is not 0, as under a door.
type Volume struct {
	Outline     []Point // convex, in metres; see Outline
	Bottom, Top float64
	Area        uint8
	Door        uint32
}

// Input is all that is within Settings.Margin of a tile. Later volumes win.
type Input struct {
	X, Z      int32
	Triangles []Triangle
	Volumes   []Volume
}

// ErrTooDense says that a tile would take too much memory.
var ErrTooDense = errors.New("too many surfaces lie over each other")

// TileSize returns the side of a tile in metres.
func (s *Settings) TileSize() float64 { return float64(float64(s.TileCells) * s.CellSize) }

// Margin returns how far beyond a tile a triangle can matter to it, in metres.
func (s *Settings) Margin() float64 {
	return s.dropReach() + s.Radius + float64(3*s.CellSize)
}

// rise returns by how much the steepest ground that can be walked on climbs across a cell.
func (s *Settings) rise() float64 {
	sin, cos := vec.SinCos(float64(s.Slope * (math.Pi / 180)))
	return float64(s.CellSize * sin / cos)
}

// climb returns the most by which the agent's feet rise from one cell to the next.
func (s *Settings) climb() float64 {
	const rounding = 0.001 // m; a step of just the agent's limit is one that it takes
	return min(max(s.Step, s.rise())+rounding, float64(0.95*s.Height))
}

// Climb returns tileset.Set's. Detour joins edges that are twice that apart, which two storeys must never be.
func (s *Settings) Climb() float64 { return min(max(s.climb(), float64(2*s.CellSize)), s.Height/3) }

// Baker bakes one tile at a time, and reuses its memory.
type Baker struct {
	Settings
	in *Input

	// The field is the tile with a border of cells, so that walls just outside it count.
	border, width int
	origin        Point   // in metres
	radius        float64 // the agent's, in cells
	step          float64 // Settings.climb

	raster
	field
	outlines
	obstacles []obstacle
	queue     []int32
	owners    []int32 // by column: the floor of the region at hand, or none
}

// none is an index that is missing.
const none = -1

// Bake returns a tile. Its links are drops, whose landings are not yet known to be on the mesh.
func (b *Baker) Bake(settings Settings, in *Input) (tileset.Tile, error) {
	b.Settings, b.in = settings, in
	b.radius, b.step = b.Radius/b.CellSize, b.climb()
	b.border = int(math.Ceil(b.radius)) + 2
	b.width = b.TileCells + 2*b.border
	first := func(tile int32) float64 { return float64(float64(int(tile)*b.TileCells-b.border) * b.CellSize) }
	b.origin = Point{first(in.X), first(in.Z)}

	tile := tileset.Tile{X: in.X, Z: in.Z}
	if !b.rasterise() {
		return tile, ErrTooDense
	}
	b.findFloors()
	b.applyVolumes()
	b.connect()
	b.erode()
	regions := b.findRegions()
	b.trace(regions)
	b.simplify(regions)
	b.addPolygons(&tile, regions)
	b.addDrops(&tile)
	return tile, nil
}

// inCells returns a point of the level in the tile's space.
func (b *Baker) inCells(p [3]float32) vec.V3 {
	return vec.V3{
		X: (float64(p[0]) - b.origin.X) / b.CellSize, Y: float64(p[1]), Z: (float64(p[2]) - b.origin.Z) / b.CellSize,
	}
}

// inMetres returns a point of the tile's space in the level.
func (b *Baker) inMetres(p Point, y float64) [3]float32 {
	p = p.scale(b.CellSize).add(b.origin)
	return vec.V3{X: p.X, Y: y, Z: p.Z}.To32()
}

// resized returns a list of some length, in the memory of an old one. Its items are left as they are.
func resized[T any](old []T, length int) []T {
	if cap(old) < length {
		return make([]T, length)
	}
	return old[:length]
}

func fill[T any](list []T, value T) {
	for i := range list {
		list[i] = value
	}
}
