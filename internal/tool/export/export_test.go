package export

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

func resolve(t *testing.T, path string) *sceneconfig.Scene {
	t.Helper()
	proj, _ := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
	defer r.Close()
	if r.Diagnostics.Fails(false) {
		t.Fatal(r.Diagnostics)
	}
	return r.Published
}

func TestAnExportPublishesToTheSameColliders(t *testing.T) {
	scenes, _ := filepath.Glob("../../../../shared/corpus/khronos-physics/samples/*.glb")
	dungeon, _ := filepath.Glob("../../../../shared/scenes/dungeon.glb")
	dir := t.TempDir()
	var files []string
	for i, path := range append(append(scenes, dungeon...), "../../../examples/arena/arena.gltf") {
		for _, visible := range []bool{false, true} {
			t.Run(fmt.Sprint(filepath.Base(path), visible), func(t *testing.T) {
				want, file := resolve(t, path), filepath.Join(dir, fmt.Sprint(i, visible, ".glb"))
				data, err := GLB(want, visible)
				if err == nil {
					err = os.WriteFile(file, data, 0o666)
				}
				if err != nil {
					t.Fatal(err)
				}
				files = append(files, file)
				compare(t, resolve(t, file), want)
			})
		}
	}
	if _, err := os.Stat("../../../node_modules/gltf-validator"); err != nil {
		t.Skip("gltf-validator needs `npm ci`")
	}
	if output, err := exec.Command("node", append([]string{"testdata/validate.js"}, files...)...).CombinedOutput(); err != nil {
		t.Errorf("gltf-validator: %v\n%s", err, output)
	}
}

func compare(t *testing.T, got, want *sceneconfig.Scene) {
	if len(got.Entities) != len(want.Entities) || len(got.Joints) != len(want.Joints) {
		t.Fatalf("got %d entities and %d joints, want %d and %d", len(got.Entities), len(got.Joints), len(want.Entities), len(want.Joints))
	}
	var gotFilters, wantFilters []sceneconfig.Filter
	for i := range want.Entities {
		g, w := &got.Entities[i], &want.Entities[i]
		if a, b := fmt.Sprint(g.ID, g.Path, g.Parent, g.BodyType(), len(g.Colliders)), fmt.Sprint(w.ID, w.Path, w.Parent, w.BodyType(), len(w.Colliders)); a != b {
			t.Fatalf("got %s, want %s", a, b)
		}
		if w.Body != nil && (g.Body.Mass != w.Body.Mass || g.Body.Inertia != w.Body.Inertia || vec.From32(g.Body.LinearVelocity).Sub(vec.From32(w.Body.LinearVelocity)).Len() > 1e-5) {
			t.Errorf("%s: got the body %+v, want %+v", w.Path, g.Body, w.Body)
		}
		for j := range w.Colliders {
			if a, b := describe(got, &g.Colliders[j]), describe(want, &w.Colliders[j]); a != b {
				t.Errorf("%s: got %s, want %s", w.Path, a, b)
			}
			for _, d := range []vec.V3{{X: 1}, {Y: -1}, {Z: 1}, {X: -1, Y: 2, Z: -3}, {X: 2, Y: 1, Z: -1}} {
				if off := reach(got, g, j, d) - reach(want, w, j, d); off > 1e-4 || off < -1e-4 {
					t.Errorf("%s: collider %d is %g out of place along %v", w.Path, j, off, d)
				}
			}
			gotFilters, wantFilters = append(gotFilters, got.FilterOf(&g.Colliders[j], &got.Rooms[0])), append(wantFilters, want.FilterOf(&w.Colliders[j], &want.Rooms[0]))
		}
	}
	for i := range wantFilters {
		for j := range i {
			if gotFilters[i].Collides(gotFilters[j]) != wantFilters[i].Collides(wantFilters[j]) {
				t.Fatalf("%s and %s no longer meet as they did", wantFilters[i].Name, wantFilters[j].Name)
			}
		}
	}
}

func describe(s *sceneconfig.Scene, c *sceneconfig.Collider) string {
	vertices, _ := look.Triangles(s, c.Shape)
	material := s.MaterialOf(c, &s.Rooms[0])
	if material.Name = ""; c.Trigger || !c.Simulation {
		material = sceneconfig.Material{}
	}
	return fmt.Sprint(s.Shapes[c.Shape].Type, len(vertices), c.Trigger, c.Simulation, c.Query, material)
}

func reach(s *sceneconfig.Scene, e *sceneconfig.Entity, collider int, d vec.V3) float64 {
	vertices, _ := look.Triangles(s, e.Colliders[collider].Shape)
	furthest := -1e30
	for _, v := range vertices {
		furthest = max(furthest, look.Transform(e, &e.Colliders[collider]).Apply(vec.From32(v)).Dot(d))
	}
	return furthest
}
