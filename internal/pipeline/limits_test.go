package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/gltftest"
)

// sheet returns a strip of triangles.
func sheet(triangles uint32) (p gltftest.Primitive) {
	for i := range triangles + 2 {
		p.Vertices = append(p.Vertices, [3]float32{float32(i/2) / 100, 0, float32(i % 2)})
		if i >= 2 {
			p.Triangles = append(p.Triangles, [3]uint32{i - 2, i - 1 + i%2, i - i%2})
		}
	}
	return p
}

// turn returns a different rotation about Y for each number.
func turn(i int) [4]float64 { return vec.Quat{Y: float64(1+i) / 3000, W: 1}.Unit().To64() }

func TestInstancesThatShareAMeshAreNoCopies(t *testing.T) {
	var b gltftest.Builder
	mesh := b.Mesh("Rock", sheet(20_000))
	for i := range 2100 {
		group := b.Add(gltftest.Node{Name: fmt.Sprint(i), Scale: [3]float64{2, 1, 1}, Translation: [3]float64{0, float64(i), 0}})
		b.Add(gltftest.Node{Name: "Sheared alike", Parent: group, Mesh: mesh, Rotation: turn(500)})
	}
	path := filepath.Join(t.TempDir(), "level.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	proj, _ := project.Of(path, "")
	r := Run(t.Context(), path, proj, Options{})
	defer r.Close()
	if r.Diagnostics.Fails(false) {
		t.Error(r.Diagnostics.Sorted()[0])
	}
}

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
		"sheared instances": func(dir string) error {
			var b gltftest.Builder
			mesh, group := b.Mesh("Rock", sheet(20_000)), b.Add(gltftest.Node{Name: "Rocks", Scale: [3]float64{2, 1, 1}})
			for i := range 2100 {
				b.Add(gltftest.Node{Name: fmt.Sprint(i), Parent: group, Mesh: mesh, Rotation: turn(i)})
			}
			return b.Write(filepath.Join(dir, "8.glb"))
		},
		"groups that each join the same mesh": func(dir string) error {
			var b gltftest.Builder
			mesh := b.Mesh("Rock", sheet(20_000))
			for i := range 2100 {
				group := b.Add(gltftest.Node{Name: fmt.Sprint(i), Extras: `{"ks.collider": "mesh"}`})
				b.Add(gltftest.Node{Name: "Rock", Parent: group, Mesh: mesh, Rotation: turn(i)})
			}
			return b.Write(filepath.Join(dir, "8.glb"))
		},
		"cylinders of every size": func(dir string) error {
			var b gltftest.Builder
			for i := range 10_000 {
				const cylinder = `{"ks.collider": "cylinder", "ks.collider.radius": 1, "ks.collider.height": 1, "ks.collider.sides": 1024}`
				b.Add(gltftest.Node{Name: fmt.Sprint(i), Scale: [3]float64{1, float64(1 + i), 1}, Extras: cylinder})
			}
			return b.Write(filepath.Join(dir, "8.glb"))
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
