// Package ids gives entities IDs that survive edits to their scene.
//
// Parse reads a lock, Match finds the node that each of its records now stands
// for, Bind says what the sidecar's paths were written for, and Assign gives the
// IDs and the next lock. The package does no I/O.
// docs/ids.md has the rules and the lock's format.
package ids

import (
	"strings"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/geom/vec"
)

// MaxID is the largest ID. The smallest is 1.
const MaxID = 1<<31 - 1

// Node is a node of the scene, whether or not it is an entity.
type Node struct {
	Path       string      // unique in the scene
	Parent     int32       // an index, lower than this node's; -1 for none
	Pose, Mesh uint32      // fingerprints; a Mesh of 0 is none
	Fixed      uint32      // the ID that the scene file itself demands, or 0
	UID        uint64      // from HashUID
	World      *vec.Affine // what Pose is the fingerprint of
	// Positional says that the path depends on order: it is #3, Name#2 or Name[4],
	// or the first of repeated names, or lies below such a node.
	Positional bool
}

func hashID(text string) uint32 { return uint32(xxh3.HashString(text)%MaxID) + 1 }

// splitPath cuts a path at its last slash that is not escaped. A root has the parent "".
func splitPath(path string) (parent, last string) {
	for end := len(path); ; {
		slash := strings.LastIndexByte(path[:end], '/')
		if slash < 0 {
			return "", path
		}
		end = len(strings.TrimRight(path[:slash], `\`))
		isEscaped := (slash-end)%2 == 1
		if !isEscaped {
			return path[:slash], path[slash+1:]
		}
	}
}

func parentPath(path string) string {
	parent, _ := splitPath(path)
	return parent
}

// baseName returns the last name of a path, without what order has added to it.
func baseName(path string, positional bool) string {
	_, name := splitPath(path)
	if positional {
		name = trimNumber(trimNumber(name, "[", "]"), "#", "")
	}
	return name
}

func trimNumber(name, before, after string) string {
	inner, closed := strings.CutSuffix(name, after)
	head := strings.TrimRight(inner, "0123456789")
	if base, opened := strings.CutSuffix(head, before); closed && opened && head != inner {
		return base
	}
	return name
}

// sortByID sorts values that have an ID in their upper half by that ID, stably and in linear time.
func sortByID(values []uint64) []uint64 {
	const digitBits, digits = 11, 3
	const mask = 1<<digitBits - 1
	var starts [digits][mask + 1]int32
	for _, v := range values {
		starts[0][v>>32&mask]++
		starts[1][v>>(32+digitBits)&mask]++
		starts[2][v>>(32+2*digitBits)]++
	}
	spare := make([]uint64, len(values))
	for d := range digits {
		next := &starts[d]
		shift := uint(32 + d*digitBits)
		sum := int32(0)
		for i, n := range next {
			next[i] = sum
			sum += n
		}
		for _, v := range values {
			digit := v >> shift & mask
			spare[next[digit]] = v
			next[digit]++
		}
		values, spare = spare, values
	}
	return values
}

func pack(id uint32, index int) uint64 { return uint64(id)<<32 | uint64(index) }

func unpack(v uint64) (id uint32, index int32) { return uint32(v >> 32), int32(uint32(v)) }
