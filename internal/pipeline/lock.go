package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
)

// lockFile is a scene's ID lock.
type lockFile struct {
	*ids.Lock
	path    string
	missing bool
	seen    *ledger.Ledger // of this file alone
	// mattered says that the lock's old content shows in the diagnostics or the settings,
	// so that a run with the new one may differ.
	mattered bool
}

// readLock gives an empty lock after an error.
func readLock(scene string, seen *ledger.Ledger, diags *diag.List) lockFile {
	l := lockFile{Lock: &ids.Lock{}, path: project.Beside(scene, project.LockEnding), seen: ledger.New()}
	seen.Exists(l.path)
	l.seen.Exists(l.path)
	data, err := os.ReadFile(l.path)
	if l.missing = errors.Is(err, fs.ErrNotExist); l.missing {
		return l
	}
	if err != nil {
		diags.Add(diag.BadLock, diag.Place{File: l.path}, "cannot read the ID lock: %s", diag.Cause(err))
		return l
	}
	seen.Read(l.path, data)
	l.seen.Read(l.path, data)
	parsed, err := ids.Parse(data)
	if bad, ok := errors.AsType[*ids.ParseError](err); ok {
		diags.Add(diag.BadLock, diag.Place{File: l.path, Line: bad.Line, Column: 1}, "%s", bad.Message).Fix("%s", bad.Hint)
		return l
	}
	l.Lock = parsed
	return l
}

// current reports whether the file is still what was read.
func (l lockFile) current() bool { return ledger.Unchanged(l.seen.Entries(), nil) }

// EditLock changes the lock of a scene.
func EditLock(scene string, edit func(*ids.Lock) error, diags *diag.List) {
	defer atomicfile.Guard(context.Background(), project.Beside(scene, project.LockEnding))()
	l := readLock(scene, nil, diags)
	place := diag.Place{File: l.path}
	if l.missing {
		diags.Add(diag.BadLock, place, "the scene has no ID lock").Fix("publish the scene first")
	}
	if diags.Fails(false) {
		return
	}
	if err := edit(l.Lock); err != nil {
		diags.Add(diag.UnknownNode, place, "%v", err).Fix("use a path as it is written in the lock")
	} else if err := atomicfile.WriteBytes(l.path, l.Bytes()); err != nil {
		diags.Add(diag.Unwritable, place, "cannot write: %s", diag.Cause(err)).Fix("make the scene's folder writable")
	}
}

// fingerprints describes every node to the lock. A node without a mesh is known
// by the meshes below it, in any order.
func fingerprints(g *graph.Graph, workers *parallel.Workers) []ids.Node {
	out := make([]ids.Node, len(g.Nodes))
	parallel.Chunks(workers, len(out), func(lo, hi int) (none struct{}) {
		for i := lo; i < hi; i++ {
			n := &g.Nodes[i]
			out[i] = ids.Node{Path: n.Path, Parent: n.Parent, Pose: ids.PoseFingerprint(n.World), Positional: n.Positional}
			if n.HasMesh {
				out[i].Mesh = uint32(n.Source.MeshSignature(int(n.Raw().Mesh))) | 1
			}
		}
		return none
	})
	for i := len(out) - 1; i >= 0; i-- {
		if parent := out[i].Parent; parent != graph.None && !g.Nodes[parent].HasMesh {
			out[parent].Mesh += out[i].Mesh
		}
	}
	return out
}

// identities lists the entities that need IDs. A fixed ID that is given twice has been reported.
func identities(scene *resolve.Scene) []ids.Entity {
	out, fixed := make([]ids.Entity, len(scene.Entities)), map[uint32]bool{}
	for i := range scene.Entities {
		e := &scene.Entities[i]
		if out[i].Node = e.Node; e.Spec.ID != 0 && !fixed[e.Spec.ID] {
			out[i].Fixed, fixed[e.Spec.ID] = e.Spec.ID, true
		}
	}
	return out
}

// report says what happens to the lock.
func (l lockFile) report(r *Result, diags *diag.List) {
	file := diag.Place{File: l.path}
	if l.missing && r.opts.Locked {
		diags.Add(diag.LockOutdated, file, "the scene has no ID lock")
		return
	}
	if r.IDs.Repaired {
		diags.Add(diag.LockRepaired, file, "the lock has lines from both sides of a merge")
	}
	for i := range r.IDs.Changes {
		c := &r.IDs.Changes[i]
		place, path := file, c.Old
		if c.Node >= 0 {
			place, path = r.Graph.Nodes[c.Node].Place(), c.New
		}
		outdated := "its ID would change"
		switch c.Kind {
		case ids.Added:
			outdated = "it is not in the lock"
		case ids.Retired:
			outdated = "it is in the lock and no longer in the scene"
		case ids.Renamed:
			outdated = "the lock has it under the path " + c.Old
			if !r.opts.Locked {
				diags.Add(diag.Renamed, place, "was %q, and keeps the ID %d", c.Old, c.ID).On(path)
			}
		case ids.Ambiguous:
			outdated = "it is not in the lock"
			diags.Add(diag.AmbiguousRename, place, "it gets a new ID, but could be %s", text.Or(c.Candidates)).On(path).
				Fix("to keep an old ID, run: ksbuild ids move %q %q %q", r.Path, c.Candidates[0], c.New)
		case ids.Refixed:
			diags.Add(diag.IDChanged, place, "the fixed ID %d replaces %d", c.ID, c.OldID).On(path)
		case ids.Reused:
			diags.Add(diag.IDReused, place, "the fixed ID %d was that of %q", c.ID, c.Old).On(path)
		case ids.Displaced:
			diags.Add(diag.IDChanged, place, "its ID %d is now another entity's fixed ID, so it gets %d", c.OldID, c.ID).On(path).Fix("give the other entity an unused ID")
		}
		if r.opts.Locked {
			diags.Add(diag.LockOutdated, place, "%s", outdated).On(path)
		}
	}
}
