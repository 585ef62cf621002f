package ids

import (
	"cmp"
	"math/bits"
	"slices"
)

// claim is a record, and the node that has its path.
type claim struct{ record, node int32 }

// matchIntact pairs the nodes that have not changed since they were added, which
// is nearly all of them, by the ID that their path hashes to. Records and nodes
// are in unrelated orders, so the cost is in cache misses. Three short loops let
// the processor overlap them, where a lookup by path waits for each in turn.
func (m *Matching) matchIntact() {
	records := m.lock.withoutAnchors().records
	if len(records) == 0 || m.lock.damaged {
		return
	}
	shift := 31 - bits.Len(uint(len(records)))
	starts := make([]int32, MaxID>>shift+2) // by the high bits of an ID: the first record that has them
	ids := make([]uint32, len(records))
	for i := range records {
		ids[i] = records[i].id
		starts[ids[i]>>shift+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for n := range m.nodes {
		m.intact[n] = hashID(m.nodes[n].Path)
	}
	for n, id := range m.intact {
		from, to := starts[id>>shift], starts[id>>shift+1]
		if i := slices.Index(ids[from:to], id); i >= 0 {
			m.recordOf[n] = from + int32(i)
		}
	}
	for n, i := range m.recordOf {
		if i >= 0 && records[i].isIntact(&m.nodes[n]) {
			m.nodeOf[i] = int32(n)
			continue
		}
		m.recordOf[n] = none
		m.intact[n] = 0
	}
}

// isIntact reports whether the record would be written again as it is for a node.
func (r *record) isIntact(n *Node) bool {
	return r.pose == n.Pose && r.mesh == n.Mesh && r.positional == n.Positional && !r.retired && r.path == n.Path
}

// matchFixed pairs the nodes that have both the path and the fixed ID of a record, wherever they stand.
func (m *Matching) matchFixed() {
	for n := range int32(len(m.nodes)) {
		node := &m.nodes[n]
		if node.Fixed == 0 {
			continue
		}
		i, isLocked := m.lock.find(node.Fixed)
		if !isLocked || m.lock.records[i].retired || m.lock.records[i].path != node.Path {
			continue
		}
		if r := int32(i); m.bothUnpaired(r, n) && m.uidsAllow(r, n) {
			m.pair(r, n)
		}
	}
}

// matchPaths pairs equal paths, where the rest of the evidence has nothing against it.
func (m *Matching) matchPaths() {
	var exact, loose []claim
	for i := range int32(len(m.lock.records)) {
		r := &m.lock.records[i]
		if m.nodeOf[i] != none || r.retired && !m.lock.damaged {
			continue
		}
		n, ok := m.byPath(r.path)
		if !ok || m.recordOf[n] != none || !m.uidsAllow(i, n) {
			continue
		}
		// In a merge, the other side may have retired an entity that this scene still has.
		needsProof := r.positional || m.nodes[n].Positional || r.retired
		switch {
		case r.look() == m.look(n):
			exact = append(exact, claim{i, n})
		case !needsProof:
			loose = append(loose, claim{i, n})
		}
	}
	m.grant(exact)
	loose = slices.DeleteFunc(loose, func(c claim) bool { return !m.bothUnpaired(c.record, c.node) })
	if len(loose) > 0 {
		m.grant(m.movedTogether(loose))
		m.grant(m.unchallenged(loose))
	}
}

// grant pairs claims. Even a clean merge can leave two IDs with one path, and then the strongest wins.
func (m *Matching) grant(claims []claim) {
	claimed := make([]bool, len(m.nodes))
	contested := m.lock.damaged
	for _, c := range claims {
		contested = contested || claimed[c.node]
		claimed[c.node] = true
	}
	if contested {
		slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(m.strength(b), m.strength(a)) })
	}
	for _, c := range claims {
		if m.bothUnpaired(c.record, c.node) {
			m.pair(c.record, c.node)
		}
	}
}

// strength ranks the records that a merge has left with one path.
func (m *Matching) strength(c claim) int {
	r, node := &m.lock.records[c.record], m.look(c.node)
	from, to := m.lock.variants(c.record)
	superseded := slices.ContainsFunc(m.lock.records[from:to], func(v record) bool {
		return v.retired || slices.Contains(v.former, r.path)
	})
	strength := 0
	// Each sign outweighs all those after it.
	signs := [...]bool{
		!r.retired,
		!r.isAnchor(),
		r.mesh == node.mesh,
		r.pose == node.pose,
		!superseded,
		len(r.former) > 0,
	}
	for _, holds := range signs {
		strength *= 2
		if holds {
			strength++
		}
	}
	return strength
}

// unpairedLooks returns, for each look of an unpaired record, one such record.
func (m *Matching) unpairedLooks() map[look]int32 {
	looks := map[look]int32{}
	for i, n := range m.nodeOf {
		if r := &m.lock.records[i]; n == none && !r.retired && r.look().isPlaced() {
			looks[r.look()] = int32(i)
		}
	}
	return looks
}

// unchallenged returns the claims whose node does not look like another record, and has
// not left its place to a node that looks like its own. The others are left to inference.
func (m *Matching) unchallenged(claims []claim) []claim {
	missing := m.unpairedLooks()
	found := map[look]bool{}
	for n := range int32(len(m.nodes)) {
		if m.recordOf[n] != none {
			continue
		}
		if _, ok := missing[m.look(n)]; ok {
			found[m.look(n)] = true
		}
	}
	for _, look := range m.coincidences(claims, missing, found) {
		delete(found, look)
	}
	return slices.DeleteFunc(claims, func(c claim) bool {
		was, is := m.lock.records[c.record].look(), m.look(c.node)
		return found[is] || found[was] && was.pose != is.pose
	})
}

// crowd is how many nodes must move for two of their 32-bit poses to be equal once in 4,000 publishes.
const crowd = 1000

// coincidences returns the found looks that are best put down to equal hashes: a crowd has moved, and
// one of it seems to stand where another stood. A swap or a renumbering leaves more signs than that.
func (m *Matching) coincidences(claims []claim, missing map[look]int32, found map[look]bool) (looks []look) {
	if len(claims) < crowd || len(found) == 0 {
		return nil
	}
	nodeOf := make(map[int32]int32, len(claims)) // by record
	for _, c := range claims {
		nodeOf[c.record] = c.node
	}
	for _, c := range claims {
		displaced, standsInAPlace := missing[m.look(c.node)]
		if !standsInAPlace {
			continue
		}
		next, hasMovedOn := nodeOf[displaced]
		ownPlaceIsTaken := found[m.lock.records[c.record].look()]
		if hasMovedOn && !ownPlaceIsTaken && !found[m.look(next)] {
			looks = append(looks, m.look(c.node))
		}
	}
	return looks
}
