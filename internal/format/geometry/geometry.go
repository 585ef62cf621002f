// Package geometry lays out and writes a scene's geometry file: the vertices
// and the indices of each mesh, and then the samples of each heightfield.
package geometry

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"

	"ksbuild/internal/geom/meshbytes"
	"ksbuild/sceneconfig"
)

// The endings of the server's geometry file and of the client's. Before them come the scene's name and a hash.
const (
	Ending       = ".geom"
	ClientEnding = ".client.geom"
)

// LayOut gives each mesh and heightfield its place in the file, and names the file after its content.
func LayOut(scene *sceneconfig.Scene) {
	size := int64(0)
	for i := range scene.Meshes {
		m := &scene.Meshes[i]
		m.VertexCount = int64(len(m.Vertices))
		m.IndexCount = 3 * int64(len(m.Triangles))
		m.VertexOffset = size
		m.IndexOffset = m.VertexOffset + 12*m.VertexCount
		size = m.IndexOffset + 4*m.IndexCount
	}
	for i := range scene.Heightfields {
		grid := &scene.Heightfields[i]
		grid.Offset = size
		size += paddedSize(grid.Samples)
	}
	h := sha256.New()
	_ = Write(h, scene) // a hash takes every write
	sum := hex.EncodeToString(h.Sum(nil))
	ending := Ending
	if scene.ForClients {
		ending = ClientEnding
	}
	scene.Geometry = sceneconfig.GeometryFile{File: scene.Name + "." + sum[:8] + ending, Bytes: size, SHA256: sum}
}

// Write writes the file.
func Write(w io.Writer, scene *sceneconfig.Scene) error {
	for i := range scene.Meshes {
		if err := meshbytes.Write(w, scene.Meshes[i].Vertices, scene.Meshes[i].Triangles); err != nil {
			return err
		}
	}
	for i := range scene.Heightfields {
		samples := scene.Heightfields[i].Samples
		data := make([]byte, paddedSize(samples))
		_, _ = binary.Encode(data, binary.LittleEndian, samples) // they fit
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// paddedSize keeps every offset a multiple of 4.
func paddedSize(samples []uint16) int64 { return 4 * int64((len(samples)+1)/2) }
