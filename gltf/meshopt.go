package gltf

import (
	"io"
	"math"
	"sync"

	"ksbuild/gltf/internal/meshopt"
)

const (
	extMeshopt    = "EXT_meshopt_compression"
	extMeshoptKHR = "KHR_meshopt_compression"
)

// packedView is the compressed form of a buffer view. It is decoded whole on
// first use and kept, since optimisers put many meshes in one view.
type packedView struct {
	bufferView // where the compressed bytes are, and the stride of the decoded ones
	meshopt.Format
	extension string

	once sync.Once
	data []byte
	err  error
}

func (p *parser) packedView() *packedView {
	v, s := &packedView{bufferView: bufferView{buffer: -1}, extension: p.s.Key()}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "mode":
			v.Mode = s.Str()
		case "filter":
			v.Filter = s.Str()
		case "count":
			v.Count = int(p.whole(math.MaxInt32))
		default:
			p.viewKey(&v.bufferView)
		}
	}
	v.Stride = int(v.stride)
	p.f.decodedBytes = min(p.f.decodedBytes+int64(v.Count)*v.stride, 1<<60)
	return v
}

// fallbacks reports for each buffer whether it only serves readers without meshopt.
func (f *File) fallbacks() []bool {
	out := make([]bool, len(f.buffers))
	mark := func(buffer int32, fallback bool) {
		if buffer >= 0 && int(buffer) < len(out) {
			out[buffer] = fallback
		}
	}
	for _, v := range f.views {
		if v.packed != nil {
			mark(v.buffer, true)
		}
	}
	for _, v := range f.views {
		if v.packed != nil {
			v = v.packed.bufferView
		}
		mark(v.buffer, false)
	}
	return out
}

// largeView is the size from which a view waits to see how it is read before it is decoded.
const largeView = 256 << 10

func (f *File) openPacked(index int32) (*io.SectionReader, error) {
	if limit := freeDecodedBytes + decodedPerByte*f.size; f.decodedBytes > limit {
		return nil, f.errorf(codeTooLarge, "/bufferViews", hintSplit,
			"the compressed views decode to %d bytes, and the limit for a file of %d bytes is %d", f.decodedBytes, f.size, limit)
	}
	v := f.views[index].packed
	u := &unpacker{packedView: v, f: f, pointer: viewPointer(index) + "/extensions/" + v.extension, size: int64(v.Count) * v.stride}
	var err error
	if u.packed, err = f.openRange(v.bufferView, u.pointer); err == nil && u.size < largeView {
		err = u.keep()
	}
	return io.NewSectionReader(u, 0, min(u.size, f.views[index].length)), err
}

// unpacker reads the decoded bytes of a view.
type unpacker struct {
	*packedView
	f       *File
	pointer string
	packed  *io.SectionReader
	size    int64
}

// ReadAt must be given a range within the view. If that is all of a large one, it keeps no copy.
func (u *unpacker) ReadAt(out []byte, offset int64) (int, error) {
	var err error
	if int64(len(out)) == u.size && u.size >= largeView {
		err = u.decode(out)
	} else if err = u.keep(); err == nil {
		copy(out, u.data[offset:])
	}
	if err != nil {
		return 0, err
	}
	return len(out), nil
}

func (u *unpacker) keep() error {
	u.once.Do(func() {
		u.data = make([]byte, u.size)
		u.err = u.decode(u.data)
	})
	return u.err
}

func (u *unpacker) decode(out []byte) error {
	data := make([]byte, u.packed.Size())
	if err := u.f.readFull(u.packed, data, 0, u.pointer); err != nil {
		return err
	}
	if err := meshopt.Decode(out, data, u.Format); err != nil {
		return u.f.bad(u.pointer, "the meshopt data cannot be decoded: %v", err)
	}
	return nil
}
