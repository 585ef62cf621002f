package sceneconfig

import "slices"

// Rig is what a set of clips moves: a tree of pivots without scale. The pivots of a level's or
// a prefab's rig place its entities. Those of a skeleton are bones, and carry hitboxes.
// A Poser works out where they all are.
type Rig struct {
	Pivots   []Pivot  `json:"pivots" format:"lines"`                // parents come before their children
	Hitboxes []Hitbox `json:"hitboxes" default:"[]" format:"lines"` // only a skeleton has them
	Clips    []Clip   `json:"clips" default:"[]" format:"lines"`    // in the order of their names
}

// Pivot is a frame that a track can move, with all the pivots below it.
type Pivot struct {
	Name   string `json:"name"`                            // of its node
	Parent Index  `json:"parent" default:"-1" range:"0.."` // an earlier pivot, or None
	// Entity is the ID of the entity whose pose this is, or 0 for a group or a bone.
	Entity uint32 `json:"entity" default:"0"`
	// The pose at rest, in the parent's space. Without a parent, that is the space of the
	// level, of the prefab, or of the entity that has the skeleton.
	Position [3]float32 `json:"position" default:"[0,0,0]"`
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
}

// Hitbox is a shape on a bone. It answers rays, and pushes nothing.
type Hitbox struct {
	Name  string `json:"name"`
	Group string `json:"group" default:""`                   // a designer's label, such as "limb"
	Bone  Index  `json:"bone" range:"0.." format:"required"` // one of the skeleton's pivots

	Type   ShapeType  `json:"type" words:"hitbox" format:"required"` // Capsule, Box or Sphere; see Shape
	Size   [3]float32 `json:"size" default:"[0,0,0]" range:"0.."`
	Radius float32    `json:"radius" default:"0" range:"0.."`
	Height float32    `json:"height" default:"0" range:"0.."`

	Position [3]float32 `json:"position" default:"[0,0,0]"` // in the bone's space
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
	Filter   Index      `json:"filter" default:"-1" index:"filters"`     // None for the room's
	Material Index      `json:"material" default:"-1" index:"materials"` // likewise
}

// Shape returns the hitbox's shape.
func (h *Hitbox) Shape() Shape {
	return Shape{Type: h.Type, Size: h.Size, Radius: h.Radius, Height: h.Height, Mesh: None}
}

// Clip is a glTF animation, as far as it moves the pivots of one rig.
type Clip struct {
	Name string `json:"name" format:"required"`
	// Duration is that of the whole animation in seconds, so that a client's loop keeps in step.
	Duration float32 `json:"duration" range:"0.."`
	Tracks   []Track `json:"tracks" default:"[]" format:"lines"`
}

// TrackProperty is the part of a pivot's pose that a Track sets.
type TrackProperty string

// The properties of a pivot.
const (
	PositionTrack TrackProperty = "position"
	RotationTrack TrackProperty = "rotation"
)

// Interpolation says how a Track gets from one key to the next. The three are those of glTF.
type Interpolation string

// The interpolations.
const (
	Step   Interpolation = "step"
	Linear Interpolation = "linear" // rotations take the shorter arc, at an even speed
	Cubic  Interpolation = "cubic"
)

// Track replaces the position or the rotation of a pivot. Before its first key and
// after its last, it holds their values.
type Track struct {
	Pivot         Index         `json:"pivot" range:"0.." format:"required"`
	Property      TrackProperty `json:"property" words:"track" format:"required"`
	Interpolation Interpolation `json:"interpolation" default:"linear" words:"interpolation"`
	Times         []float32     `json:"times" format:"required"` // seconds, rising
	// Values has three or four numbers for each key. A cubic key has three times as many:
	// the slope that it arrives with, the value, and the slope that it leaves with.
	Values []float32 `json:"values" format:"required"`
}

// Clip returns the clip with a name, or nil. The rig may be nil.
func (r *Rig) Clip(name string) *Clip {
	if r == nil {
		return nil
	}
	for i := range r.Clips {
		if r.Clips[i].Name == name {
			return &r.Clips[i]
		}
	}
	return nil
}

// PivotOf returns the pivot of the entity with an ID, or None. The rig may be nil.
// It searches, so keep the result.
func (r *Rig) PivotOf(entity uint32) Index {
	if r == nil || entity == 0 {
		return None
	}
	return Index(slices.IndexFunc(r.Pivots, func(p Pivot) bool { return p.Entity == entity }))
}

// SkeletonOf returns the skeleton that carries an entity's hitboxes, or nil.
func (s *Scene) SkeletonOf(e *Entity) *Rig {
	if e.Skeleton == nil {
		return nil
	}
	return &s.Skeletons[*e.Skeleton]
}
