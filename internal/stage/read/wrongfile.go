package read

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
)

// suggestScene improves the error of a file that did not open, if another file was probably meant.
func suggestScene(path string, problem *diag.Diagnostic) {
	_, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if near, ok := nearestScene(path); ok {
			problem.Fix("did you mean %q?", near)
		}
	case err == nil && problem.Code == diag.BadGLTF && strings.HasSuffix(path, ".scene.json"):
		problem.Place = diag.Place{File: path}
		problem.Message = "this is a published scene, not a source file"
		problem.Fix("name the .glb, .gltf or .blend file that it was published from")
	}
}

// nearestScene returns the scene beside a missing one whose name is most like it, whatever their endings.
func nearestScene(missing string) (string, bool) {
	dir := filepath.Dir(missing)
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed suggests nothing
	var names []string
	files := map[string]string{}
	for _, entry := range entries {
		if project.HasSceneEnding(entry.Name()) && entry.Name() != filepath.Base(missing) { // as a broken link has
			names = append(names, project.Name(entry.Name()))
			files[project.Name(entry.Name())] = entry.Name()
		}
	}
	near, ok := text.Nearest(project.Name(missing), names)
	return filepath.Join(dir, files[near]), ok
}
