package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

type buffer struct {
	uri    string
	length int64
	path   string // of an external file, beside the path given to Open
	target string // the same file, with links resolved

	once sync.Once
	data io.ReaderAt // nil for a buffer with no source
	file *os.File
	err  error
}

type bufferView struct {
	buffer                 int32
	offset, length, stride int64
	packed                 *packedView // nil unless it is compressed
}

func (p *parser) buffer() {
	b, s := new(buffer), &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "uri":
			b.uri = p.name()
		case "byteLength":
			b.length = p.size()
		}
	}
	p.f.buffers = append(p.f.buffers, b)
}

func (p *parser) bufferView() {
	v, s := bufferView{buffer: -1}, &p.s
	for s.Object(); s.NextKey(); {
		if s.Key() == "extensions" {
			p.extension(func() { v.packed = p.packedView() }, extMeshopt, extMeshoptKHR)
		} else {
			p.viewKey(&v)
		}
	}
	p.f.views = append(p.f.views, v)
}

func (p *parser) viewKey(v *bufferView) {
	switch p.s.Key() {
	case "buffer":
		v.buffer = p.index()
	case "byteOffset":
		v.offset = p.size()
	case "byteLength":
		v.length = p.size()
	case "byteStride":
		v.stride = p.whole(1 << 16)
	}
}

// locateBuffers checks that each buffer is there, is allowed and is as long as
// it claims, so that its length can bound allocations. It reads no data.
func (p *parser) locateBuffers(roots []string) {
	f := p.f
	folders := sync.OnceValue(func() []string {
		f.trace.look(filepath.Dir(f.path))
		f.trace.look(roots...)
		return allowedFolders(f.path, roots)
	})
	counted, fallback, names := map[string]bool{}, f.fallbacks(), listings{}
	for i, b := range f.buffers {
		pointer := fmt.Sprintf("/buffers/%d", i)
		var size int64
		var err *Error
		switch {
		case p.full():
			return
		case fallback[i], b.uri == "" && (i > 0 || p.bin == nil):
			continue // compressed files have such placeholders; it is an error to read one
		case b.uri == "":
			b.data, size = p.bin, p.bin.Size()
		case strings.EqualFold(b.uri[:min(len(b.uri), 5)], "data:"):
			size, err = f.locateEmbedded(b, pointer+"/uri")
		default:
			size, err = f.locateExternal(b, pointer+"/uri", folders(), names)
		}
		if err == nil && size < b.length {
			err = f.shortBuffer(b, pointer, size)
		}
		if err != nil {
			p.add(err)
		}
		if b.target != "" && !counted[b.target] {
			f.size, counted[b.target] = f.size+size, true
		}
	}
}

func (f *File) shortBuffer(b *buffer, pointer string, size int64) *Error {
	name := "the buffer"
	if b.path != "" {
		name = fmt.Sprintf("buffer %q", b.uri)
		if size < 1024 {
			if data, err := os.ReadFile(b.target); err == nil && strings.HasPrefix(string(data), lfsPointer) {
				return f.errorf(codeMissingBuffer, pointer, hintLFS, "%s is a Git LFS pointer, not the data itself", name)
			}
		}
	}
	return f.errorf(codeTruncated, pointer, hintCopy, "%s is truncated: it has %d bytes of %d", name, size, b.length)
}

func (f *File) locateEmbedded(b *buffer, pointer string) (int64, *Error) {
	header, payload, _ := strings.Cut(b.uri, ",")
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return 0, f.bad(pointer, "the data URI is not base64")
	}
	if strings.Contains(payload, "%") {
		payload = percentDecode(payload)
	}
	if strings.Contains(payload, "\n") {
		payload = strings.Join(strings.Fields(payload), "")
	}
	payload = strings.TrimRight(payload, "=")
	b.data = base64Text(payload)
	return int64(base64.RawStdEncoding.DecodedLen(len(payload))), nil
}

// base64Text decodes just the range that is read. It has no padding or line breaks.
type base64Text string

func (t base64Text) ReadAt(out []byte, offset int64) (int, error) {
	from := min(offset/3*4, int64(len(t)))
	to := min((offset+int64(len(out))+2)/3*4, int64(len(t)))
	data, err := base64.RawStdEncoding.DecodeString(string(t[from:to]))
	if err != nil || int64(len(data)) < offset%3+int64(len(out)) {
		return 0, errors.New("its data URI is not valid base64")
	}
	return copy(out, data[offset%3:]), nil
}

// openView returns the bytes of a buffer view. from is the pointer of the reference to it.
func (f *File) openView(index int32, from string) (*io.SectionReader, error) {
	if index < 0 || int(index) >= len(f.views) {
		return nil, f.outOfRange(from, "buffer view", index, len(f.views))
	}
	if f.views[index].packed != nil {
		return f.openPacked(index)
	}
	return f.openRange(f.views[index], viewPointer(index))
}

func (f *File) openRange(v bufferView, pointer string) (*io.SectionReader, error) {
	if v.buffer < 0 || int(v.buffer) >= len(f.buffers) {
		return nil, f.outOfRange(pointer+"/buffer", "buffer", v.buffer, len(f.buffers))
	}
	b := f.buffers[v.buffer]
	if v.offset+v.length > b.length {
		return nil, f.bad(pointer, "the view ends at byte %d, but its buffer has only %d", v.offset+v.length, b.length)
	}
	b.once.Do(func() { b.err = f.openBuffer(b, fmt.Sprintf("/buffers/%d", v.buffer)) })
	if b.err != nil {
		return nil, b.err
	}
	return io.NewSectionReader(b.data, v.offset, v.length), nil
}

func (f *File) openBuffer(b *buffer, pointer string) error {
	if b.target != "" {
		file, err := os.Open(b.target)
		if err != nil {
			return f.ioError(codeMissingBuffer, pointer, fmt.Sprintf("buffer %q", b.uri), err)
		}
		b.file, b.data = file, f.trace.reader(b.target, file)
	}
	if b.data == nil {
		return f.errorf(codeMissingBuffer, pointer, hintExport, "the buffer's data is missing: it has no uri and no binary chunk")
	}
	return nil
}
