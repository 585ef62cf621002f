// Package geom writes a mesh as it is in the geometry file.
package geom

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// Write writes the vertices as little-endian float32, then the indices as uint32.
func Write(w io.Writer, vertices [][3]float32, triangles [][3]uint32) error {
	if err := write(w, vertices); err != nil {
		return err
	}
	return write(w, triangles)
}

func write[T [3]float32 | [3]uint32](w io.Writer, items []T) error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return binary.Write(w, binary.LittleEndian, items)
	}
	// Memory holds the file's bytes already, and a Writer does not change what it is given.
	_, err := w.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), 12*len(items)))
	return err
}
