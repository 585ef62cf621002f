package sceneconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The errors of Load wrap one of these, or a file error.
var (
	ErrDamaged = errors.New("damaged scene")
	ErrNewer   = errors.New("scene from a newer ksbuild")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; publish it again", ErrDamaged, fmt.Sprintf(format, args...))
}

// Load reads a NAME.scene.json and the geometry file beside it. It verifies the
// geometry's checksum and every index, so a caller can use them unchecked.
func Load(path string) (*Scene, error) {
	return load(path, os.ReadFile, func(name string) string { return filepath.Join(filepath.Dir(path), name) })
}

// LoadFS is Load for a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, name string) (*Scene, error) {
	read := func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) }
	return load(name, read, func(other string) string { return path.Join(path.Dir(name), other) })
}

// load starts again if the geometry is missing: two publishes may have come
// between the two reads, and only the previous geometry is kept.
func load(file string, read func(string) ([]byte, error), beside func(string) string) (s *Scene, err error) {
	for range 4 {
		if s, err = loadOnce(file, read, beside); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return s, err
}

func loadOnce(file string, read func(string) ([]byte, error), beside func(string) string) (*Scene, error) {
	data, err := read(file)
	if err != nil {
		return nil, err
	}
	s, err := parse(data)
	if err == nil {
		err = s.check()
	}
	if err == nil && len(s.Meshes) > 0 {
		name := s.Geometry.File
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
			err = damaged("the geometry file %q is not a plain file name", name)
		} else if data, err = read(beside(name)); err == nil {
			err = s.readMeshes(data)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return s, nil
}

func (s *Scene) readMeshes(data []byte) error {
	size := int64(len(data))
	if size != s.Geometry.Bytes {
		return damaged("%q has %d bytes, not %d", s.Geometry.File, size, s.Geometry.Bytes)
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != s.Geometry.SHA256 {
		return damaged("the checksum of %q is wrong", s.Geometry.File)
	}
	// Meshes may not overlap, or a small file could list one range a million times.
	left := size
	claim := func(offset, count, width int64) bool {
		ok := offset >= 0 && count >= 0 && count <= left/width && offset <= size-count*width
		left -= count * width
		return ok
	}
	for i := range s.Meshes {
		m := &s.Meshes[i]
		if m.IndexCount%3 != 0 || !claim(m.VertexOffset, m.VertexCount, 12) || !claim(m.IndexOffset, m.IndexCount, 4) {
			return damaged("/meshes/%d does not fit the geometry file", i)
		}
		m.Vertices, m.Triangles = make([][3]float32, m.VertexCount), make([][3]uint32, m.IndexCount/3)
		for j := range m.VertexCount * 3 {
			m.Vertices[j/3][j%3] = math.Float32frombits(binary.LittleEndian.Uint32(data[m.VertexOffset+4*j:]))
		}
		for j := range m.IndexCount {
			index := binary.LittleEndian.Uint32(data[m.IndexOffset+4*j:])
			if int64(index) >= m.VertexCount {
				return damaged("/meshes/%d uses vertex %d of %d", i, index, m.VertexCount)
			}
			m.Triangles[j/3][j%3] = index
		}
	}
	return nil
}
