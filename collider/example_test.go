package collider_test

import (
	"fmt"
	"log"

	"ksbuild/collider"
)

// Fit a collider once for a mesh, then place it for each node that uses the mesh.
func Example() {
	wedge := &collider.Mesh{
		Vertices:  [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		Triangles: [][3]uint32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
	}
	box, err := collider.Fit(wedge, collider.Request{Type: collider.Box})
	if err != nil {
		log.Fatal(err)
	}

	var placer collider.Placer
	threeTimesAsTall := [4][3]float64{{1, 0, 0}, {0, 3, 0}, {0, 0, 1}, {0, 0, 0}}
	parts, err := placer.Place(nil, box, threeTimesAsTall)
	if err != nil {
		log.Fatal(err)
	}
	const density = 500 // kg/m³
	fmt.Println(parts[0].Shape.Type, parts[0].Shape.Size, "at", parts[0].Position)
	fmt.Printf("%.0f kg\n", collider.MassOf(parts, density).Mass)
	// Output:
	// box [2 3 1] at [1 1.5 0.5]
	// 3000 kg
}
