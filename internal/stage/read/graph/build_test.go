package graph

import (
	"fmt"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
)

// Paths are indexed a few at a time, so a repeat may be met in its own batch or a later one.
func TestRepeatedNamesAreNumberedInOrder(t *testing.T) {
	source := &Source{File: &gltf.File{}}
	var roots []int32
	var want []string
	for i := range 100 {
		name, path := fmt.Sprint("N", i%7), fmt.Sprint("N", i%7)
		if i >= 7 {
			path = fmt.Sprintf("%s#%d", name, i/7+1)
		}
		roots, want = append(roots, int32(len(source.Nodes))), append(want, path)
		source.Nodes = append(source.Nodes, gltf.Node{Name: name, Mesh: -1})
		if i%40 == 39 {
			source.Nodes[len(source.Nodes)-1].Children = []int32{int32(len(source.Nodes))}
			source.Nodes, want = append(source.Nodes, gltf.Node{Name: "a/b", Mesh: -1}), append(want, path+`/a\/b`)
		}
	}
	g := New(source, roots, new(diag.List))
	for i, path := range want {
		n := &g.Nodes[i]
		if at, ok := g.ByPath(path); n.Path != path || !ok || int(at) != i || n.Name() != source.Nodes[i].Name || !n.Positional {
			t.Fatalf("node %d has the path %q and the name %q, and %q leads to %d", i, n.Path, n.Name(), path, at)
		}
	}
	if _, ok := g.ByPath("N7"); ok {
		t.Error("a path that no node has was found")
	}
}

func TestThePathIndexGrows(t *testing.T) {
	b := newBuilder(0, new(diag.List))
	for i := range 1000 {
		b.copy(Node{}, None, fmt.Sprint(i))
	}
	for i := range int32(1000) {
		if at, ok := b.ByPath(fmt.Sprint(i)); !ok || at != i {
			t.Fatalf("%d leads to %d", i, at)
		}
	}
}
