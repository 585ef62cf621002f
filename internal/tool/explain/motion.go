package explain

import (
	"fmt"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// MotionFacts describes the clips, the curve and the hitboxes of an entity of a level, as pairs of a label and text.
func MotionFacts(s *sceneconfig.Scene, e *sceneconfig.Entity) (facts [][2]string) {
	if e.BodyType() == sceneconfig.Kinematic {
		pivot := s.Rig.PivotOf(e.ID)
		for _, clip := range look.ClipsMoving(s.Rig, pivot) {
			facts = append(facts, [2]string{"clip", describeClip(s.Rig, clip, pivot)})
		}
	}
	if e.Curve != nil {
		facts = append(facts, [2]string{"curve", Curve(e.Curve)})
	}
	skeleton := s.SkeletonOf(e)
	if skeleton == nil {
		return facts
	}
	for i := range skeleton.Hitboxes {
		hitbox := &skeleton.Hitboxes[i]
		facts = append(facts, [2]string{"hitbox", hitbox.Name + ": " + Hitbox(skeleton, hitbox)})
	}
	for i := range skeleton.Clips {
		clip := &skeleton.Clips[i]
		facts = append(facts, [2]string{"clip", clip.Name + ": " + SkeletonClip(clip)})
	}
	return facts
}

// describeClip takes a clip that has only the tracks of a pivot and of those above it.
func describeClip(rig *sceneconfig.Rig, clip *sceneconfig.Clip, pivot sceneconfig.Index) string {
	words := []string{fmt.Sprintf("%s: %.6g s", clip.Name, clip.Duration)}
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		subject := string(track.Property)
		if track.Pivot != pivot {
			subject += " of " + rig.Pivots[track.Pivot].Name
		}
		words = append(words, subject+" in "+Keys(track))
	}
	return strings.Join(words, ", ")
}

// Keys counts those of a track.
func Keys(t *sceneconfig.Track) string {
	return text.Count(len(t.Times), string(t.Interpolation)+" key")
}

// SkeletonClip describes a clip of a skeleton.
func SkeletonClip(clip *sceneconfig.Clip) string {
	bones, keys := map[sceneconfig.Index]bool{}, 0
	for _, track := range clip.Tracks {
		bones[track.Pivot] = true
		keys += len(track.Times)
	}
	return fmt.Sprintf("%.6g s, moves %s with %s",
		clip.Duration, text.Count(len(bones), "bone"), text.Count(keys, "key"))
}

// Curve describes a curve.
func Curve(c *sceneconfig.Curve) string {
	ends := "open"
	if c.Closed {
		ends = "closed"
	}
	return fmt.Sprintf("%s, %d points, %.4g m", ends, len(c.Points), c.Route(sceneconfig.Origin()).Length())
}

// Hitbox describes one of a skeleton's hitboxes, without its name.
func Hitbox(skeleton *sceneconfig.Rig, h *sceneconfig.Hitbox) string {
	words := measures(shapes.Named(h.Type), shapes.Lengths{Size: h.Size, Radius: h.Radius, Height: h.Height})
	if bone := skeleton.Pivots[h.Bone].Name; bone != h.Name {
		words = append(words, "on "+bone)
	}
	if h.Group != "" {
		words = append(words, "in the group "+h.Group)
	}
	return strings.Join(words, ", ")
}

// SpawnAt returns the player spawn that the node with a path stands for, or nil.
func SpawnAt(s *sceneconfig.Scene, path string) *sceneconfig.PlayerSpawn {
	for i := range s.PlayerSpawns {
		if s.PlayerSpawns[i].Path == path {
			return &s.PlayerSpawns[i]
		}
	}
	return nil
}

// SpawnRole says what a player spawn does.
func SpawnRole(s *sceneconfig.Scene, spawn *sceneconfig.PlayerSpawn) string {
	prefab := s.PrefabByID(spawn.Prefab)
	if prefab == nil { // it has an error
		return "spawn point"
	}
	return "spawn point of the prefab " + prefab.Name
}
