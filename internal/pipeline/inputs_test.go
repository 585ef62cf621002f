package pipeline_test

import (
	"os"
	"slices"
	"testing"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
)

func TestInputsHaveTheBuffersOfAFileThatDoesNotOpen(t *testing.T) {
	for _, buffer := range []string{"arena.bin", "kit.bin"} { // the scene's, and a prefab's
		for name, spoil := range map[string]func(string) error{"missing": os.Remove, "short": func(path string) error { return os.Truncate(path, 8) }} {
			t.Run(buffer+" "+name, func(t *testing.T) {
				dir := t.TempDir()
				check(t, os.CopyFS(dir, os.DirFS("../../examples/arena")))
				t.Chdir(dir)
				check(t, spoil(buffer))
				proj, _ := project.Of("arena.gltf", "")
				r := pipeline.Run(t.Context(), "arena.gltf", proj, pipeline.Options{})
				defer r.Close()
				if !r.Diagnostics.Fails(false) || !slices.Contains(r.Inputs(), buffer) {
					t.Errorf("want an error, and %s among the inputs; got %v and %v", buffer, r.Diagnostics, r.Inputs())
				}
				for _, input := range r.Inputs() {
					if info, err := os.Stat(input); err == nil && info.IsDir() {
						t.Errorf("the folder %s is an input, so any write to it would be a change", input)
					}
				}
			})
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
