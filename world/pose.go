package world

import (
	"fmt"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// pose is a sceneconfig.Pose that can be calculated with.
type pose struct {
	position vec.V3
	rotation vec.Quat
}

// still is the pose that moves nothing.
var still = pose{rotation: vec.NoRotation}

func poseOf(p sceneconfig.Pose) pose {
	out := pose{vec.From64(p.Position), vec.NoRotation}
	if p.Rotation != [4]float64{} {
		out.rotation = vec.QuatFrom64(p.Rotation).Unit()
	}
	return out
}

// checkedPose is poseOf for a caller's pose.
func checkedPose(p sceneconfig.Pose) (pose, error) {
	const leastSq = 1e-12
	turn := vec.QuatFrom64(p.Rotation)
	isRotation := p.Rotation == [4]float64{} || turn.Dot(turn) > leastSq && turn.Dot(turn) < 1/leastSq
	if !isInRange(vec.From64(p.Position)) || !isRotation {
		return still, fmt.Errorf("world: %v is not a pose", p)
	}
	return poseOf(p), nil
}

// farthest bounds the numbers that a caller gives, so that nothing made from them overflows.
const farthest = 1e12

func isInRange(v vec.V3) bool {
	size := v.Abs()
	return size.X <= farthest && size.Y <= farthest && size.Z <= farthest
}

func (p pose) public() sceneconfig.Pose {
	return sceneconfig.Pose{Position: p.position.To64(), Rotation: p.rotation.To64()}
}

func (p pose) apply(point vec.V3) vec.V3 { return p.rotation.Rotate(point).Add(p.position) }

// then returns a pose that is given in p's space.
func (p pose) then(local pose) pose {
	return pose{p.apply(local.position), p.rotation.Mul(local.rotation)}
}

// within returns p in the space of another pose.
func (p pose) within(outer pose) pose {
	back := outer.rotation.Inverse()
	return pose{back.Rotate(p.position.Sub(outer.position)), back.Mul(p.rotation).Unit()}
}

func (p pose) toward(next pose, share float64) pose {
	return pose{p.position.Add(next.position.Sub(p.position).Scale(share)), p.rotation.Slerp(next.rotation, share)}
}
