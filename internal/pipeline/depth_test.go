package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/gltftest"
)

// runChain runs a scene whose only mesh is at the end of a chain of 1 m steps.
func runChain(t *testing.T, depth int) *pipeline.Result {
	t.Helper()
	var b gltftest.Builder
	n := gltftest.Node{Name: "N", Translation: [3]float64{1, 0, 0}}
	for range depth - 1 {
		n.Parent = b.Add(n)
	}
	n.Mesh = b.Box("Cube", 1, 1, 1)
	b.Add(n)
	path := filepath.Join(t.TempDir(), "deep.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	var opts pipeline.Options
	opts.Build.Workers = parallel.New(2)
	r := pipeline.Run(t.Context(), path, project.Load("", new(diag.List)), opts)
	t.Cleanup(r.Close)
	return r
}

func TestHierarchyAtTheLimit(t *testing.T) {
	r := runChain(t, graph.MaxDepth)
	if report := batch.Run(t.Context(), batch.NewPlan([]string{r.Path}, ""), batch.Options{Publish: true, Dir: t.TempDir()}); !report.Scenes[0].OK || len(report.Diagnostics) > 0 {
		t.Fatal(report.Diagnostics)
	}
	e := r.Published.Entities[0]
	if levels := strings.Count(e.Path, "N"); levels != graph.MaxDepth || e.Position != [3]float32{graph.MaxDepth, 0, 0} {
		t.Errorf("the entity is %d deep, at %v", levels, e.Position)
	}
}

func TestHierarchyPastTheLimit(t *testing.T) {
	for _, depth := range []int{graph.MaxDepth + 1, 5 * graph.MaxDepth} {
		if r := runChain(t, depth); len(r.Diagnostics) != 1 || r.Diagnostics[0].Code != diag.TooLarge {
			t.Errorf("depth %d: want one too-large, got %v", depth, r.Diagnostics)
		}
	}
}
