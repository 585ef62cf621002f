package tui_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ksbuild/sceneconfig"
	"ksbuild/tui"
)

// Run shows the same model in the terminal.
func ExampleNew() {
	scene, err := sceneconfig.Load("../internal/testkit/release/testdata/c6572a3/published/yard/yard.scene.json")
	if err != nil {
		log.Fatal(err)
	}
	inspector := tui.New(context.Background(), tui.Subject{Name: "yard", Published: scene})
	inspector, _ = inspector.Update(tea.WindowSizeMsg{Width: 100, Height: 30})
	fmt.Println("lists the door:", strings.Contains(inspector.View().Content, "Door"))
	// Output: lists the door: true
}
