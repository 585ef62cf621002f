package publish_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"ksbuild/publish"
	"ksbuild/sceneconfig"
)

func ExampleRun() {
	out, err := os.MkdirTemp("", "scenes")
	if err != nil {
		log.Fatal(err)
	}
	result, err := publish.Run(context.Background(), publish.Options{
		Scenes:  []string{"../examples/arena/arena.gltf"},
		Output:  out,
		Locked:  true,
		NoCache: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	scene, err := sceneconfig.Load(result.Scenes[0].Output)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scene.Name, "has", len(scene.Entities), "entities")
	os.RemoveAll(out)
	// Output: arena has 59 entities
}
