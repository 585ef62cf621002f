// Package meshbytes writes a mesh as it is in the geometry file.
package meshbytes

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

func write[T Item](w io.Writer, items []T) error {
	if !LittleEndian {
		return binary.Write(w, binary.LittleEndian, items)
	}
	_, err := w.Write(Memory(items)) // a Writer does not change what it is given
	return err
}

// LittleEndian says that numbers are in memory as they are in glTF and geometry files.
var LittleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Item is an index, a component, a point or a triangle.
type Item interface {
	uint32 | float32 | [3]float32 | [3]uint32
}

// Memory returns the bytes of a list, without a copy.
func Memory[T Item](list []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(list[0])))
}
