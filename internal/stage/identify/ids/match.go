package ids

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// What Matching.nodeOf and recordOf hold in place of an index.
const (
	none    = -1
	outdone = -2 // another variant of the record's ID has the node
)

// Matching pairs a lock's records with a scene's nodes.
type Matching struct {
	lock     *Lock
	nodes    []Node
	byPath   func(string) (int32, bool)
	nodeOf   []int32          // by record
	recordOf []int32          // by node
	intact   []uint32         // by node: the ID of its record, if that needs no change; else 0
	groups   map[string]group // by the old path of a node that has no record

	formerOnce sync.Once
	former     map[string]int32
}

// group is where a node above entities has gone.
type group struct {
	node       int32
	positional bool
}

// Match finds the node that each live record stands for: by path, then by the
// evidence left. byPath returns the index of the node with a path. l is not
// changed; neither l nor nodes may change while the result is in use.
func (l *Lock) Match(nodes []Node, byPath func(string) (int32, bool)) *Matching {
	m := &Matching{
		lock:     l,
		nodes:    nodes,
		byPath:   byPath,
		groups:   map[string]group{},
		nodeOf:   unpaired(len(l.records)),
		recordOf: unpaired(len(nodes)),
	}
	m.matchIntact()
	m.matchPaths()
	if in := m.newInference(nil); in != nil {
		in.run()
	}
	return m
}

func unpaired(count int) []int32 { return slices.Repeat([]int32{none}, count) }

func (m *Matching) bothUnpaired(r, n int32) bool { return m.nodeOf[r] == none && m.recordOf[n] == none }

// looksLike reports whether a node has the record's fingerprints.
func (r *record) looksLike(n *Node) bool { return r.pose == n.Pose && r.mesh == n.Mesh }

// isIntact reports whether the record would be written again as it is for a node.
func (r *record) isIntact(n *Node) bool {
	return r.looksLike(n) && r.positional == n.Positional && !r.retired && r.path == n.Path
}

func (m *Matching) pair(r, n int32) {
	if m.lock.damaged {
		for v, to := m.lock.variants(r); v < to; v++ {
			m.nodeOf[v] = outdone
		}
	}
	m.nodeOf[r] = n
	m.recordOf[n] = r
}

