package ids

import (
	"maps"
	"slices"
)

// inference is the records and nodes that paths did not pair.
type inference struct {
	*Matching
	old, fresh []clues
	existed    []bool // by node: the lock shows that it was there, at this path
	// anchored is the same by anchors, and holds only for anchors: `set` writes them
	// between publishes, so their paths may be newer than those of the entities.
	anchored []bool
	claimed  map[int32]bool // the nodes at the paths of records that are not paired with them
	doubles  map[double]bool
}

// double says that a node looks like a relative with a name only because a group is
// known by the meshes below it, and one of the two is all that the other holds.
type double struct {
	node int32
	name string
}

// newInference returns nil if there is nothing to infer. If entities is not nil, only they take part.
func (m *Matching) newInference(entities []Entity) *inference {
	in := &inference{Matching: m}
	for i, n := range m.nodeOf {
		if r := &m.lock.records[i]; n == none && !r.retired {
			in.old = append(in.old, clues{
				uid:        r.lineage().own(),
				index:      int32(i),
				path:       r.path,
				name:       baseName(r.path, r.positional),
				pose:       r.pose,
				mesh:       r.mesh,
				positional: r.positional,
			})
		}
	}
	if len(in.old) == 0 {
		return nil
	}
	in.existed = in.findExisting(false)
	in.anchored = in.findExisting(true)
	in.markClaimed()
	add := func(i int32) {
		if n := &m.nodes[i]; m.recordOf[i] == none && in.mayBeNew(i, in.existed) {
			in.fresh = append(in.fresh, clues{
				index:      i,
				path:       n.Path,
				name:       baseName(n.Path, n.Positional),
				parent:     n.Parent,
				pose:       m.look(i).pose,
				uid:        n.UID,
				mesh:       n.Mesh,
				positional: n.Positional,
				regrouped:  n.Parent >= 0 && !in.existed[n.Parent],
			})
		}
	}
	for _, e := range entities {
		add(e.Node)
	}
	if entities == nil {
		for i := range int32(len(m.nodes)) {
			add(i)
		}
	}
	if len(in.fresh) == 0 {
		return nil
	}
	in.markRare()
	in.markDoubles()
	return in
}

// markDoubles finds the fresh nodes that have the same meshes as a fresh ancestor.
func (in *inference) markDoubles() {
	const deepest = 8 // keeps a long chain of groups from taking quadratic time
	in.doubles = map[double]bool{}
	for _, c := range in.fresh {
		above := c.parent
		for depth := 0; depth < deepest && above >= 0 && in.nodes[above].Mesh == c.mesh; depth++ {
			group := &in.nodes[above]
			if in.recordOf[above] == none && c.mesh != 0 {
				in.doubles[double{above, c.name}] = true
				in.doubles[double{c.index, baseName(group.Path, group.Positional)}] = true
			}
			above = group.Parent
		}
	}
}

// allows reports whether nothing speaks against a pair that a rule has singled out.
func (in *inference) allows(r rule, old *clues, n int32) bool {
	ignoresNames := r.same&(sameName|samePath) == 0
	if ignoresNames && old.name != "" && in.doubles[double{n, old.name}] {
		return false
	}
	// The lock has few of the nodes that are no entities, so one that it lacks need not be new.
	isByKindAlone := r.same&^(sameName|sameMesh) == 0
	if in.lock.records[old.index].isAnchor() && (isByKindAlone || !in.mayBeNew(n, in.anchored)) {
		return false
	}
	return in.bothUnpaired(old.index, n) && in.uidsAllow(old.index, n)
}

// findExisting finds the nodes that cannot be new, because records lie at or below their paths.
// It goes either by the anchors or by the other records.
func (in *inference) findExisting(byAnchors bool) []bool {
	existed := make([]bool, len(in.nodes))
	mark := func(n int32) {
		for ; n >= 0 && !existed[n]; n = in.nodes[n].Parent {
			existed[n] = true
		}
	}
	for i, n := range in.nodeOf {
		r := &in.lock.records[i]
		if n >= 0 && r.isAnchor() == byAnchors && (in.intact[n] != 0 || r.path == in.nodes[n].Path) {
			mark(n)
		}
	}
	for _, c := range in.old {
		if in.lock.records[c.index].isAnchor() != byAnchors {
			continue
		}
		if n, ok := in.byPath(parentPath(c.path)); ok {
			mark(n)
		}
	}
	return existed
}

