package ids

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// mostShifts bounds how many moves of a selection are recognised in one publish.
const mostShifts = 4

// movedTogether returns the claims of objects that one translation has moved.
//
// Move a room by one cell of its grid, and most tiles stand exactly where another stood.
// That looks like a renumbering, until one finds that undoing a single shift gives every
// path its old pose back, for objects of more than one kind.
func (m *Matching) movedTogether(claims []claim) (together []claim) {
	missing := m.unpairedLooks()
	var near nearPoses
	for _, shift := range m.likelyShifts(claims, missing) {
		var moved []claim
		for _, c := range claims {
			r, node := &m.lock.records[c.record], &m.nodes[c.node]
			before := *node.World
			before.T = before.T.Sub(shift)
			if r.mesh == node.Mesh && slices.Contains(near.of(before), r.pose) {
				moved = append(moved, c)
			}
		}
		if m.isWholeSelection(moved, missing) {
			together = append(together, moved...)
		}
	}
	return together
}

// likelyShifts returns the commonest moves of the objects whose places others have taken.
func (m *Matching) likelyShifts(claims []claim, missing map[look]int32) []vec.V3 {
	type centimetres [3]float64
	nodeOf := make(map[int32]int32, len(claims)) // by record
	for _, c := range claims {
		nodeOf[c.record] = c.node
	}
	votes := map[centimetres]int{}
	shifts := map[centimetres]vec.V3{}
	for _, c := range claims {
		displaced, standsInAPlace := missing[m.look(c.node)]
		next, hasMovedOn := nodeOf[displaced]
		if !standsInAPlace || !hasMovedOn {
			continue
		}
		shift := m.nodes[next].World.T.Sub(m.nodes[c.node].World.T)
		if !(shift.Len() < math.MaxFloat32) {
			continue
		}
		key := centimetres{math.Round(100 * shift.X), math.Round(100 * shift.Y), math.Round(100 * shift.Z)}
		votes[key]++
		shifts[key] = shift
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b centimetres) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), slices.Compare(a[:], b[:]))
	})
	var likely []vec.V3
	for _, key := range ranked[:min(len(ranked), mostShifts)] {
		likely = append(likely, shifts[key])
	}
	return likely
}

// isWholeSelection reports whether objects are of several kinds, and stand only in each other's places or
// in new ones. After a renumbering, the last of a row stands in the place of a path that is gone.
func (m *Matching) isWholeSelection(moved []claim, missing map[look]int32) bool {
	vacated := map[look]bool{}
	meshes := map[uint32]bool{}
	for _, c := range moved {
		r := &m.lock.records[c.record]
		vacated[r.look()] = true
		meshes[r.mesh] = true
	}
	standsInAnothersPlace := func(c claim) bool {
		_, wasTaken := missing[m.look(c.node)]
		return wasTaken && !vacated[m.look(c.node)]
	}
	return len(meshes) > 1 && !slices.ContainsFunc(moved, standsInAnothersPlace)
}
