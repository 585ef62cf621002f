package sceneconfig

import (
	"encoding/binary"
	"math"
)

// HeightGrid is the samples of a heightfield shape, which spreads them evenly over its Size.
//
// The cell at column i and row j has the triangles 2*(j*(Columns-1)+i) and the next.
// Both face +Y, and their shared edge joins sample i, j to sample i+1, j+1.
type HeightGrid struct {
	Columns int64   `json:"columns" range:"2..16777216" format:"required"` // samples along X
	Rows    int64   `json:"rows" range:"2..16777216" format:"required"`    // samples along Z
	Offset  int64   `json:"offset" range:"0..1e15" format:"required"`      // bytes into the geometry file
	Faces   []Faces `json:"faces" default:"[]"`

	// Samples has the height at column i and row j at j*Columns+i. 0 is the bottom of the shape, and 65535 its top.
	Samples []uint16 `json:"-"`
}

// sampleSize is the bytes of a sample in the geometry file.
const sampleSize = 2

// Point returns the sample at a column and a row, in the space of a shape with a size.
func (h *HeightGrid) Point(size [3]float32, column, row int64) [3]float32 {
	along := func(axis int, step, steps int64) float32 {
		return float32((float64(step)/float64(steps) - 0.5) * float64(size[axis]))
	}
	height := int64(h.Samples[row*h.Columns+column])
	return [3]float32{along(0, column, h.Columns-1), along(1, height, math.MaxUint16), along(2, row, h.Rows-1)}
}

func (h *HeightGrid) triangleCount() int64 { return 2 * (h.Columns - 1) * (h.Rows - 1) }

func (h *HeightGrid) surface(size [3]float32) (vertices [][3]float32, triangles [][3]uint32) {
	vertices = make([][3]float32, 0, len(h.Samples))
	triangles = make([][3]uint32, 0, h.triangleCount())
	for row := range h.Rows {
		for column := range h.Columns {
			vertices = append(vertices, h.Point(size, column, row))
			if column+1 < h.Columns && row+1 < h.Rows {
				here := uint32(row*h.Columns + column)
				nextRow := here + uint32(h.Columns)
				triangles = append(triangles, [3]uint32{here, nextRow, nextRow + 1}, [3]uint32{here, nextRow + 1, here + 1})
			}
		}
	}
	return vertices, triangles
}

func (h *HeightGrid) read(data []byte) {
	h.Samples = make([]uint16, h.Columns*h.Rows)
	for i := range h.Samples {
		h.Samples[i] = binary.LittleEndian.Uint16(data[h.Offset+sampleSize*int64(i):])
	}
}
