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
	"ksbuild/sceneconfig"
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

// share is the triangles of a collider that may be near a square.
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
		g.eachSquareNear(v.lo, v.hi, func(s *square) { s.volumes = append(s.volumes, v.Volume) })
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

// tilesOver returns the first and the last tile that a box comes within a margin of, by X and Z.
func (g *grid) tilesOver(lo, hi vec.V3, margin float64) (first, last [2]int32) {
	const most = 1 << 30
	size := g.TileSize()
	tile := func(x float64) int32 { return int32(max(-most, min(math.Floor(x/size), most))) }
	return [2]int32{tile(lo.X - margin), tile(lo.Z - margin)}, [2]int32{tile(hi.X + margin), tile(hi.Z + margin)}
}

// findSquares makes a square for each tile that a collider's box is over, unless there are more than some number.
func (g *grid) findSquares(most int) bool {
	g.byPlace = map[[2]int32]*square{}
	for i := range g.colliders {
		first, last := g.tilesOver(g.colliders[i].lo, g.colliders[i].hi, 0)
		for z := first[1]; z <= last[1]; z++ {
			for x := first[0]; x <= last[0]; x++ {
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

// eachSquareNear visits the squares that a box can matter to.
func (g *grid) eachSquareNear(lo, hi vec.V3, visit func(*square)) {
	first, last := g.tilesOver(lo, hi, g.Margin())
	if (float64(last[0])-float64(first[0]))*(float64(last[1])-float64(first[1])) > maxTiles { // such as a sea
		for _, s := range g.squares {
			if s.x >= first[0] && s.x <= last[0] && s.z >= first[1] && s.z <= last[1] {
				visit(s)
			}
		}
		return
	}
	for z := first[1]; z <= last[1]; z++ {
		for x := first[0]; x <= last[0]; x++ {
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
		g.eachSquareNear(c.lo, c.hi, func(s *square) {
			s.shares = append(s.shares, share{collider: c})
			g.listed++
		})
		return
	}
	for i := int32(0); int(i) < len(c.triangles) && g.listed <= maxListed; i++ {
		corners := c.corners(i)
		lo, hi := vec.Bounds(corners[:])
		g.eachSquareNear(lo, hi, func(s *square) {
			if len(s.shares) == 0 || s.shares[len(s.shares)-1].collider != c {
				s.shares = append(s.shares, share{collider: c})
			}
			last := &s.shares[len(s.shares)-1]
			last.triangles = append(last.triangles, i)
			g.listed++
		})
	}
}

// gather sets in to what is near a square, and reports whether that is within the limit.
func (g *grid) gather(in *voxel.Input, s *square) bool {
	*in = voxel.Input{X: s.x, Z: s.z, Triangles: in.Triangles[:0], Volumes: s.volumes}
	corner := vec.V3{X: float64(s.x), Z: float64(s.z)}.Scale(g.TileSize())
	lo := corner.Sub(vec.One.Scale(g.Margin())).To32()
	hi := corner.Add(vec.One.Scale(g.TileSize() + g.Margin())).To32()
	isNear := func(t *[3][3]float32, axis int) bool {
		a, b, c := t[0][axis], t[1][axis], t[2][axis]
		return (a >= lo[axis] || b >= lo[axis] || c >= lo[axis]) && (a <= hi[axis] || b <= hi[axis] || c <= hi[axis])
	}
	solids := int32(0)
	for _, share := range s.shares {
		c, count := share.collider, len(share.triangles)
		if share.triangles == nil {
			count = len(c.triangles)
		}
		if len(in.Triangles)+count > maxTriangles {
			return false
		}
		t := voxel.Triangle{Area: g.level.areaOf(c, sceneconfig.Faces{Material: sceneconfig.None})}
		if c.isConvex {
			solids++
			t.Solid = solids
		}
		faces, facesEnd := c.faces, int64(0)
		for k := range count {
			i := int32(k)
			if share.triangles != nil {
				i = share.triangles[k]
			}
			for ; len(faces) > 0 && int64(i) >= facesEnd; faces = faces[1:] {
				facesEnd += faces[0].Count
				t.Area, t.TwoSided = g.level.areaOf(c, faces[0]), faces[0].TwoSided
			}
			if t.Corners = c.corners(i); isNear(&t.Corners, 0) && isNear(&t.Corners, 2) {
				in.Triangles = append(in.Triangles, t)
			}
		}
	}
	return true
}
