package prefab_test

import (
	"fmt"
	"log"

	"ksbuild/prefab"
	"ksbuild/sceneconfig"
)

func Example() {
	scene, err := sceneconfig.Load("../fixtures/good/every-key.scene.json")
	if err != nil {
		log.Fatal(err)
	}
	type door struct {
		parts int
		open  bool
	}
	create := func(p *sceneconfig.Prefab) door { return door{parts: len(p.Entities)} }
	reset := func(d *door) { d.open = false }
	// A server reads its manifest with LoadManifest.
	manifest := &prefab.Manifest{Pools: []prefab.Entry{{Prefab: "Door", Count: 1}}}
	pools, err := prefab.NewManager(scene, manifest, create, reset)
	if err != nil {
		log.Fatal(err)
	}

	handle, _ := pools.Request("Door")
	handle.Value().open = true
	_, ok := pools.Request("Door")
	fmt.Println("a second door:", ok)

	if err := pools.Release(handle); err != nil {
		log.Fatal(err)
	}
	handle, _ = pools.Request("Door")
	fmt.Printf("%+v\n", *handle.Value())
	// Output:
	// a second door: false
	// {parts:2 open:false}
}
