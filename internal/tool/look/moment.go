package look

import (
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Moment is a time in some clips. The zero Moment is the scene at rest.
type Moment struct {
	Clips   []string // where two move one thing, the first wins
	Seconds float64
}

// ClipNames returns the names of the clips that move a level's entities or their hitboxes, sorted.
func ClipNames(s *sceneconfig.Scene) (names []string) {
	rigs := map[*sceneconfig.Rig]bool{s.Rig: true}
	for i := range s.Entities {
		rigs[s.SkeletonOf(&s.Entities[i])] = true
	}
	delete(rigs, nil)
	for rig := range rigs {
		for _, clip := range rig.Clips {
			names = append(names, clip.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m Moment) poser(rig *sceneconfig.Rig) *sceneconfig.Poser {
	poser := sceneconfig.NewPoser(rig)
	for _, name := range slices.Backward(m.Clips) {
		if clip := rig.Clip(name); clip != nil {
			poser.Sample(clip, m.Seconds)
		}
	}
	return poser
}

// Entities returns copies of a level's entities, with the poses that they have at the moment.
func (m Moment) Entities(s *sceneconfig.Scene) []sceneconfig.Entity {
	entities := slices.Clone(s.Entities)
	if s.Rig == nil || m.Clips == nil {
		return entities
	}
	poses := map[uint32]sceneconfig.Pose{}
	for i, pose := range m.poser(s.Rig).Pivots(sceneconfig.Origin()) {
		poses[s.Rig.Pivots[i].Entity] = pose
	}
	for i := range entities {
		if pose, isMoved := poses[entities[i].ID]; isMoved {
			entities[i].Position = vec.From64(pose.Position).To32()
			entities[i].Rotation = vec.QuatFrom64(pose.Rotation).To32()
		}
	}
	return entities
}

// Placed is a surface, and the map from there to the world.
type Placed struct {
	Patch
	Transform vec.Affine
}

// Hitboxes returns those of an entity at the moment.
func (m Moment) Hitboxes(s *sceneconfig.Scene, e *sceneconfig.Entity) (out []Placed) {
	skeleton := s.SkeletonOf(e)
	if skeleton == nil {
		return nil
	}
	for i, pose := range m.poser(skeleton).Hitboxes(e.Pose()) {
		vertices, triangles := Primitive(new(skeleton.Hitboxes[i].Shape()))
		out = append(out, Placed{Patch{Vertices: vertices, Triangles: triangles}, asTransform(pose)})
	}
	return out
}

func asTransform(pose sceneconfig.Pose) vec.Affine {
	return vec.TRS(vec.From64(pose.Position), vec.QuatFrom64(pose.Rotation), vec.One)
}
