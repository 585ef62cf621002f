package read

import (
	"path/filepath"
	"slices"

	"ksbuild/internal/settings/project"
)

// Inputs returns the files that decide a level's result, sorted. Some, such as a
// sidecar or a missing buffer, may not exist. The ID lock is not among them, since
// a publish writes it. more are added to them.
func (f *Files) Inputs(level string, more ...string) []string {
	return sortedNames(slices.Concat(KnownInputs(level, f.project), f.inputs, more))
}

// KnownInputs returns the inputs of a level that can be named without opening it.
func KnownInputs(level string, proj *project.Project) []string {
	files := slices.Concat([]string{proj.File, proj.Manifest}, proj.Sources)
	scenes := []string{level}
	for _, prefab := range proj.Prefabs.All {
		scenes = append(scenes, prefab.File)
	}
	for _, scene := range scenes {
		if scene != "" {
			files = append(files, scene, project.Beside(scene, project.SidecarEnding))
		}
	}
	return sortedNames(files)
}

func sortedNames(files []string) []string {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	slices.Sort(files)
	return slices.Compact(files)
}

// spelledAs rewrites resolved paths to start from a scene's folder as it was given, like those of File.Inputs.
func spelledAs(scene string, resolved []string) (paths []string) {
	folder, _ := filepath.Abs(filepath.Dir(scene))
	folder, _ = filepath.EvalSymlinks(folder) // if either fails, so does Rel
	for _, path := range resolved {
		if rel, err := filepath.Rel(folder, path); err == nil {
			path = filepath.Join(filepath.Dir(scene), rel)
		}
		paths = append(paths, path)
	}
	return paths
}
