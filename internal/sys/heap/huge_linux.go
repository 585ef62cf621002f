package heap

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// reserveHugePages asks for huge pages under the next bytes that are allocated,
// which spares a page fault for every 4 KiB. Many systems give them only on
// request, and Go makes none. So a block is allocated, marked and freed, untouched.
// It returns the block's address, or 0.
func reserveHugePages(bytes int) (start uintptr) {
	// The runtime would crash where the system refuses a block of this size.
	probe, err := syscall.Mmap(-1, 0, 2*bytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil || syscall.Munmap(probe) != nil {
		return 0
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	block := make([]byte, bytes)
	start = uintptr(unsafe.Pointer(&block[0]))
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
	return start
}

// populate maps pages without changing them, so they may be in use. Before Linux 5.14 it does nothing.
func populate(start, bytes uintptr) {
	const populateWrite = 23
	// The call keeps its processor. Handing that over each time has the runtime's
	// monitor wake every 20 µs, on the core that does the real work.
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, bytes, populateWrite)
	runtime.Gosched()
}
