// Package geometry lays out and writes a scene's geometry file: for each mesh, its vertices and then its indices.
package geometry

import (
	"crypto/sha256"
	"encoding/hex"
	"io"

	"ksbuild/internal/geom/meshbytes"
	"ksbuild/sceneconfig"
)

// LayOut gives each of a scene's meshes its place in the file, and names the file after its content.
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
	h := sha256.New()
	_ = Write(h, scene) // a hash takes every write
	sum := hex.EncodeToString(h.Sum(nil))
	scene.Geometry = sceneconfig.GeometryFile{File: scene.Name + "." + sum[:8] + ".geom", Bytes: size, SHA256: sum}
}

// Write writes the file.
func Write(w io.Writer, scene *sceneconfig.Scene) error {
	for i := range scene.Meshes {
		if err := meshbytes.Write(w, scene.Meshes[i].Vertices, scene.Meshes[i].Triangles); err != nil {
			return err
		}
	}
	return nil
}
