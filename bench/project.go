package main

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["project"] = projectSuite }

const (
	projectLevels   = 200
	projectNodes    = 1000
	projectTerrains = 8
	unchangedRounds = 11
)

// projectSuite publishes a studio's project, again with no change, and again after one mesh has changed.
func projectSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	hash, err := e.build("./bench/peers/hash")
	if err != nil {
		return nil, err
	}
	inputs := []string{"ksbuild.yaml"}
	if err := os.WriteFile(filepath.Join(e.tmp, inputs[0]), []byte("scenes: ['*.glb']\n"), 0o600); err != nil {
		return nil, err
	}
	for i := range projectLevels {
		name := fmt.Sprint("level", i)
		if err := projectLevel(i, false).Write(filepath.Join(e.tmp, name+".glb")); err != nil {
			return nil, err
		}
		inputs = append(inputs, name+".glb", name+".ks.lock")
	}
	var cold, unchanged, peer publishCase
	publish := []string{ksbuild, "publish", "--cache-dir", "cache"}
	if err := cold.run(e.tmp, publish...); err != nil {
		return nil, err
	}
	for range unchangedRounds {
		if err := unchanged.run(e.tmp, publish...); err != nil {
			return nil, err
		}
		if err := peer.run(e.tmp, append([]string{hash}, inputs...)...); err != nil {
			return nil, err
		}
	}
	ours, theirs, name := middle(unchanged.seconds), middle(peer.seconds), fmt.Sprintf("publish %d levels", projectLevels)
	rows := []row{
		{name: name + " with an empty cache, against unchanged", ours: inMillis(cold.seconds[0]), peer: inMillis(ours), value: cold.seconds[0] / ours, unit: theTime, isDetail: true},
		{name: name + " unchanged, against reading and hashing them", ours: inMillis(ours), peer: inMillis(theirs), value: ours / theirs, unit: theTime},
	}
	// The first run with a JSON report measures every collider, so it is not the one that counts.
	built := 0
	for _, edited := range []bool{false, true} {
		if err := projectLevel(0, edited).Write(filepath.Join(e.tmp, "level0.glb")); err != nil {
			return rows, err
		}
		if built, err = shapesBuilt(e.tmp, publish); err != nil {
			return rows, err
		}
	}
	return append(rows, row{name: name + " after one mesh has changed, shapes built", ours: fmt.Sprint(built), value: float64(built)}), nil
}

func shapesBuilt(dir string, publish []string) (built int, err error) {
	cmd := exec.Command(publish[0], append(publish[1:], "--format", "json")...)
	cmd.Dir = dir
	output, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	var report struct{ Scenes []struct{ Built int } }
	err = json.Unmarshal(output, &report)
	for _, s := range report.Scenes {
		built += s.Built
	}
	return built, err
}

// projectLevel returns a level with terrain tiles of its own, and props from a kit
// that all levels share. Each mesh is large enough to be cached.
func projectLevel(seed int, edited bool) *gltftest.Builder {
	b, own, shared := new(gltftest.Builder), rand.New(rand.NewSource(int64(seed+2))), rand.New(rand.NewSource(1))
	for i := range projectTerrains {
		tile := heightField(40, own)
		if edited && i == 0 {
			tile.Vertices[0][1]++
		}
		name := fmt.Sprint("Terrain", i)
		b.Add(gltftest.Node{Name: name, Mesh: b.Mesh(name, tile), Translation: [3]float64{float64(10 * i), -5, 0}})
	}
	var kit []gltftest.Ref
	for i := range 24 {
		kit = append(kit, b.Mesh(fmt.Sprint("Prop", i), heightField(17, shared)))
	}
	for i := range projectNodes - projectTerrains {
		b.Add(gltftest.Node{Name: fmt.Sprintf("Prop.%04d", i), Mesh: kit[i%len(kit)], Translation: randomSpot(own), Rotation: randomTurn(own), Extras: `{"ks.collider":"convex"}`})
	}
	return b
}
