package identify

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/resolve"
)

// runParts is Run for a level in several files. Each lock sees only its own file, under that file's own paths.
func runParts(level *author.Scene, scene *resolve.Scene, lock *Lock, opts Options, diags *diag.List) *Result {
	locks := lock.All()
	var files []ids.File
	var scenes []string
	left := entities(scene) // they are in the order of their nodes, and so of their files
	for i, part := range level.Files() {
		end := part.First + int32(len(part.Own.Nodes))
		count, _ := slices.BinarySearchFunc(left, end, func(e ids.Entity, end int32) int {
			return cmp.Compare(e.Node, end)
		})
		own := left[:count:count]
		left = left[count:]
		for k := range own {
			own[k].Node -= part.First
		}
		request := newRequest(part.Own, own, scene.Owner[part.First:end], opts)
		files = append(files, ids.File{Matching: locks[i].matching(part.Own), Request: request, Name: part.Name})
		scenes = append(scenes, part.Path())
	}

	out := &Result{}
	for i, assigned := range ids.AssignLevel(files) {
		part := level.Files()[i]
		var changes diag.List
		if !opts.Incomplete {
			changes = locks[i].describeChanges(assigned, part.Own.Graph, scenes, opts.Locked)
		}
		changes.Prefix(part.Prefix)
		diags.Join(changes)
		out.IDs = append(out.IDs, assigned.IDs...)
		out.DependsOnOldLock = out.DependsOnOldLock || len(changes) > 0 || locks[i].followed.Load()
		if i == 0 {
			out.NextLock = assigned.Lock
		} else {
			out.NextPartLocks = append(out.NextPartLocks, assigned.Lock)
		}
	}
	for i := range scene.Entities {
		out.Order = append(out.Order, int32(i))
		out.Paths = append(out.Paths, scene.Graph.Nodes[scene.Entities[i].Node].Path)
	}
	slices.SortFunc(out.Order, func(a, b int32) int { return cmp.Compare(out.IDs[a], out.IDs[b]) })
	return out
}
