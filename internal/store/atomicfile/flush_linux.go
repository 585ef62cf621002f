package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startFlush has the disk begin on a range, so that the sync at the end has less to wait for.
func startFlush(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE) // the sync reports any error
}
