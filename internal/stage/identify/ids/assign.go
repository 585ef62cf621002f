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
	Restored              // the entity's uid shows that it is one whose ID was retired, and it has that again
	Clashed               // on its branch the entity had the OldID of the one at Old, so it has a new one
	Yielded               // an entity of another File of the level has the OldID too, so this has a new one
	Arrived               // the entity's uid shows that it was at Old in another File, and it keeps its ID
)

// Change is something that --locked forbids.
type Change struct {
	Kind       Kind
	ID, OldID  uint32 // OldID is what the entity had before, if that differs; else 0
	Node       int32
	Old, New   string // paths
	Candidates []string
	File       int // the other one, of those given to AssignLevel
	// Contested marks a rename in which pose and mesh have overruled a name.
	Contested bool
}

// Request is what Assign needs to know beyond the nodes.
type Request struct {
	Entities []Entity // each node at most once
	// IsLeftOut, unless nil, reports whether a node that is no entity has been set aside whole, as by `ignore`.
	IsLeftOut func(node int32) bool
	// Mentions are the sidecar's paths, each with the node that it was written for, or Gone.
	Mentions []Mention
	// ListAdded asks for the changes of the kind Added, which may be every entity.
	ListAdded bool
}

// Assignment is the IDs of a scene's entities.
type Assignment struct {
	IDs   []uint32 // by entity
	Order []int32  // entity indexes, by ascending ID
	// Paths are the entities', copied so that they lie in memory in ID order. Three files are written
	// in that order, and each would otherwise miss the processor's cache for every path.
	Paths    []string
	Changes  []Change // in entity order, then the retired in ID order
	Doubts   []Doubt
	Repaired bool  // the lock had doubled lines or conflict markers
	Lock     *Lock // the next lock, whose fingerprints may differ even without Changes
}

type assigner struct {
	*Matching
	Assignment
	others     neighbours
	entities   []Entity
	candidates map[int32][]string
	fixed      map[uint32]bool
	clashed    map[int32]int32 // by node: the record whose ID another has
}

// Assign gives each entity its ID. m is not changed.
func (m *Matching) Assign(req Request) *Assignment { return m.assign(req, neighbours{}) }

func (m *Matching) assign(req Request, others neighbours) *Assignment {
	a := &assigner{
		Matching: m.narrow(req),
		others:   others,
		entities: req.Entities,
		fixed:    map[uint32]bool{},
		clashed:  map[int32]int32{},
	}
	a.Repaired = m.lock.damaged
	for r, n := range m.clashes {
		a.clashed[n] = r
	}
	a.claimFixed()
	for id := range others.yields {
		a.fixed[id] = true
	}
	// With the other nodes out of the way, a tie may be a tie no longer.
	if in := a.newInference(a.entities); in != nil {
		in.run()
		a.candidates = in.candidates()
	}
	a.chooseIDs()
	for i, e := range a.entities {
		if a.IDs[i] != a.intact[e.Node] {
			a.describe(i, req.ListAdded)
		}
	}
	if slices.ContainsFunc(a.Changes, func(c Change) bool { return c.Kind == Renamed }) {
		a.markContested()
	}
	if len(a.lock.records) > 0 {
		a.findDoubts()
	}

	a.addDormant(m)
	a.buildLock()
	a.recordUIDs()
	m.recordMentions(a.Lock, req.Mentions, a.recordIndexes(req.Mentions))

	count := len(req.Entities)
	a.IDs = a.IDs[:count]
	a.Paths = a.Paths[:count]
	a.Order = slices.DeleteFunc(a.Order, func(entity int32) bool { return int(entity) >= count })
	return new(a.Assignment)
}

