package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"ksbuild/internal/testkit/solids"
)

// outside is the folder of props and levels that are not in the repository, or "" if there is none.
// docs/contributing.md lists what it holds. Without it, a suite measures what it can generate, and says so.
type outside string

func findOutside(dir string) outside {
	path, err := filepath.Abs(dir)
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return ""
	}
	return outside(path)
}

func (o outside) isMissing() bool { return o == "" }

func (o outside) path(names ...string) string {
	return filepath.Join(string(o), filepath.Join(names...))
}

// props returns artists' props, or generated ones in their place.
func (e env) props() ([]prop, error) {
	if e.outside.isMissing() {
		e.note("no outside files: generated props stand in for artists' props")
		return generatedProps(), nil
	}
	return readProps(e.outside.path("meshes"))
}

// generatedProps are concave, and range from flat faces to a dense curved surface.
func generatedProps() []prop {
	from := func(m solids.Mesh) jsonMesh { return jsonMesh{m.Vertices, m.Triangles} }
	ring := bumpyRing()
	return []prop{
		{"a generated house", from(solids.House())},
		{"a generated cup", from(solids.Cup(24, 0.5, 0.8, 0.05))},
		{"a generated tube", from(solids.Tube(48, 0.4, 1.5, 0.06))},
		{"a generated ring", jsonMesh{ring.Vertices, ring.Triangles}},
	}
}

// largeLevel is a level with dense scenery, as a .glb and perhaps a .blend file in the temporary folder.
type largeLevel struct {
	name string // of its files
	prop string // an object that can be moved
}

// writeLargeLevel writes the outpost, which needs Blender, or a generated landscape in its place.
func (e env) writeLargeLevel() (largeLevel, error) {
	if e.outside.isMissing() {
		e.note("no outside files: a generated landscape stands in for the outpost")
		scene := landscape(rockFrequency, 512)(0)
		return largeLevel{name: "landscape", prop: "Crate"}, scene.Write(filepath.Join(e.tmp, "landscape.glb"))
	}
	return largeLevel{name: "outpost", prop: "Cart"}, runBlender(e.outside.path("tools", "outpost.py"), e.tmp)
}

// blendFile returns the level's .blend file. One that was not made in Blender is imported first.
func (e env) blendFile(level largeLevel) (string, error) {
	path := filepath.Join(e.tmp, level.name+".blend")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, runBlender("bench/peers/blender_import.py", filepath.Join(e.tmp, level.name+".glb"))
}

func runBlender(script, argument string) error {
	blender := exec.Command("blender", "--background", "--factory-startup",
		"--python-exit-code", "1", "--python", script, "--", argument)
	blender.Env = append(os.Environ(), "PATH=/usr/bin:"+os.Getenv("PATH")) // Debian's takes the first Python that it finds
	if output, err := blender.CombinedOutput(); err != nil {
		return fmt.Errorf("running %s, which needs Blender: %w: %.2000s", filepath.Base(script), err, output)
	}
	return nil
}
