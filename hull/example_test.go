package hull_test

import (
	"fmt"
	"log"

	"ksbuild/hull"
)

func ExampleBuild() {
	points := [][3]float32{
		{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, // a pyramid's base
		{0, 3, 0}, // its apex
		{0, 1, 0}, // a point inside
	}
	pyramid, err := hull.Build(points, hull.Options{Polygons: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d vertices, %d faces, %.1f m³\n", len(pyramid.Vertices), len(pyramid.Polygons), pyramid.Volume())
	// Output: 5 vertices, 5 faces, 4.0 m³
}
