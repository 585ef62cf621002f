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

// Pose returns the collider's pose in its entity's space.
func (c *Collider) Pose() Pose { return widen(&c.Position, &c.Rotation) }

func widen(position *[3]float32, rotation *[4]float32) Pose {
	return Pose{vec.From32(*position).To64(), vec.QuatFrom32(*rotation).To64()}
}

// Apply takes a point from the pose's space to the one around it.
func (p Pose) Apply(point [3]float64) [3]float64 {
	return vec.QuatFrom64(p.Rotation).Rotate(vec.From64(point)).Add(vec.From64(p.Position)).To64()
}

// setWithin sets p, which is neither of the others, to a pose that is given in the space of outer.
// It is vec's Rotate and Mul written out: posing spends much of its time on calling them and copying arrays.
func (p *Pose) setWithin(outer, local *Pose) {
	x, y, z, w := outer.Rotation[0], outer.Rotation[1], outer.Rotation[2], outer.Rotation[3]

	v := &local.Position
	tx := float64(y*v[2]) - float64(z*v[1])
	ty := float64(z*v[0]) - float64(x*v[2])
	tz := float64(x*v[1]) - float64(y*v[0])
	tx, ty, tz = tx+tx, ty+ty, tz+tz
	p.Position[0] = outer.Position[0] + (v[0] + float64(w*tx) + (float64(y*tz) - float64(z*ty)))
	p.Position[1] = outer.Position[1] + (v[1] + float64(w*ty) + (float64(z*tx) - float64(x*tz)))
	p.Position[2] = outer.Position[2] + (v[2] + float64(w*tz) + (float64(x*ty) - float64(y*tx)))

	r := &local.Rotation
	p.Rotation[0] = float64(w*r[0]) + float64(x*r[3]) + (float64(y*r[2]) - float64(z*r[1]))
	p.Rotation[1] = float64(w*r[1]) + float64(y*r[3]) + (float64(z*r[0]) - float64(x*r[2]))
	p.Rotation[2] = float64(w*r[2]) + float64(z*r[3]) + (float64(x*r[1]) - float64(y*r[0]))
	p.Rotation[3] = float64(w*r[3]) - float64(x*r[0]) - (float64(y*r[1]) + float64(z*r[2]))
}

// Poser works out where the pivots and the hitboxes of a rig are. Only NewPoser allocates.
// It is for one goroutine at a time; any number of posers may share a rig.
type Poser struct {
	rig      *Rig
	local    []Pose // by pivot, in its parent's space
	pivots   []Pose
	hitboxes []Pose
	onBone   []Pose   // by hitbox, in its bone's space
	keys     []cursor // by pivot
}

// cursor has the keys that a pivot's tracks were last at. Time seldom goes far between two calls.
type cursor struct{ position, rotation int }

// NewPoser returns a poser with the rig at rest.
func NewPoser(rig *Rig) *Poser {
	p := &Poser{
		rig:      rig,
		local:    make([]Pose, len(rig.Pivots)),
		pivots:   make([]Pose, len(rig.Pivots)),
		hitboxes: make([]Pose, len(rig.Hitboxes)),
		keys:     make([]cursor, len(rig.Pivots)),
	}
	for i := range rig.Hitboxes {
		p.onBone = append(p.onBone, widen(&rig.Hitboxes[i].Position, &rig.Hitboxes[i].Rotation))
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
		local, keys := &p.local[track.Pivot], &p.keys[track.Pivot]
		if track.Property == RotationTrack {
			keys.rotation = track.keyNear(keys.rotation, seconds)
			track.putRotation(&local.Rotation, keys.rotation, seconds)
		} else {
			keys.position = track.keyNear(keys.position, seconds)
			value := track.blend(keys.position, seconds)
			local.Position[0], local.Position[1], local.Position[2] = value.X, value.Y, value.Z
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
		p.hitboxes[i].setWithin(&bones[p.rig.Hitboxes[i].Bone], &p.onBone[i])
	}
	return p.hitboxes
}
