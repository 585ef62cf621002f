package ids

import (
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
	matched
	nodeOf   []int32          // by record
	recordOf []int32          // by node
	groups   map[string]group // by the old path of a node that has no record

	formerOnce sync.Once
	former     map[string]int32
}

// matched is the part of a Matching that Assign leaves as it is.
type matched struct {
	lock    *Lock
	nodes   []Node
	byPath  func(string) (int32, bool)
	intact  []uint32         // by node: the ID of its record, if that needs no change; else 0
	snapped map[int32]uint32 // by node: the pose of the record that it is within the tolerance of
	clashes map[int32]int32  // by outdone record: the node that it describes

	lineages []lineage // by node; nil if none has a uid
	// These are nil unless both the lock and the scene have uids. Class 0 is for no uid.
	recordClass, nodeClass []int32
	byUID                  []bool // by node: it was paired by its uid
}

// group is where a node above entities has gone.
type group struct {
	node       int32
	positional bool
}

// Match finds the node that each live record stands for: by uid, then by path, then
// by the evidence left. byPath returns the index of the node with a path. l is not
// changed; neither l nor nodes may change while the result is in use.
func (l *Lock) Match(nodes []Node, byPath func(string) (int32, bool)) *Matching {
	m := &Matching{
		matched: matched{
			lock:     l,
			nodes:    nodes,
			byPath:   byPath,
			intact:   make([]uint32, len(nodes)),
			lineages: lineages(nodes),
		},
		groups:   map[string]group{},
		nodeOf:   unpaired(len(l.records)),
		recordOf: unpaired(len(nodes)),
	}
	if m.lineages != nil && l.hasUIDs() {
		m.matchUIDs()
	} else {
		m.matchIntact()
	}
	m.matchFixed()
	m.snapPoses()
	m.matchPaths()
	if in := m.newInference(nil); in != nil {
		in.run()
	}
	if l.damaged {
		m.findClashes()
	}
	return m
}

func (l *Lock) hasUIDs() bool {
	return slices.ContainsFunc(l.records, func(r record) bool { return r.lineage() != nil })
}

func unpaired(count int) []int32 { return slices.Repeat([]int32{none}, count) }

func (m *Matching) bothUnpaired(r, n int32) bool { return m.nodeOf[r] == none && m.recordOf[n] == none }

func (m *Matching) pair(r, n int32) {
	m.setNode(r, n, outdone)
	m.recordOf[n] = r
}

// unpair parts a node from its record, if it has one.
func (m *Matching) unpair(n int32) {
	if n >= 0 && m.recordOf[n] >= 0 {
		m.setNode(m.recordOf[n], none, none)
		m.recordOf[n] = none
	}
}

func (m *Matching) setNode(r, n, ofVariants int32) {
	if m.lock.damaged {
		for v, to := m.lock.variants(r); v < to; v++ {
			m.nodeOf[v] = ofVariants
		}
	}
	m.nodeOf[r] = n
}
