package decompose_test

import (
	"fmt"
	"log"

	"ksbuild/collider/decompose"
)

// One hull around an L-shaped wall would fill its corner, and take 3.5 m³.
func ExampleBuild() {
	vertices := [][3]float32{
		{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0},
		{0, 0, 1}, {2, 0, 1}, {2, 1, 1}, {1, 1, 1}, {1, 2, 1}, {0, 2, 1},
	}
	triangles := [][3]uint32{
		{0, 2, 1}, {0, 3, 2}, {0, 4, 3}, {0, 5, 4}, // the back
		{6, 7, 8}, {6, 8, 9}, {6, 9, 10}, {6, 10, 11}, // the front
	}
	for i := range uint32(6) {
		next := (i + 1) % 6
		triangles = append(triangles, [3]uint32{i, next, next + 6}, [3]uint32{i, next + 6, i + 6})
	}

	hulls, err := decompose.Build(vertices, triangles, decompose.Options{Tolerance: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	volume := 0.0
	for _, h := range hulls {
		volume += h.Volume()
	}
	fmt.Printf("%d hulls, %.1f m³\n", len(hulls), volume)
	// Output: 2 hulls, 3.0 m³
}
