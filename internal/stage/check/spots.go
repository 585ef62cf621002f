package check

// spot is a collider with the hash of its position.
type spot struct {
	placed
	hash uint32
}

// spotTable has the first collider at each position. A map is slower for a
// large level, since it misses the cache at almost every insertion.
type spotTable struct {
	buckets []int32 // the last entry of each, from 1; 0 for none
	entries []spotEntry
}

type spotEntry struct {
	spot
	previous int32 // in its bucket, from 1; 0 for none
	isShared bool  // another collider has come to the position
}

// newSpotTable returns a table that is quick for about so many colliders, and holds any number.
func newSpotTable(size int) *spotTable {
	const spareBuckets = 1024 // for what revisions add to a small level
	return &spotTable{buckets: make([]int32, 2*size+spareBuckets), entries: make([]spotEntry, 0, size)}
}

// claim returns the entry that has a spot's hash, valid until the next call. If none has, it adds one and returns nil.
func (t *spotTable) claim(s spot) *spotEntry {
	last := &t.buckets[s.hash%uint32(len(t.buckets))]
	for i := *last; i != 0; i = t.entries[i-1].previous {
		if entry := &t.entries[i-1]; entry.hash == s.hash {
			return entry
		}
	}
	t.entries = append(t.entries, spotEntry{spot: s, previous: *last})
	*last = int32(len(t.entries))
	return nil
}
