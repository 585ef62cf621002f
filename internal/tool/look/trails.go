package look

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// ClipsMoving returns the clips of a rig that move a pivot, with only its tracks
// and those of the pivots above it. The pivot may be None.
func ClipsMoving(rig *sceneconfig.Rig, pivot sceneconfig.Index) (clips []*sceneconfig.Clip) {
	if pivot == sceneconfig.None {
		return nil
	}
	chain := chainTo(rig, pivot)
	for _, clip := range rig.Clips {
		var tracks []sceneconfig.Track
		for _, track := range clip.Tracks {
			if slices.Contains(chain, track.Pivot) {
				tracks = append(tracks, track)
			}
		}
		if tracks != nil {
			clips = append(clips, &sceneconfig.Clip{Name: clip.Name, Duration: clip.Duration, Tracks: tracks})
		}
	}
	return clips
}

// chainTo returns the pivots from a root down to a pivot.
func chainTo(rig *sceneconfig.Rig, pivot sceneconfig.Index) (chain []sceneconfig.Index) {
	for ; pivot != sceneconfig.None; pivot = rig.Pivots[pivot].Parent {
		chain = append(chain, pivot)
	}
	slices.Reverse(chain)
	return chain
}

// branchTo returns the part of a rig that places a pivot, which is its last.
func branchTo(rig *sceneconfig.Rig, pivot sceneconfig.Index) *sceneconfig.Rig {
	branch, chain := &sceneconfig.Rig{}, chainTo(rig, pivot)
	for i, index := range chain {
		branch.Pivots = append(branch.Pivots, rig.Pivots[index])
		branch.Pivots[i].Parent = sceneconfig.Index(i - 1)
	}
	for _, clip := range ClipsMoving(rig, pivot) {
		for i, track := range clip.Tracks {
			clip.Tracks[i].Pivot = sceneconfig.Index(slices.Index(chain, track.Pivot))
		}
		branch.Clips = append(branch.Clips, *clip)
	}
	return branch
}

// Trails returns the way that each clip takes an entity of a level. It follows the middle
// of the first collider, since a door's own origin stays on its hinge.
func Trails(s *sceneconfig.Scene, e *sceneconfig.Entity) (lines []Line) {
	const steps = 96
	if e.BodyType() != sceneconfig.Kinematic {
		return nil
	}
	pivot := s.Rig.PivotOf(e.ID)
	if pivot == sceneconfig.None {
		return nil
	}
	branch, middle := branchTo(s.Rig, pivot), middleOf(s, e)
	for i := range branch.Clips {
		clip, poser, line := &branch.Clips[i], sceneconfig.NewPoser(branch), Line{Style: Trail}
		for step := range steps + 1 {
			poser.Sample(clip, float64(clip.Duration)*float64(step)/steps)
			pose := poser.Pivots(sceneconfig.Origin())[len(branch.Pivots)-1]
			line.Points = append(line.Points, vec.From64(pose.Apply(middle.To64())))
		}
		line.Points = slices.Compact(line.Points)
		lines = append(lines, line)
	}
	return lines
}

// middleOf returns the middle of an entity's first collider, in the entity's space.
func middleOf(s *sceneconfig.Scene, e *sceneconfig.Entity) vec.V3 {
	if len(e.Colliders) == 0 {
		return vec.V3{}
	}
	c := &e.Colliders[0]
	lo, hi := vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))
	vertices, _ := Triangles(s, c.Shape)
	for _, v := range vertices {
		lo, hi = lo.Min(vec.From32(v)), hi.Max(vec.From32(v))
	}
	return place(c).Apply(lo.Add(hi).Scale(0.5))
}
