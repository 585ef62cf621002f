// Command answers prints some routes of a navigation mesh, for runtime/js/test/compare-routes.js.
//
//	answers FILE.navmesh
package main

import (
	"encoding/json"
	"log"
	"os"

	"ksbuild/internal/nav/route"
	"ksbuild/internal/testkit/trips"
)

func main() {
	mesh, err := route.Load(os.Args[1])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(trips.Answers(mesh, 2000))
	}
	if err != nil {
		log.Fatal(err)
	}
}
