package ids

// File is one of the files of a level, each of which has its own lock.
type File struct {
	*Matching
	Request
	// Name goes into the IDs of its new entities, so that two designers who each add a
	// Cube to their own file get two IDs. It is empty for the level's own file.
	Name string
}

// several is the user of an ID that more than one file has used.
const several = -1

// level is the state of one AssignLevel.
type level struct {
	files    []File
	assigned []*Assignment
	users    map[uint32]int // by ID: the file that has or had it, or several
}

// AssignLevel gives IDs to the entities of several files, so that no two share one. Only a
// clash makes one file's IDs depend on another's. No two entities may have one fixed ID.
func AssignLevel(files []File) []*Assignment {
	l := &level{files: files, assigned: make([]*Assignment, len(files)), users: map[uint32]int{}}
	for f, file := range files {
		for i := range file.lock.records {
			l.use(file.lock.records[i].id, f)
		}
		for _, e := range file.Entities {
			l.use(e.Fixed, f)
		}
	}
	for f := range files {
		l.assign(f, neighbours{})
	}
	yields, arrivals := l.findClashes(), l.findArrivals()
	for f := range files {
		if yields[f] != nil || arrivals[f] != nil {
			l.assign(f, neighbours{yields: yields[f], arrivals: arrivals[f]})
		}
	}
	return l.assigned
}

// neighbours is what the other files of a level mean for the IDs of one. The zero value is a file alone.
type neighbours struct {
	name     string
	uses     func(id uint32) bool // whether another file has or had an ID
	yields   map[uint32]int       // by an ID of this file's lock: the file that keeps it
	arrivals map[int32]departure  // by node
}

func (n *neighbours) haveUsed(id uint32) bool { return n.uses != nil && n.uses(id) }

// departure is an ID whose object has left a file.
type departure struct {
	id   uint32
	file int
	path string
}

func (l *level) use(id uint32, f int) {
	if user, isUsed := l.users[id]; isUsed && user != f {
		f = several
	}
	l.users[id] = f
}

func (l *level) assign(f int, others neighbours) {
	others.name = l.files[f].Name
	others.uses = func(id uint32) bool {
		user, isUsed := l.users[id]
		return isUsed && user != f
	}
	l.assigned[f] = l.files[f].assign(l.files[f].Request, others)
	for _, id := range l.assigned[f].IDs {
		l.use(id, f)
	}
}

// How strong an entity's claim to its ID is. Of equal claims, that of the earlier file holds.
const (
	claimRestored = iota
	claimLocked
	claimFixed
)

// findClashes returns, for each file, the IDs that it must give up to another.
func (l *level) findClashes() []map[uint32]int {
	type claim struct{ file, strength int }
	claims := map[uint32][]claim{}
	for f, file := range l.files {
		for i, id := range l.assigned[f].IDs {
			if l.users[id] != several {
				continue
			}
			strength := claimRestored
			if file.Entities[i].Fixed != 0 {
				strength = claimFixed
			} else if file.lock.isLive(id) {
				strength = claimLocked
			}
			claims[id] = append(claims[id], claim{f, strength})
		}
	}
	yields := make([]map[uint32]int, len(l.files))
	for id, rivals := range claims {
		best := rivals[0]
		for _, c := range rivals {
			if c.strength > best.strength {
				best = c
			}
		}
		for _, c := range rivals {
			if c != best {
				put(&yields[c.file], id, best.file)
			}
		}
	}
	return yields
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// isLive reports whether the lock has an ID, and has not retired it.
func (l *Lock) isLive(id uint32) bool {
	for i, _ := l.find(id); i < len(l.records) && l.records[i].id == id; i++ {
		if !l.records[i].retired {
			return true
		}
	}
	return false
}
