package gltf

import (
	"fmt"
	"slices"
)

// Primitive modes that are lines.
const (
	modeLines     = 1
	modeLineLoop  = 2
	modeLineStrip = 3
)

// Lines is the line primitives of a mesh. Vertices are in the file's order, and are
// not welded. Those that a segment uses are finite.
type Lines struct {
	Vertices [][3]float32
	Segments [][2]uint32
}

func (p *primitive) isLines() bool {
	return p.position >= 0 && p.mode >= modeLines && p.mode <= modeLineStrip
}

// HasLines reports whether a mesh has line primitives. It reads no buffer. A mesh of -1 has none.
func (f *File) HasLines(mesh int) bool {
	return mesh >= 0 && slices.ContainsFunc(f.Meshes[mesh].primitives, func(p primitive) bool { return p.isLines() })
}

// MeshLines reads the lines of a mesh, as they are without a skin or morph targets. The error is an *Error.
func (f *File) MeshLines(mesh int) (*Lines, error) {
	b := &meshBuilder{f: f, mesh: mesh}
	parts, err := b.openLines()
	if err != nil {
		return nil, err
	}
	out := &Lines{}
	firstVertex := map[int32]uint32{} // by accessor, since primitives may share one
	for _, p := range parts {
		first, isRead := firstVertex[p.position]
		if !isRead {
			first = uint32(len(out.Vertices))
			firstVertex[p.position] = first
			points, err := p.span(0, uint32(p.positions.count-1))
			if err != nil {
				return nil, err
			}
			out.Vertices = append(out.Vertices, points...)
		}
		ends, err := b.corners(&p)
		if err != nil {
			return nil, err
		}
		for _, end := range ends {
			if v := out.Vertices[first+end]; !finite(v[0]) || !finite(v[1]) || !finite(v[2]) {
				return nil, f.errorf(codeBad, p.positions.pointer, "delete or move the vertex, and export the scene again",
					"vertex %d of %s is not finite: %v", end, b.label(), v)
			}
		}
		out.addSegments(p.mode, ends, first)
	}
	return out, nil
}

// openLines checks every count before anything is allocated.
func (b *meshBuilder) openLines() (parts []part, err error) {
	var total int64
	for i, prim := range b.f.Meshes[b.mesh].primitives {
		if !prim.isLines() {
			continue
		}
		p := part{primitive: prim, index: i}
		p.draco = nil // Draco holds only triangles and points
		if p.positions, err = b.f.openAccessor(prim.position, "VEC3"); err != nil {
			return nil, err
		}
		count := p.positions.count
		if prim.indices >= 0 {
			if p.corners, err = b.f.openAccessor(prim.indices, "SCALAR"); err != nil {
				return nil, err
			}
			count = p.corners.count
		}
		if total += max(count, p.positions.count); total > maxLineEnds {
			return nil, b.f.errorf(codeTooLarge, fmt.Sprint("/meshes/", b.mesh), "lower the curve's resolution",
				"the lines of %s have over %d vertices or indices", b.label(), maxLineEnds)
		}
		if count > 0 && p.positions.count > 0 {
			parts = append(parts, p)
		}
	}
	return parts, nil
}

func (l *Lines) addSegments(mode int32, ends []uint32, first uint32) {
	step := 1
	switch mode {
	case modeLines:
		step = 2
	case modeLineLoop:
		ends = append(ends, ends[0])
	}
	for i := 0; i+1 < len(ends); i += step {
		l.Segments = append(l.Segments, [2]uint32{first + ends[i], first + ends[i+1]})
	}
}