func (in *inference) markClaimed() {
	in.claimed = map[int32]bool{}
	for i, n := range in.nodeOf {
		r := &in.lock.records[i]
		isUnpaired := n == none && !r.retired
		hasLeft := n >= 0 && in.intact[n] == 0 && r.path != in.nodes[n].Path
		if !isUnpaired && !hasLeft {
			continue
		}
		if holder, ok := in.byPath(r.path); ok {
			in.claimed[holder] = true
		}
	}
}

// mayBeNew reports whether a node can be another object than the one that had its path.
func (in *inference) mayBeNew(n int32, existed []bool) bool {
	return !existed[n] || in.nodes[n].Positional || in.claimed[n]
}

// markRare counts names and meshes over the whole lock and the whole scene.
func (in *inference) markRare() {
	mark := func(list []clues, each func(count func(name string, mesh uint32))) {
		names := make(map[string]int32, len(list))
		meshes := map[uint32]int32{}
		for _, c := range list {
			names[c.name] = 0
		}
		each(func(name string, mesh uint32) {
			if n, wanted := names[name]; wanted {
				names[name] = n + 1
			}
			meshes[mesh]++
		})
		for i, c := range list {
			list[i].rareName = names[c.name] == 1
			list[i].rareMesh = c.mesh != 0 && meshes[c.mesh] == 1
		}
	}
	mark(in.old, func(count func(string, uint32)) {
		var last record
		for _, r := range in.lock.records {
			name := baseName(r.path, r.positional)
			isVariant := r.id == last.id && name == baseName(last.path, last.positional)
			if !r.retired && !isVariant {
				count(name, r.mesh)
				last = r
			}
		}
	})
	mark(in.fresh, func(count func(string, uint32)) {
		for _, n := range in.nodes {
			count(baseName(n.Path, n.Positional), n.Mesh)
		}
	})
}

func (in *inference) run() {
	in.locateParents()
	in.matchFormer()
	for round := 0; round < maxRounds && len(in.old) > 0 && len(in.fresh) > 0; round++ {
		left := len(in.old)
		for _, r := range rules {
			in.apply(r)
		}
		for i := 0; i < len(lastRules) && len(in.old) == left; i++ {
			in.apply(lastRules[i])
		}
		if len(in.old) == left {
			break
		}
	}
	// A positional path that nothing has claimed is still better than a new ID.
	in.apply(rule{same: samePath})
}

// matchFormer pairs an entity that is back at a former path, as after an undo.
func (in *inference) matchFormer() {
	for _, c := range in.old {
		for _, path := range in.lock.records[c.index].former {
			n, ok := in.byPath(path)
			if !ok || !in.bothUnpaired(c.index, n) {
				continue
			}
			if !in.nodes[n].Positional && in.isTwin(c.index, n) {
				in.pair(c.index, n)
			}
		}
	}
	in.prune()
}

// apply pairs what one rule can. Positional twins, which agree on everything, are paired in order.
func (in *inference) apply(r rule) {
	if len(in.old) == 0 || len(in.fresh) == 0 {
		return
	}
	type tally struct {
		record               *clues
		node, records, nodes int32
	}
	slots := make(map[key]int, len(in.old))
	var tallies []tally
	for i := range in.old {
		c := &in.old[i]
		k, ok := r.key(c)
		if !ok {
			continue
		}
		if slot, seen := slots[k]; !seen {
			slots[k] = len(tallies)
			tallies = append(tallies, tally{record: c, records: 1})
		} else if t := &tallies[slot]; in.lock.records[t.record.index].id != in.lock.records[c.index].id {
			t.records++
		}
	}
	for i := range in.fresh {
		if k, ok := r.key(&in.fresh[i]); ok {
			if slot, seen := slots[k]; seen {
				tallies[slot].node = in.fresh[i].index
				tallies[slot].nodes++
			}
		}
	}
	for _, t := range tallies {
		if t.records == 1 && t.nodes == 1 && in.allows(r, t.record, t.node) {
			in.pair(t.record.index, t.node)
		}
	}
	if r.same == sameParent|sameName|sameMesh|samePose {
		in.pairTwins(r)
	}
	in.prune()
}

