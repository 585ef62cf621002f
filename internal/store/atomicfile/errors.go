package atomicfile

import (
	"errors"
	"runtime"
	"syscall"
)

// busy reports whether a rename may succeed if it is tried again. Windows refuses
// to replace a file while a reader, an indexer or a virus scanner has it open.
func busy(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}

// DiskFault reports whether a write failed because the disk is full or broken,
// and not because the place is one that may not be written.
func DiskFault(err error) bool {
	const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112)
	errno, _ := errors.AsType[syscall.Errno](err)
	if runtime.GOOS == "windows" {
		return errno == handleDiskFull || errno == diskFull
	}
	return errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG || errno == syscall.EIO
}
