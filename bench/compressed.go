package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

func init() { suites["compressed"] = compressedSuite }

// compressedSuite publishes a terrain that has only positions, so the peer
// decodes nothing that ksbuild skips.
func compressedSuite(e env) ([]row, error) {
	plain := filepath.Join(e.tmp, "plain.glb")
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	if err := terrainScene(terrainQuads10).Write(plain); err != nil {
		return nil, err
	}
	var rows []row
	for _, method := range []string{"meshopt", "draco"} {
		c, path := &publishCase{name: method}, filepath.Join(e.tmp, method+".glb")
		if output, err := exec.Command("node", "bench/peers/compress-gltf.js", method, plain, path).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("compressing with glTF-Transform (it needs `npm ci`): %w: %.2000s", err, output)
		}
		var read, process []float64
		for range publishRounds {
			if err := c.publish(ksbuild, e.tmp); err != nil {
				return nil, fmt.Errorf("publishing the %s scene: %w", method, err)
			}
			start := time.Now()
			seconds, triangles, err := twoNumbers(exec.Command("node", "bench/peers/decode-gltf.js", path))
			if err != nil {
				return nil, fmt.Errorf("running glTF-Transform: %w", err)
			}
			if want := 2.0 * terrainQuads10 * terrainQuads10; triangles != want {
				return nil, fmt.Errorf("glTF-Transform read %v triangles of %v", triangles, want)
			}
			read, process = append(read, seconds), append(process, time.Since(start).Seconds())
		}
		ours, name := middle(c.seconds), "publish 1,000,000 "+method+" triangles, against glTF-Transform's "
		rows = append(rows,
			row{name: name + "read", ours: inMillis(ours), peer: inMillis(middle(read)), value: middle(read) / ours, unit: asFast},
			row{name: name + "whole process", ours: inMillis(ours), peer: inMillis(middle(process)), value: middle(process) / ours, unit: asFast, isDetail: true})
	}
	return rows, nil
}
