package ids

import "slices"

// buildLock merges the entities, in ID order, with the records whose IDs none of them has.
func (a *assigner) buildLock() {
	const intactBit = 1 << 31 // above any entity's index
	order := make([]uint64, len(a.IDs))
	for i, id := range a.IDs {
		order[i] = pack(id, i)
		if a.intact[a.entities[i].Node] == id {
			order[i] |= intactBit
		}
	}
	old := a.lock.records
	next := int32(0)
	records := make([]record, 0, len(order)+len(old)/8)
	passOld := func(until uint32) {
		for int(next) < len(old) && old[next].id <= until {
			from, to := a.lock.variants(next)
			next = to
			if old[from].id != until {
				records = append(records, a.retire(from, to))
			}
		}
	}
	a.Order = make([]int32, len(order))
	slots := make([]int32, len(order)) // by entity: where its record goes, from 1; 0 if it is copied
	for i, v := range sortByID(order) {
		id, entity := unpack(v &^ intactBit)
		a.Order[i] = entity
		passOld(id)
		if v&intactBit != 0 && len(old[next-1].former) == 0 {
			records = append(records, old[next-1])
			continue
		}
		records = slices.Grow(records, 1)[:len(records)+1]
		slots[entity] = int32(len(records))
	}
	a.packPaths()
	a.fillRecords(records, slots)
	passOld(MaxID + 1)
	a.Lock = &Lock{records: records, groups: a.nextGroups()}
}

func (a *assigner) packPaths() {
	starts := make([]int32, len(a.entities))
	for i, e := range a.entities {
		starts[i] = int32(len(a.nodes[e.Node].Path))
	}
	size := int32(0)
	for _, i := range a.Order {
		length := starts[i]
		starts[i] = size
		size += length
	}
	block := make([]byte, size)
	for i, e := range a.entities {
		copy(block[starts[i]:], a.nodes[e.Node].Path)
	}
	text := string(block)
	a.Paths = make([]string, len(a.entities))
	for i, e := range a.entities {
		a.Paths[i] = text[starts[i]:][:len(a.nodes[e.Node].Path)]
	}
}

// fillRecords writes the record of each entity that has a slot. Doing so in entity order,
// not in ID order, spares a cache miss for each node.
func (a *assigner) fillRecords(records []record, slots []int32) {
	// A path leads to the last entity that left it, and to no earlier one.
	vacated := map[string]bool{}
	for i := range a.Changes {
		if c := &a.Changes[i]; c.Kind == Renamed {
			vacated[c.Old] = true
		}
	}
	for entity, slot := range slots {
		if slot == 0 {
			continue
		}
		n := a.entities[entity].Node
		node := &a.nodes[n]
		r := &records[slot-1]
		r.id = a.IDs[entity]
		r.pose = node.Pose
		r.mesh = node.Mesh
		r.positional = node.Positional
		r.path = a.Paths[entity]
		if from := a.recordOf[n]; from >= 0 {
			a.inherit(r, from, vacated)
		}
	}
}

// inherit gives r the former paths of the record that it continues.
func (a *assigner) inherit(r *record, from int32, vacated map[string]bool) {
	for v, to := a.lock.variants(from); v < to; v++ {
		old := &a.lock.records[v]
		if len(old.former) > 0 {
			kept := slices.DeleteFunc(slices.Clone(old.former), func(path string) bool { return vacated[path] })
			r.remember(kept...)
		}
		// Positional paths can change at every export, so only the first is kept.
		isReordering := old.positional && r.positional && len(r.former) > 0
		if old.path != r.path && !isReordering {
			r.remember(old.path)
		}
	}
}

// retire returns the one retired record that stands for a range of variants.
func (a *assigner) retire(from, to int32) record {
	variants := a.lock.records[from:to]
	r := variants[0]
	wasLive := slices.ContainsFunc(variants, func(v record) bool { return !v.retired })
	if wasLive && a.nodeOf[from] == none { // with a node, it has been reported as Refixed
		a.Changes = append(a.Changes, Change{Kind: Retired, ID: r.id, Node: none, Old: r.path})
	}
	r.retired = true
	if wasLive && a.nodeOf[from] != none { // its object lives on under another ID
		r.notes = nil
	}
	return r
}

// recordUIDs gives the live records of the next lock the uids of their nodes.
func (a *assigner) recordUIDs() {
	if a.lineages == nil && !a.lock.hasUIDs() {
		return
	}
	records := a.Lock.records
	next := 0
	for _, entity := range a.Order {
		for records[next].id != a.IDs[entity] {
			next++
		}
		records[next].setNotes(a.lineageOf(a.entities[entity].Node), nil)
	}
}

// recordIndexes returns a function that finds a node's record in the next lock.
func (a *assigner) recordIndexes(mentions []Mention) func(node int32) (int, bool) {
	var ids []uint32 // by node
	if len(mentions) > 0 {
		ids = make([]uint32, len(a.nodes))
		for i, e := range a.entities {
			ids[e.Node] = a.IDs[i]
		}
	}
	return func(node int32) (int, bool) { return a.Lock.find(ids[node]) }
}
