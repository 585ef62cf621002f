package ids

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// longestLineage bounds the uids that are kept for one node, so that a deep hierarchy takes linear space.
const longestLineage = 8

// HashUID returns the fingerprint of a uid. It is 0 only for the empty one.
func HashUID(uid string) uint64 {
	if uid == "" {
		return 0
	}
	return max(xxh3.HashString(uid), 1)
}

// lineage is the uid of a node, and then those of its ancestors that have one, upward.
type lineage []uint64

// own returns the node's own uid, or 0.
func (l lineage) own() uint64 {
	if l == nil {
		return 0
	}
	return l[0]
}

func (l lineage) key() string {
	var key []byte
	for _, uid := range l {
		key = binary.BigEndian.AppendUint64(key, uid)
	}
	return string(key)
}

// lineages returns that of each node with a uid, or nil if no node has one.
func lineages(nodes []Node) []lineage {
	if !slices.ContainsFunc(nodes, func(n Node) bool { return n.UID != 0 }) {
		return nil
	}
	all := make([]lineage, len(nodes))
	nearest := make([]lineage, len(nodes)) // of the node itself or an ancestor
	for i, n := range nodes {
		if n.Parent >= 0 {
			nearest[i] = nearest[n.Parent]
		}
		if n.UID != 0 {
			above := nearest[i][:min(len(nearest[i]), longestLineage-1)]
			all[i] = append(lineage{n.UID}, above...)
			nearest[i] = all[i]
		}
	}
	return all
}

// lineageOf returns a node's, or nil if it has no uid.
func (m *Matching) lineageOf(n int32) lineage {
	if m.lineages == nil {
		return nil
	}
	return m.lineages[n]
}

// uidClass is the records and the nodes that their uids cannot tell apart.
type uidClass struct{ records, nodes []int32 }

// matchUIDs pairs the records and nodes that uids single out, and numbers the classes
// of the others, so that no weaker evidence pairs across them.
func (m *Matching) matchUIDs() {
	var all uidClass
	var retired []int32
	for i := range int32(len(m.lock.records)) {
		switch r := &m.lock.records[i]; {
		case r.lineage() == nil, r.isOrphan():
		case r.retired:
			retired = append(retired, i)
		default:
			all.records = append(all.records, i)
		}
	}
	for n := range int32(len(m.nodes)) {
		if m.nodes[n].UID != 0 {
			all.nodes = append(all.nodes, n)
		}
	}
	m.recordClass = make([]int32, len(m.lock.records))
	m.nodeClass = make([]int32, len(m.nodes))
	m.byUID = make([]bool, len(m.nodes))
	var strangers []int32
	for i, class := range m.split(all, 0, nil) {
		for _, r := range class.records {
			m.recordClass[r] = int32(i + 1)
		}
		for _, n := range class.nodes {
			m.nodeClass[n] = int32(i + 1)
		}
		switch {
		case len(class.records) == 0:
			strangers = append(strangers, class.nodes...)
		case m.isOnePair(class):
			m.pairByUID(class.records[0], class.nodes[0])
		}
	}
	m.restore(retired, strangers)
}

// split divides a class by the uid at one depth of its lineages, and its parts further
// for as long as that tells anything. It appends the results to done.
func (m *Matching) split(class uidClass, depth int, done []uidClass) []uidClass {
	var parts []uidClass
	index := map[uint64]int{}
	partOf := func(l lineage) *uidClass {
		uid := uint64(0)
		if depth < len(l) {
			uid = l[depth]
		}
		if _, ok := index[uid]; !ok {
			index[uid] = len(parts)
			parts = append(parts, uidClass{})
		}
		return &parts[index[uid]]
	}
	for _, r := range class.records {
		part := partOf(m.lock.records[r].lineage())
		part.records = append(part.records, r)
	}
	for _, n := range class.nodes {
		part := partOf(m.lineages[n])
		part.nodes = append(part.nodes, n)
	}
	ended, anyEnded := index[0]
	for i, part := range parts {
		isSettled := len(part.records) == 0 || len(part.nodes) == 0 || m.isOnePair(part)
		if isSettled || anyEnded && i == ended {
			done = append(done, part)
		} else {
			done = m.split(part, depth+1, done)
		}
	}
	return done
}

// isOnePair reports whether a class is one node and the variants of one ID.
func (m *Matching) isOnePair(class uidClass) bool {
	if len(class.nodes) != 1 || len(class.records) == 0 {
		return false
	}
	first, last := class.records[0], class.records[len(class.records)-1]
	return m.lock.records[first].id == m.lock.records[last].id
}

func (m *Matching) pairByUID(r, n int32) {
	if m.bothUnpaired(r, n) {
		m.pair(r, n)
		m.byUID[n] = true
	}
}

// restore gives an object that was deleted and has come back, as after an undo, its own ID again.
func (m *Matching) restore(retired, strangers []int32) {
	if len(retired) == 0 {
		return
	}
	byLineage := map[string]int32{}
	for _, r := range retired {
		byLineage[m.lock.records[r].lineage().key()] = r
	}
	for _, n := range strangers {
		if r, ok := byLineage[m.lineages[n].key()]; ok {
			m.pairByUID(r, n)
		}
	}
}

// uidsAllow reports whether a record and a node can be one object. They can if either has no uid.
func (m *Matching) uidsAllow(r, n int32) bool {
	if m.recordClass == nil || m.recordClass[r] == 0 || m.nodeClass[n] == 0 {
		return true
	}
	return m.recordClass[r] == m.nodeClass[n]
}

// isByUID reports whether a node's record is beyond doubt.
func (m *Matching) isByUID(n int32) bool { return m.byUID != nil && m.byUID[n] }

// firstID returns the first ID to try for a new entity. Two branches can give two
// objects one path, but not one uid.
func (a *assigner) firstID(n int32) uint32 {
	text := a.nodes[n].Path
	if lineage := a.lineageOf(n); lineage != nil {
		text = lineage.key()
	}
	if a.others.name != "" {
		text = a.others.name + "/" + text
	}
	return hashID(text)
}
