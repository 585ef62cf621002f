package collider_test

import (
	"bytes"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/testkit/gltftest"
)

// backwards is a budget of one worker, which counts its loops and runs each from the end.
type backwards struct{ loops int }

func (b *backwards) Each(n int, do func(int)) {
	b.loops++
	for i := n - 1; i >= 0; i-- {
		do(i)
	}
}

func encoded(t *testing.T, c *collider.Collider) []byte {
	t.Helper()
	data, err := c.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFitOnUsesTheCallersWorkersAndGivesWhatFitDoes(t *testing.T) {
	ring, _ := gltftest.Stock("ring")
	large := &collider.Mesh{Vertices: ring.Vertices}
	for len(large.Triangles) < 20000 {
		large.Triangles = append(large.Triangles, ring.Triangles...)
	}
	for kind, mesh := range map[collider.Type]*collider.Mesh{
		collider.Decompose:    {Vertices: ring.Vertices, Triangles: ring.Triangles},
		collider.TriangleMesh: large,
	} {
		request := collider.Request{Type: kind, MaxParts: 4}
		want, err := collider.Fit(mesh, request)
		if err != nil {
			t.Fatal(err)
		}
		var workers backwards
		got, err := collider.FitOn(&workers, mesh, request)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(encoded(t, got), encoded(t, want)) {
			t.Errorf("%v: the result differs from that of Fit", kind)
		}
		if workers.loops == 0 {
			t.Errorf("%v: the workers were not used", kind)
		}
	}
}
