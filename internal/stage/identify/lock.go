package identify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
)

// Lock is a level's ID lock as it was read. It is safe for concurrent use.
type Lock struct {
	Path string

	scene   string
	records *ids.Lock
	missing bool
	asRead  *ledger.Ledger // of this file alone
	workers *parallel.Workers

	// A level with instances has two graphs: before they are filled in, and after.
	matchings sync.Map // from a *graph.Graph to a func that returns its *ids.Matching
	followed  atomic.Bool
}

// ReadLock reads the lock of a scene. It gives an empty lock if there is none, or after an error.
func ReadLock(scene string, seen *ledger.Ledger, workers *parallel.Workers, diags *diag.List) *Lock {
	l := &Lock{
		Path:    project.Beside(scene, project.LockEnding),
		scene:   scene,
		records: &ids.Lock{},
		asRead:  ledger.New(),
		workers: workers,
	}
	seen.Exists(l.Path)
	l.asRead.Exists(l.Path)
	data, err := os.ReadFile(l.Path)
	if errors.Is(err, fs.ErrNotExist) {
		l.missing = true
		return l
	}
	if err != nil {
		diags.Add(diag.BadLock, diag.Place{File: l.Path}, "cannot read the ID lock: %s", diag.Cause(err))
		return l
	}
	seen.Read(l.Path, data)
	l.asRead.Read(l.Path, data)
	records, err := ids.Parse(data)
	if bad, ok := errors.AsType[*ids.ParseError](err); ok {
		diags.Add(diag.BadLock, diag.Place{File: l.Path, Line: bad.Line, Column: 1}, "%s", bad.Message).Fix("%s", bad.Hint)
		return l
	}
	l.records = records
	return l
}

// IsCurrent reports whether the file is still what was read.
func (l *Lock) IsCurrent() bool { return ledger.Unchanged(l.asRead.Entries(), nil) }

// Follow returns the node of the level that once had a path. The lock is matched
// against every node, entity or not, so that a sidecar entry follows a rename in
// the very run that infers it.
func (l *Lock) Follow(level *graph.Graph, path string) (int32, bool) {
	l.followed.Store(true)
	return l.matching(level).Follow(path)
}

// Match finds the node of the level that each record now stands for. Run does that
// when it needs to, so this only serves to start early.
func (l *Lock) Match(level *graph.Graph) { l.matching(level) }

// matching finds the node that each record now stands for, once for each graph.
func (l *Lock) matching(g *graph.Graph) *ids.Matching {
	once, _ := l.matchings.LoadOrStore(g, sync.OnceValue(func() *ids.Matching {
		return l.records.Match(fingerprints(g, l.workers), g.ByPath)
	}))
	return once.(func() *ids.Matching)()
}

// fingerprints describes every node to the lock. A node without a mesh is known
// by the meshes below it, in any order.
func fingerprints(g *graph.Graph, workers *parallel.Workers) []ids.Node {
	out := make([]ids.Node, len(g.Nodes))
	workers.EachRange(len(out), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			n := &g.Nodes[i]
			out[i] = ids.Node{Path: n.Path, Parent: n.Parent, Pose: ids.PoseFingerprint(n.World), Positional: n.Positional}
			if n.HasMesh {
				out[i].Mesh = uint32(n.Source.MeshSignature(int(n.Raw().Mesh))) | 1
			}
		}
	})
	for i := len(out) - 1; i >= 0; i-- {
		if parent := out[i].Parent; parent != graph.None && !g.Nodes[parent].HasMesh {
			out[parent].Mesh += out[i].Mesh
		}
	}
	return out
}

// EditLock changes the lock of a scene.
func EditLock(scene string, edit func(*ids.Lock) error) (diags diag.List) {
	release := atomicfile.Guard(context.Background(), project.Beside(scene, project.LockEnding))
	defer release()
	l := ReadLock(scene, nil, nil, &diags)
	place := diag.Place{File: l.Path}
	if l.missing {
		diags.Add(diag.BadLock, place, "the scene has no ID lock").Fix("publish the scene first")
	}
	if diags.Fails(false) {
		return diags
	}
	if err := edit(l.records); err != nil {
		diags.Add(diag.UnknownNode, place, "%v", err).Fix("use a path as it is written in the lock")
		return diags
	}
	if err := atomicfile.WriteBytes(l.Path, l.records.Bytes()); err != nil {
		diags.Add(diag.Unwritable, place, "cannot write: %s", diag.Cause(err)).Fix("make the scene's folder writable")
	}
	return diags
}
