// Package hitbox fits a capsule, a box or a sphere to each bone of a skinned mesh.
//
// It spreads points evenly over the triangles, and gives each to the bone that moves it most.
// Bones with little skin hand their points to a parent. Each shape is then the one with the
// smallest outline for how far it leaves its points outside, and takes in those of other bones.
package hitbox

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// Kind is a type of shape, or a set of them.
type Kind uint8

// The kinds.
const (
	Capsule Kind = 1 << iota
	Box
	Sphere
	AnyKind = Capsule | Box | Sphere
)

// None is the index of no bone.
const None = -1

// Bone is a joint of a skin, at rest.
type Bone struct {
	Parent   int // an earlier bone, or None
	Position vec.V3
	Rotation vec.Quat
	Kinds    Kind // those to choose from; 0 for no shape
	Keep     bool // it is not folded, however small it is
}

// Weight is how much a bone moves a vertex.
type Weight struct {
	Bone  int32
	Share float32
}

// Skin is triangles in the same space as their bones. The vertices are finite.
type Skin struct {
	Bones     []Bone
	Vertices  []vec.V3
	Weights   [][]Weight // by vertex
	Triangles [][3]uint32
}

// Hitbox is the shape of one bone and of those that are folded into it, in the skin's space.
type Hitbox struct {
	Bone int
	Shape
}

// minSizeShare gives the usual minSize from a skin's longest side. On a person of 1.8 m it
// is 15 cm, which is more than a finger or the toes, and less than a hand.
const minSizeShare = 1.0 / 12

// Fit returns the hitboxes in the order of their bones. A bone whose part of the skin is
// shorter than minSize is folded into its parent; 0 asks for a share of the skin's size.
func Fit(skin *Skin, minSize float64, workers *parallel.Workers) []Hitbox {
	parts := skin.parts()
	size := boundsOf(parts...).size()
	if minSize == 0 {
		minSize = size * minSizeShare
	}
	fold(skin.Bones, parts, minSize)

	var hitboxes []Hitbox
	for i, bone := range skin.Bones {
		if len(parts[i]) > 0 && bone.Kinds != 0 {
			hitboxes = append(hitboxes, Hitbox{Bone: i})
		}
	}
	sparse := sparsePoints(parts)
	workers.Each(len(hitboxes), func(i int) {
		h := &hitboxes[i]
		bone := &skin.Bones[h.Bone]
		h.Shape = snuggest(parts[h.Bone], neighboursOf(h.Bone, parts[h.Bone], sparse), bone.Rotation, bone.Kinds, size)
	})
	return hitboxes
}
