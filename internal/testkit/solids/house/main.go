// Command house prints solids.House as JSON, for the tests that play it in the engines.
package main

import (
	"encoding/json"
	"log"
	"os"

	"ksbuild/internal/testkit/solids"
)

func main() {
	house := solids.House()
	mesh := map[string]any{"vertices": house.Vertices, "triangles": house.Triangles}
	if err := json.NewEncoder(os.Stdout).Encode(mesh); err != nil {
		log.Fatal(err)
	}
}
