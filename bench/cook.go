package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/solids"
)

func init() {
	suites["cook"] = cookSuite
	suites["outpost"] = outpostSuite
}

const cookRounds = 3

// cookCase is a level that is cooked with an empty cache, and again after one of its pieces has moved.
type cookCase struct {
	name        string
	scene       func(nudge float64) *gltftest.Builder
	cold, moved publishCase
}

func cookSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	fewTiles := &cookCase{name: "few", scene: tileLevel(32)}
	manyTiles := &cookCase{name: "many", scene: tileLevel(101)}
	coarse := &cookCase{name: "coarse", scene: landscape(rockFrequency*10/32, 162)}
	fine := &cookCase{name: "fine", scene: landscape(rockFrequency, 512)}
	for range cookRounds {
		for _, c := range []*cookCase{fewTiles, manyTiles, coarse, fine} {
			if err := c.round(ksbuild, e.tmp); err != nil {
				return nil, fmt.Errorf("cooking the %s level: %w", c.name, err)
			}
		}
	}
	return slices.Concat(
		scalingRows("cook 1,000 to 10,000 tiles", &fewTiles.cold, &manyTiles.cold),
		scalingRows("cook 85,000 to 850,000 triangles", &coarse.cold, &fine.cold),
		[]row{manyTiles.movedRow("10,000 tiles"), fine.movedRow("a terrain, a rock and a floor")},
	), nil
}

func (c *cookCase) round(ksbuild, dir string) error {
	scene := c.name + ".glb"
	for i, measured := range []*publishCase{&c.cold, &c.moved} {
		if err := c.scene(float64(i) * 0.5).Write(filepath.Join(dir, scene)); err != nil {
			return err
		}
		if err := measured.run(dir, ksbuild, "publish", scene, "--cook", "-o", "out", "--cache-dir", "out/cache"); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, "out"))
}

func (c *cookCase) movedRow(level string) row {
	moved, cold := middle(c.moved.seconds), middle(c.cold.seconds)
	name := "cook " + level + " after one piece moves, against a cold run"
	return row{name: name, ours: inMillis(moved), peer: inMillis(cold), value: moved / cold, unit: theTime}
}

// tileLevel is a square floor of bevelled tiles, so many on a side, with a crate on it.
func tileLevel(side int) func(nudge float64) *gltftest.Builder {
	return func(nudge float64) *gltftest.Builder {
		b := new(gltftest.Builder)
		addFloor(b, side, nudge)
		return b
	}
}

func addFloor(b *gltftest.Builder, side int, nudge float64) {
	tile := b.Mesh("Tile", solids.Primitive(solids.BevelledBox(2, 0.2, 2, 0.03), 0))
	for i := range side * side {
		b.Add(gltftest.Node{Name: fmt.Sprint("Tile", i), Mesh: tile, Translation: [3]float64{float64(i % side * 2), 0, float64(i / side * 2)}})
	}
	b.Add(gltftest.Node{Name: "Crate", Mesh: b.Box("Crate", 1, 1, 1), Translation: [3]float64{7.7 + nudge, 0.6, 7.7}})
}

// landscape is a terrain of so many cells on a side, a sculpted rock and a small floor.
func landscape(frequency, cells int) func(nudge float64) *gltftest.Builder {
	ground := solids.Hills(cells, cells, 0.5, func(x, z float64) float64 { return 6*math.Sin(x/19)*math.Cos(z/23) - 7 })
	meshes := map[string]*surface.Mesh{"Terrain": ground, "Rock": rock(frequency)}
	return func(nudge float64) *gltftest.Builder {
		b := new(gltftest.Builder)
		for i, name := range []string{"Terrain", "Rock"} {
			b.Add(gltftest.Node{Name: name, Mesh: b.Mesh(name, solids.Primitive(meshes[name], 0)), Translation: [3]float64{float64(-20 * i), 0, 0}})
		}
		addFloor(b, 8, nudge)
		return b
	}
}

// outpostSuite compares a large level as it is authored and as it is cooked.
func outpostSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	level, err := e.writeLargeLevel()
	if err != nil {
		return nil, err
	}
	var runs publishCase
	megabytes := map[string]float64{}
	for _, flag := range []string{"--cook", "--cook=false"} {
		if err := runs.run(e.tmp, ksbuild, "publish", level.name+".glb", flag, "--no-cache", "--output="+flag); err != nil {
			return nil, err
		}
		for _, pattern := range []string{"*.scene.json", "*.geom", "*.pools.json"} {
			files, _ := filepath.Glob(filepath.Join(e.tmp, flag, pattern))
			for _, file := range files {
				info, err := os.Stat(file)
				if err != nil {
					return nil, err
				}
				megabytes[flag] += float64(info.Size()) / 1e6
			}
		}
	}
	sceneIn := func(dir string) string { return filepath.Join(e.tmp, dir, level.name+".scene.json") }
	cooked, uncooked, err := twoNumbers(exec.Command("node", "bench/peers/build-world.js", sceneIn("--cook"), sceneIn("--cook=false")))
	name := "the " + level.name
	return []row{{
		name: name + "'s server files, cooked",
		peer: inMegabytes(megabytes["--cook=false"]), value: megabytes["--cook"], unit: " MB",
	}, {
		name: name + ", a cold cook against a plain publish",
		ours: inMillis(runs.seconds[0]), peer: inMillis(runs.seconds[1]),
		value: runs.seconds[0] / runs.seconds[1], unit: theTime, isDetail: true,
	}, {
		name: name + "'s world in Rapier, against uncooked",
		ours: inMillis(cooked), peer: inMillis(uncooked), value: uncooked / cooked, unit: asFast,
	}}, err
}
