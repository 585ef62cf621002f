package sceneconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Load reads a NAME.scene.json and the geometry file beside it. It verifies the
// geometry's checksum and every index, so a caller can use them unchecked. A file
// that it refuses gives an error that wraps a *Fault.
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
	s := new(Scene)
	err = s.UnmarshalJSON(data)
	if err == nil && len(s.Meshes)+len(s.Heightfields) > 0 {
		err = s.loadGeometry(read, beside)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return s, nil
}

func (s *Scene) loadGeometry(read func(string) ([]byte, error), beside func(string) string) error {
	if err := s.Geometry.checkName(); err != nil {
		return err
	}
	data, err := read(beside(s.Geometry.File))
	if err != nil {
		return err
	}
	return s.readMeshes(data)
}

// LoadClient reads a NAME.client.json, and verifies every index. For a file that
// is in memory already, use json.Unmarshal.
func LoadClient(path string) (*Client, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := new(Client)
	if err := c.UnmarshalJSON(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}
