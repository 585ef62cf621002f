package pipeline

import (
	"slices"

	"ksbuild/internal/settings/project"
)

// Inputs returns the files that decide the result, sorted. Some, such as a
// sidecar or a missing buffer, may not exist. The ID lock is not among them, since
// a publish writes it.
func (r *Result) Inputs() []string {
	files := slices.Concat([]string{r.Path, r.Project.File, r.Project.Manifest}, r.Project.Sources, r.sought)
	scenes := []string{r.Path}
	for _, prefab := range r.Project.Prefabs {
		scenes = append(scenes, prefab.File)
	}
	for _, scene := range scenes {
		if scene != "" {
			files = append(files, scene, project.Beside(scene, project.SidecarEnding))
		}
	}
	for _, source := range r.sources {
		files = append(files, source.Inputs()...)
	}
	if r.Scene != nil {
		files = append(files, r.Sidecar.Manifest)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}
