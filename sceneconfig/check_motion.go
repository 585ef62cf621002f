package sceneconfig

import (
	"fmt"
	"slices"

	"ksbuild/internal/format"
	"ksbuild/internal/geom/shapes"
)

// checkMotion verifies the curves and the rig of the level and then of each prefab, and last the skeletons.
func (s *Scene) checkMotion() error {
	if err := checkMoving("", s.Entities, s.Rig); err != nil {
		return err
	}
	for i := range s.Prefabs {
		if err := checkMoving(fmt.Sprint("/prefabs/", i), s.Prefabs[i].Entities, s.Prefabs[i].Rig); err != nil {
			return err
		}
	}
	for i := range s.Skeletons {
		if err := s.Skeletons[i].check(fmt.Sprint("/skeletons/", i), nil); err != nil {
			return err
		}
	}
	return nil
}

func checkMoving(pointer string, entities []Entity, rig *Rig) error {
	for i := range entities {
		if curve := entities[i].Curve; curve != nil && len(curve.Points) < 2 {
			at := fmt.Sprintf("%s/entities/%d/curve/points/%d", pointer, i, len(curve.Points))
			return faultAt(format.Missing, at, "is missing; a curve has two points or more")
		}
	}
	if rig == nil {
		return nil
	}
	return rig.check(pointer+"/rig", entities)
}

// check verifies a rig, which is at pointer. entities are those that its pivots may name.
func (r *Rig) check(pointer string, entities []Entity) error {
	placed := map[uint32]bool{}
	for i, pivot := range r.Pivots {
		at := func(key string) string { return fmt.Sprintf("%s/pivots/%d/%s", pointer, i, key) }
		switch {
		case int(pivot.Parent) >= i:
			return faultAt(format.BadIndex, at("parent"), "is %d, which is not an earlier pivot", pivot.Parent)
		case pivot.Entity == 0:
		case find(entities, pivot.Entity) == nil:
			return dangling(at("entity"), pivot.Entity)
		case placed[pivot.Entity]:
			return faultAt(format.BadID, at("entity"), "is %d, which is repeated", pivot.Entity)
		}
		placed[pivot.Entity] = true
	}
	for i := range r.Hitboxes {
		if err := r.Hitboxes[i].check(fmt.Sprint(pointer, "/hitboxes/", i), len(r.Pivots)); err != nil {
			return err
		}
	}
	for i, clip := range r.Clips {
		for k := range clip.Tracks {
			if err := clip.Tracks[k].check(fmt.Sprint(pointer, "/clips/", i, "/tracks/", k), len(r.Pivots)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *Hitbox) check(pointer string, pivots int) error {
	if int(h.Bone) >= pivots {
		return faultAt(format.BadIndex, pointer+"/bone", "is %d, and there is no such pivot", h.Bone)
	}
	for _, measure := range shapes.Named(h.Type).Measures(shapes.Lengths{Size: h.Size, Radius: h.Radius, Height: h.Height}) {
		if slices.Contains(measure.Values, 0) {
			return faultAt(format.Missing, pointer+"/"+measure.Key, "is missing or zero")
		}
	}
	return nil
}

func (t *Track) check(pointer string, pivots int) error {
	if int(t.Pivot) >= pivots {
		return faultAt(format.BadIndex, pointer+"/pivot", "is %d, and there is no such pivot", t.Pivot)
	}
	if len(t.Times) == 0 {
		return faultAt(format.Missing, pointer+"/times/0", "is missing; a track has one key or more")
	}
	for i := 1; i < len(t.Times); i++ {
		if t.Times[i] <= t.Times[i-1] {
			return faultAt(format.OutOfRange, fmt.Sprint(pointer, "/times/", i), "is not later than the time before it")
		}
	}
	if want := len(t.Times) * t.numbersPerKey(); len(t.Values) != want {
		return faultAt(format.WrongType, pointer+"/values", "has %d numbers, and its times need %d", len(t.Values), want)
	}
	return nil
}
