//go:build unix && !aix && !solaris

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

const canHold = true

// hold locks a new file until it is closed, and reports whether it is still there.
func hold(file *os.File) bool {
	// Where there are no locks, removeUnheld gets none either.
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		os.Remove(file.Name())
		return false
	}
	_, err := os.Lstat(file.Name())
	return !errors.Is(err, fs.ErrNotExist)
}

func removeUnheld(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		os.Remove(path)
	}
}
