//go:build !linux

package heap

func reserveHugePages(int) uintptr { return 0 }

func populate(_, _ uintptr) {}
