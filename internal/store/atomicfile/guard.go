package atomicfile

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// guardPatience is far longer than a guard is kept. A lock that outlasts it is
// another program's, as under `flock . ksbuild publish`.
const guardPatience = 10 * time.Second

// Guard makes processes take turns at reading the files at some paths and replacing them.
// It leaves nothing in the user's folders: it locks the folders themselves, or on Windows
// one file for each user. It gives up if ctx ends, or if there are no locks.
func Guard(ctx context.Context, paths ...string) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, guardPatience)
	defer cancel()
	mutexes := mutexesOf(paths)
	for _, mutex := range mutexes {
		_, _ = mutex.TryLockContext(ctx, time.Millisecond) // a rename still keeps the file whole
	}
	return func() {
		for _, mutex := range mutexes {
			_ = mutex.Close()
		}
	}
}

// mutexesOf gives each once, and in the same order to every process, so that no two wait for each other.
func mutexesOf(paths []string) (mutexes []*flock.Flock) {
	if runtime.GOOS == "windows" {
		return []*flock.Flock{flock.New(filepath.Join(os.TempDir(), "ksbuild.mutex"))}
	}
	var folders []string
	for _, path := range paths {
		if target, _, err := follow(path); err == nil {
			path = target
		}
		folders = append(folders, realFolder(folderOf(path)))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		mutexes = append(mutexes, flock.New(folder, flock.SetFlag(os.O_RDONLY)))
	}
	return mutexes
}

// realFolder returns the one name of a folder, or the given one if that cannot be found.
func realFolder(folder string) string {
	whole := folder
	if wd, err := os.Getwd(); err == nil && !filepath.IsAbs(folder) {
		whole = wd + string(filepath.Separator) + folder // filepath.Abs would fold a ".."
	}
	if resolved, err := filepath.EvalSymlinks(whole); err == nil {
		return resolved
	}
	return folder
}

// folderOf is filepath.Dir, but does not fold a ".." through a linked folder.
func folderOf(path string) string {
	dir, _ := filepath.Split(path)
	return dir + "."
}

// SyncRenames waits until the commits of files, which may be nil, would outlast a
// power cut. A file that refers to them can then be committed.
func SyncRenames(files ...*Staged) {
	for _, s := range files {
		if s == nil {
			continue
		}
		if folder, err := os.Open(folderOf(s.target)); err == nil {
			_ = folder.Sync() // Windows and some file systems cannot sync a folder
			folder.Close()
		}
	}
}
