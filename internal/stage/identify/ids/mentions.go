package ids

import "slices"

// Gone is what Bind gives for a path that was written for an object that the scene has lost.
const Gone = -2

// Mention is a path that the sidecar has, as the name of an entry or in a reference.
type Mention struct {
	Path string
	// Digest is of an entry's settings, by which it is known when the user gives it
	// another path. It is 0 for a reference.
	Digest uint32
	Node   int32 // -1 for none
}

// binding is what the lock knows of a path in the sidecar.
type binding struct {
	mention
	node int32 // or Gone
	rank int   // of several for one path, the highest holds
}

// The ranks of a binding. One that is recorded beats one that follows from a record's
// own path, which is all that there is for an entry that is newer than the lock.
const (
	objectRemains = 1 << iota
	objectIsAtPath
	isRecorded
)

// Bind returns the node that each mention was written for, or Gone, or -1 if nothing is
// known of it. A mention's Node is the one that its path means today.
func (m *Matching) Bind(mentions []Mention) []int32 {
	byPath := make(map[string]Mention, len(mentions))
	for _, mention := range mentions {
		byPath[mention.Path] = mention
	}
	bindings := m.bindings(byPath)
	rewritten := m.rewrittenByHand(bindings, byPath)
	nodes := make([]int32, len(mentions))
	for i, mention := range mentions {
		nodes[i] = mention.Node
		if b, ok := bindings[mention.Path]; ok && !rewritten[mention.Path] {
			nodes[i] = b.node
		}
	}
	return nodes
}

// bindings returns those that the lock records, and those of the other paths that are mentioned.
func (m *Matching) bindings(mentioned map[string]Mention) map[string]binding {
	bindings := map[string]binding{}
	add := func(r int32, written mention, rank int) {
		b := binding{written, m.objectOf(r), rank}
		today, isMentioned := mentioned[written.path]
		if b.node == Gone && isMentioned && today.Node != none && m.isTwin(r, today.Node) {
			b.node = today.Node
		}
		if b.node != Gone {
			b.rank += objectRemains
		}
		if isMentioned && b.node == today.Node {
			b.rank += objectIsAtPath
		}
		if best, ok := bindings[written.path]; !ok || b.rank > best.rank {
			bindings[written.path] = b
		}
	}
	for i := range int32(len(m.lock.records)) {
		r := &m.lock.records[i]
		for _, written := range r.mentions() {
			add(i, written, isRecorded)
		}
		if _, ok := mentioned[r.path]; ok && !r.retired {
			add(i, mention{path: r.path}, 0)
		}
	}
	return bindings
}

// objectOf returns the node that a record describes, or Gone.
func (m *Matching) objectOf(r int32) int32 {
	if n, ok := m.clashes[r]; ok {
		return n
	}
	from, to := m.lock.variants(r)
	if n := slices.Max(m.nodeOf[from:to]); n >= 0 {
		return n
	}
	return Gone
}

// isTwin reports whether nothing tells a record's object from a node.
func (m *Matching) isTwin(r, n int32) bool {
	record := &m.lock.records[r]
	if was, is := record.lineage(), m.lineageOf(n); was != nil && is != nil {
		return slices.Equal(was, is) && (record.look() == m.look(n) || record.isOrphan())
	}
	return record.look() == m.look(n)
}

