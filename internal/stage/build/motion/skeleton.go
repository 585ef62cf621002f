package motion

import (
	"cmp"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// boneScaleSlack is the share by which a clip may scale a bone unremarked. Animators squash and stretch
// a little, and a tenth of a limb's radius is less than a hitbox differs from the skin anyway.
const boneScaleSlack = 0.1

// skeletons returns the skeleton of each entity that has hitboxes.
func (b *builder) skeletons(links []resolve.Link) map[int32]*sceneconfig.Rig {
	isMoved := map[int32]bool{} // by entity: whether a clip moves it as a whole
	for _, link := range links {
		isMoved[link.Entity] = !link.IsAnchor
	}
	rigs := map[int32]*sceneconfig.Rig{}
	for i := range b.resolved.Skeletons {
		s := &b.resolved.Skeletons[i]
		key := b.skeletonKey(s, isMoved[s.Entity])
		rig, isBuilt := b.store.skeletons[key]
		if !isBuilt {
			rig = b.skeleton(s, isMoved[s.Entity])
			b.store.skeletons[key] = rig
		}
		rigs[s.Entity] = rig
	}
	return rigs
}

func (b *builder) spaceOf(s *resolve.Skeleton) vec.Affine {
	return frameOf(&b.nodes[b.resolved.Entities[s.Entity].Node])
}

// skeleton returns nil after an error.
func (b *builder) skeleton(s *resolve.Skeleton, isMoved bool) *sceneconfig.Rig {
	hitboxes, ok := b.hitboxesOf(s)
	if !ok {
		return nil
	}
	if len(hitboxes) == 0 {
		at := b.resolved.Spec(s.Asker).Settings.First(keys.Hitboxes)
		b.resolved.ReportSetting(b.diags, diag.NoEffect, s.Asker, at,
			"hitboxes does nothing: no bone is left with a hitbox")
	}
	members := b.membersOf(s, hitboxes)
	for i := range members {
		members[i].splitsBudget = isMoved
	}
	rig, pivotOf := b.rig(rigRequest{
		members:    members,
		space:      b.spaceOf(s),
		wanted:     func(clip string) bool { return isListed(s.Clips, clip) },
		scaleSlack: boneScaleSlack,
	})
	for _, h := range hitboxes {
		at, _ := slices.BinarySearchFunc(members, member{node: h.node}, inNodeOrder)
		h.Bone = pivotOf[at]
		rig.Hitboxes = append(rig.Hitboxes, h.Hitbox)
	}
	slices.SortStableFunc(rig.Hitboxes, func(a, b sceneconfig.Hitbox) int { return cmp.Compare(a.Bone, b.Bone) })
	b.addStillClips(rig, s)
	return rig
}

func inNodeOrder(a, b member) int { return cmp.Compare(a.node, b.node) }

func isListed[T cmp.Ordered](sorted []T, item T) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}

// membersOf returns the bones with hitboxes and what moves them. hitboxes is in node order.
func (b *builder) membersOf(s *resolve.Skeleton, hitboxes []boneHitbox) (members []member) {
	for _, h := range hitboxes {
		if !isListed(s.Movers, h.node) { // it moves the entity, and the hitbox with that
			members = append(members, member{node: h.node, isAnchor: true})
		}
	}
	next := 0 // the first hitbox that is not before the node
	for _, node := range s.Movers {
		for next < len(hitboxes) && hitboxes[next].node < node {
			next++
		}
		if next == len(hitboxes) || !b.resolved.Graph.Contains(node, hitboxes[next].node) {
			continue
		}
		m := member{node: node}
		if h := &hitboxes[next]; h.node == node {
			m.needed, m.reach = true, h.reach()
		}
		members = append(members, m)
	}
	slices.SortFunc(members, inNodeOrder)
	return members
}

// addStillClips adds those that move only bones without a hitbox, since a script may name them.
func (b *builder) addStillClips(rig *sceneconfig.Rig, s *resolve.Skeleton) {
	has := map[string]bool{}
	for _, clip := range rig.Clips {
		has[clip.Name] = true
	}
	for _, node := range s.Movers {
		for _, driver := range b.resolved.Graph.Drivers(node) {
			for _, channel := range driver.Channels {
				if clip := channel.Clip; !has[clip.Name] && isListed(s.Clips, clip.Name) {
					has[clip.Name] = true
					rig.Clips = append(rig.Clips, sceneconfig.Clip{Name: clip.Name, Duration: clip.Duration()})
				}
			}
		}
	}
	slices.SortFunc(rig.Clips, func(a, b sceneconfig.Clip) int { return strings.Compare(a.Name, b.Name) })
}
