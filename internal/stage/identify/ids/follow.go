package ids

import "slices"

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
