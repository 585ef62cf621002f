package gltf_test

import (
	"fmt"
	"log"

	"ksbuild/gltf"
)

func Example() {
	file, err := gltf.Open("../examples/arena/kit.gltf", gltf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	for _, root := range file.Scenes[file.Scene].Nodes {
		geometry, err := file.Geometry(int(root))
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Printf("%s: %d triangles\n", file.Nodes[root].Name, len(geometry.Triangles))
	}
	// Output:
	// Projectile: 224 triangles
	// Avatar: 256 triangles
	// Target: 24 triangles
}
