// Package write is the last stage. It encodes a scene and puts its files in place,
// so that at every moment the folder holds a scene that loads.
package write

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// The endings of a scene's files.
const (
	SceneEnding  = ".scene.json"
	PoolsEnding  = ".pools.json"
	clientEnding = ".client.json"
	// No scene's name can make another file end like this.
	clientSceneEnding = ".client-scene.json"
)

// Input is one scene to publish.
type Input struct {
	Scene  *sceneconfig.Scene
	Client *sceneconfig.Client
	// ClientScene is nil if there is to be none. One from an earlier publish is then removed.
	ClientScene *sceneconfig.Scene
	Pools       []project.Pool
	NavMeshes   []*tileset.Set // those that Scene names
	Locks       []Lock         // the level's and its parts'; nil when they are not to be written

	Source  Source
	Dir     string
	Folders *Folders
	// Strict makes a lock that cannot be written stop the publish.
	Strict  bool
	Workers *parallel.Workers
	Ledger  *ledger.Ledger // notes what each file is to hold
}

func (in *Input) clientScenePath() string {
	return filepath.Join(in.Dir, in.Scene.Name+clientSceneEnding)
}

// Lock is the next ID lock.
type Lock struct {
	Path  string
	Write func(io.Writer) error
	// OldIsCurrent reports whether the lock on disk is still the one that the IDs came from.
	OldIsCurrent func() bool
}

// Result is what a publish did.
type Result struct {
	OK          bool
	Path        string // of the scene file
	Bytes       int64
	Changed     bool
	LockChanged bool
	// StaleLock says that nothing was written, since another run has changed the ID
	// lock. There is no diagnostic: the scene should be run again.
	StaleLock bool
}

// publisher is the state of one Run.
type publisher struct {
	Input
	ctx    context.Context
	diags  *diag.List
	folder *folder
}

// Run writes a scene. Every file is complete on disk before the first is renamed
// into place, and the scene file, which names the geometry, goes last.
func Run(ctx context.Context, in Input, diags *diag.List) Result {
	p := &publisher{Input: in, ctx: ctx, diags: diags}
	var err error
	p.folder, err = in.Folders.enter(ctx, in.Dir)
	if err != nil {
		return p.fail(in.Dir, err)
	}
	defer p.folder.leave()
	place := diag.Place{File: in.Source.file(in.Source.Path)}
	rival, twin := p.folder.holders(in.Scene.Name, in.Source)
	if rival != "" {
		diags.Add(diag.OutputClash, place, "%s already holds the output of %s", in.Dir, rival)
		return Result{}
	}

	files := stage(&in)
	defer files.discard()
	for _, f := range files.published() {
		if f.err != nil || ctx.Err() != nil {
			return p.fail(f.path, f.err)
		}
	}
	result := p.commit(files)
	if twin != "" && result.Changed {
		diags.Add(diag.OutputReplaced, place, "its output in %s replaces that of %s", in.Dir, twin)
	}
	return result
}

func (p *publisher) fail(path string, err error) Result {
	if p.ctx.Err() == nil {
		p.diags.Add(diag.Unwritable, diag.Place{File: path}, "cannot write: %s", diag.Cause(err))
	}
	return Result{}
}

// commit puts staged files in place.
func (p *publisher) commit(files *stagedFiles) Result {
	var lockPaths []string
	var stagedLocks []*atomicfile.Staged
	for _, lock := range files.locks {
		lockPaths = append(lockPaths, lock.path)
		if lock.staged != nil {
			stagedLocks = append(stagedLocks, lock.staged)
		}
	}
	// The folder's mutex does not cover the locks, which runs for other folders write too.
	// A new ID must be in none of them, so all are held even if only one changes.
	releaseLocks := func() {}
	if stagedLocks != nil {
		releaseLocks = sync.OnceFunc(atomicfile.Guard(p.ctx, lockPaths...))
		defer releaseLocks()
	}
	if p.ctx.Err() != nil {
		return Result{}
	}
	differs := func(lock *file) bool { return lock.staged != nil || lock.err != nil }
	isStale := func(lock Lock) bool { return !lock.OldIsCurrent() }
	if slices.ContainsFunc(files.locks, differs) && slices.ContainsFunc(p.Locks, isStale) {
		return Result{StaleLock: true}
	}
	endSequence := atomicfile.Sequence()
	defer endSequence()

	// The lock goes before the scene: an ID that a server has seen must be on record.
	for _, lock := range files.locks {
		if !p.commitLock(lock) {
			return Result{}
		}
	}
	releaseLocks()
	if err := p.folder.claim(p.Scene.Name, p.Source); err != nil {
		return p.fail(filepath.Join(p.Dir, manifestName), err)
	}
	result := Result{OK: true, Path: files.scene.path, LockChanged: stagedLocks != nil}
	if p.ClientScene == nil {
		removed, err := p.folder.removeClientScene(p.Scene.Name)
		if err != nil {
			return p.fail(p.clientScenePath(), err)
		}
		p.Ledger.Exists(p.clientScenePath()) // a receipt must not outlast its return
		result.Changed = removed
	}
	for _, f := range files.published() {
		if f == files.scene && f.staged != nil {
			atomicfile.SyncRenames(append(stagedLocks, files.geometry.staged)...)
			p.removeOldGeometry(f.path, p.Scene)
		}
		if f == files.clientScene && f.staged != nil {
			atomicfile.SyncRenames(append(stagedLocks, files.clientGeometry.staged)...)
			p.removeOldGeometry(f.path, p.ClientScene)
		}
		if err := f.commit(); err != nil {
			return p.fail(f.path, err)
		}
		result.Bytes += f.size
		result.Changed = result.Changed || f.staged != nil
	}
	if files.scene.staged != nil { // it may name fewer agents than before
		p.folder.removeNavMeshes(p.Scene.Name, p.Scene.NavMeshes)
	}
	return result
}

// commitLock reports whether the publish may go on. It may without the lock in a read-only checkout.
func (p *publisher) commitLock(lock *file) bool {
	if lock.staged != nil {
		p.Folders.removeStaleOnce(filepath.Dir(lock.path))
		lock.err = lock.commit()
	}
	switch {
	case lock.err == nil:
		return true
	case atomicfile.DiskFault(lock.err):
		p.fail(lock.path, lock.err)
		return false
	}
	p.diags.Add(diag.LockUnwritable, diag.Place{File: lock.path}, "cannot write the ID lock: %s", diag.Cause(lock.err))
	return !p.Strict
}

// removeOldGeometry keeps the previous geometry, for a server that has just read the old scene
// file. Older ones go before that file is replaced, since only it tells which is the previous.
func (p *publisher) removeOldGeometry(scenePath string, scene *sceneconfig.Scene) {
	previous, next := geometryOf(scenePath, scene.Name), scene.Geometry.File
	if previous != next {
		p.folder.removeGeometry(scene.Name, next[len(scene.Name)+hashLength:], next, previous)
	}
}
