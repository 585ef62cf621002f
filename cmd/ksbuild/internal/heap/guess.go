package heap

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/sys/filemode"
)

// What a publish allocates for each byte of a scene.
const (
	// bytesPerJSONByte was measured on a level of props.
	bytesPerJSONByte = 13
	// bytesPerBufferByte was measured on a Draco terrain, which grows the most.
	bytesPerBufferByte = 100
	// mostForBuffers bounds that guess, since a large buffer is mostly textures, which are not read.
	mostForBuffers = 128 << 20
	// smallBuffers do not count. Readying the heap for them costs a few milliseconds, and saves less.
	smallBuffers = 512 << 10
)

// guessBytes returns about what it takes to publish a scene, or 0 for a file that cannot be read.
func guessBytes(path string) int64 {
	text, buffers := sceneSizes(path)
	if buffers < smallBuffers {
		buffers = 0
	}
	return bytesPerJSONByte*text + min(bytesPerBufferByte*buffers, mostForBuffers)
}

// sceneSizes returns the lengths of a scene's JSON and of its buffers.
func sceneSizes(path string) (text, buffers int64) {
	size := regularSize(path)
	if size == 0 {
		return 0, 0
	}
	f, err := os.Open(path)
	if err != nil {
		return 0, 0
	}
	defer f.Close()
	var head [16]byte
	if _, err := f.ReadAt(head[:], 0); err == nil && string(head[:4]) == "glTF" {
		text = min(size, int64(binary.LittleEndian.Uint32(head[12:])))
		return text, size - text
	}
	// Exporters name a .gltf's buffer after it.
	return size, regularSize(strings.TrimSuffix(path, filepath.Ext(path)) + ".bin")
}

// regularSize is 0 for a pipe or a device, where opening could hang.
func regularSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !filemode.IsFile(info.Mode()) {
		return 0
	}
	return info.Size()
}
