// Package bake makes the navigation mesh of a published scene: it deals the colliders out to tiles,
// bakes those side by side through a cache, and adds the links.
package bake

import (
	"context"
	"encoding"
	"errors"
	"fmt"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Level is a scene as one agent meets it.
type Level struct {
	Scene  *sceneconfig.Scene
	Filter sceneconfig.Filter
	Areas  []tileset.Area
	// These give the area of the faces with a material, and of an entity, which wins. Either may be voxel.Blocked.
	MaterialAreas map[sceneconfig.Index]uint8
	EntityAreas   map[uint32]uint8
	NotDoors      map[uint32]bool // kinematic entities that mark no polygons
	Links         []tileset.Link  // as they were authored, near the mesh

	Cache   Cache // may be nil
	Workers *parallel.Workers
}

// Cache keeps tiles between runs. Load's accept reports whether an entry is sound.
type Cache interface {
	Load(ctx context.Context, key cache.Key, accept func(data []byte) bool) bool
	Store(ctx context.Context, key cache.Key, value encoding.BinaryMarshaler)
}

// Result is a baked mesh.
type Result struct {
	*route.Mesh
	Settings voxel.Settings // with the size of tile that was chosen
	// Loose has the ends of authored links that are not near the mesh. Those links are left out.
	Loose []LooseEnd
	// Long has the authored links that reach past the next tile, which Detour does not follow.
	Long []tileset.Link
}

// LooseEnd is an end of the link of an entity.
type LooseEnd struct {
	Entity uint32
	Point  vec.V3
}

// TooLarge says that a level is past a limit at its cell size, and what the limit is.
type TooLarge string

func (e TooLarge) Error() string { return string(e) }

// Run bakes a level. With a TileCells of 0 it chooses the size of the tiles. Its errors are TooLarge, or the context's.
func Run(ctx context.Context, level *Level, settings voxel.Settings) (*Result, error) {
	g, err := newGrid(level, settings)
	if err != nil {
		return nil, err
	}
	tiles, errs := make([]tileset.Tile, len(g.squares)), make([]error, len(g.squares))
	level.Workers.Each(len(g.squares), func(i int) {
		if ctx.Err() == nil {
			tiles[i], errs[i] = g.bake(ctx, g.squares[i])
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	set := g.emptySet()
	set.Scene, set.Areas = level.Scene.Name, level.Areas
	for i, tile := range tiles {
		if errs[i] != nil {
			middle := vec.V3{X: float64(tile.X) + 0.5, Z: float64(tile.Z) + 0.5}.Scale(g.TileSize())
			return nil, TooLarge(fmt.Sprintf("%v near x = %.0f, z = %.0f", errs[i], middle.X, middle.Z))
		}
		if len(tile.Polygons) > 0 {
			set.Tiles = append(set.Tiles, tile)
		}
	}
	result := &Result{Settings: g.Settings}
	result.link(set, level.Links)
	if !set.Fits() {
		return nil, TooLarge("it has more polygons than Detour can number")
	}
	return result, nil
}

func (g *grid) emptySet() *tileset.Set {
	return &tileset.Set{Info: tileset.Info{Agent: g.Agent}, TileSize: float32(g.TileSize()), Climb: float32(g.Climb())}
}

// bake returns a tile from the cache, or else bakes and stores it. An entry is a set of that one tile.
func (g *grid) bake(ctx context.Context, s *square) (tileset.Tile, error) {
	w := workbenches.Get().(*workbench)
	defer workbenches.Put(w)
	tile := tileset.Tile{X: s.x, Z: s.z}
	if s.countTriangles() > maxTriangles {
		return tile, errors.New("there are too many triangles")
	}
	if g.level.Cache == nil {
		return w.bake(g.Settings, s)
	}

	key := w.key(g.Settings, s)
	accept := func(data []byte) bool {
		entry, err := tileset.Decode(data)
		if err != nil || len(entry.Tiles) != 1 || entry.Tiles[0].X != s.x || entry.Tiles[0].Z != s.z {
			return false
		}
		tile = entry.Tiles[0]
		return true
	}
	if g.level.Cache.Load(ctx, key, accept) {
		return tile, nil
	}
	tile, err := w.bake(g.Settings, s)
	entry := g.emptySet()
	entry.Tiles = []tileset.Tile{tile}
	if err == nil && entry.Fits() {
		g.level.Cache.Store(ctx, key, entry)
	}
	return tile, err
}