// rewrittenByHand returns the paths whose bindings no longer hold, since the user has
// moved an entry to the present path of its object. The path that this frees may then
// have been given to the next entry, and so on along a row that was renumbered.
func (m *Matching) rewrittenByHand(bindings map[string]binding, mentioned map[string]Mention) map[string]bool {
	rewritten := map[string]bool{}
	// hasMoved reports whether the entry of b now stands under the path of its object.
	hasMoved := func(b binding, present string) bool {
		there, ok := mentioned[present]
		if !ok {
			return false
		}
		isSameEntry := b.digest == there.Digest || b.digest == 0
		// A path that the lock does not record beside one that it does is new in the sidecar.
		earlier, isBound := bindings[present]
		isNew := !isBound || earlier.rank < isRecorded && b.rank >= isRecorded
		if !isNew && !rewritten[present] {
			return isSameEntry && earlier.digest != 0 && earlier.digest != there.Digest
		}
		return isSameEntry || mentioned[b.path].Digest != b.digest
	}

	waiting := map[string][]binding{} // by the present path of the object
	var queue []string
	for _, b := range bindings {
		if b.node >= 0 && m.nodes[b.node].Path != b.path {
			present := m.nodes[b.node].Path
			waiting[present] = append(waiting[present], b)
			queue = append(queue, present)
		}
	}
	slices.Sort(queue)
	for len(queue) > 0 {
		present := queue[0]
		queue = queue[1:]
		var moved []string
		for _, b := range waiting[present] {
			if hasMoved(b, present) {
				moved = append(moved, b.path, present)
			}
		}
		for _, path := range moved {
			if !rewritten[path] {
				rewritten[path] = true
				queue = append(queue, path)
			}
		}
	}
	return rewritten
}

// Rebind returns the lock as it is, but with the mentions of another sidecar, each for its Node.
func (m *Matching) Rebind(mentions []Mention) *Lock {
	old := m.lock.withoutAnchors()
	next := &Lock{records: slices.Clone(old.records), groups: old.groups, damaged: old.damaged}
	m.recordMentions(next, mentions, func(n int32) (int, bool) {
		r := int(m.recordOf[n])
		return r, r >= 0 && r < len(old.records)
	})
	return next
}

// recordMentions replaces the mentions of a lock that has no anchors yet.
// recordOf returns the index of a node's record in that lock.
func (m *Matching) recordMentions(next *Lock, mentions []Mention, recordOf func(node int32) (int, bool)) {
	byNode := map[int32][]mention{}
	orphaned := map[string]bool{}
	for _, written := range mentions {
		if written.Node >= 0 {
			byNode[written.Node] = append(byNode[written.Node], mention{written.Path, written.Digest})
		}
		if written.Node == Gone {
			orphaned[written.Path] = true
		}
	}
	var anchors []record
	if len(orphaned) > 0 {
		anchors = m.orphans(orphaned)
	}
	if m.lock.hasMentions() {
		for i := range next.records {
			if r := &next.records[i]; r.mentions() != nil {
				r.setNotes(r.lineage(), nil)
			}
		}
	}
	for n, written := range byNode {
		if i, ok := recordOf(n); ok {
			r := &next.records[i]
			r.setNotes(r.lineage(), sortedMentions(written))
			continue
		}
		node := &m.nodes[n]
		anchor := record{
			id:         firstAnchor,
			pose:       node.Pose,
			mesh:       node.Mesh,
			positional: node.Positional,
			path:       node.Path,
		}
		anchor.setNotes(m.lineageOf(n), sortedMentions(written))
		anchors = append(anchors, anchor)
	}
	next.addAnchors(anchors)
}

// orphans returns anchors for the lost objects that the sidecar still mentions, so that
// their entries do not pass to the nodes that have their paths.
func (m *Matching) orphans(orphaned map[string]bool) (anchors []record) {
	for i := range int32(len(m.lock.records)) {
		r := &m.lock.records[i]
		if m.objectOf(i) != Gone {
			continue
		}
		written := slices.Clone(r.mentions())
		if !r.retired {
			written = append(written, mention{path: r.path})
		}
		written = slices.DeleteFunc(written, func(w mention) bool { return !orphaned[w.path] })
		if len(written) > 0 {
			anchor := record{id: firstAnchor, pose: r.pose, mesh: r.mesh}
			anchor.setNotes(r.lineage(), sortedMentions(written))
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

func (l *Lock) hasMentions() bool {
	return slices.ContainsFunc(l.records, func(r record) bool { return r.mentions() != nil })
}
