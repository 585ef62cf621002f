package bvh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
)

func TestQueryFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	box := func() Box {
		lo := vec.V3{X: random.Float64() * 20, Y: float64(random.IntN(3)), Z: random.Float64() * 20}
		return Around(lo, lo.Add(vec.One.Scale(random.Float64()*3)))
	}
	for _, count := range []int{0, 1, 8, 9, 64, 65, 1000} {
		boxes := make([]Box, count)
		for i := range boxes {
			boxes[i] = box()
		}
		tree := New(boxes)
		for range 50 {
			query := box()
			var got, want []int32
			tree.Query(query, func(i int32) bool { got = append(got, i); return true })
			for i := range boxes {
				if boxes[i].overlaps(&query) {
					want = append(want, int32(i))
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("%d boxes: found %v, want %v", count, got, want)
			}
		}
	}
}
