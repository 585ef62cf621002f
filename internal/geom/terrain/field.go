package terrain

import (
	"math"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// Field is a rectangle of heights. The numbers in Center, Rotation and Size are exact as float32.
//
// Cell (i, j) has two triangles that face up. Number 2*(j*(Columns-1)+i) has the samples (i, j), (i, j+1) and
// (i+1, j+1), and the next has (i, j), (i+1, j+1) and (i+1, j).
type Field struct {
	Center        vec.V3
	Rotation      vec.Quat // about Y
	Size          vec.V3   // Y is the height from sample 0 to sample 65535, and is never zero
	Columns, Rows int      // samples along X and Z
	Samples       []uint16 // row by row
	Labels        []int32  // by triangle
}

// point returns where a sample is.
func (f *Field) point(i, j int) vec.V3 {
	share := vec.V3{
		X: float64(i)/float64(f.Columns-1) - 0.5,
		Y: float64(f.Samples[j*f.Columns+i])/math.MaxUint16 - 0.5,
		Z: float64(j)/float64(f.Rows-1) - 0.5,
	}
	return f.Center.Add(f.Rotation.Rotate(share.Mul(f.Size)))
}

// Mesh returns the field's triangles, with a vertex for each sample. Their labels are zero if it has none.
func (f *Field) Mesh() *surface.Mesh {
	m := &surface.Mesh{
		Vertices:  make([]vec.V3, 0, len(f.Samples)),
		Triangles: make([][3]uint32, 0, 2*len(f.Samples)),
	}
	row := uint32(f.Columns)
	for j := range f.Rows {
		for i := range f.Columns {
			v := uint32(len(m.Vertices))
			m.Vertices = append(m.Vertices, f.point(i, j))
			if i+1 < f.Columns && j+1 < f.Rows {
				m.Triangles = append(m.Triangles, [3]uint32{v, v + row, v + row + 1}, [3]uint32{v, v + row + 1, v + 1})
			}
		}
	}
	m.Labels = make([]int32, len(m.Triangles))
	copy(m.Labels, f.Labels)
	return m
}

// heightRange turns heights into samples. All fields share one, or their borders would round apart.
type heightRange struct{ center, size float64 }

func newHeightRange(lo, hi float64) heightRange {
	const leastSize = 1 // metre, so that flat ground has a scale
	size := float64(float32(max(hi-lo, leastSize)))
	return heightRange{center: float64(float32(lo + float64(size/2))), size: size}
}

func (r heightRange) step() float64 { return r.size / math.MaxUint16 }

func (r heightRange) sample(y float64) uint16 {
	steps := math.Round(((y-r.center)/r.size + 0.5) * math.MaxUint16)
	if !(steps > 0) {
		return 0
	}
	return uint16(min(steps, math.MaxUint16))
}

func (r heightRange) height(sample uint16) float64 {
	return r.center + float64((float64(sample)/math.MaxUint16-0.5)*r.size)
}
