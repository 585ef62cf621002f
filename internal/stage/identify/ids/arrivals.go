package ids

import "slices"

// newcomer is an entity with a uid, which the lock of its file does not know.
type newcomer struct {
	file int
	node int32
}

// findArrivals returns, for each file, the new entities whose uids show that they have come from another.
// As within a file, an object may lose its ancestors' uids on the way, unless its ID has been retired since.
// Where two objects or two IDs would fit, none is taken.
func (l *level) findArrivals() []map[int32]departure {
	arrivals := make([]map[int32]departure, len(l.files))
	newcomers := l.newcomers()
	if newcomers == nil {
		return arrivals
	}
	byLineage, byUID := l.departures()
	uidCounts := map[uint64]int{}
	for _, file := range l.files {
		for i := range file.nodes {
			uidCounts[file.nodes[i].UID]++
		}
	}
	found := make([]departure, len(newcomers))
	takers := map[uint32]int{}
	for i, n := range newcomers {
		file := l.files[n.file]
		lineage := file.lineageOf(n.node)
		fitting := byLineage[lineage.key()]
		if fitting == nil && uidCounts[lineage.own()] == 1 {
			fitting = byUID[lineage.own()]
		}
		if len(fitting) != 1 {
			continue
		}
		if _, wasEndedHere := file.lock.find(fitting[0].id); !wasEndedHere {
			found[i] = fitting[0]
			takers[fitting[0].id]++
		}
	}
	for i, n := range newcomers {
		if takers[found[i].id] == 1 {
			put(&arrivals[n.file], n.node, found[i])
		}
	}
	return arrivals
}

func (l *level) newcomers() (all []newcomer) {
	for f, file := range l.files {
		for i, e := range file.Entities {
			if e.Fixed != 0 || file.lineageOf(e.Node) == nil || file.recordOf[e.Node] >= 0 {
				continue
			}
			if _, isKnown := file.lock.find(l.assigned[f].IDs[i]); !isKnown {
				all = append(all, newcomer{f, e.Node})
			}
		}
	}
	return all
}

// departures lists the retired IDs that have a uid and are live in no file. byUID has only those of this run.
func (l *level) departures() (byLineage map[string][]departure, byUID map[uint64][]departure) {
	byLineage, byUID = map[string][]departure{}, map[uint64][]departure{}
	add := func(list []departure, d departure) []departure {
		if slices.ContainsFunc(list, func(other departure) bool { return other.id == d.id }) {
			return list // it has passed through several files
		}
		return append(list, d)
	}
	for f, assigned := range l.assigned {
		for _, r := range assigned.Lock.withoutAnchors().records {
			lineage := r.lineage()
			isLive := func(a *Assignment) bool { return a.Lock.isLive(r.id) }
			if !r.retired || lineage == nil || slices.ContainsFunc(l.assigned, isLive) {
				continue
			}
			d := departure{id: r.id, file: f, path: r.path}
			byLineage[lineage.key()] = add(byLineage[lineage.key()], d)
			if l.files[f].lock.isLive(r.id) {
				byUID[lineage.own()] = add(byUID[lineage.own()], d)
			}
		}
	}
	return byLineage, byUID
}
