package gltf

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"ksbuild/internal/format/gltfenum"
	"ksbuild/internal/geom/meshbytes"
)

// widths holds the number of components of each type that is read.
var widths = map[string]int64{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// blockBytes is the most that is read at once, so that interleaved attributes are never all in memory.
const blockBytes = 256 << 10

// location is where an array starts.
type location struct {
	view      int32 // -1 for none
	component int32
	offset    int64
}

type accessor struct {
	location
	count      int64
	shape      string // SCALAR, VEC3 and so on
	normalized bool
	min, max   [3]float32
	sparse     *sparse
}

type sparse struct {
	count           int64
	indices, values location
}

func (p *parser) accessor() {
	a, s := accessor{location: location{view: -1}}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "count":
			a.count = p.whole(math.MaxUint32)
		case "type":
			a.shape = s.Str()
		case "normalized":
			a.normalized = s.Bool()
		case "min":
			a.min = p.bound()
		case "max":
			a.max = p.bound()
		case "sparse":
			a.sparse = p.sparse()
		default:
			p.locationKey(&a.location)
		}
	}
	p.f.accessors = append(p.f.accessors, a)
}

func (p *parser) locationKey(l *location) {
	switch p.s.Key() {
	case "bufferView":
		l.view = p.index()
	case "byteOffset":
		l.offset = p.size()
	case "componentType":
		l.component = p.index()
	}
}

// bound reads the start of a min or max. No collider is made from bounds, so a value
// that is not a number, as in a broken animation, is no reason to refuse a file.
func (p *parser) bound() (out [3]float32) {
	p.s.Array()
	for i := 0; p.s.Next(); i++ {
		if probe := p.s; i < len(out) {
			if x := probe.Float(); probe.Err() == nil && math.Abs(x) <= math.MaxFloat32 {
				out[i], p.s = float32(x), probe
			}
		}
	}
	return out
}

func (p *parser) sparse() *sparse {
	out, s := &sparse{indices: location{view: -1}, values: location{view: -1}}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "count":
			out.count = p.whole(math.MaxUint32)
		case "indices":
			for s.Object(); s.NextKey(); {
				p.locationKey(&out.indices)
			}
		case "values":
			for s.Object(); s.NextKey(); {
				p.locationKey(&out.values)
			}
		}
	}
	return out
}

// array is a run of elements that is known to lie within its bytes.
type array struct {
	f            *File
	pointer      string
	data         io.ReaderAt
	offset       int64
	size, stride int64 // of an element, in bytes
	component    int32
}

// openArray checks count elements of width components.
func (f *File) openArray(l location, count, width int64, pointer string) (*array, error) {
	a := &array{f: f, pointer: pointer, offset: l.offset, size: width * gltfenum.ComponentBytes(int64(l.component)), component: l.component}
	if a.size == 0 {
		return nil, f.badComponent(pointer, l.component)
	}
	view, err := f.openView(l.view, pointer+"/bufferView")
	if err != nil {
		return nil, err
	}
	a.data, a.stride = view, f.views[l.view].stride
	if a.stride == 0 {
		a.stride = a.size
	}
	if a.stride < a.size {
		return nil, f.bad(fmt.Sprintf("/bufferViews/%d/byteStride", l.view), "the stride is %d bytes, but an element has %d", a.stride, a.size)
	}
	if end := l.offset + (count-1)*a.stride + a.size; count > 0 && end > view.Size() {
		return nil, f.bad(pointer+"/count", "a count of %d needs %d bytes, but buffer view %d has only %d", count, end, l.view, view.Size())
	}
	return a, nil
}

func (f *File) badComponent(pointer string, component int32) *Error {
	return f.bad(pointer+"/componentType", "component type %d is not allowed here", component)
}

func holdsIndices(component int32) bool {
	return component == gltfenum.Uint8 || component == gltfenum.Uint16 || component == gltfenum.Uint32
}

// item is what arrays are read as: an index, a component or a point.
type item interface{ uint32 | float32 | [3]float32 }

// isVerbatim reports whether a's bytes are those that its items have in memory.
func isVerbatim[T item](a *array) bool {
	component := int32(gltfenum.Float32)
	if _, isIndex := any(*new(T)).(uint32); isIndex {
		component = gltfenum.Uint32
	}
	return a.component == component && a.stride == a.size && meshbytes.LittleEndian
}

// decoder fills out from data, which starts at an element of a.
type decoder[T item] func(a *array, out []T, data []byte)

// readArray fills out with the elements from first on. Each takes per items of out.
func readArray[T item](a *array, out []T, first int64, per int, decode decoder[T]) error {
	if isVerbatim[T](a) && len(out) > 0 {
		return a.f.readFull(a.data, meshbytes.Memory(out), a.offset+first*a.stride, a.pointer)
	}
	perBlock := min(blockBytes/a.stride, int64(len(out)/per))
	block := make([]byte, perBlock*a.stride)
	for len(out) > 0 {
		n := min(perBlock, int64(len(out)/per))
		data := block[:(n-1)*a.stride+a.size]
		if err := a.f.readFull(a.data, data, a.offset+first*a.stride, a.pointer); err != nil {
			return err
		}
		decode(a, out[:int(n)*per], data)
		out, first = out[int(n)*per:], first+n
	}
	return nil
}

// source is an accessor that has been checked against its buffers.
type source struct {
	*accessor
	pointer               string
	base, places, patches *array // base is nil for zeros; the others are the sparse part
}

