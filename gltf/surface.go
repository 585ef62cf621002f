package gltf

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Surface is a Geometry with normals and the first set of UVs. Each list is nil, or
// has a finite entry for each vertex. Normals have length 1, or 0 where a primitive has none.
type Surface struct {
	Geometry
	Normals [][3]float32
	UVs     [][2]float32
	// Lost says why normals or UVs that the file has could not be read.
	Lost []string
}

// Surface is Geometry with normals and UVs. The triangles are the same, in the same order.
func (f *File) Surface(node int) (*Surface, error) {
	s := &Surface{}
	g, err := (&meshBuilder{f: f, surface: s}).readNode(node)
	if err != nil {
		return nil, err
	}
	s.Geometry, s.Normals, s.UVs = *g, padded(s.Normals, len(g.Vertices)), padded(s.UVs, len(g.Vertices))
	return s, nil
}

func padded[T any](list []T, length int) []T {
	if list == nil {
		return nil
	}
	return append(list, make([]T, length-len(list))...)
}

// spareIndex reads an index that physics does not need, so a bad one is no reason to refuse a file.
func (p *parser) spareIndex() int32 {
	probe := p.s
	x := probe.Float()
	if probe.Err() != nil || x < 0 || x > math.MaxInt32 {
		return math.MaxInt32
	}
	p.s = probe
	return int32(x)
}

// addShading appends the normals and UVs of the vertices from first on that used marks.
func (b *meshBuilder) addShading(p part, first int64, used []uint32) {
	s, before := b.surface, len(b.out.Vertices)
	if p.normal >= 0 && (b.skin >= 0 || slices.ContainsFunc(b.weights, func(w float64) bool { return w != 0 })) {
		b.lose("normals", "a skin or a morph target bends it")
		p.normal = -1
	}
	normals, uvs := b.shading(p, "normals", p.normal, "VEC3", first, len(used)), b.shading(p, "UVs", p.uv, "VEC2", first, len(used))
	if normals != nil {
		s.Normals = append(s.Normals, make([][3]float32, before-len(s.Normals))...)
	}
	if uvs != nil {
		s.UVs = append(s.UVs, make([][2]float32, before-len(s.UVs))...)
	}
	for i, mark := range used {
		if mark != 0 && normals != nil {
			n := vec.From32([3]float32(normals[3*i:]))
			if math.Abs(n.Len()-1) > 1e-6 { // it was quantized
				n = n.Unit()
			}
			s.Normals = append(s.Normals, n.To32())
		}
		if mark != 0 && uvs != nil {
			s.UVs = append(s.UVs, [2]float32(uvs[2*i:]))
		}
	}
}

// shading reads part of an attribute, or returns nil.
func (b *meshBuilder) shading(p part, what string, index int32, shape string, first int64, count int) []float32 {
	switch {
	case index < 0:
		return nil
	case p.draco != nil:
		b.lose(what, "they are compressed with Draco")
		return nil
	case int(index) >= len(b.f.accessors) || b.f.accessors[index].count < first+int64(count):
		b.lose(what, "their accessor is missing or too short")
		return nil
	}
	width := int(widths[shape])
	out := make([]float32, count*width)
	s, err := b.f.openAccessor(index, shape)
	if err == nil {
		err = readAccessor(s, out, first, width, s.decodeFloats)
	}
	if err != nil || slices.ContainsFunc(out, func(x float32) bool { return !finite(x) }) {
		b.lose(what, "their data is damaged")
		return nil
	}
	return out
}

func (b *meshBuilder) lose(what, why string) {
	if note := "the " + what + " of " + b.label() + " are not read: " + why; !slices.Contains(b.surface.Lost, note) {
		b.surface.Lost = append(b.surface.Lost, note)
	}
}
