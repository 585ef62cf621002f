// Package write encodes a scene and puts its files in place, so that at every
// moment the folder holds a scene that loads.
package write

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/assemble"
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
)

// Job is one scene to publish.
type Job struct {
	Scene  *sceneconfig.Scene
	Client func() *assemble.Client
	Pools  []project.Pool
	Source Source
	Dir    string
	// Lock writes the ID lock, which goes to LockPath. It is nil when the lock is not to be written.
	Lock     func(io.Writer) error
	LockPath string
	// LockIsCurrent, unless nil, reports whether the lock on disk is the one that the IDs came from.
	LockIsCurrent func() bool
	// Strict makes a lock that cannot be written stop the publish.
	Strict  bool
	Workers *parallel.Workers
	Seen    *ledger.Ledger // notes what each file is to hold
}

// Outcome is what a publish did.
type Outcome struct {
	Path        string // of the scene file
	Bytes       int64
	Changed     bool
	LockChanged bool
	// Overtaken says that nothing was written, since another run has changed the ID
	// lock. There is no diagnostic: the scene should be run again.
	Overtaken bool
}

// Publish writes a scene. Every file is complete on disk before the first is
// renamed into place, and the scene file, which names the geometry, goes last.
func (all *Folders) Publish(ctx context.Context, job Job, diags *diag.List) (Outcome, bool) {
	fail := func(path string, err error) bool {
		if ctx.Err() == nil {
			diags.Add(diag.Unwritable, diag.Place{File: path}, "cannot write: %s", diag.Cause(err))
		}
		return false
	}
	folder, err := all.enter(ctx, job.Dir)
	if err != nil {
		return Outcome{}, fail(job.Dir, err)
	}
	defer folder.leave()
	if rival := folder.rival(job.Scene.Name, job.Source); rival != "" {
		diags.Add(diag.OutputClash, diag.Place{File: job.Source.file(job.Source.Path)}, "%s already holds the output of %s", job.Dir, rival)
		return Outcome{}, false
	}

	files, lock := job.stage()
	for _, f := range append(files[:len(files):len(files)], lock) {
		defer f.staged.Discard()
	}
	for _, f := range files {
		if f.err != nil || ctx.Err() != nil {
			return Outcome{}, fail(f.path, f.err)
		}
	}
	geometry, scene := files[0], files[len(files)-1]

	// The folder's mutex does not cover the lock, which runs for other folders write too.
	unguard := func() {}
	if lock.staged != nil {
		unguard = sync.OnceFunc(atomicfile.Guard(ctx, lock.path))
		defer unguard()
	}
	if ctx.Err() != nil {
		return Outcome{}, false
	}
	if (lock.staged != nil || lock.err != nil) && job.LockIsCurrent != nil && !job.LockIsCurrent() {
		return Outcome{Overtaken: true}, false
	}
	defer atomicfile.Sequence()()

	// The lock goes before the scene: an ID that a server has seen must be on record.
	if lock.staged != nil {
		atomicfile.RemoveStale(filepath.Dir(lock.path))
		lock.err = lock.commit()
		unguard()
	}
	if atomicfile.DiskFault(lock.err) {
		return Outcome{}, fail(lock.path, lock.err)
	} else if lock.err != nil { // a read-only checkout can be published
		if diags.Add(diag.LockUnwritable, diag.Place{File: lock.path}, "cannot write the ID lock: %s", diag.Cause(lock.err)); job.Strict {
			return Outcome{}, false
		}
	}
	if err := folder.claim(job.Scene.Name, job.Source); err != nil {
		return Outcome{}, fail(filepath.Join(job.Dir, manifestName), err)
	}
	outcome := Outcome{Path: scene.path, LockChanged: lock.staged != nil}
	for _, f := range files {
		if f == scene && scene.staged != nil {
			atomicfile.SyncRenames(lock.staged, geometry.staged)
			// The previous geometry stays for a server that has just read the old scene file.
			// Older ones go now, since only that file tells which is the previous.
			if previous := geometryOf(scene.path); previous != job.Scene.Geometry.File {
				folder.removeGeometry(job.Scene.Name, job.Scene.Geometry.File, previous)
			}
		}
		if err := f.commit(); err != nil {
			return Outcome{}, fail(f.path, err)
		}
		outcome.Bytes, outcome.Changed = outcome.Bytes+f.size, outcome.Changed || f.staged != nil
	}
	return outcome, true
}

// stage writes every file under a temporary name. They are in the order to put them in place.
func (job Job) stage() (files []*file, lock *file) {
	// The wait for the disk takes no worker.
	var writes sync.WaitGroup
	defer writes.Wait()
	start := func(path string, write func(io.Writer) error) *file {
		f, made := &file{path: path, write: write}, make(chan struct{})
		writes.Go(func() { f.stage(job.Seen, func() { close(made) }) })
		<-made
		return f
	}
	path := filepath.Join(job.Dir, job.Scene.Name)
	job.Scene.Geometry = describeGeometry(job.Scene)
	geometry := start(filepath.Join(job.Dir, job.Scene.Geometry.File), func(w io.Writer) error { return writeGeometry(w, job.Scene) })
	pools := start(path+PoolsEnding, text(encodePools(job.Pools)))
	var scene, client *file
	lock = &file{}
	job.Workers.Do(func() {
		scene = start(path+SceneEnding, func(w io.Writer) error { return writeScene(w, job.Scene, job.Workers) })
	}, func() {
		client = start(path+clientEnding, func(w io.Writer) error { return writeClient(w, job.Client(), job.Workers) })
	}, func() {
		if job.Lock != nil {
			lock = start(job.LockPath, job.Lock)
		}
	})
	return []*file{geometry, pools, client, scene}, lock
}

func writeGeometry(w io.Writer, s *sceneconfig.Scene) error {
	for i := range s.Meshes {
		if err := meshbytes.Write(w, s.Meshes[i].Vertices, s.Meshes[i].Triangles); err != nil {
			return err
		}
	}
	return nil
}

// describeGeometry names a scene's geometry file after its content.
func describeGeometry(s *sceneconfig.Scene) sceneconfig.GeometryFile {
	h, size := sha256.New(), int64(0)
	for i := range s.Meshes {
		size += 12*s.Meshes[i].VertexCount + 4*s.Meshes[i].IndexCount
	}
	_ = writeGeometry(h, s) // a hash takes every write
	sum := hex.EncodeToString(h.Sum(nil))
	return sceneconfig.GeometryFile{File: s.Name + "." + sum[:8] + ".geom", Bytes: size, SHA256: sum}
}

var geometryName = regexp.MustCompile(`"geometry":\{"file":"(?:[^"\\]|\\.)*(\.[0-9a-f]{8}\.geom)"`)

// geometryOf returns the name of the geometry file that a scene file uses, or "".
func geometryOf(scenePath string) string {
	f, err := os.Open(scenePath)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 8<<10)) // what cannot be read names no file
	m := geometryName.FindSubmatch(head)
	if m == nil {
		return ""
	}
	base := filepath.Base(scenePath)
	return base[:len(base)-len(SceneEnding)] + string(m[1])
}
