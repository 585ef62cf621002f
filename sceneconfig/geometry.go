package sceneconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"ksbuild/internal/format"
)

// The bytes of a vertex and of an index in the geometry file.
const (
	vertexSize = 12
	indexSize  = 4
)

// checkName keeps a scene from naming a file outside its folder.
func (g *GeometryFile) checkName() error {
	if g.File == "." || !filepath.IsLocal(g.File) || strings.ContainsAny(g.File, "/\\\x00") {
		return fileFault(format.BadGeometry, "/geometry/file", "the geometry file %q is not a plain file name", g.File)
	}
	return nil
}

func (g *GeometryFile) checkContent(data []byte) error {
	if int64(len(data)) != g.Bytes {
		return fileFault(format.BadGeometry, "/geometry/bytes", "%q has %d bytes, not %d", g.File, len(data), g.Bytes)
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != g.SHA256 {
		return fileFault(format.BadGeometry, "/geometry/sha256", "the checksum of %q is wrong", g.File)
	}
	return nil
}

func (s *Scene) readMeshes(data []byte) error {
	if err := s.Geometry.checkContent(data); err != nil {
		return err
	}
	// Meshes may not overlap, or a small file could list one range a million times.
	size := int64(len(data))
	left := size
	claim := func(offset, length int64) bool {
		left -= length
		return left >= 0 && offset%4 == 0 && offset+length <= size
	}
	for i := range s.Meshes {
		m, pointer := &s.Meshes[i], fmt.Sprint("/meshes/", i)
		fits := claim(m.VertexOffset, m.VertexCount*vertexSize) && claim(m.IndexOffset, m.IndexCount*indexSize)
		if !fits || m.IndexCount%3 != 0 {
			return faultAt(format.BadGeometry, pointer, "does not fit the geometry file")
		}
		if err := m.read(data, pointer); err != nil {
			return err
		}
	}
	for i := range s.Heightfields {
		h := &s.Heightfields[i]
		if !claim(h.Offset, h.Columns*h.Rows*sampleSize) {
			return faultAt(format.BadGeometry, fmt.Sprint("/heightfields/", i), "does not fit the geometry file")
		}
		h.read(data)
	}
	return nil
}

func (m *Mesh) read(data []byte, pointer string) error {
	m.Vertices = make([][3]float32, m.VertexCount)
	for i := range m.VertexCount * 3 {
		x := math.Float32frombits(binary.LittleEndian.Uint32(data[m.VertexOffset+4*i:]))
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return faultAt(format.BadGeometry, pointer, "has a vertex that is not finite")
		}
		m.Vertices[i/3][i%3] = x
	}
	m.Triangles = make([][3]uint32, m.IndexCount/3)
	for i := range m.IndexCount {
		m.Triangles[i/3][i%3] = binary.LittleEndian.Uint32(data[m.IndexOffset+indexSize*i:])
	}
	return checkTriangles(pointer, m.Triangles, len(m.Vertices))
}

func checkTriangles(pointer string, triangles [][3]uint32, vertices int) error {
	for _, t := range triangles {
		if highest := max(t[0], t[1], t[2]); int64(highest) >= int64(vertices) {
			return faultAt(format.BadGeometry, pointer, "uses vertex %d of %d", highest, vertices)
		}
	}
	return nil
}
