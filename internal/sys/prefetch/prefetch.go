// Package prefetch asks the processor to load memory that is about to be used.
// Entities are made in node order and written in ID order, so a large scene would
// otherwise wait for memory at nearly every one.
package prefetch

import "unsafe"

// Ahead is how many items before their use a loop should ask for them.
const Ahead = 8

// Value asks for *p.
func Value[T any](p *T) { lines(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// String asks for the start of a string.
func String(s string) { lines(unsafe.Pointer(unsafe.StringData(s)), uintptr(min(len(s), 128))) }
