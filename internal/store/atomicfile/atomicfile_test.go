package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func check(t *testing.T, path, want string, files int) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != want || len(entries) != files {
		t.Errorf("got %q among %v; want %q among %d files", got, entries, want, files)
	}
}

func TestOldContentStaysUntilCommit(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "a"), errors.New("failed")
	must(t, WriteBytes(path, []byte("old")))
	if err := replace(path, func(io.Writer) error { return failure }); !errors.Is(err, failure) {
		t.Error(err)
	}
	check(t, path, "old", 1)
	staged, err := Stage(path, chunks([]byte("new")))
	check(t, path, "old", 2)
	must(t, err, staged.Commit())
	staged.Discard()
	check(t, path, "new", 1)
}

func TestKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no Unix modes")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.Symlink("target", link), WriteBytes(link, nil), os.Chmod(target, 0o640), WriteBytes(link, []byte("new")))
	check(t, target, "new", 2)
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o640 {
		t.Error(info.Mode())
	}
}

func TestErrorNamesTheUsersFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "a")
	if err := WriteBytes(path, nil); !errors.Is(err, os.ErrNotExist) || !strings.HasPrefix(err.Error(), "write "+path+":") || strings.Contains(err.Error(), tempPrefix) {
		t.Error(err)
	}
}

func TestRemoveStaleSparesLiveRunsAndOtherFiles(t *testing.T) {
	path, past := filepath.Join(t.TempDir(), "users.tmp"), time.Now().Add(-2*staleAfter)
	killed, err1 := Stage(path, chunks())
	live, err2 := Stage(path, chunks([]byte("live")))
	must(t, err1, err2, WriteBytes(path, []byte("old")), os.Chtimes(path, past, past), os.Chtimes(killed.temp.path, past, past))
	killed.temp.release()
	RemoveStale(filepath.Dir(path))
	check(t, path, "old", 2)
	must(t, live.Commit())
}

func TestOnlyAHeldFileIsKnownToBeDeadAtOnce(t *testing.T) {
	if !canHold {
		t.Skip("files are not held on this system")
	}
	path := filepath.Join(t.TempDir(), "a")
	killed, err1 := Stage(path, chunks())
	unheld, err2 := stage(path, chunks([]byte("live")), false)
	must(t, err1, err2)
	killed.temp.release()
	must(t, WriteBytes(path, []byte("old")))
	check(t, path, "old", 2)
	must(t, unheld.Commit())
}

func TestGuardLosesNoUpdate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	must(t, WriteBytes(path, nil))
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			defer Guard(t.Context(), path)()
			old, err := os.ReadFile(path)
			if err := errors.Join(err, WriteBytes(path, append(old, 'x'))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	check(t, path, strings.Repeat("x", 20), 1)
}
