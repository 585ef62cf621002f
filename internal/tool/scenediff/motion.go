package scenediff

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"ksbuild/internal/tool/explain"
	"ksbuild/sceneconfig"
)

// withHash adds what tells a value from others that have the same summary.
func withHash(summary string, values ...any) label {
	return label(fmt.Sprintf("%s, hash %.8x", summary, sha256.Sum256(fmt.Append(nil, values...))))
}

func describeCurve(c *sceneconfig.Curve) label { return withHash(explain.Curve(c), c.Points) }

// describeSkeleton returns a text for each hitbox and each clip.
func (s *side) describeSkeleton(skeleton *sceneconfig.Rig) map[string]label {
	texts, names := map[string]label{}, unique{}
	rest := sceneconfig.NewPoser(skeleton).Hitboxes(sceneconfig.Origin())
	for i := range skeleton.Hitboxes {
		hitbox := &skeleton.Hitboxes[i]
		key := "hitboxes." + names.next(hitbox.Name)
		texts[key] = withHash(explain.Hitbox(skeleton, hitbox), hitbox.Shape(), rest[i])
		if hitbox.Filter != sceneconfig.None {
			texts[key+".filter"] = label(s.Filters[hitbox.Filter].Name)
		}
		if hitbox.Material != sceneconfig.None {
			texts[key+".material"] = label(s.Materials[hitbox.Material].Name)
		}
	}
	for i := range skeleton.Clips {
		clip := &skeleton.Clips[i]
		var tracks []any
		for _, t := range clip.Tracks {
			tracks = append(tracks, skeleton.Pivots[t.Pivot].Name, t.Property, t.Interpolation, t.Times, t.Values)
		}
		texts["clips."+clip.Name] = withHash(explain.SkeletonClip(clip), tracks...)
	}
	return texts
}

// moving is the entities of a level or of a prefab, and their rig, which may be nil.
type moving struct {
	entities []sceneconfig.Entity
	rig      *sceneconfig.Rig
}

func (m moving) clips() []sceneconfig.Clip {
	if m.rig == nil {
		return nil
	}
	return m.rig.Clips
}

// clips compares what each clip does. An entity goes by its newer path, so that a rename changes no clip.
func (d *differ) clips(prefab string, before, after moving) {
	if before.rig == nil && after.rig == nil {
		return
	}
	paths, isSolid := map[uint32]string{}, map[uint32]bool{}
	for i := range before.entities {
		e := &before.entities[i]
		paths[e.ID], isSolid[e.ID] = e.Path, len(d.before.solids(e)) > 0
	}
	for i := range after.entities {
		paths[after.entities[i].ID] = after.entities[i].Path
	}
	rigs := map[*side]*sceneconfig.Rig{d.before: before.rig, d.after: after.rig}
	table[sceneconfig.Clip]{
		kind: "clip", prefab: prefab, known: true,
		name:     func(clip *sceneconfig.Clip) string { return clip.Name },
		describe: func(s *side, clip *sceneconfig.Clip) fields { return describeClip(rigs[s], clip, paths) },
		check: func(c *Change, was, _ *sceneconfig.Clip) {
			if c.Values != nil && movesAny(before.rig, was, isSolid) {
				c.collides("it moves something solid")
			}
		},
	}.compare(d, before.clips(), after.clips())
}

func describeClip(rig *sceneconfig.Rig, clip *sceneconfig.Clip, paths map[uint32]string) fields {
	f, keys := fields{"duration": fmt.Sprint(clip.Duration)}, unique{}
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		subject := rig.Pivots[track.Pivot].Name
		if id := rig.Pivots[track.Pivot].Entity; id != 0 {
			subject = paths[id]
		}
		key := keys.next(strings.TrimPrefix(subject+"."+string(track.Property), "."))
		f[key] = string(withHash(explain.Keys(track), track.Times, track.Values))
	}
	return f
}

// movesAny reports whether a clip moves one of a set of entities.
func movesAny(rig *sceneconfig.Rig, clip *sceneconfig.Clip, entities map[uint32]bool) bool {
	isMoved := make([]bool, len(rig.Pivots))
	for _, track := range clip.Tracks {
		isMoved[track.Pivot] = true
	}
	for i, pivot := range rig.Pivots {
		isMoved[i] = isMoved[i] || pivot.Parent != sceneconfig.None && isMoved[pivot.Parent]
		if isMoved[i] && entities[pivot.Entity] {
			return true
		}
	}
	return false
}
