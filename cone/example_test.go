package cone_test

import (
	"fmt"
	"log"

	"ksbuild/cone"
)

func ExampleFactory() {
	var factory cone.Factory
	dimensions := cone.Dimensions{Radius: 0.25, Height: 1, Sides: 8}
	spike, err := factory.Cone(dimensions)
	if err != nil {
		log.Fatal(err)
	}
	another, err := factory.Cone(dimensions)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(spike.Vertices), "vertices,", len(spike.Triangles), "triangles")
	fmt.Println("shared:", spike == another)
	// Output:
	// 9 vertices, 14 triangles
	// shared: true
}
