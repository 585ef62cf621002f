package disjoint

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTrianglesConnectVerticesInAnyOrder(t *testing.T) {
	for _, triangles := range [][][3]uint32{
		{{1, 3, 5}, {5, 7, 8}, {2, 4, 6}},
		{{6, 4, 2}, {8, 7, 5}, {5, 3, 1}},
	} {
		sets := OfTriangles(9, triangles)
		labels, count := sets.Labels()
		if diff := cmp.Diff([]uint32{0, 1, 2, 1, 2, 1, 2, 1, 1}, labels); diff != "" || count != 3 {
			t.Errorf("%v gives %d sets, with the labels (-want +got):\n%s", triangles, count, diff)
		}
		if root := sets.Root(8); root != 1 {
			t.Errorf("%v gives 8 the root %d", triangles, root)
		}
		if diff := cmp.Diff([][]uint32{{1, 3, 5, 7, 8}, {2, 4, 6}}, sets.Groups()); diff != "" {
			t.Errorf("%v gives the groups (-want +got):\n%s", triangles, diff)
		}
	}
}
