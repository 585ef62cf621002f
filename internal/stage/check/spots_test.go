package check

import "testing"

func TestSpotTableHoldsMoreThanItsSize(t *testing.T) {
	const count = 5000 // several to a bucket
	table := newSpotTable(0)
	for i := range int32(count) {
		if first := table.claim(spot{placed{entity: i}, uint32(i)}); first != nil {
			t.Fatalf("spot %d is taken by %d", i, first.entity)
		}
	}
	for i := range int32(count) {
		if first := table.claim(spot{placed{entity: count}, uint32(i)}); first == nil || first.entity != i {
			t.Fatalf("spot %d has %+v", i, first)
		}
	}
}
