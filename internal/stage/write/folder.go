package write

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ksbuild/internal/format/geometry"
	"ksbuild/internal/store/atomicfile"
)

// An output folder's own files: the one that publishes lock, and the list of the
// scenes that were published to it.
const (
	mutexName    = ".ksbuild.mutex"
	manifestName = ".ksbuild.json"
	journalName  = ".ksbuild.journal"
)

// linger is how long a run keeps a folder that none of its scenes is writing to. Whoever takes
// a folder must read all of it again, which for a small scene would be most of the work.
const linger = 250 * time.Millisecond

// Folders is the output folders of one run. Its scenes write to a folder side by
// side, while other processes wait. The zero Folders is ready, and must be closed.
type Folders struct {
	mu    sync.Mutex
	open  map[string]*folder
	swept sync.Map // the folders of locks that hold no stale files
}

// folder is an output folder that this process has to itself while it has users, and a little longer.
type folder struct {
	dir string
	// first is the folder as the run first saw it; see Lists.
	first func() (location, *manifest)

	mu    sync.Mutex // for what follows
	users int
	mutex *flock.Flock // nil while other processes may have the folder
	idle  *time.Timer

	// These are from when the mutex was taken.
	location location
	manifest *manifest
	binaries func() map[string][]string
}

func (all *Folders) folder(dir string) *folder {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == nil {
		all.open = map[string]*folder{}
	}
	if all.open[dir] == nil {
		first := sync.OnceValues(func() (location, *manifest) { return locate(dir), readManifest(dir) })
		all.open[dir] = &folder{dir: dir, first: first}
	}
	return all.open[dir]
}

// Lists reports whether a folder listed a scene under a name when the run first asked.
func (all *Folders) Lists(dir, name string, source Source) bool {
	location, manifest := all.folder(dir).first()
	return manifest.entry(name) == location.entry(name, source)
}

// Close lets other processes have the folders. No scene may be writing.
func (all *Folders) Close() {
	for _, f := range all.open {
		f.releaseIfIdle()
	}
}

// removeStaleOnce lists a folder only once, however many scenes have their locks in it.
func (all *Folders) removeStaleOnce(dir string) {
	if _, done := all.swept.LoadOrStore(dir, true); !done {
		atomicfile.RemoveStale(dir)
	}
}

// enter waits for other processes to leave a folder. The caller must leave it.
func (all *Folders) enter(ctx context.Context, dir string) (*folder, error) {
	f := all.folder(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.mutex == nil {
		if err := f.take(ctx); err != nil {
			return nil, err
		}
	}
	f.users++
	return f, nil
}

func (f *folder) take(ctx context.Context) error {
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	mutex := flock.New(filepath.Join(f.dir, mutexName), flock.SetPermissions(0o666))
	// Some file systems have no locks. Renames still keep each file whole there.
	if _, err := mutex.TryLockContext(ctx, 2*time.Millisecond); err != nil && ctx.Err() != nil {
		return err
	}
	f.mutex = mutex
	atomicfile.RemoveStale(f.dir)
	f.location = locate(f.dir)
	f.manifest = readManifest(f.dir)
	f.manifest.replayJournal()
	f.binaries = sync.OnceValue(func() map[string][]string { return listBinaries(f.dir) })
	return nil
}

func (f *folder) leave() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.users--
	if f.idle == nil {
		f.idle = time.AfterFunc(linger, f.releaseIfIdle)
	}
	f.idle.Reset(linger)
}

func (f *folder) releaseIfIdle() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.users > 0 || f.mutex == nil {
		return
	}
	f.idle.Stop()
	if f.manifest.journaled {
		_ = f.manifest.save() // else the journal stays, and still counts
	}
	_ = f.mutex.Close()
	f.mutex = nil
}

// holders returns the files of other scenes that still exist and were published under a name.
// A twin has the same path from another root, so it may be the same scene in another checkout.
func (f *folder) holders(name string, source Source) (rival, twin string) {
	f.mu.Lock()
	namesakes := f.manifest.namesakes(name)
	f.mu.Unlock()
	own, _ := os.Stat(source.file(source.Path))
	isAnother := func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && !os.SameFile(info, own) && !source.isOtherFormOf(file)
	}
	for _, other := range namesakes {
		here, there := source.file(other.Path), f.location.sceneFile(other)
		switch {
		case isAnother(here):
			rival = here
		case !isAnother(there):
		case other.Path == source.Path:
			twin = there
		default:
			rival = there
		}
	}
	return rival, twin
}

// claim records that a scene without a rival publishes under a name.
func (f *folder) claim(name string, source Source) error {
	claimed := f.location.entry(name, source)
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.manifest.record(claimed)
}

// RemoveGone removes the output of each scene that was published to dir from root,
// is the project's by ours, and is no longer there. It returns their names.
func (all *Folders) RemoveGone(
	ctx context.Context, dir, root string, ours func(path string) bool,
) (removed []string, err error) {
	f, err := all.enter(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer f.leave()
	defer atomicfile.Sequence()()
	rootName := f.location.rootName(root)
	for _, name := range slices.Sorted(maps.Keys(f.manifest.Scenes)) {
		e := f.manifest.entry(name)
		if e.Root != rootName || filepath.Base(name) != name {
			continue
		}
		if _, err := os.Stat(Source{Root: root}.file(e.Path)); !os.IsNotExist(err) || !ours(e.Path) {
			continue
		}
		for _, ending := range []string{SceneEnding, PoolsEnding, clientEnding} {
			if err := os.Remove(filepath.Join(dir, name+ending)); err != nil && !os.IsNotExist(err) {
				return removed, err
			}
		}
		if _, err := f.removeClientScene(name); err != nil {
			return removed, err
		}
		f.removeGeometry(name, geometry.Ending)
		f.removeNavMeshes(name, nil)
		f.manifest.remove(name)
		removed = append(removed, name)
	}
	if removed == nil {
		return nil, nil
	}
	return removed, f.manifest.save()
}
