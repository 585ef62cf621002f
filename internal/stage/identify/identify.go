// Package identify gives each entity its ID: from the lock in a level, and from its path in a prefab.
package identify

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/resolve"
)

// Options says how a level's lock is treated.
type Options struct {
	// Locked makes any change to the lock an error.
	Locked bool
	// Incomplete says that there have been errors. Entities may then be missing,
	// so changes to the lock are not reported: those would be shown as retired.
	Incomplete bool
}

// Result is the IDs of a scene's entities.
type Result struct {
	IDs   []uint32 // by entity
	Order []int32  // the entities, in the order of their IDs
	Paths []string // by entity
	// NextLock is what a publish of a level writes. It is nil for a prefab.
	NextLock *ids.Lock
	// NextPartLocks is the same for each of the lock's Parts.
	NextPartLocks []*ids.Lock
	// DependsOnOldLock says that the old lock shows in the diagnostics or the
	// settings, so that a run with the next one may differ.
	DependsOnOldLock bool
}

// Run gives IDs to the entities of a level or a prefab.
func Run(authored *author.Scene, scene *resolve.Scene, lock *Lock, opts Options, diags *diag.List) *Result {
	if scene.IsPrefab {
		return prefabIDs(scene)
	}
	checkUIDs(authored, diags)
	if authored.HasParts() {
		return runParts(authored, scene, lock, opts, diags)
	}
	assigned := lock.matching(authored).Assign(newRequest(authored, entities(scene), scene.Owner, opts))
	var changes diag.List
	if !opts.Incomplete {
		changes = lock.describeChanges(assigned, scene.Graph, nil, opts.Locked)
	}
	diags.Join(changes)
	return &Result{
		IDs:              assigned.IDs,
		Order:            assigned.Order,
		Paths:            assigned.Paths,
		NextLock:         assigned.Lock,
		DependsOnOldLock: len(changes) > 0 || lock.followed.Load(),
	}
}

// newRequest asks for the IDs of one file's entities. owners is by node of that file.
func newRequest(file *author.Scene, entities []ids.Entity, owners []int32, opts Options) ids.Request {
	return ids.Request{
		Entities:  entities,
		IsLeftOut: func(node int32) bool { return owners[node] == resolve.LeftOut },
		Mentions:  forLock(file.Mentions(file.Sidecar, false)),
		ListAdded: opts.Locked,
	}
}

// entities lists what needs an ID. A fixed ID that is given twice has been reported, and the first keeps it.
func entities(scene *resolve.Scene) []ids.Entity {
	out := make([]ids.Entity, len(scene.Entities))
	taken := map[uint32]bool{}
	for i := range scene.Entities {
		e := &scene.Entities[i]
		out[i].Node = e.Node
		if fixed := e.Spec.ID; fixed != 0 && !taken[fixed] {
			out[i].Fixed = fixed
			taken[fixed] = true
		}
	}
	return out
}

// prefabIDs gives a prefab's root the ID 1, and each other entity a hash of its path from the root.
func prefabIDs(prefab *resolve.Scene) *Result {
	count := len(prefab.Entities)
	out := &Result{IDs: make([]uint32, count), Order: make([]int32, count), Paths: make([]string, count)}
	taken := map[uint32]bool{}
	for i, e := range prefab.Entities {
		out.IDs[i] = e.Spec.ID
		out.Order[i] = int32(i)
		out.Paths[i] = prefab.Graph.Nodes[e.Node].Path
		taken[e.Spec.ID] = true
	}
	rootPath := prefab.Graph.Nodes[0].Path
	for i, e := range prefab.Entities {
		switch {
		case e.Spec.ID != 0:
		case i == 0:
			out.IDs[i] = Claim(1, taken)
		default:
			pathFromRoot := prefab.Graph.Nodes[e.Node].Path[len(rootPath):]
			out.IDs[i] = Claim(scripts.NameID(pathFromRoot), taken)
		}
	}
	slices.SortStableFunc(out.Order, func(a, b int32) int { return cmp.Compare(out.IDs[a], out.IDs[b]) })
	return out
}

// Claim takes the first free ID from the wanted one on.
func Claim(wanted uint32, taken map[uint32]bool) uint32 {
	id := wanted
	for taken[id] {
		id = id%ids.MaxID + 1
	}
	taken[id] = true
	return id
}

// Extend gives IDs to the entities that a revision has added. One that is new has 0 until it is published.
func (r *Result) Extend(scene *resolve.Scene, revision *resolve.Revision) {
	for _, e := range scene.Entities[revision.First:] {
		id := e.Spec.ID
		if old, existed := revision.Replaced[e.Node]; existed && id == 0 {
			id = r.IDs[old]
		}
		r.IDs = append(r.IDs, id)
		r.Paths = append(r.Paths, scene.Graph.Nodes[e.Node].Path)
	}
}
