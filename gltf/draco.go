package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"ksbuild/gltf/internal/draco"
	"ksbuild/internal/format/gltfenum"
	"ksbuild/internal/geom/meshbytes"
)

const extDraco = "KHR_draco_mesh_compression"

// dracoPrimitive says where a primitive's stream is, and which of its attributes are which.
type dracoPrimitive struct {
	view, position int32
	influences     [][2]int32
}

func (p *parser) dracoPrimitive() *dracoPrimitive {
	out, s := &dracoPrimitive{view: -1, position: -1}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "bufferView":
			out.view = p.index()
		case "attributes":
			var ids primitive
			p.attributes(&ids)
			out.position, out.influences = ids.position, ids.influences
		}
	}
	return out
}

// dracoRequest returns what a part needs of its stream, and the accessor of each attribute in that.
func (b *meshBuilder) dracoRequest(p *part) (request draco.Request, accessors []int32) {
	position := &b.f.accessors[p.position]
	request = draco.Request{
		Workers:      b.f.workers,
		MaxTriangles: int(b.f.triangleCount(p.primitive)), MaxPoints: int(position.count),
		Ordered: b.skin >= 0 || position.sparse != nil || slices.ContainsFunc(b.weights, func(w float64) bool { return w != 0 }),
	}
	want := func(accessor, id int32) {
		accessors, request.Attributes = append(accessors, accessor), append(request.Attributes, int(id))
	}
	want(p.position, p.draco.position)
	for set := 0; b.skin >= 0 && set < min(len(p.influences), len(p.draco.influences)); set++ {
		want(p.influences[set][0], p.draco.influences[set][0])
		want(p.influences[set][1], p.draco.influences[set][1])
	}
	return request, accessors
}

// decodeDraco gives a part its indices, its positions and, for a skin, its joints and weights.
func (b *meshBuilder) decodeDraco(p *part) error {
	f, pointer := b.f, primitivePointer(b.mesh, p.index)+"/extensions/"+extDraco
	if p.draco.position < 0 {
		return f.bad(pointer+"/attributes", "the Draco data of %s has no POSITION", b.label())
	}
	view, err := f.openView(p.draco.view, pointer+"/bufferView")
	if err != nil {
		return err
	}
	data := make([]byte, view.Size())
	if err := f.readFull(view, data, 0, pointer); err != nil {
		return err
	}
	request, accessors := b.dracoRequest(p)
	mesh, err := draco.Decode(data, request)
	if err != nil {
		e := f.bad(pointer, "the Draco data of %s cannot be decoded: %v", b.label(), err)
		if errors.Is(err, draco.ErrVersion) {
			e.Hint = "compress the scene again with Draco 1.3 or later"
		}
		return e
	}
	p.mode, p.list, p.decoded = modeTriangles, mesh.Indices, map[int32]*source{}
	for i, index := range accessors {
		shape := "VEC4"
		if i == 0 {
			shape = "VEC3"
		}
		if width := mesh.Attributes[i].Width; int64(width) != widths[shape] || f.accessors[index].shape != shape {
			return f.bad(pointer+"/attributes", "accessor %d must be a %s, and has %d components in the Draco data", index, shape, width)
		}
		if p.decoded[index], err = f.dracoSource(index, mesh.Attributes[i], int64(mesh.Points)); err != nil {
			return err
		}
	}
	p.positions = p.decoded[p.position]
	return nil
}

// dracoSource makes decoded values the base of an accessor. The count is the
// stream's, since encoders merge and split points after the JSON is written.
func (f *File) dracoSource(index int32, from draco.Attribute, count int64) (*source, error) {
	a := f.accessors[index]
	a.count = count
	s, width := &source{accessor: &a, pointer: accessorPointer(index)}, int64(from.Width)
	data := meshbytes.Memory(from.Values)
	if from.Integer || !meshbytes.LittleEndian {
		data = make([]byte, len(data))
		for i, x := range from.Values {
			if from.Integer {
				x = a.normalize(x)
			}
			binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(x))
		}
	}
	s.base = &array{f: f, pointer: s.pointer, data: bytes.NewReader(data), size: 4 * width, stride: 4 * width, component: gltfenum.Float32}
	return s, f.openSparse(s, width)
}
