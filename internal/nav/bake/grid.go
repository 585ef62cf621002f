package bake

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
)

// Limits. See docs/limits.md.
const (
	// MaxTileCells keeps a tile's outlines within the numbers that package voxel is exact for.
	MaxTileCells = 1024
	// MaxRadiusCells bounds a tile's border.
	MaxRadiusCells = 64
	maxTiles       = 1 << 12
	maxCells       = 1 << 28
	maxTriangles   = 1 << 21 // over one tile
	maxListed      = 1 << 26 // triangles and colliders, once for each of their tiles
)

// Tiles start small, so that a change costs little. They grow in a large level, which has less to lose by it.
const (
	leastTileCells   = 64
	mostChosenCells  = 256
	mostBeforeGrowth = 512 // tiles
)

// grid is a level's contents, dealt out to the squares that they are near.
type grid struct {
	voxel.Settings
	*contents
	squares []*square // by Z, and then by X
	byPlace map[[2]int32]*square
	listed  int
}

// square is what a tile is baked from.
type square struct {
	x, z    int32
	shares  []share
	volumes []voxel.Volume
}

// share is the triangles of a collider that may be near a square: all, or some of one that is placed.
type share struct {
	collider  *collider
	triangles []int32 // nil for all
}

func newGrid(level *Level, settings voxel.Settings) (*grid, error) {
	g := &grid{Settings: settings, contents: contentsOf(level)}
	for i := range g.colliders {
		if c := &g.colliders[i]; !(c.lo.Abs().Max(c.hi.Abs()).Largest() <= tileset.Farthest) {
			path := level.Scene.Entity(c.entity).Path
			return nil, TooLarge(fmt.Sprintf("%s reaches over %g km from the origin", path, tileset.Farthest/1000))
		}
	}
	if g.TileCells == 0 {
		g.chooseTileCells()
	}
	most := min(maxTiles, maxCells/(g.TileCells*g.TileCells))
	if !g.findSquares(most) {
		covered := float64(most) * g.TileSize() * g.TileSize() / 1e6
		return nil, TooLarge(fmt.Sprintf("it covers over %d tiles of %.3g m, or %.2g km2", most, g.TileSize(), covered))
	}
	g.squares = slices.SortedFunc(maps.Values(g.byPlace), func(a, b *square) int {
		return cmp.Or(cmp.Compare(a.z, b.z), cmp.Compare(a.x, b.x))
	})
	for i := range g.colliders {
		if g.deal(&g.colliders[i]); g.listed > maxListed {
			return nil, TooLarge("too many of its triangles span many tiles")
		}
	}
	for _, v := range g.volumes {
		g.eachSquare(g.tilesOver(v.lo, v.hi, g.Margin()), func(s *square) { s.volumes = append(s.volumes, v.Volume) })
	}
	return g, nil
}

// chooseTileCells also makes tiles as wide as the longest link, where it can.
func (g *grid) chooseTileCells() {
	longest := 0.0
	for _, link := range g.level.Links {
		span := vec.From32(link.To).Sub(vec.From32(link.From)).Level().Abs().Largest() + float64(2*linkReach(g.Agent).Across)
		if span <= mostChosenCells*g.CellSize {
			longest = max(longest, span)
		}
	}
	g.TileCells = leastTileCells
	for g.TileCells < mostChosenCells && (g.TileSize() < max(longest, g.Margin()) || !g.findSquares(mostBeforeGrowth)) {
		g.TileCells *= 2
	}
}

// tileRange is a rectangle of tiles.
type tileRange struct{ firstX, firstZ, lastX, lastZ int32 }

func (r tileRange) join(other tileRange) tileRange {
	return tileRange{
		min(r.firstX, other.firstX), min(r.firstZ, other.firstZ),
		max(r.lastX, other.lastX), max(r.lastZ, other.lastZ),
	}
}

// tilesOver returns the tiles that a box comes within a margin of.
func (g *grid) tilesOver(lo, hi vec.V3, margin float64) tileRange {
	const most = 1 << 29
	perMetre := 1 / g.TileSize()
	tile := func(x float64) int32 {
		if x *= perMetre; !(math.Abs(x) < most) {
			x = math.Copysign(most, x)
		}
		return int32(math.Floor(x))
	}
	return tileRange{tile(lo.X - margin), tile(lo.Z - margin), tile(hi.X + margin), tile(hi.Z + margin)}
}

// findSquares makes a square for each tile that a collider's box is over, unless there are more than some number.
func (g *grid) findSquares(most int) bool {
	g.byPlace = map[[2]int32]*square{}
	for i := range g.colliders {
		r := g.tilesOver(g.colliders[i].lo, g.colliders[i].hi, 0)
		for z := r.firstZ; z <= r.lastZ; z++ {
			for x := r.firstX; x <= r.lastX; x++ {
				if g.byPlace[[2]int32{x, z}] == nil {
					g.byPlace[[2]int32{x, z}] = &square{x: x, z: z}
				}
				if len(g.byPlace) > most {
					return false
				}
			}
		}
	}
	return true
}

// eachSquare visits those that there are in a range.
func (g *grid) eachSquare(r tileRange, visit func(*square)) {
	if int64(r.lastX-r.firstX+1)*int64(r.lastZ-r.firstZ+1) > maxTiles { // such as a sea
		for _, s := range g.squares {
			if r.join(tileRange{s.x, s.z, s.x, s.z}) == r {
				visit(s)
			}
		}
		return
	}
	for z := r.firstZ; z <= r.lastZ; z++ {
		for x := r.firstX; x <= r.lastX; x++ {
			if s := g.byPlace[[2]int32{x, z}]; s != nil {
				visit(s)
			}
		}
	}
}

// deal gives a collider to its squares. A large one goes triangle by triangle, so that no tile has to sift it all.
func (g *grid) deal(c *collider) {
	const fewTriangles = 32
	if len(c.triangles) <= fewTriangles || c.hi.Sub(c.lo).Level().Largest() <= g.TileSize() {
		g.eachSquare(g.tilesOver(c.lo, c.hi, g.Margin()), func(s *square) {
			s.shares = append(s.shares, share{collider: c})
			g.listed++
		})
		return
	}
	c.placed = c.appendPlaced(nil)
	// Each vertex is near some tiles, and a triangle is near all from its corners' first to their last.
	ranges, margin := make([]tileRange, len(c.placed)), g.Margin()
	for i, vertex := range c.placed {
		ranges[i] = g.tilesOver(vec.From32(vertex), vec.From32(vertex), margin)
	}
	var near []*share // of the triangle before, which is seldom far
	before := tileRange{firstX: 1}
	for i := 0; i < len(c.triangles) && g.listed <= maxListed; i++ {
		t := &c.triangles[i]
		if tiles := ranges[t[0]].join(ranges[t[1]]).join(ranges[t[2]]); tiles != before {
			near, before = near[:0], tiles
			g.eachSquare(tiles, func(s *square) {
				if len(s.shares) == 0 || s.shares[len(s.shares)-1].collider != c {
					s.shares = append(s.shares, share{collider: c})
				}
				near = append(near, &s.shares[len(s.shares)-1])
			})
		}
		for _, s := range near {
			s.triangles = append(s.triangles, int32(i))
		}
		g.listed += len(near)
	}
}
