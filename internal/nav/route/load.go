package route

import (
	"fmt"
	"os"
	"path/filepath"

	"ksbuild/internal/nav/tileset"
	"ksbuild/sceneconfig"
)

// Parse reads the contents of a mesh's file.
func Parse(data []byte) (*Mesh, error) {
	set, err := tileset.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read the navigation mesh: %w; publish it again", err)
	}
	return New(set), nil
}

// Load reads a mesh's file.
func Load(path string) (*Mesh, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// LoadAll reads the meshes that a published scene names. It opens no file outside the scene's folder.
func LoadAll(sceneFile string, scene *sceneconfig.Scene) (meshes []*Mesh, err error) {
	for _, named := range scene.NavMeshes {
		m, err := Load(filepath.Join(filepath.Dir(sceneFile), filepath.Base(named.File)))
		if err != nil {
			return nil, err
		}
		meshes = append(meshes, m)
	}
	return meshes, nil
}

// OfAgent returns the mesh of the agent with a name, or nil.
func OfAgent(meshes []*Mesh, name string) *Mesh {
	for _, m := range meshes {
		if m.Agent.Name == name {
			return m
		}
	}
	return nil
}
