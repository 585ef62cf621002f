package raytree_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
)

// meets is the plain test of a moving box against another.
func meets(b raytree.Box, middle, half, direction vec.V3, within float64) bool {
	enters, leaves := 0.0, within
	for axis := range 3 {
		lo := float64(b.Lo[axis]) - half.At(axis) - middle.At(axis)
		hi := float64(b.Hi[axis]) + half.At(axis) - middle.At(axis)
		if speed := direction.At(axis); speed != 0 {
			enters, leaves = max(enters, min(lo/speed, hi/speed)), min(leaves, max(lo/speed, hi/speed))
		} else if lo > 0 || hi < 0 {
			return false
		}
	}
	return enters <= leaves
}

func TestAWalkFindsEveryBoxThatIsMetAndFewOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Whole numbers put many rays exactly on the sides of boxes.
	point := func(size int) vec.V3 {
		return vec.V3{X: float64(random.IntN(size)), Y: float64(random.IntN(size)), Z: float64(random.IntN(size))}
	}
	offset := vec.V3{X: 5000}
	randomBox := func() raytree.Box {
		lo := point(40).Add(offset)
		return raytree.Around(lo, lo.Add(point(4)))
	}
	for _, count := range []int{0, 1, 5, 2000} {
		boxes := make([]raytree.Box, count)
		for i := range boxes {
			boxes[i] = randomBox()
		}
		tree := raytree.New(count, 1, func(i int) raytree.Box { return boxes[i] })
		for place := 0; place < count; place += 97 {
			more := randomBox()
			tree.Grow(place, &more)
			boxes[tree.Order[place]].Add(&more)
		}
		for range 300 {
			middle, half, direction := point(40).Add(offset), point(2), point(3).Sub(vec.One)
			var walk raytree.Walk
			var found []int32
			walk.Start(tree, middle, half, direction)
			for first, end := walk.Next(20); first < end; first, end = walk.Next(20) {
				found = append(found, tree.Order[first:end]...)
			}
			for i, box := range boxes {
				isFound := slices.Contains(found, int32(i))
				if meets(box, middle, half, direction, 20) && !isFound {
					t.Fatalf("%v is missed from %v along %v", box, middle, direction)
				}
				if isFound && !meets(box, middle, half.Add(vec.One.Scale(0.1)), direction, 20) {
					t.Fatalf("%v is far from %v along %v", box, middle, direction)
				}
			}
		}
	}
}

// Boxes that are all alike, or each far beyond the last, give the splits nothing to balance.
func TestAwkwardBoxesFitTheStack(t *testing.T) {
	for name, size := range map[string]func(i int) float64{
		"equal":   func(int) float64 { return 1 },
		"growing": func(i int) float64 { return math.Pow(1.004, float64(i)) },
	} {
		const count = 20_000
		tree := raytree.New(count, 2, func(i int) raytree.Box { return raytree.Around(vec.V3{}, vec.One.Scale(size(i))) })
		var walk raytree.Walk
		walk.Start(tree, vec.One.Scale(-1), vec.V3{}, vec.One)
		found := 0
		for first, end := walk.Next(9); first < end; first, end = walk.Next(9) {
			found += end - first
		}
		if found != count {
			t.Errorf("%s: found %d boxes of %d", name, found, count)
		}
	}
}

func TestAGridHasEachCellOnce(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 9}, {300, 1}, {8, 8}, {13, 6}} {
		columns, rows := size[0], size[1]
		corner := func(cell int) vec.V3 { return vec.V3{X: float64(cell % columns), Z: float64(cell / columns)} }
		tree := raytree.NewGrid(columns, rows, func(cell int) raytree.Box { return raytree.Around(corner(cell), corner(cell).Add(vec.One)) })
		for cell := range columns * rows {
			var walk raytree.Walk
			var found []int32
			walk.Start(tree, corner(cell).Add(vec.V3{X: 0.5, Y: 3, Z: 0.5}), vec.V3{}, vec.V3{Y: -1})
			for first, end := walk.Next(9); first < end; first, end = walk.Next(9) {
				found = append(found, tree.Order[first:end]...)
			}
			if !slices.Equal(found, []int32{int32(cell)}) {
				t.Fatalf("in %v, the ray at cell %d finds %v", size, cell, found)
			}
		}
	}
}
