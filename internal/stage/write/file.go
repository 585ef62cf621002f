package write

import (
	"io"
	"path/filepath"
	"slices"
	"sync"

	"ksbuild/internal/format"
	"ksbuild/internal/format/geometry"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
)

// file is a file to be written.
type file struct {
	path  string
	write func(io.Writer) error

	size   int64
	staged *atomicfile.Staged // nil if the file on disk is right already
	err    error              // of staging
}

func text(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// stage writes the file under a temporary name, and calls made when only the wait
// for the disk is left. A file that is on disk already is left alone, so that its
// time does not wake up builds and watchers.
func (f *file) stage(seen *ledger.Ledger, made func()) {
	f.staged, f.err = atomicfile.StageChange(f.path, func(w io.Writer) error {
		defer made()
		return f.write(io.MultiWriter(w, seen.Writer(f.path), f))
	})
}

// Write counts the file's bytes.
func (f *file) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	return len(p), nil
}

func (f *file) commit() error {
	if f.staged == nil {
		return nil
	}
	return f.staged.Commit()
}

// stagedFiles is a scene's files under their temporary names.
type stagedFiles struct {
	geometry, pools, client, scene *file
	clientGeometry, clientScene    *file // nil without a scene for clients
	navMeshes, locks               []*file
}

// published returns the files of the output folder, in the order to put them in place.
func (s *stagedFiles) published() []*file {
	if s.clientScene == nil {
		return append(slices.Clip(s.navMeshes), s.geometry, s.pools, s.client, s.scene)
	}
	return append(slices.Clip(s.navMeshes), s.geometry, s.clientGeometry, s.pools, s.client, s.clientScene, s.scene)
}

// discard removes those that have not been put in place.
func (s *stagedFiles) discard() {
	for _, f := range append(s.published(), s.locks...) {
		f.staged.Discard()
	}
}

// stage writes every file under a temporary name.
func stage(in *Input) *stagedFiles {
	// The wait for the disk takes no worker.
	var syncs sync.WaitGroup
	defer syncs.Wait()
	start := func(path string, write func(io.Writer) error) *file {
		f, made := &file{path: path, write: write}, make(chan struct{})
		syncs.Go(func() { f.stage(in.Ledger, func() { close(made) }) })
		<-made
		return f
	}
	writeGeometry := func(w io.Writer) error { return geometry.Write(w, in.Scene) }
	writeServer := func(w io.Writer) error { return writeScene(w, in.Scene, in.Workers) }
	writeClient := func(w io.Writer) error { return format.Write(w, in.Client, in.Workers) }

	base := filepath.Join(in.Dir, in.Scene.Name)
	files := &stagedFiles{}
	files.geometry = start(filepath.Join(in.Dir, in.Scene.Geometry.File), writeGeometry)
	files.pools = start(base+PoolsEnding, text(encodePools(in.Pools)))
	in.Workers.Do(
		func() { files.scene = start(base+SceneEnding, writeServer) },
		func() { files.client = start(base+clientEnding, writeClient) },
		func() {
			for _, lock := range in.Locks {
				files.locks = append(files.locks, start(lock.Path, lock.Write))
			}
		},
	)
	for _, mesh := range in.NavMeshes {
		path := filepath.Join(in.Dir, tileset.FileName(mesh.Scene, mesh.Agent.Name))
		files.navMeshes = append(files.navMeshes, start(path, text(mesh.Encode())))
	}
	if scene := in.ClientScene; scene != nil {
		path := filepath.Join(in.Dir, scene.Geometry.File)
		files.clientGeometry = start(path, func(w io.Writer) error { return geometry.Write(w, scene) })
		write := func(w io.Writer) error { return writeScene(w, scene, in.Workers) }
		files.clientScene = start(in.clientScenePath(), write)
	}
	return files
}