// openAccessor takes a SCALAR for a list of indices.
func (f *File) openAccessor(index int32, shape string) (*source, error) {
	a := &f.accessors[index]
	hasData := a.view >= 0 || a.sparse != nil
	if shape == "SCALAR" && a.shape == shape && hasData && !holdsIndices(a.component) {
		return nil, f.badComponent(accessorPointer(index), a.component)
	}
	return f.openNumbers(index, shape)
}

// openNumbers opens an accessor with components of any type.
func (f *File) openNumbers(index int32, shape string) (*source, error) {
	a, width := &f.accessors[index], widths[shape]
	s := &source{accessor: a, pointer: accessorPointer(index)}
	var err error
	switch {
	case a.shape != shape:
		return nil, f.bad(s.pointer+"/type", "the type is %.20q, but %s is needed here", a.shape, shape)
	case a.view >= 0:
		s.base, err = f.openArray(a.location, a.count, width, s.pointer)
	case a.count > maxUnbacked:
		err = f.errorf(codeTooLarge, s.pointer+"/count", hintExport, "the count is %d, and the limit without a buffer view is %d", a.count, maxUnbacked)
	}
	if limit := 3 * f.triangleLimit() / width; err == nil && a.count > limit {
		err = f.errorf(codeTooLarge, s.pointer+"/count", hintSplit, "the count is %d, and the limit for a file of %d bytes is %d", a.count, f.size, limit)
	}
	if err != nil {
		return nil, err
	}
	return s, f.openSparse(s, width)
}

func (f *File) openSparse(s *source, width int64) (err error) {
	a := s.accessor
	if a.sparse == nil {
		return nil
	}
	if a.sparse.count > a.count {
		return f.bad(s.pointer+"/sparse/count", "%d elements are replaced, but the accessor has only %d", a.sparse.count, a.count)
	}
	if component := a.sparse.indices.component; !holdsIndices(component) {
		return f.badComponent(s.pointer+"/sparse/indices", component)
	}
	if s.places, err = f.openArray(a.sparse.indices, a.sparse.count, 1, s.pointer+"/sparse/indices"); err != nil {
		return err
	}
	values := a.sparse.values
	values.component = a.component
	s.patches, err = f.openArray(values, a.sparse.count, width, s.pointer+"/sparse/values")
	return err
}

// readAccessor fills out, which is zeroed, with the elements from first on.
func readAccessor[T item](s *source, out []T, first int64, per int, decode decoder[T]) error {
	if s.base != nil {
		if err := readArray(s.base, out, first, per, decode); err != nil {
			return err
		}
	}
	if s.sparse == nil {
		return nil
	}
	places, patches := make([]uint32, s.sparse.count), make([]T, int(s.sparse.count)*per)
	if err := readArray(s.places, places, 0, 1, decodeIndices); err != nil {
		return err
	}
	if err := readArray(s.patches, patches, 0, per, decode); err != nil {
		return err
	}
	for i, place := range places {
		if int64(place) >= s.count {
			return s.places.f.bad(s.places.pointer, "sparse index %d is out of range: the accessor has %d elements", place, s.count)
		}
		if at := int64(place) - first; at >= 0 && at < int64(len(out)/per) {
			copy(out[int(at)*per:], patches[i*per:(i+1)*per])
		}
	}
	return nil
}

func decodeIndices(a *array, out []uint32, data []byte) {
	stride := int(a.stride)
	switch a.component {
	case gltfenum.Uint8:
		for i := range out {
			out[i] = uint32(data[i*stride])
		}
	case gltfenum.Uint16:
		for i := range out {
			out[i] = uint32(binary.LittleEndian.Uint16(data[i*stride:]))
		}
	default:
		for i := range out {
			out[i] = binary.LittleEndian.Uint32(data[i*stride:])
		}
	}
}

func (s *source) decodePoints(a *array, out [][3]float32, data []byte) {
	stride, step := int(a.stride), int(a.size/3)
	for i := range out {
		element := data[i*stride:]
		for axis := range 3 {
			if a.component == gltfenum.Float32 {
				out[i][axis] = math.Float32frombits(binary.LittleEndian.Uint32(element[axis*4:]))
			} else {
				out[i][axis] = s.integer(element[axis*step:])
			}
		}
	}
}

// decodeFloats writes the components of each element one after another.
func (s *source) decodeFloats(a *array, out []float32, data []byte) {
	step := int(gltfenum.ComponentBytes(int64(a.component)))
	width := int(a.size) / step
	for i := range out {
		at := data[i/width*int(a.stride)+i%width*step:]
		if a.component == gltfenum.Float32 {
			out[i] = math.Float32frombits(binary.LittleEndian.Uint32(at))
		} else {
			out[i] = s.integer(at)
		}
	}
}

// integer decodes one quantized component.
func (a *accessor) integer(data []byte) float32 {
	switch a.component {
	case gltfenum.Int8:
		return a.normalize(float32(int8(data[0])))
	case gltfenum.Uint8:
		return a.normalize(float32(data[0]))
	case gltfenum.Int16:
		return a.normalize(float32(int16(binary.LittleEndian.Uint16(data))))
	case gltfenum.Uint16:
		return a.normalize(float32(binary.LittleEndian.Uint16(data)))
	}
	return a.normalize(float32(binary.LittleEndian.Uint32(data)))
}

// normalize returns what an integer component stands for.
func (a *accessor) normalize(x float32) float32 {
	if !a.normalized {
		return x
	}
	switch a.component {
	case gltfenum.Int8:
		return max(x/math.MaxInt8, -1)
	case gltfenum.Uint8:
		return x / math.MaxUint8
	case gltfenum.Int16:
		return max(x/math.MaxInt16, -1)
	case gltfenum.Uint16:
		return x / math.MaxUint16
	}
	return x / math.MaxUint32
}
