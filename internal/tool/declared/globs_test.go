package declared

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/tool/edit"
)

func TestGlobsMatchTheirNodesAndNoOthers(t *testing.T) {
	b, err := gltftest.Outline(`
Props
  Crate.001 mesh=cube
  Crate.002 mesh=cube
  Cart mesh=cube
  "P[1]" mesh=cube
  P1 mesh=cube
  "a/b*" mesh=cube
  Lamp mesh=cube
Lamp mesh=cube`)
	path := filepath.Join(t.TempDir(), "level.glb")
	if err != nil || b.Write(path) != nil {
		t.Fatal("cannot write the level", err)
	}
	s := edit.Open(t.Context(), path, "", pipeline.Options{})
	defer s.Close()
	level := s.Level.Authored
	for set := 1; set < 1<<len(level.Graph.Nodes); set++ {
		var nodes []int32
		for i := range int32(len(level.Graph.Nodes)) {
			if set>>i&1 == 1 {
				nodes = append(nodes, i)
			}
		}
		globs := GlobsFor(level, nodes)
		if got := Matching(level, globs...); !slices.Equal(got, nodes) {
			t.Fatalf("%q matches %v, want %v", globs, got, nodes)
		}
	}
	if got := strings.Join(GlobsFor(level, []int32{1, 2}), " "); got != "Props/Crate.*" {
		t.Errorf("the crates have the globs %s", got)
	}
	if got := strings.Join(GlobsFor(level, []int32{7, 8}), " "); got != "Lamp*" {
		t.Errorf("the lamps have the globs %s", got)
	}
}
