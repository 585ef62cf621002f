package ids

import (
	"fmt"
	"slices"
	"strings"
)

// Retire retires the ID of the entity at path. If its node is still in the
// scene, the next publish gives it a new one.
func (l *Lock) Retire(path string) error {
	live := l.withoutAnchors()
	anchors := slices.Clone(l.records[len(live.records):])
	found := false
	for i, r := range live.records {
		if r.path != path || r.retired {
			continue
		}
		if r.mentions() != nil { // the object stays, and so do its entries
			anchor := record{id: firstAnchor, pose: r.pose, mesh: r.mesh, positional: r.positional, path: r.path}
			anchor.notes = r.notes
			anchors = append(anchors, anchor)
		}
		l.retire(int32(i))
		found = true
	}
	if !found {
		return fmt.Errorf("the lock has no live entity at %q", path)
	}
	l.records = live.records
	l.addAnchors(anchors)
	return nil
}

// retire ends an ID for good. Without its notes, no uid restores it and no entry waits for it.
func (l *Lock) retire(i int32) {
	for v, to := l.variants(i); v < to; v++ {
		l.records[v].retired = true
		l.records[v].notes = nil
	}
}

// Move gives the entity at newPath the ID that oldPath has or had, and does the
// same for the entities below them. An ID that newPath has is retired, unless it
// came from oldPath: then the two trade IDs. oldPath may be a group, or the former
// path of an entity that was matched wrongly.
func (l *Lock) Move(oldPath, newPath string) error {
	if oldPath == newPath || oldPath == "" || newPath == "" {
		return fmt.Errorf("cannot move %q to %q: give two different paths", oldPath, newPath)
	}
	live := map[string]int32{}
	for i, r := range l.withoutAnchors().records {
		if !r.retired {
			live[r.path] = int32(i)
		}
	}
	sources := l.moveSources(oldPath, newPath, live)
	if len(sources) == 0 {
		return fmt.Errorf("the lock has no entity that is or was at %q", oldPath)
	}
	if _, isEntity := sources[newPath]; !isEntity {
		l.groups = sortedGroups(append(slices.Clone(l.groups), renamedGroup{oldPath, newPath}))
	}
	if l.haveTraded(oldPath, newPath, live) {
		sources = tradeSources(oldPath, newPath, live)
	}
	before := slices.Clone(l.records)
	for target := range sources {
		if i, ok := live[target]; ok {
			l.retire(i)
		}
	}
	isSource := map[int32]bool{}
	for _, i := range sources {
		isSource[i] = true
	}
	moved := map[string]bool{}
	for target, i := range sources {
		r := before[i]
		r.path = target
		r.retired = false
		if before[i].path == oldPath || !slices.Contains(r.former, oldPath) {
			r.remember(before[i].path)
		}
		mentions := r.mentions()
		if j, ok := live[target]; ok {
			r.pose = before[j].pose
			r.mesh = before[j].mesh
			r.positional = before[j].positional
			if !isSource[j] { // its ID ends here, so its entries have no other to follow
				mentions = sortedMentions(slices.Concat(mentions, before[j].mentions()))
			}
		}
		r.setNotes(nil, mentions) // the user's word goes before any uid, which the next publish records again
		l.records[i] = r
		moved[before[i].path] = true
	}
	// An entry that was waiting for a lost object now follows its ID.
	l.records = slices.DeleteFunc(l.records, func(r record) bool {
		return r.isOrphan() && slices.ContainsFunc(r.mentions(), func(m mention) bool { return moved[m.path] })
	})
	return nil
}

// haveTraded reports whether each of two entities was at the other's path.
func (l *Lock) haveTraded(a, b string, live map[string]int32) bool {
	wasAt := func(path, former string) bool {
		i, ok := live[path]
		return ok && slices.Contains(l.records[i].former, former)
	}
	return wasAt(a, b) && wasAt(b, a)
}

// tradeSources is moveSources in both directions, for the paths that both sides have.
func tradeSources(a, b string, live map[string]int32) map[string]int32 {
	sources := map[string]int32{}
	for path, i := range live {
		rest, isInside := strings.CutPrefix(path, a)
		if j, ok := live[b+rest]; ok && isInside && (rest == "" || rest[0] == '/') {
			sources[b+rest] = i
			sources[path] = j
		}
	}
	return sources
}

// How well a record answers to the old path of a move.
const (
	wasThere = iota + 1
	retiredThere
	retiredThereSameMesh
	isThere
	movedAlready
)

// moveSources returns the record that is to take each path at or below newPath.
func (l *Lock) moveSources(oldPath, newPath string, live map[string]int32) map[string]int32 {
	sources := map[string]int32{}
	ranks := map[string]int{}
	movesInward := strings.HasPrefix(newPath, oldPath+"/")
	for i, r := range l.withoutAnchors().records {
		target := newPath
		rank := isThere
		rest, below := strings.CutPrefix(r.path, oldPath+"/")
		if below {
			target += "/" + rest
		}
		holder, held := live[target]
		switch {
		case below && movesInward && strings.HasPrefix(r.path+"/", newPath+"/"):
			continue // it is at the destination, which lies inside the source
		case !below && r.path != oldPath:
			if r.retired || !slices.Contains(r.former, oldPath) {
				continue
			}
			rank = wasThere
			if r.path == newPath {
				rank = movedAlready
			}
		case below && r.retired && (!held || len(l.records[holder].former) > 0):
			continue // it was deleted, or an entity with a history holds its place
		case r.retired && held && l.records[holder].mesh == r.mesh:
			rank = retiredThereSameMesh
		case r.retired:
			rank = retiredThere
		}
		// Of equals the highest ID wins, since each return to a path steps past the last.
		if rank >= ranks[target] {
			sources[target] = int32(i)
			ranks[target] = rank
		}
	}
	return sources
}
