//go:build amd64 || arm64

package prefetch

import "unsafe"

// lines asks for each cache line of a range. It never faults.
//
//go:noescape
func lines(p unsafe.Pointer, size uintptr)
