package gltf_test

import (
	"path/filepath"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/testkit/gltftest"
)

// counted is a budget of one worker, which counts its loops.
type counted struct{ loops int }

func (c *counted) Each(n int, do func(int)) {
	c.loops++
	for i := range n {
		do(i)
	}
}

func TestManyNodesAndLargeMeshesAreReadOnTheCallersWorkers(t *testing.T) {
	const count = 30000
	var soup gltftest.Primitive
	for i := range uint32(count) {
		soup.Vertices = append(soup.Vertices, [3]float32{float32(i), 0, 0})
		soup.Triangles = append(soup.Triangles, [3]uint32{i, (i + 1) % count, (i + 2) % count})
	}
	var b gltftest.Builder
	mesh := b.Mesh("Soup", soup)
	for range count {
		b.Add(gltftest.Node{Name: "Prop", Mesh: mesh})
	}
	path := filepath.Join(t.TempDir(), "level.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}

	var workers counted
	file, err := gltf.Open(path, gltf.Options{Workers: &workers})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if len(file.Nodes) != count || workers.loops == 0 {
		t.Errorf("read %d nodes in %d loops", len(file.Nodes), workers.loops)
	}
	workers.loops = 0
	geometry, err := file.Geometry(0)
	if err != nil {
		t.Fatal(err)
	}
	if len(geometry.Vertices) != count || workers.loops == 0 {
		t.Errorf("read %d vertices in %d loops", len(geometry.Vertices), workers.loops)
	}
}
