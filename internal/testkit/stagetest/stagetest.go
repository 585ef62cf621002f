// Package stagetest takes a level that is written in a test through the stages
// one at a time, so that a stage's test runs no later one.
package stagetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/testkit/gltftest"
)

// Level is the name of the level among Files.
const Level = "level.glb"

// Files has the text of each file by its name. That of a .glb is a gltftest.Outline.
type Files map[string]string

// Write puts the files in a new folder, and returns the level's path.
func (files Files) Write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		data := []byte(text)
		if strings.HasSuffix(name, ".glb") {
			scene, err := gltftest.Outline(text)
			if err != nil {
				t.Fatal(err)
			}
			data = scene.GLB()
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, Level)
}

// Author runs the stages up to author. It fails the test if they give no result.
func (files Files) Author(t testing.TB) (*author.Result, diag.List) {
	t.Helper()
	path := files.Write(t)
	proj, diags := project.Of(path, "")
	opened := read.NewFiles(proj, nil, nil, nil)
	t.Cleanup(opened.Close)
	level := opened.Level(path, nil, &diags)
	if level == nil {
		t.Fatal(diags)
	}
	authored := author.Run(author.Input{Level: level, Project: proj, Open: opened.Open}, &diags)
	if authored == nil {
		t.Fatal(diags)
	}
	return authored, diags
}

// Resolve runs the stages up to resolve, for the level alone.
func (files Files) Resolve(t testing.TB) (*resolve.Scene, diag.List) {
	t.Helper()
	authored, diags := files.Author(t)
	resolved := resolve.Run(authored.Scenes[0], nil, &diags)
	return resolved, diags
}

// Codes returns each diagnostic as its code and its entity, in file order.
func Codes(diags diag.List) (codes []string) {
	for _, d := range diags.Sorted() {
		codes = append(codes, strings.TrimSpace(d.Code.Name+" "+d.Entity))
	}
	return codes
}