// matchIntact pairs the nodes that have not changed since they were added, which
// is nearly all of them, by the ID that their path hashes to. Records and nodes
// are in unrelated orders, so the cost is in cache misses. Three short loops let
// the processor overlap them, where a lookup by path waits for each in turn.
func (m *Matching) matchIntact() {
	m.intact = make([]uint32, len(m.nodes))
	records := m.lock.records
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

// matchPaths pairs equal paths. A positional one must have its pose and mesh too.
func (m *Matching) matchPaths() {
	type claim struct{ record, node int32 }
	var claims []claim
	contested := m.lock.damaged
	for i := range m.lock.records {
		r := &m.lock.records[i]
		if m.nodeOf[i] != none || r.retired && !m.lock.damaged {
			continue
		}
		n, ok := m.byPath(r.path)
		if !ok || m.intact[n] != 0 {
			continue
		}
		// In a merge, the other side may have retired an entity that this scene still has.
		node := &m.nodes[n]
		needsProof := r.positional || node.Positional || r.retired
		if needsProof && !r.looksLike(node) {
			continue
		}
		claims = append(claims, claim{int32(i), n})
		contested = contested || m.recordOf[n] != none
		m.recordOf[n] = int32(i)
	}
	if contested { // even a clean merge can leave two IDs with one path
		for _, c := range claims {
			m.recordOf[c.node] = none
		}
		slices.SortStableFunc(claims, func(a, b claim) int {
			return cmp.Compare(m.strength(b.record, b.node), m.strength(a.record, a.node))
		})
	}
	for _, c := range claims {
		if !contested || m.bothUnpaired(c.record, c.node) {
			m.pair(c.record, c.node)
		}
	}
}

// strength ranks the records that a merge has left with the path of node n.
func (m *Matching) strength(i, n int32) int {
	r, node := &m.lock.records[i], &m.nodes[n]
	from, to := m.lock.variants(i)
	superseded := slices.ContainsFunc(m.lock.records[from:to], func(v record) bool {
		return v.retired || slices.Contains(v.former, r.path)
	})
	strength := 0
	// Each sign outweighs all those after it.
	signs := [...]bool{!r.retired, r.mesh == node.Mesh, r.pose == node.Pose, !superseded, len(r.former) > 0}
	for _, holds := range signs {
		strength *= 2
		if holds {
			strength++
		}
	}
	return strength
}

// Follow returns the node that once had a path: a renamed entity, a renamed group
// above entities, or a node below either. It does so even if another node has
// the path now. It may be called concurrently.
func (m *Matching) Follow(formerPath string) (node int32, ok bool) {
	m.formerOnce.Do(m.indexFormer)
	for prefix := formerPath; prefix != "" && len(m.former) > 0; prefix = parentPath(prefix) {
		if above, ok := m.former[prefix]; ok {
			if node, ok := m.byPath(m.nodes[above].Path + formerPath[len(prefix):]); ok {
				return node, true
			}
		}
	}
	return none, false
}

// indexFormer fills m.former from the oldest knowledge to the newest, which wins.
func (m *Matching) indexFormer() {
	m.former = map[string]int32{}
	for _, g := range m.nextGroups() {
		m.former[g.from], _ = m.byPath(g.to)
	}
	for i, n := range m.nodeOf {
		if n < 0 || m.intact[n] != 0 && len(m.lock.records[i].former) == 0 {
			continue
		}
		for v, to := m.lock.variants(int32(i)); v < to; v++ {
			r := &m.lock.records[v]
			for _, path := range r.former {
				m.former[path] = n
			}
			if r.path != m.nodes[n].Path {
				m.former[r.path] = n
			}
		}
	}
	for i, n := range m.nodeOf {
		if r := &m.lock.records[i]; n >= 0 && m.intact[n] == 0 && r.path != m.nodes[n].Path {
			m.former[r.path] = n
		}
	}
}

// nextGroups returns the renamed groups that are in the scene, with their paths in it.
func (m *Matching) nextGroups() []renamedGroup {
	var next []renamedGroup
	for from, g := range m.groups {
		if !g.positional {
			next = append(next, renamedGroup{from, m.nodes[g.node].Path})
		}
	}
	if len(m.lock.groups) > 0 {
		places := m.newPlaces()
		for _, g := range m.lock.groups {
			if _, again := m.groups[g.from]; !again {
				if n := places.find(g.to); n >= 0 {
					next = append(next, renamedGroup{g.from, m.nodes[n].Path})
				}
			}
		}
	}
	return sortedGroups(next)
}

// lost is the place of a path that leads to no node. That of "", above the roots, is none.
const lost = -2

// places finds where the paths of the lock are in the scene, given the pairs so far.
type places struct {
	m     *Matching
	known map[string]int32
}

func (m *Matching) newPlaces() places {
	p := places{m, map[string]int32{"": none}}
	for path, g := range m.groups {
		p.known[path] = g.node
	}
	for i, n := range m.nodeOf {
		if path := m.lock.records[i].path; n >= 0 && m.intact[n] == 0 && path != m.nodes[n].Path {
			p.known[path] = n
		}
	}
	return p
}

func (p places) find(path string) int32 {
	var below []string
	node, ok := p.known[path]
	for ; !ok; node, ok = p.known[path] {
		below = append(below, path)
		path = parentPath(path)
	}
	for _, path := range slices.Backward(below) {
		now := path
		if parent, name := splitPath(path); node >= 0 && p.m.nodes[node].Path != parent {
			now = p.m.nodes[node].Path + "/" + name
		}
		node, ok = p.m.byPath(now)
		if !ok {
			node = lost
		}
		p.known[path] = node
	}
	return node
}
