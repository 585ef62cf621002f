package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unsafe"

	"ksbuild/internal/sys/filemode"
)

const (
	glbHeaderBytes   = 12
	chunkHeaderBytes = 8
	byteOrderMark    = "\xef\xbb\xbf"
	lfsPointer       = "version https://git-lfs"
	hintLFS          = "install Git LFS and run `git lfs pull`"
)

// container is a file split into its JSON and its binary chunk.
type container struct {
	text   string
	binary bool              // it is a .glb
	bin    *io.SectionReader // nil without a binary chunk
}

// statRegular refuses folders, and pipes and devices, where reading could hang.
func statRegular(path string) (size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if !filemode.IsFile(info.Mode()) {
		return 0, errors.New("it is not a regular file")
	}
	return info.Size(), nil
}

func (f *File) readContainer() (container, error) {
	size, err := statRegular(f.path)
	if err == nil {
		f.file, err = os.Open(f.path)
	}
	if err != nil {
		return container{}, f.ioError(codeUnreadable, "", "the file", err)
	}
	f.size = size
	head, err := f.readRange(0, min(size, 64))
	if err != nil {
		return container{}, err
	}
	if bytes.HasPrefix(head, []byte("glTF")) {
		return f.readGLB(head, size)
	}
	if err := f.recognise(string(head)); err != nil {
		return container{}, err
	}
	text, err := f.readText(0, size)
	return container{text: text}, err
}

// recognise explains a file that cannot be JSON, before all of it is read.
func (f *File) recognise(head string) error {
	const hint = "export the scene as glTF 2.0 (.glb or .gltf)"
	start := strings.TrimLeft(strings.TrimPrefix(head, byteOrderMark), " \t\r\n")
	switch {
	case len(head) < 4 && head == "glTF"[:len(head)]:
		return f.errorf(codeTruncated, "", hintCopy, "the file is truncated: it has only %d bytes", len(head))
	case slices.ContainsFunc([]string{"\xff\xfe", "\xfe\xff", "{\x00", "\x00{"}, func(mark string) bool { return strings.HasPrefix(head, mark) }):
		return f.errorf(codeBad, "", "save it as UTF-8", "the file is UTF-16 text, which glTF does not allow")
	case start == "" || start[0] == '{':
		return nil
	case strings.HasPrefix(start, lfsPointer):
		return f.errorf(codeBad, "", hintLFS, "this is a Git LFS pointer, not the scene itself")
	case strings.HasPrefix(start, "Kaydara FBX"), strings.HasPrefix(start, "; FBX"):
		return f.errorf(codeBad, "", hint, "this is an FBX file, not glTF")
	case strings.HasPrefix(start, "BLENDER"):
		return f.errorf(codeBad, "", hint, "this is a Blender .blend file, not glTF")
	case strings.HasPrefix(start, "\x28\xb5\x2f\xfd"), strings.HasPrefix(start, "\x1f\x8b"):
		return f.errorf(codeBad, "", "decompress it, or "+hint, "this is a gzip or Zstandard archive, such as a compressed .blend file, not glTF")
	}
	return f.errorf(codeBad, "", hint, "this is not a glTF file: it starts with %q", start[:min(len(start), 12)])
}

func (f *File) readGLB(head []byte, size int64) (container, error) {
	const jsonStart = glbHeaderBytes + chunkHeaderBytes
	c := container{binary: true}
	short := func(want int64) error {
		return f.errorf(codeTruncated, "", hintCopy, "the file is truncated: it has %d bytes of %d", size, want)
	}
	if size < jsonStart {
		return c, short(jsonStart)
	}
	word := func(b []byte) int64 { return int64(binary.LittleEndian.Uint32(b)) }
	version, total, jsonEnd := word(head[4:]), word(head[8:]), jsonStart+word(head[12:])
	switch {
	case version != 2:
		return c, f.errorf(codeBad, "", hintVersion, "this is glTF %d.0, and only glTF 2.0 can be read", version)
	case max(total, jsonEnd) > size:
		return c, short(max(total, jsonEnd))
	case string(head[16:20]) != "JSON":
		return c, f.bad("", "the first chunk is %q, not JSON", head[16:20])
	}
	text, err := f.readText(jsonStart, jsonEnd-jsonStart)
	if err != nil {
		return c, err
	}
	c.text = strings.TrimRight(text, "\x00") // some exporters pad with zeros, not spaces
	if jsonEnd+chunkHeaderBytes > total {
		return c, nil
	}
	chunk, err := f.readRange(jsonEnd, chunkHeaderBytes)
	if err != nil || string(chunk[4:]) != "BIN\x00" {
		return c, err
	}
	start, length := jsonEnd+chunkHeaderBytes, word(chunk)
	if start+length > size {
		return c, short(start + length)
	}
	c.bin = io.NewSectionReader(f.trace.reader(f.path, f.file), start, length)
	return c, nil
}

func (f *File) readText(offset, length int64) (string, error) {
	if length > maxJSONBytes {
		return "", f.errorf(codeTooLarge, "", "export as .glb, which keeps textures out of the JSON",
			"the JSON has %d bytes, and the limit is %d", length, maxJSONBytes)
	}
	data, err := f.readRange(offset, length)
	// Nothing else refers to data, so it can become a string without a copy.
	return strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), byteOrderMark), err
}

func (f *File) readRange(offset, length int64) ([]byte, error) {
	data := make([]byte, length)
	if err := f.readFull(f.trace.reader(f.path, f.file), data, offset, ""); err != nil {
		return nil, err
	}
	return data, nil
}

// readFull fills data from a range that has been checked against the file's size.
func (f *File) readFull(r io.ReaderAt, data []byte, offset int64, pointer string) error {
	switch n, err := r.ReadAt(data, offset); {
	case n == len(data):
		return nil
	case errors.As(err, new(*Error)): // from a compressed view
		return err
	case errors.Is(err, io.EOF):
		return f.errorf(codeTruncated, pointer, hintCopy, "the file was truncated while it was being read")
	default:
		return f.ioError(codeUnreadable, pointer, "the file", err)
	}
}
