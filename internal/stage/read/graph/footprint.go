package graph

import (
	"encoding/binary"
	"os"

	"ksbuild/internal/sys/heap"
)

// What a publish allocates, as measured on a level of props.
const (
	bytesPerJSONByte = 13
	bytesPerNode     = 1550
	// mostBeforeParse bounds the guess at the nodes, since a .gltf may be mostly embedded data.
	mostBeforeParse = 32 << 20
)

// Expect readies the heap for a scene that is about to be opened.
func Expect(path string) {
	text := jsonSize(path)
	heap.Expect(bytesPerJSONByte * text)
	heap.Prepare(text/2, text+min(text, mostBeforeParse)) // the reader takes the first pages itself
}

// ExpectMore readies the heap for some bytes beyond what g's nodes take.
func ExpectMore(g *Graph, bytes int) { heap.Prepare(0, int64(bytesPerNode*len(g.Nodes)+bytes)) }

// jsonSize returns 0 for a file that cannot be read.
func jsonSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	f, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer f.Close()
	var head [16]byte
	if _, err := f.ReadAt(head[:], 0); err == nil && string(head[:4]) == "glTF" {
		return min(info.Size(), int64(binary.LittleEndian.Uint32(head[12:])))
	}
	return info.Size()
}
