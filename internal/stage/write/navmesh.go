package write

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/nav/tileset"
	"ksbuild/sceneconfig"
)

// removeNavMeshes removes a scene's navigation meshes, but for some. A file counts as one only if it says so itself.
func (f *folder) removeNavMeshes(name string, keep []sceneconfig.NavMesh) {
	for _, file := range f.binaries()[name] {
		isKept := slices.ContainsFunc(keep, func(m sceneconfig.NavMesh) bool { return strings.EqualFold(m.File, file) })
		if isKept || !strings.HasSuffix(file, tileset.Ending) {
			continue
		}
		path := filepath.Join(f.dir, file)
		data, _ := os.ReadFile(path) // what cannot be read stays
		if set, err := tileset.Decode(data); err == nil && tileset.FileName(set.Scene, set.Agent.Name) == file {
			_ = os.Remove(path) // no scene names it any more
		}
	}
}
