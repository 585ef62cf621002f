package sceneconfig_test

import (
	"errors"
	"fmt"
	"log"

	"ksbuild/sceneconfig"
)

func Example() {
	scene, err := sceneconfig.Load("../fixtures/good/every-key.scene.json")
	if err != nil {
		log.Fatal(err)
	}
	room := scene.Room("Match")
	for _, e := range scene.Entities {
		fmt.Println(e.Path, "is", e.BodyType())
		for _, c := range e.Colliders {
			fmt.Printf("  a %s collider with the filter %s\n", scene.Shapes[c.Shape].Type, scene.FilterOf(&c, room).Name)
		}
	}
	// Output:
	// Hall is static
	//   a plane collider with the filter player
	// Hall/Door is dynamic
	//   a convex collider with the filter player
	// Hall/Door/Guard is character
}

func ExampleFault() {
	_, err := sceneconfig.Load("../fixtures/damaged/mass-negative.scene.json")
	if fault, ok := errors.AsType[*sceneconfig.Fault](err); ok {
		fmt.Println(fault.Code, fault.Pointer)
	}
	// Output: range /entities/1/body/mass
}
