package ids

import (
	"maps"
	"slices"
	"strings"
)

// Entity is a node that needs an ID.
type Entity struct {
	Node  int32
	Fixed uint32 // the ID that its settings demand, or 0; no two may be equal
}

// Kind is a kind of change to the lock.
type Kind uint8

// The kinds of change. An entity has at most one.
const (
	Added     Kind = iota // a new entity, at New
	Retired               // the entity at Old is gone; Node is -1
	Renamed               // the entity at Old is at New
	Ambiguous             // as Added, but it may be one of Candidates, renamed
	Refixed               // a fixed ID replaces the entity's OldID
	Reused                // the entity's fixed ID was retired, or belonged to another entity, at Old
	Displaced             // the entity's OldID is now another's fixed ID, so it has a new one
)

// Change is something that --locked forbids.
type Change struct {
	Kind       Kind
	ID, OldID  uint32 // OldID is what the entity had before, if that differs; else 0
	Node       int32
	Old, New   string // paths
	Candidates []string
}

// Assignment is the IDs of a scene's entities.
type Assignment struct {
	IDs   []uint32 // by entity
	Order []int32  // entity indexes, by ascending ID
	// Paths are the entities', copied so that they lie in memory in ID order. Three files are written
	// in that order, and each would otherwise miss the processor's cache for every path.
	Paths    []string
	Changes  []Change // in entity order, then the retired in ID order
	Repaired bool     // the lock had doubled lines or conflict markers
	Lock     *Lock    // the next lock, whose fingerprints may differ even without Changes
}

type assigner struct {
	*Matching
	Assignment
	entities   []Entity
	candidates map[int32][]string
	fixed      map[uint32]bool
}

// Assign gives each entity its ID. Each node may be listed once. m is not changed.
// Changes of the kind Added, which may be every entity, are listed only on request.
func (m *Matching) Assign(entities []Entity, listAdded bool) *Assignment {
	a := &assigner{Matching: m.narrow(entities), entities: entities, fixed: map[uint32]bool{}}
	a.IDs = make([]uint32, len(entities))
	a.Repaired = m.lock.damaged
	a.claimFixed()
	// With the other nodes out of the way, a tie may be a tie no longer.
	if in := a.newInference(entities); in != nil {
		in.run()
		a.candidates = in.candidates()
	}
	var fresh []uint64
	for i, e := range entities {
		switch r := a.recordOf[e.Node]; {
		case e.Fixed != 0:
			a.IDs[i] = e.Fixed
		case a.intact[e.Node] != 0 && !a.fixed[a.intact[e.Node]]:
			a.IDs[i] = a.intact[e.Node]
		case r >= 0 && !a.fixed[a.lock.records[r].id]:
			a.IDs[i] = a.lock.records[r].id
		default:
			if fresh == nil {
				fresh = make([]uint64, 0, len(entities)-i)
			}
			fresh = append(fresh, pack(hashID(a.nodes[e.Node].Path), i))
		}
	}
	a.handOut(sortByID(fresh))
	for i, e := range entities {
		if a.IDs[i] != a.intact[e.Node] {
			a.describe(i, listAdded)
		}
	}
	a.buildLock()
	return new(a.Assignment)
}

// narrow returns a copy of m without the pairs whose nodes are not entities.
func (m *Matching) narrow(entities []Entity) *Matching {
	out := &Matching{
		lock:     m.lock,
		nodes:    m.nodes,
		byPath:   m.byPath,
		intact:   m.intact,
		groups:   maps.Clone(m.groups),
		nodeOf:   unpaired(len(m.nodeOf)),
		recordOf: unpaired(len(m.recordOf)),
	}
	for _, e := range entities {
		if r := m.recordOf[e.Node]; r >= 0 {
			out.pair(r, e.Node)
		}
	}
	return out
}

// claimFixed takes a fixed ID whose entity is missing as the user's word on a rename.
func (a *assigner) claimFixed() {
	for _, e := range a.entities {
		if e.Fixed == 0 {
			continue
		}
		a.fixed[e.Fixed] = true
		r, isLocked := a.lock.find(e.Fixed)
		if isLocked && !a.lock.records[r].retired && a.bothUnpaired(int32(r), e.Node) {
			a.pair(int32(r), e.Node)
		}
	}
}

// handOut gives new entities the IDs that they hash to, which fresh has in order.
// Those that clash step on afterwards, by path, so that node order does not matter.
func (a *assigner) handOut(fresh []uint64) {
	path := func(entity int32) string { return a.nodes[a.entities[entity].Node].Path }
	var clashed []int32
	records := a.lock.records
	holder := int32(none) // the entity that was last given an ID
	held := uint32(0)     // that ID
	for _, v := range fresh {
		id, entity := unpack(v)
		for len(records) > 0 && records[0].id < id {
			records = records[1:]
		}
		isLocked := len(records) > 0 && records[0].id == id
		losesToHolder := id == held && path(holder) < path(entity)
		if isLocked || a.fixed[id] || losesToHolder {
			clashed = append(clashed, entity)
			continue
		}
		if id == held {
			clashed = append(clashed, holder)
		}
		a.IDs[entity] = id
		holder = entity
		held = id
	}
	slices.SortFunc(clashed, func(x, y int32) int { return strings.Compare(path(x), path(y)) })
	stepped := map[uint32]bool{}
	taken := func(id uint32) bool {
		_, locked := a.lock.find(id)
		at, _ := slices.BinarySearch(fresh, pack(id, 0))
		isHashedTo := at < len(fresh) && uint32(fresh[at]>>32) == id
		return locked || a.fixed[id] || stepped[id] || isHashedTo
	}
	for _, entity := range clashed {
		id := hashID(path(entity))
		for taken(id) {
			id = id%MaxID + 1
		}
		a.IDs[entity] = id
		stepped[id] = true
	}
}

// describe records what has changed for one entity.
func (a *assigner) describe(entity int, listAdded bool) {
	e := a.entities[entity]
	c := Change{ID: a.IDs[entity], Node: e.Node, New: a.nodes[e.Node].Path}
	if i := a.recordOf[e.Node]; i >= 0 {
		r := &a.lock.records[i]
		c.Old = r.path
		switch {
		case r.id == c.ID && c.Old == c.New:
			return
		case r.id == c.ID:
			c.Kind = Renamed
		case e.Fixed != 0:
			c.Kind = Refixed
			c.OldID = r.id
		default:
			c.Kind = Displaced
			c.OldID = r.id
		}
	} else if e.Fixed == 0 && a.candidates[e.Node] != nil {
		c.Kind = Ambiguous
		c.Candidates = a.candidates[e.Node]
	}
	if e.Fixed != 0 && c.Kind != Renamed {
		if i, ok := a.lock.find(e.Fixed); ok {
			c.Kind = Reused
			c.Old = a.lock.records[i].path
		}
	}
	if c.Kind != Added || listAdded {
		a.Changes = append(a.Changes, c)
	}
}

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
	return r
}
