package sceneconfig

import "ksbuild/internal/geom/vec"

// Pose is a position, and a rotation of length 1.
type Pose struct {
	Position [3]float64
	Rotation [4]float64
}

// Origin returns the pose that moves nothing.
func Origin() Pose { return Pose{Rotation: vec.NoRotation.To64()} }

// Pose returns the pose that the entity was published with.
func (e *Entity) Pose() Pose { return widen(&e.Position, &e.Rotation) }

func widen(position *[3]float32, rotation *[4]float32) Pose {
	return Pose{vec.From32(*position).To64(), vec.QuatFrom32(*rotation).To64()}
}

// Apply takes a point from the pose's space to the one around it.
func (p Pose) Apply(point [3]float64) [3]float64 {
	return vec.QuatFrom64(p.Rotation).Rotate(vec.From64(point)).Add(vec.From64(p.Position)).To64()
}

// setWithin sets p to a pose that is given in the space of outer.
func (p *Pose) setWithin(outer, local *Pose) {
	turn := vec.QuatFrom64(outer.Rotation)
	p.Position = turn.Rotate(vec.From64(local.Position)).Add(vec.From64(outer.Position)).To64()
	p.Rotation = turn.Mul(vec.QuatFrom64(local.Rotation)).To64()
}

// Poser works out where the pivots and the hitboxes of a rig are. Only NewPoser allocates.
// It is for one goroutine at a time; any number of posers may share a rig.
type Poser struct {
	rig      *Rig
	local    []Pose // by pivot, in its parent's space
	pivots   []Pose
	hitboxes []Pose
}

// NewPoser returns a poser with the rig at rest.
func NewPoser(rig *Rig) *Poser {
	p := &Poser{
		rig:      rig,
		local:    make([]Pose, len(rig.Pivots)),
		pivots:   make([]Pose, len(rig.Pivots)),
		hitboxes: make([]Pose, len(rig.Hitboxes)),
	}
	p.Reset()
	return p
}

// Reset puts the rig back at rest.
func (p *Poser) Reset() {
	for i := range p.local {
		pivot := &p.rig.Pivots[i]
		p.local[i] = widen(&pivot.Position, &pivot.Rotation)
	}
}

// Sample sets what one of the rig's clips moves to how it is at a time. The rest stays as it was,
// so several clips can move different parts. After its end a clip holds; see Clip.Loop.
func (p *Poser) Sample(clip *Clip, seconds float64) {
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		value, local := track.sample(seconds), &p.local[track.Pivot]
		if track.Property == RotationTrack {
			local.Rotation = value.To64()
		} else {
			local.Position = [3]float64{value.X, value.Y, value.Z}
		}
	}
}

// Set gives a pivot a pose in its parent's space, as a track does. Use it for an entity
// that physics or code moves: its pivot has no parent, and those below it follow.
func (p *Poser) Set(pivot Index, local Pose) { p.local[pivot] = local }

// Pivots returns the pose of each pivot. at is Origin() for a level's rig, the instance's pose for
// a prefab's, and the entity's for a skeleton. The list is overwritten by the poser's next call.
func (p *Poser) Pivots(at Pose) []Pose {
	for i := range p.pivots {
		outer := &at
		if parent := p.rig.Pivots[i].Parent; parent != None {
			outer = &p.pivots[parent]
		}
		p.pivots[i].setWithin(outer, &p.local[i])
	}
	return p.pivots
}

// Hitboxes returns the pose of each hitbox, for a skeleton whose entity is at a pose.
// The list is overwritten by the poser's next call.
func (p *Poser) Hitboxes(at Pose) []Pose {
	bones := p.Pivots(at)
	for i := range p.hitboxes {
		hitbox := &p.rig.Hitboxes[i]
		local := widen(&hitbox.Position, &hitbox.Rotation)
		p.hitboxes[i].setWithin(&bones[hitbox.Bone], &local)
	}
	return p.hitboxes
}