func (a *assigner) chooseIDs() {
	a.IDs = make([]uint32, len(a.entities))
	var fresh []uint64
	for i, e := range a.entities {
		switch r := a.recordOf[e.Node]; {
		case e.Fixed != 0:
			a.IDs[i] = e.Fixed
		case a.intact[e.Node] != 0 && !a.fixed[a.intact[e.Node]]:
			a.IDs[i] = a.intact[e.Node]
		case r >= 0 && !a.fixed[a.lock.records[r].id]:
			a.IDs[i] = a.lock.records[r].id
		case a.others.arrivals[e.Node].id != 0:
			a.IDs[i] = a.others.arrivals[e.Node].id
		default:
			if fresh == nil {
				fresh = make([]uint64, 0, len(a.entities)-i)
			}
			fresh = append(fresh, pack(a.firstID(e.Node), i))
		}
	}
	a.handOut(sortByID(fresh))
}

// narrow returns a copy of m with only the pairs of entities, and those of the nodes that
// are set aside where they were. The ID of an ignored crate is not for its stand-in.
func (m *Matching) narrow(req Request) *Matching {
	out := &Matching{matched: m.matched, groups: maps.Clone(m.groups), recordOf: unpaired(len(m.recordOf))}
	out.lock = m.lock.withoutAnchors()
	out.nodeOf = unpaired(len(out.lock.records))
	for _, e := range req.Entities {
		if r := m.recordOf[e.Node]; r >= 0 && int(r) < len(out.nodeOf) {
			out.pair(r, e.Node)
		}
	}
	for r, n := range m.nodeOf[:len(out.nodeOf)] {
		if n < 0 || out.nodeOf[r] != none || req.IsLeftOut == nil || !req.IsLeftOut(n) {
			continue
		}
		if m.isByUID(n) || m.lock.records[r].path == m.nodes[n].Path {
			out.pair(int32(r), n)
		}
	}
	return out
}

// addDormant lists, after the entities, the nodes that have been entities. Their IDs wait
// for them. whole is the matching with every node.
func (a *assigner) addDormant(whole *Matching) {
	isEntity := make([]bool, len(a.nodes))
	for _, e := range a.entities {
		isEntity[e.Node] = true
	}
	a.entities = slices.Clip(a.entities)
	for i, n := range whole.nodeOf[:len(a.nodeOf)] {
		isFree := a.nodeOf[i] == none || a.nodeOf[i] == n
		if n < 0 || isEntity[n] || !isFree {
			continue
		}
		if r := &a.lock.records[i]; !r.retired && !a.fixed[r.id] {
			a.pair(int32(i), n)
			a.entities = append(a.entities, Entity{Node: n})
			a.IDs = append(a.IDs, r.id)
		}
	}
}

// claimFixed takes a fixed ID as the user's word on a rename, if its entity is missing,
// and on a move, if its entity has the path that it had.
func (a *assigner) claimFixed() {
	for _, e := range a.entities {
		if e.Fixed == 0 {
			continue
		}
		a.fixed[e.Fixed] = true
		i, isLocked := a.lock.find(e.Fixed)
		if !isLocked || a.lock.records[i].retired {
			continue
		}
		if a.lock.records[i].path == a.nodes[e.Node].Path {
			a.unpair(a.nodeOf[i])
			a.unpair(e.Node)
		}
		if a.bothUnpaired(int32(i), e.Node) {
			a.pair(int32(i), e.Node)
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
		if isLocked || a.fixed[id] || a.others.haveUsed(id) || losesToHolder {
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
		return locked || a.fixed[id] || a.others.haveUsed(id) || stepped[id] || isHashedTo
	}
	for _, entity := range clashed {
		id := a.firstID(a.entities[entity].Node)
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
		case r.id == c.ID && r.retired && !a.lock.damaged:
			c.Kind = Restored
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
			if keeper, isShared := a.others.yields[r.id]; isShared {
				c.Kind = Yielded
				c.File = keeper
			}
		}
	} else if from, ok := a.others.arrivals[e.Node]; ok {
		c.Kind = Arrived
		c.Old = from.path
		c.File = from.file
	} else if r, ok := a.clashed[e.Node]; ok && e.Fixed == 0 {
		c.Kind = Clashed
		c.OldID = a.lock.records[r].id
		c.Old = a.lock.records[r].path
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
