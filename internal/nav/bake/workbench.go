package bake

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/store/cache"
)

// workbench is the memory that one tile is baked in.
type workbench struct {
	baker     voxel.Baker
	triangles []voxel.Triangle
	placed    [][3]float32
	bytes     []byte
}

var workbenches = sync.Pool{New: func() any { return new(workbench) }}

func (s *share) count() int {
	if s.triangles == nil {
		return len(s.collider.triangles)
	}
	return len(s.triangles)
}

func (s *square) countTriangles() (count int) {
	for i := range s.shares {
		count += s.shares[i].count()
	}
	return count
}

// each visits the share's triangles, with the run of each.
func (s *share) each(visit func(corners *[3]uint32, r *run)) {
	runs := s.collider.runs
	for k := range s.count() {
		if s.triangles != nil {
			k = int(s.triangles[k])
		}
		for int64(k) >= runs[0].end {
			runs = runs[1:]
		}
		visit(&s.collider.triangles[k], &runs[0])
	}
}

func (w *workbench) bake(settings voxel.Settings, s *square) (tileset.Tile, error) {
	corner := vec.V3{X: float64(s.x), Z: float64(s.z)}.Scale(settings.TileSize())
	lo := corner.Sub(vec.One.Scale(settings.Margin())).To32()
	hi := corner.Add(vec.One.Scale(settings.TileSize() + settings.Margin())).To32()
	isNear := func(a, b, c *[3]float32, axis int) bool {
		x, y, z := a[axis], b[axis], c[axis]
		return (x >= lo[axis] || y >= lo[axis] || z >= lo[axis]) && (x <= hi[axis] || y <= hi[axis] || z <= hi[axis])
	}
	w.triangles = w.triangles[:0]
	for i := range s.shares {
		c, solid := s.shares[i].collider, int32(0)
		if c.isConvex {
			solid = int32(i + 1)
		}
		placed := c.placed
		if placed == nil {
			w.placed = c.appendPlaced(w.placed[:0])
			placed = w.placed
		}
		s.shares[i].each(func(t *[3]uint32, r *run) {
			if a, b, c := &placed[t[0]], &placed[t[1]], &placed[t[2]]; isNear(a, b, c, 0) && isNear(a, b, c, 2) {
				w.triangles = append(w.triangles, voxel.Triangle{
					Corners: [3][3]float32{*a, *b, *c}, Solid: solid, Area: r.area, TwoSided: r.twoSided,
				})
			}
		})
	}
	return w.baker.Bake(settings, &voxel.Input{X: s.x, Z: s.z, Triangles: w.triangles, Volumes: s.volumes})
}

// key names a tile by all that decides it. A small collider counts by its shape and its place. A large one counts by
// its triangles there, so that when a piece of joined scenery or a corner of a terrain changes, its other tiles stay.
func (w *workbench) key(settings voxel.Settings, s *square) cache.Key {
	w.bytes = w.bytes[:0]
	for i := range s.shares {
		c := s.shares[i].collider
		w.add(uint64(s.shares[i].count()), bit(c.isConvex), bit(c.placed == nil))
		if c.placed == nil {
			w.addWhole(c)
			continue
		}
		s.shares[i].each(func(t *[3]uint32, r *run) {
			a, b, c := &c.placed[t[0]], &c.placed[t[1]], &c.placed[t[2]]
			w.add(pair(a[0], a[1]), pair(a[2], b[0]), pair(b[1], b[2]), pair(c[0], c[1]), pair(c[2], 0)|r.traits()<<32)
		})
	}
	settings.Name = "" // agents of one size share their tiles
	return sha256.Sum256(fmt.Append(nil, "navigation", voxel.Version, settings, s.x, s.z, xxh3.Hash128(w.bytes), s.volumes))
}

func (w *workbench) addWhole(c *collider) {
	w.add(c.digest().Hi, c.digest().Lo)
	for _, column := range c.place.Columns() {
		w.add(math.Float64bits(column[0]), math.Float64bits(column[1]), math.Float64bits(column[2]))
	}
	for _, r := range c.runs {
		w.add(uint64(r.end), r.traits())
	}
}

func (w *workbench) add(words ...uint64) {
	bytes := w.bytes
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint64(bytes, word)
	}
	w.bytes = bytes
}

func pair(low, high float32) uint64 {
	return uint64(math.Float32bits(low)) | uint64(math.Float32bits(high))<<32
}

func bit(isSet bool) uint64 {
	if isSet {
		return 1
	}
	return 0
}

func (r *run) traits() uint64 { return uint64(r.area)<<1 | bit(r.twoSided) }

func (s *surface) hash() xxh3.Uint128 {
	h := xxh3.New()
	_ = meshbytes.Write(h, s.vertices, s.triangles) // a hash takes every write
	return h.Sum128()
}