func (in *inference) pairTwins(r rule) {
	waiting := map[key][]int32{}
	for i := range in.old {
		if c := &in.old[i]; c.positional {
			k, _ := r.key(c)
			waiting[k] = append(waiting[k], c.index)
		}
	}
	for i := 0; i < len(in.fresh) && len(waiting) > 0; i++ {
		k, _ := r.key(&in.fresh[i])
		queue := waiting[k]
		n := in.fresh[i].index
		for ; len(queue) > 0 && in.recordOf[n] == none; queue = queue[1:] {
			if in.nodeOf[queue[0]] == none && in.uidsAllow(queue[0], n) {
				in.pair(queue[0], n)
			}
			waiting[k] = queue[1:]
		}
	}
}

// prune drops what has been paired, and learns from it.
func (in *inference) prune() {
	left := len(in.old)
	in.old = slices.DeleteFunc(in.old, func(c clues) bool { return in.nodeOf[c.index] != none })
	if len(in.old) < left {
		in.fresh = slices.DeleteFunc(in.fresh, func(c clues) bool { return in.recordOf[c.index] != none })
		in.learnGroups()
		in.locateParents()
	}
}

func (in *inference) locateParents() {
	if len(in.old) == 0 {
		return
	}
	places := in.newPlaces()
	for i := range in.old {
		c := &in.old[i]
		c.parent = places.find(parentPath(c.path))
		c.regrouped = c.parent == lost
	}
	// A renamed group that is itself an entity goes where its children went.
	for _, c := range in.old {
		g, ok := in.groups[c.path]
		if ok && in.bothUnpaired(c.index, g.node) && in.nodes[g.node].Mesh == c.mesh && in.uidsAllow(c.index, g.node) {
			in.pair(c.index, g.node)
		}
	}
	in.old = slices.DeleteFunc(in.old, func(c clues) bool { return in.nodeOf[c.index] != none })
	in.fresh = slices.DeleteFunc(in.fresh, func(c clues) bool { return in.recordOf[c.index] != none })
}

// learnGroups decides where the parents of renamed entities went. A parent that
// is gone has become the new node that took most of its children. Positional
// parents can also trade places, since their paths prove nothing.
func (in *inference) learnGroups() {
	type move struct {
		from string
		to   group
	}
	votes := map[move]int{}
	totals := map[string]int{}   // by old parent: all its children that moved
	settled := map[string]bool{} // the old paths of entities, which are paired already
	for i, n := range in.nodeOf {
		r := &in.lock.records[i]
		if n < 0 || in.intact[n] != 0 || r.path == in.nodes[n].Path {
			continue
		}
		settled[r.path] = true
		// Each link of old and new ancestors is passed up once, by the first child to reach it.
		to := in.nodes[n].Parent
		for from := parentPath(r.path); from != ""; from = parentPath(from) {
			totals[from]++
			if to < 0 {
				break
			}
			vote := move{from, group{to, r.positional && in.nodes[to].Positional}}
			votes[vote]++
			if votes[vote] > 1 || from == in.nodes[to].Path {
				break
			}
			to = in.nodes[to].Parent
		}
	}
	maps.DeleteFunc(in.groups, func(path string, _ group) bool { return totals[path] > 0 })
	for vote, count := range votes {
		_, remains := in.byPath(vote.from)
		renamed := !remains && !in.existed[vote.to.node] && in.recordOf[vote.to.node] == none
		hasMajority := 2*count > totals[vote.from]
		if hasMajority && !settled[vote.from] && (renamed || vote.to.positional) {
			in.groups[vote.from] = vote.to
		}
	}
}

// maxCandidates is how many former paths an ambiguous rename lists.
const maxCandidates = 5

// candidates returns, for each node left, the records left that it might be.
func (in *inference) candidates() map[int32][]string {
	found := map[int32][]string{}
	for _, r := range slices.Concat(rules, lastRules, doubts) {
		records := map[key][]int32{}
		for i := range in.old {
			if k, ok := r.key(&in.old[i]); ok && len(records[k]) < maxCandidates {
				records[k] = append(records[k], in.old[i].index)
			}
		}
		for i := 0; i < len(in.fresh) && len(records) > 0; i++ {
			c := &in.fresh[i]
			if k, ok := r.key(c); ok && found[c.index] == nil {
				found[c.index] = in.possiblePaths(records[k], c.index)
			}
		}
	}
	return found
}

// possiblePaths returns the paths of those records that a node can be, or nil.
func (in *inference) possiblePaths(records []int32, n int32) (paths []string) {
	for _, r := range records {
		if in.uidsAllow(r, n) {
			paths = append(paths, in.lock.records[r].path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
