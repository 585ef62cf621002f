package ids

// Doubt is an entity that keeps its path and its ID, and may be another object.
type Doubt struct {
	Node int32
	ID   uint32
	// Rival is the path of an entity that could be the ID's object instead. Without
	// one, all that is against the entity is that both its pose and its mesh are new.
	Rival string
}

// findClashes looks for the objects that two branches made under one path, and so with one
// ID. After the merge that ID has two lines, and each describes a node of its own.
func (m *Matching) findClashes() {
	byLook := map[look]int32{}
	byLineage := map[string]int32{}
	for i, n := range m.nodeOf {
		if r := &m.lock.records[i]; n == outdone && !r.retired {
			byLook[r.look()] = int32(i)
			byLineage[r.lineage().key()] = int32(i)
		}
	}
	m.clashes = map[int32]int32{}
	for n := range int32(len(m.nodes)) {
		if m.recordOf[n] != none {
			continue
		}
		r, ok := byLook[m.look(n)]
		if lineage := m.lineageOf(n); lineage != nil && !ok {
			r, ok = byLineage[lineage.key()]
		}
		// The variant that has the ID may look the same, and then this is only a copy of its node.
		if ok && m.uidsAllow(r, n) && !m.isTwin(r, m.objectOf(r)) {
			m.clashes[r] = n
		}
	}
}

// markContested finds the renames that overrule a name: the entity has left its name to
// another or taken another's, so by names alone the ID would have gone elsewhere.
func (a *assigner) markContested() {
	type name struct {
		text   string
		isPath bool
	}
	wasInUse, isInUse := map[name]bool{}, map[name]bool{}
	use := func(names map[name]bool, path string, positional bool) {
		if !positional {
			names[name{path, true}] = true
			names[name{baseName(path, false), false}] = true
		}
	}
	for i, n := range a.nodeOf {
		if r := &a.lock.records[i]; !r.retired && (n == none || n >= 0 && a.nodes[n].Path != r.path) {
			use(wasInUse, r.path, r.positional)
		}
	}
	for _, e := range a.entities {
		node := &a.nodes[e.Node]
		if r := a.recordOf[e.Node]; r < 0 || a.lock.records[r].path != node.Path {
			use(isInUse, node.Path, node.Positional)
		}
	}
	for i := range a.Changes {
		c := &a.Changes[i]
		if c.Kind != Renamed || a.isByUID(c.Node) || a.fixed[c.ID] {
			continue
		}
		c.Contested = isInUse[name{c.Old, true}] || wasInUse[name{c.New, true}]
		if oldName, newName := baseName(c.Old, false), baseName(c.New, false); oldName != newName {
			c.Contested = c.Contested || isInUse[name{oldName, false}] || wasInUse[name{newName, false}]
		}
	}
}

// findDoubts looks at the entities that only their paths tie to their IDs, since their meshes are new.
func (a *assigner) findDoubts() {
	var remodelled, strangers []int32
	for _, e := range a.entities {
		switch r := a.recordOf[e.Node]; {
		case a.intact[e.Node] != 0, e.Fixed != 0, a.isByUID(e.Node):
		case r < 0:
			strangers = append(strangers, e.Node)
		case a.lock.records[r].mesh != a.nodes[e.Node].Mesh && a.lock.records[r].path == a.nodes[e.Node].Path:
			remodelled = append(remodelled, e.Node)
		}
	}
	if len(remodelled) == 0 {
		return
	}
	byLook, byMesh := map[look]int32{}, map[uint32]int32{}
	for _, n := range append(strangers, remodelled...) {
		byLook[a.look(n)] = n
		byMesh[a.nodes[n].Mesh] = n
	}
	for _, n := range remodelled {
		i := a.recordOf[n]
		r := &a.lock.records[i]
		hasMoved := r.pose != a.look(n).pose
		rival, hasRival := byLook[r.look()]
		if !hasRival && hasMoved && r.mesh != 0 {
			rival, hasRival = byMesh[r.mesh]
		}
		switch {
		case hasRival && a.uidsAllow(i, rival):
			a.Doubts = append(a.Doubts, Doubt{Node: n, ID: r.id, Rival: a.nodes[rival].Path})
		case hasMoved:
			a.Doubts = append(a.Doubts, Doubt{Node: n, ID: r.id})
		}
	}
}
