package fracture_test

import (
	"fmt"
	"log"

	"ksbuild/collider/fracture"
)

// A server and its clients get the same fragments from the same seed.
func ExampleShatter() {
	wedge := &fracture.Mesh{
		Vertices:  [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 3}},
		Triangles: [][3]uint32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
	}
	fragments, err := fracture.Shatter(wedge, fracture.Options{Pieces: 5, Seed: 7})
	if err != nil {
		log.Fatal(err)
	}
	volume := 0.0
	for _, fragment := range fragments {
		volume += fragment.Volume
	}
	fmt.Printf("%d fragments, %.2f m³\n", len(fragments), volume)
	// Output: 5 fragments, 1.00 m³
}
