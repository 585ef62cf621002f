package assemble

import (
	"slices"

	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// rig returns a scene's rig with the IDs of its entities, or nil.
func rig(scene *Scene) *sceneconfig.Rig {
	if scene.Motion.Rig == nil {
		return nil
	}
	out := *scene.Motion.Rig
	out.Pivots = slices.Clone(out.Pivots)
	for i, e := range scene.Motion.PivotEntities {
		if e != graph.None {
			out.Pivots[i].Entity = scene.Identity.IDs[e]
		}
	}
	return &out
}

// mirroredRig returns a copy. The rig may be nil.
func mirroredRig(rig *sceneconfig.Rig) *sceneconfig.Rig {
	if rig == nil {
		return nil
	}
	out := &sceneconfig.Rig{
		Pivots:   slices.Clone(rig.Pivots),
		Hitboxes: slices.Clone(rig.Hitboxes),
		Clips:    slices.Clone(rig.Clips),
	}
	for i := range out.Pivots {
		mirrorPose(&out.Pivots[i].Position, &out.Pivots[i].Rotation)
	}
	for i := range out.Hitboxes {
		mirrorPose(&out.Hitboxes[i].Position, &out.Hitboxes[i].Rotation)
	}
	for i := range out.Clips {
		clip := &out.Clips[i]
		clip.Tracks = slices.Clone(clip.Tracks)
		for k := range clip.Tracks {
			mirrorTrack(&clip.Tracks[k])
		}
	}
	return out
}

// mirrorTrack mirrors slopes as it does values.
func mirrorTrack(t *sceneconfig.Track) {
	t.Values = slices.Clone(t.Values)
	if t.Property == sceneconfig.RotationTrack {
		for rotation := range slices.Chunk(t.Values, 4) {
			mirrorRotation(rotation)
		}
		return
	}
	for position := range slices.Chunk(t.Values, 3) {
		mirrorPoint((*[3]float32)(position))
	}
}
