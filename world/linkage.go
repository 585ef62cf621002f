package world

import (
	"slices"

	"ksbuild/sceneconfig"
)

// linkage is the rig that moves the entities of a family.
type linkage struct {
	rig    *sceneconfig.Rig
	poser  *sceneconfig.Poser
	origin pose
	bodies []*Body // by pivot; nil for a group
	// carriers has, by pivot, the nearest one above it that is an entity, or None.
	carriers []sceneconfig.Index
}

func newLinkage(rig *sceneconfig.Rig, f *family, origin pose) *linkage {
	l := &linkage{rig: rig, poser: sceneconfig.NewPoser(rig), origin: origin}
	for _, pivot := range rig.Pivots {
		b, carrier := f.body(pivot.Entity), pivot.Parent
		if carrier != sceneconfig.None && l.bodies[carrier] == nil {
			carrier = l.carriers[carrier]
		}
		l.bodies, l.carriers = append(l.bodies, b), append(l.carriers, carrier)
		if b != nil && carrier != sceneconfig.None && b.is(sceneconfig.Kinematic) {
			b.follow(l.bodies[carrier])
		}
	}
	return l
}

// pivotsOf marks the pivots of some bodies, and of the groups between each and the entity above it.
func (l *linkage) pivotsOf(bodies []*Body) []bool {
	marked := make([]bool, len(l.bodies))
	for i, b := range l.bodies {
		if b == nil || !slices.Contains(bodies, b) {
			continue
		}
		for at := sceneconfig.Index(i); at != l.carriers[i]; at = l.rig.Pivots[at].Parent {
			marked[at] = true
		}
	}
	return marked
}

// driven returns the pivots of the kinematic bodies that some tracks move in the space of the entity above them.
func (l *linkage) driven(tracks []sceneconfig.Track) (pivots []int) {
	isMoved := make([]bool, len(l.bodies))
	for _, track := range tracks {
		isMoved[track.Pivot] = true
	}
	for i, pivot := range l.rig.Pivots {
		if pivot.Parent != sceneconfig.None && l.bodies[pivot.Parent] == nil && isMoved[pivot.Parent] {
			isMoved[i] = true
		}
		if isMoved[i] && l.bodies[i] != nil && l.bodies[i].is(sceneconfig.Kinematic) {
			pivots = append(pivots, i)
		}
	}
	return pivots
}

// drive has the next step take the bodies of some pivots to where the poser has them, or puts them there at once.
func (l *linkage) drive(pivots []int, isJump bool) {
	poses := l.poser.Pivots(l.origin.public())
	for _, i := range pivots {
		b, at := l.bodies[i], poseOf(poses[i])
		if b.isRemoved || !isInRange(at.position) {
			continue
		}
		// A clip plays in the space of the entity above, wherever code has put that.
		if carrier := l.carriers[i]; carrier != sceneconfig.None {
			b.local = at.within(poseOf(poses[carrier]))
			b.hasTarget = false
			at = b.leader.pose.then(b.local)
		} else {
			b.target, b.hasTarget = at, !isJump
		}
		if isJump {
			b.jump(at)
			b.world.afterJump(b)
		} else {
			b.aim()
		}
	}
}
