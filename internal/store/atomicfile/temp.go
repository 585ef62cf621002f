package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ksbuild/internal/sys/filemode"
)

const (
	tempPrefix = ".ksbuild-"
	// heldPrefix starts the name of a file that its writer keeps open and locked, so
	// that one without a lock is known to be a killed run's.
	heldPrefix = tempPrefix + "held-"
	tempSuffix = ".tmp"
	// staleAfter is far longer than a live run leaves a temporary file untouched.
	staleAfter = time.Hour
)

// Abandon takes these locks for good. Everything else shares them.
var (
	sequences sync.RWMutex
	creations sync.RWMutex
	temps     sync.Map // the set of this process's *temp
)

// temp is a temporary file.
type temp struct {
	path string
	file *os.File
	held bool
}

// newTemp makes a file in dir, which is empty or ends with a separator.
func newTemp(dir string, held bool) (*temp, error) {
	creations.RLock()
	defer creations.RUnlock()
	for {
		t, prefix := &temp{held: held && canHold}, tempPrefix
		if t.held {
			prefix = heldPrefix
		}
		t.path = dir + prefix + rand.Text() + tempSuffix
		var err error
		if t.file, err = os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return nil, err
		}
		if !t.held || hold(t.file) {
			temps.Store(t, nil)
			return t, nil
		}
		t.file.Close() // RemoveStale took it for dead before it was locked
	}
}

// release forgets a file that has been renamed.
func (t *temp) release() {
	t.file.Close() // it is closed already, or else synced
	temps.Delete(t)
}

func (t *temp) remove() {
	t.file.Close()    // Windows does not remove an open file
	os.Remove(t.path) // RemoveStale takes what cannot be removed now
	temps.Delete(t)
}

// Sequence starts changes that belong together: Abandon waits until end is called.
// Sequences may run side by side, but must not nest or wait for anything but the disk.
func Sequence() (end func()) {
	sequences.RLock()
	return sequences.RUnlock
}

// Abandon readies the process to exit while other goroutines still run. It lets
// sequences finish, removes every staged file, and blocks later writes for ever.
var Abandon = sync.OnceFunc(func() {
	sequences.Lock()
	creations.Lock()
	for t := range temps.Range {
		t.(*temp).remove()
	}
})

func isTemp(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// RemoveStale removes, as far as it can, the temporary files that killed runs left
// in dir. Where no lock tells a dead run from a live one, it spares recent files.
func RemoveStale(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	names, _ := folder.Readdirnames(0) // os.ReadDir would also sort them
	folder.Close()
	for _, name := range names {
		if !isTemp(name) {
			continue
		}
		path := dir + string(filepath.Separator) + name
		switch info, err := os.Lstat(path); {
		case err != nil || !filemode.IsFile(info.Mode()):
		case time.Since(info.ModTime()) > staleAfter:
			os.Remove(path)
		case strings.HasPrefix(name, heldPrefix):
			removeUnheld(path)
		}
	}
}
