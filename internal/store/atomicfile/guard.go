package atomicfile

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// guardPatience is far longer than a guard is kept. A lock that outlasts it is
// another program's, as under `flock . ksbuild publish`.
const guardPatience = 10 * time.Second

// Guard makes processes take turns at reading the file at path and replacing it.
// It leaves nothing in the user's folder: it locks the folder itself, or on Windows
// one file for each user. It gives up if ctx ends, or if there are no locks.
func Guard(ctx context.Context, path string) (release func()) {
	if target, _, err := follow(path); err == nil {
		path = target
	}
	mutex := flock.New(folderOf(path), flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		mutex = flock.New(filepath.Join(os.TempDir(), "ksbuild.mutex"))
	}
	ctx, cancel := context.WithTimeout(ctx, guardPatience)
	defer cancel()
	_, _ = mutex.TryLockContext(ctx, time.Millisecond) // a rename still keeps the file whole
	return func() { _ = mutex.Close() }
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
