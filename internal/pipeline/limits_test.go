package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/gltftest"
)

func TestSmallFilesThatStandForHugeScenesAreRefused(t *testing.T) {
	for name, write := range map[string]func(dir string) error{
		"nested prefabs": func(dir string) error {
			project := "prefabs:\n"
			for level := range 9 {
				var b gltftest.Builder
				root := b.Add(gltftest.Node{Name: "Root"})
				for i := range 10 * min(level, 1) {
					b.Add(gltftest.Node{Name: fmt.Sprint(i), Parent: root, Extras: gltftest.Raw(fmt.Sprintf(`{"ks.prefab": "P%d"}`, level-1))})
				}
				project += fmt.Sprintf("  P%d: %d.glb\n", level, level)
				if err := b.Write(filepath.Join(dir, fmt.Sprint(level, ".glb"))); err != nil {
					return err
				}
			}
			return os.WriteFile(filepath.Join(dir, "ksbuild.yaml"), []byte(project), 0o666)
		},
		"a chain of entities": func(dir string) error {
			var b gltftest.Builder
			var parent gltftest.Ref
			for range 2000 {
				parent = b.Add(gltftest.Node{Name: strings.Repeat("x", 70), Parent: parent, Extras: `{"ks.body": "static"}`})
			}
			return b.Write(filepath.Join(dir, "8.glb"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := write(dir); err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(dir, "8.glb")
			proj, _ := project.Of(path, "")
			r := Run(t.Context(), path, proj, Options{})
			defer r.Close()
			if !slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.TooLarge }) {
				t.Errorf("got %d diagnostics, and none is too-large", len(r.Diagnostics))
			}
		})
	}
}
