package resolve

import (
	"cmp"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// withTypeLimits returns the limits that joint.type is short for, and then those of joint.limits.
func withTypeLimits(settings keys.Set, listed []sceneconfig.Limit) []sceneconfig.Limit {
	kind := settings.Get(keys.JointType)
	if kind == nil {
		return listed
	}
	// An extension's limits describe a whole joint, so a type on top of them replaces them.
	if limits := settings.Get(keys.JointLimits); limits != nil && limits.Imported() && kind.Outranks(limits) {
		listed = nil
	}
	linear, angular := []int{0, 1, 2}, []int{0, 1, 2}
	// The default axes are those of Blender's constraints: its Z, which is up, and its X.
	switch settings.Word(keys.JointType) {
	case "hinge":
		angular = otherAxes(settings, "y")
	case "slider":
		linear = otherAxes(settings, "x")
	case "ball":
		angular = nil
	}
	locked := []sceneconfig.Limit{{LinearAxes: linear, Max: new(float32)}}
	if angular != nil {
		locked = append(locked, sceneconfig.Limit{AngularAxes: angular, Max: new(float32)})
	}
	return append(locked, listed...)
}

// otherAxes returns the two axes that are not the joint's.
func otherAxes(settings keys.Set, byDefault string) []int {
	free := strings.Index("xyz", cmp.Or(settings.Word(keys.JointAxis), byDefault))
	return slices.Delete([]int{0, 1, 2}, free, free+1)
}
