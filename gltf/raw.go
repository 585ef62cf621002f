package gltf

import (
	"io"
	"os"
	"strings"
)

// These methods serve a program that writes a changed copy of the file.

// JSON returns the file's JSON as it was written.
func (f *File) JSON() string { return f.text }

// View returns the bytes of a buffer view, unpacked if they are compressed with meshopt.
func (f *File) View(index int) ([]byte, error) {
	view, err := f.openView(int32(index), "/bufferViews")
	if err != nil {
		return nil, err
	}
	return f.readAll(view, viewPointer(int32(index)))
}

// BufferRange returns some bytes of a buffer.
func (f *File) BufferRange(buffer int, offset, length int64) ([]byte, error) {
	const pointer = "/buffers"
	if offset < 0 || length < 0 || offset+length < 0 || buffer < 0 || buffer >= len(f.buffers) {
		return nil, f.bad(pointer, "there are no %d bytes from byte %d of buffer %d", length, offset, buffer)
	}
	part, err := f.openRange(bufferView{buffer: int32(buffer), offset: offset, length: length}, pointer)
	if err != nil {
		return nil, err
	}
	return f.readAll(part, pointer)
}

// ReadURI returns what a URI of the file names, such as an image's, and its path if it is a file.
// It refuses what Open would refuse for a buffer, and more bytes than limit.
func (f *File) ReadURI(uri string, limit int64) (data []byte, path string, err error) {
	b := &buffer{uri: uri}
	var size int64
	var refusal *Error
	if strings.HasPrefix(strings.ToLower(uri[:min(len(uri), 5)]), "data:") {
		size, refusal = f.locateEmbedded(b, "")
	} else {
		size, refusal = f.locateExternal(b, "", allowedFolders(f.path, f.roots), listings{})
	}
	switch {
	case refusal != nil:
		return nil, "", refusal
	case size > limit:
		return nil, b.path, f.errorf(codeTooLarge, "", "", "%.200q has %d bytes, and the limit is %d", uri, size, limit)
	case b.target != "":
		data, err = os.ReadFile(b.target)
	default:
		data, err = f.readAll(io.NewSectionReader(b.data, 0, size), "")
	}
	return data, b.path, err
}

func (f *File) readAll(r *io.SectionReader, pointer string) ([]byte, error) {
	data := make([]byte, r.Size())
	if err := f.readFull(r, data, 0, pointer); err != nil {
		return nil, err
	}
	return data, nil
}
