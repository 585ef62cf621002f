package collider

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"

	"ksbuild/cone"
	"ksbuild/internal/geom/shapes"
)

var (
	errDamaged = errors.New("the encoded collider is damaged or from another version")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	order      = binary.LittleEndian
)

// The encoding is a header, then a partHeader, vertices and triangles for each
// part, then a CRC-32C of all that.
type header struct {
	Version, Parts       uint32
	MaxVertices          uint32
	Dropped              uint32
	Error                float64
	Tolerance, Deviation float64
	Open, InsideOut      bool
}

type partHeader struct {
	Type                Type
	Sealed              bool
	Size                [3]float32
	Radius, Height      float32
	Position, Scale     [3]float64
	Rotation            [4]float64
	Thickened, Padding  float64
	Vertices, Triangles uint32
}

// MarshalBinary encodes c for a cache. Only the same Version can decode it.
func (c *Collider) MarshalBinary() ([]byte, error) {
	size := binary.Size(header{}) + crc32.Size
	for _, p := range c.Parts {
		size += binary.Size(partHeader{})
		if m := p.Shape.Mesh; m != nil {
			size += 12 * (len(m.Vertices) + len(m.Triangles))
		}
	}
	data, err := binary.Append(make([]byte, 0, size), order,
		header{Version, uint32(len(c.Parts)), uint32(c.MaxVertices), uint32(c.Dropped), c.Error, c.Tolerance, c.deviation, c.Open, c.InsideOut})
	if err != nil {
		return nil, err
	}
	for _, p := range c.Parts {
		s, m := p.Shape, p.Shape.Mesh
		if m == nil {
			m = new(Mesh)
		}
		data, err = binary.Append(data, order, partHeader{s.Type, m.sealed, s.Size, s.Radius, s.Height,
			p.Position, p.Scale, p.Rotation, p.Thickened, p.padding, uint32(len(m.Vertices)), uint32(len(m.Triangles))})
		if err != nil {
			return nil, err
		}
		for _, v := range m.Vertices {
			for _, x := range v {
				data = order.AppendUint32(data, math.Float32bits(x))
			}
		}
		for _, t := range m.Triangles {
			for _, v := range t {
				data = order.AppendUint32(data, v)
			}
		}
	}
	return order.AppendUint32(data, crc32.Checksum(data, castagnoli)), nil
}

// UnmarshalBinary decodes what MarshalBinary wrote. Damaged bytes give an error,
// leave c as it was, and cannot make it allocate much more than their own size.
func (c *Collider) UnmarshalBinary(data []byte) error {
	end := len(data) - crc32.Size
	if end < 0 || crc32.Checksum(data[:end], castagnoli) != order.Uint32(data[end:]) {
		return errDamaged
	}
	var h header
	n, err := binary.Decode(data[:end], order, &h)
	if err != nil || h.Version != Version || !isLength(h.Error, h.Tolerance, h.Deviation) {
		return errDamaged
	}
	data = data[n:end]
	out := Collider{Error: h.Error, Tolerance: h.Tolerance, deviation: h.Deviation, MaxVertices: int(h.MaxVertices), Dropped: int(h.Dropped), Open: h.Open, InsideOut: h.InsideOut}
	for range h.Parts {
		var p partHeader
		if n, err = binary.Decode(data, order, &p); err != nil || !p.isValid() {
			return errDamaged
		}
		size := 12 * (uint64(p.Vertices) + uint64(p.Triangles))
		if data = data[n:]; size > uint64(len(data)) {
			return errDamaged
		}
		shape := Shape{Type: p.Type, Size: p.Size, Radius: p.Radius, Height: p.Height}
		if p.Vertices > 0 {
			if shape.Mesh = p.decodeMesh(data); shape.Mesh == nil {
				return errDamaged
			}
		}
		data = data[size:]
		out.Parts = append(out.Parts, Part{
			Shape:     shape,
			Position:  p.Position,
			Rotation:  p.Rotation,
			Scale:     p.Scale,
			Thickened: p.Thickened,
			padding:   p.Padding,
		})
	}
	if len(data) != 0 {
		return errDamaged
	}
	*c = out
	return nil
}

func (p *partHeader) isValid() bool {
	if !isLength(float64(p.Size[0]), float64(p.Size[1]), float64(p.Size[2]), float64(p.Radius), float64(p.Height), p.Thickened) ||
		!isLength(p.Scale[:]...) || !isFinite(p.Position[:]...) || !isFinite(p.Rotation[:]...) {
		return false
	}
	if !isFinite(p.Padding) || p.Padding > 1 {
		return false
	}
	switch facts := p.Type.facts(); facts.Mesh {
	case shapes.NoMesh:
		return facts.Published() && !facts.Cooked && p.Vertices == 0 && p.Triangles == 0
	case shapes.StandIn:
		return p.Vertices > cone.MinSides && p.Triangles > 0
	case shapes.Hull:
		return p.Vertices > 0
	}
	return p.Vertices > 0 && p.Triangles > 0
}

// decodeMesh returns nil if a coordinate or an index is out of range.
func (p *partHeader) decodeMesh(data []byte) *Mesh {
	m := &Mesh{Vertices: make([][3]float32, p.Vertices), sealed: p.Sealed}
	if p.Triangles > 0 {
		m.Triangles = make([][3]uint32, p.Triangles)
	}
	for i := range m.Vertices {
		for axis := range 3 {
			x := math.Float32frombits(order.Uint32(data))
			if !isFinite(float64(x)) {
				return nil
			}
			m.Vertices[i][axis], data = x, data[4:]
		}
	}
	for i := range m.Triangles {
		for corner := range 3 {
			v := order.Uint32(data)
			if v >= p.Vertices {
				return nil
			}
			m.Triangles[i][corner], data = v, data[4:]
		}
	}
	return m
}
