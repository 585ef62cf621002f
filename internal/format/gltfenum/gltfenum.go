// Package gltfenum names the numbers that glTF takes from OpenGL, for those who read it and those who write it.
package gltfenum

// The types of an accessor's components.
const (
	Int8    = 5120
	Uint8   = 5121
	Int16   = 5122
	Uint16  = 5123
	Uint32  = 5125
	Float32 = 5126
)

// The targets of a buffer view.
const (
	VertexBuffer = 34962
	IndexBuffer  = 34963
)

// ComponentBytes returns the size of a type of component, or 0 for a number that is none.
func ComponentBytes(componentType int64) int64 {
	switch componentType {
	case Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Uint32, Float32:
		return 4
	}
	return 0
}
