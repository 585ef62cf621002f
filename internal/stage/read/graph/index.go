package graph

import (
	"hash/maphash"
	"math/bits"
)

// pathIndex finds a node by its path. It is a hash table with linear probing, a
// fifth of a map's size, so that a large level's stays in the processor's cache.
type pathIndex struct {
	slots []pathSlot // a power of two, and at most half used
	used  int
}

type pathSlot struct {
	hash uint32 // never 0, which marks a free slot
	node int32
}

var pathSeed = maphash.MakeSeed()

func newPathIndex(paths int) pathIndex {
	return pathIndex{slots: make([]pathSlot, 2<<bits.Len(uint(paths)))}
}

func hashPath(path string) uint32 { return uint32(maphash.String(pathSeed, path)) | 1<<31 }

// find returns the slot of a path, which is free if no node has it.
func (x *pathIndex) find(nodes []Node, path string, hash uint32) *pathSlot {
	mask := uint32(len(x.slots) - 1)
	for i := hash; ; i++ {
		if s := &x.slots[i&mask]; s.hash == 0 || s.hash == hash && nodes[s.node].Path == path {
			return s
		}
	}
}

// claim gives a path to a node, unless another has it. It returns the one that does.
func (x *pathIndex) claim(nodes []Node, path string, node int32) int32 {
	hash := hashPath(path)
	s := x.find(nodes, path, hash)
	if s.hash != 0 {
		return s.node
	}
	*s = pathSlot{hash, node}
	x.used++
	if 2*x.used > len(x.slots) {
		x.grow()
	}
	return node
}

func (x *pathIndex) grow() {
	old := x.slots
	x.slots = make([]pathSlot, 2*len(old))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		for i := s.hash; s.hash != 0; i++ {
			if x.slots[i&mask].hash == 0 {
				x.slots[i&mask] = s
				break
			}
		}
	}
}
