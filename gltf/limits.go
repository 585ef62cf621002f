package gltf

import "fmt"

// Limits, set well above real use, that keep a hostile file from exhausting memory.
// docs/limits.md states them.
const (
	maxErrors     = 50
	maxJSONBytes  = 1 << 30
	maxURIBytes   = 4096
	maxInfluences = 8          // sets of four joints
	maxNodes      = 10_000_000 // instances included
	maxTriangles  = 50_000_000 // in one mesh
	maxLineEnds   = 2_000_000  // in one mesh
	maxUnbacked   = 1 << 22    // elements of an accessor that has no bytes behind it
)

// Compression and sharing let a few bytes stand for any amount of data. So each
// total has a free allowance, and beyond it must be in proportion to the file's size.
const (
	freeTriangles    = 4_000_000
	trianglesPerByte = 4
	freeDecodedBytes = 256 << 20
	decodedPerByte   = 64
	freeInstances    = 250_000
	bytesPerInstance = 4
)

const hintSplit = "split the scene into several files"

func (f *File) triangleLimit() int64 { return freeTriangles + trianglesPerByte*f.size }

// checkTotal refuses a file whose meshes are together out of proportion to its
// size. It goes by the JSON alone, so the answer does not depend on what is read first.
func (f *File) checkTotal() error {
	costs := make([]int64, len(f.Meshes))
	var total int64
	for i, m := range f.Meshes {
		for _, prim := range m.primitives {
			if prim.draco != nil || f.plausible(prim.position) && f.plausible(prim.indices) {
				costs[i] += f.triangleCount(prim)
			}
			if prim.draco != nil && prim.position >= 0 { // its points need no bytes either
				costs[i] += max(f.accessors[prim.position].count/3-f.triangleCount(prim), 0)
			}
		}
		total += costs[i]
	}
	for _, mesh := range f.variants {
		total += costs[mesh]
	}
	if limit := f.triangleLimit(); total > limit {
		return f.errorf(codeTooLarge, "/meshes", "let nodes share one mesh instead of copies of it, or "+hintSplit,
			"the meshes have %d triangles, and the limit for a file of %d bytes is %d", total, f.size, limit)
	}
	return nil
}

// plausible is false for an accessor that cannot fit its view, which gets an error of its own.
func (f *File) plausible(index int32) bool {
	if index < 0 {
		return true
	}
	a := &f.accessors[index]
	return a.view < 0 || int(a.view) < len(f.views) && a.count <= f.views[a.view].length
}

// hasAccessors reports whether each index is -1 or an accessor, and records an error if not.
func (p *parser) hasAccessors(pointer string, indexes ...int32) bool {
	for _, index := range indexes {
		if int(index) >= len(p.f.accessors) {
			p.add(p.f.outOfRange(pointer, "accessor", index, len(p.f.accessors)))
			return false
		}
	}
	return true
}

func accessorPointer(index int32) string { return fmt.Sprintf("/accessors/%d", index) }

func viewPointer(index int32) string { return fmt.Sprintf("/bufferViews/%d", index) }
