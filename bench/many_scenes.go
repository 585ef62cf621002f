package main

import (
	"fmt"
	"os"
	"path/filepath"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["scenes"] = manyScenesSuite }

const manyScenesRounds = 3

// manyScenesSuite gives two projects of small scenes their first publish: no locks, no output and an empty cache.
func manyScenesSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	var few, many publishCase
	for round := range manyScenesRounds {
		for i, c := range []*publishCase{&few, &many} {
			scenes := []int{200, 2000}[i]
			dir := filepath.Join(e.tmp, fmt.Sprintf("project-%d-%d", scenes, round))
			if err := writeSmallScenes(dir, scenes); err != nil {
				return nil, err
			}
			if err := c.run(dir, ksbuild, "publish", "--cache-dir", "cache"); err != nil {
				return nil, err
			}
		}
	}
	return scalingRows("200 to 2,000 scenes", &few, &many), nil
}

// writeSmallScenes writes a project whose scenes are all in one folder.
func writeSmallScenes(dir string, count int) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for i := range count {
		scene, err := gltftest.Outline(fmt.Sprintf("Floor mesh=cube\nCrate%d mesh=cube t=%[1]d,5,0", i))
		if err != nil {
			return err
		}
		if err := scene.Write(filepath.Join(dir, fmt.Sprintf("room%d.glb", i))); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "ksbuild.yaml"), []byte("scenes: ['*.glb']\n"), 0o600)
}
