package hitbox

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// fold moves the points of small bones and of twist bones to the nearest bone above that has skin.
// It works from the tips inward, so a long chain of small bones, such as a tail, gets a shape
// wherever enough has gathered.
func fold(bones []Bone, parts [][]vec.V3, minSize float64) {
	hosts := make([]int, len(bones))
	children := make([][]int, len(bones))
	boxes := make([]bounds, len(bones))
	for i, bone := range bones {
		boxes[i] = boundsOf(parts[i])
		hosts[i] = bone.Parent
		if bone.Parent == None {
			continue
		}
		children[bone.Parent] = append(children[bone.Parent], i)
		if len(parts[bone.Parent]) == 0 && !bones[bone.Parent].Keep {
			hosts[i] = hosts[bone.Parent]
		}
	}
	for i, bone := range slices.Backward(bones) {
		host := hosts[i]
		if bone.Keep || host == None || len(parts[i]) == 0 {
			continue
		}
		// A hand that hangs from the root, as in a rig for inverse kinematics, is not part of the hips.
		touches := len(parts[host]) == 0 || boxes[i].gap(boxes[host]) < minSize/2
		isSmall := lengthOf(parts[i], bone.Rotation) < minSize
		if touches && (isSmall || isTwist(bones, children, i)) {
			parts[host] = append(parts[host], parts[i]...)
			parts[i] = nil
		}
	}
}

// lengthOf returns the longest side of the box around some points, along a bone's axes.
func lengthOf(points []vec.V3, axes vec.Quat) float64 {
	return boundsAlong(points, axes).size()
}

// isTwist reports whether a bone only spreads the twist of its parent: it ends its chain,
// and lies part of the way from its parent to the next joint of the limb.
func isTwist(bones []Bone, children [][]int, i int) bool {
	const mostSiblings = 8 // a limb has few, and many would take quadratic time
	parent := bones[i].Parent
	if len(children[i]) > 0 || len(children[parent]) > mostSiblings {
		return false
	}
	offset := bones[i].Position.Sub(bones[parent].Position)
	return slices.ContainsFunc(children[parent], func(next int) bool {
		limb := bones[next].Position.Sub(bones[parent].Position)
		lengthSq := limb.Dot(limb)
		along := offset.Dot(limb) / lengthSq
		aside := offset.Cross(limb).Len() / lengthSq
		return len(children[next]) > 0 && along > 0.05 && along < 0.95 && aside < 0.02
	})
}
