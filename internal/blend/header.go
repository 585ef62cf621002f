package blend

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"regexp"
	"strconv"

	"github.com/klauspost/compress/zstd"
)

// headerBytes is the length of the longer of the two headers.
const headerBytes = 17

// header has a pointer size and a byte order before the version or, from Blender 5 on, its own length and format.
var header = regexp.MustCompile(`^BLENDER(?:[-_][vV](\d{3})|\d\d-\d\dv(\d{4}))`)

// savedBy returns the major and minor version of the Blender that saved a file.
// An earlier Blender may crash on the file, so it is not asked.
func savedBy(file io.Reader) (version [2]int, isBlend bool) {
	start, err := firstBytes(file)
	match := header.FindSubmatch(start)
	if err != nil || match == nil {
		return version, false
	}
	number, _ := strconv.Atoi(string(match[1]) + string(match[2])) // they are digits
	return [2]int{number / 100, number % 100}, true
}

// firstBytes undoes the compression of Blender 3 and later, or that of earlier ones.
func firstBytes(file io.Reader) ([]byte, error) {
	const mostWindow = 64 << 20
	buffered := bufio.NewReader(file)
	magic, _ := buffered.Peek(2) // a shorter file has no header either
	var content io.Reader = buffered
	switch {
	case bytes.Equal(magic, []byte{0x28, 0xb5}):
		frames, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(mostWindow))
		if err != nil {
			return nil, err
		}
		defer frames.Close()
		content = frames
	case bytes.Equal(magic, []byte{0x1f, 0x8b}):
		stream, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		content = stream
	}
	start := make([]byte, headerBytes)
	_, err := io.ReadFull(content, start)
	return start, err
}
