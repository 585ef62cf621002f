package bake

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/store/cache"
)

// key names the tile at hand by its triangles, and not by their colliders. When a piece of joined
// scenery or a corner of a terrain changes, the rest of that collider's tiles then stay as they are.
func (w *workbench) key(settings voxel.Settings) cache.Key {
	data := w.bytes[:0]
	for i := range w.input.Triangles {
		t := &w.input.Triangles[i]
		for _, corner := range &t.Corners {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(corner[0]))
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(corner[1]))
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(corner[2]))
		}
		traits := uint32(t.Solid)<<9 | uint32(t.Area)
		if t.TwoSided {
			traits |= 1 << 8
		}
		data = binary.LittleEndian.AppendUint32(data, traits)
	}
	w.bytes = data
	settings.Name = "" // agents of one size share their tiles
	in := &w.input
	return sha256.Sum256(fmt.Append(nil, "navigation", voxel.Version, settings, in.X, in.Z, xxh3.Hash128(data), in.Volumes))
}
