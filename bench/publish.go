package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["publish"] = publishSuite }

const (
	publishRounds  = 5
	levelNodes     = 100_000
	terrainQuads   = 224 // on a side: 100,352 triangles
	terrainQuads10 = 708 // 1,002,528 triangles
	// measureEnv makes this program run its arguments and print their cost.
	measureEnv = "KSBUILD_BENCH_MEASURE"
)

// Linux starts a child's peak memory at its parent's, and this process holds
// whole scenes. So each publish is started by a fresh, small copy of it.
func init() {
	if os.Getenv(measureEnv) == "" {
		return
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v: %.2000s", err, output)
		os.Exit(1)
	}
	fmt.Println(time.Since(start).Seconds(), peakMegabytes(cmd.ProcessState))
	os.Exit(0)
}

// publishCase is a scene and what each round measured.
type publishCase struct {
	name               string
	scene              *gltftest.Builder
	seconds, megabytes []float64
}

func publishSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	small, large := &publishCase{name: "small", scene: levelScene(levelNodes / 10)}, &publishCase{name: "large", scene: levelScene(levelNodes)}
	coarse, fine := &publishCase{name: "coarse", scene: terrainScene(terrainQuads)}, &publishCase{name: "fine", scene: terrainScene(terrainQuads10)}
	cases := []*publishCase{small, large, coarse, fine}
	if err := writeScenes(e.tmp, cases...); err != nil {
		return nil, err
	}
	// Rounds alternate between the cases and the peer, so that a busy spell slows them all.
	var peer []float64
	for range publishRounds {
		for _, c := range cases {
			if err := c.publish(ksbuild, e.tmp); err != nil {
				return nil, fmt.Errorf("publishing the %s scene: %w", c.name, err)
			}
		}
		seconds, nodes, err := twoNumbers(exec.Command("node", "bench/peers/read-gltf.js", filepath.Join(e.tmp, "large.glb")))
		if err != nil {
			return nil, fmt.Errorf("running glTF-Transform (it needs `npm ci`): %w", err)
		}
		if nodes != levelNodes {
			return nil, fmt.Errorf("glTF-Transform read %v nodes of %d", nodes, levelNodes)
		}
		peer = append(peer, seconds)
	}
	ours, theirs, peak := middle(large.seconds), middle(peer), slices.Max(large.megabytes)
	rows := []row{{name: "publish 100,000 nodes, against glTF-Transform's read", ours: inMillis(ours), peer: inMillis(theirs), value: theirs / ours, unit: asFast}}
	if peak > 0 {
		rows = append(rows, row{name: "publish 100,000 nodes, peak memory", value: peak, unit: " MB"})
	}
	return slices.Concat(rows, scalingRows("10,000 to 100,000 nodes", small, large), scalingRows("100,000 to 1,000,000 triangles", coarse, fine)), nil
}

// ksbuild builds the command, and returns its path.
func (e env) ksbuild() (string, error) { return e.build("./cmd/ksbuild") }

// build compiles a program as a release is compiled, and returns its path.
func (e env) build(pkg string) (string, error) {
	path := filepath.Join(e.tmp, filepath.Base(pkg)+".exe")
	cmd := exec.Command("go", "build", "-o", path, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", pkg, err, output)
	}
	return path, nil
}

func writeScenes(dir string, cases ...*publishCase) error {
	for _, c := range cases {
		if err := c.scene.Write(filepath.Join(dir, c.name+".glb")); err != nil {
			return err
		}
		c.scene = nil
	}
	return nil
}

// run measures one command in dir.
func (c *publishCase) run(dir string, command ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, command...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), measureEnv+"=1")
	seconds, megabytes, err := twoNumbers(cmd)
	c.seconds, c.megabytes = append(c.seconds, seconds), append(c.megabytes, megabytes)
	return err
}

// publish runs one cold publish: an empty cache, no lock and no earlier output.
func (c *publishCase) publish(ksbuild, dir string) error {
	if err := c.run(dir, ksbuild, "publish", c.name+".glb", "-o", "out", "--cache-dir", "out/cache"); err != nil {
		return err
	}
	for _, written := range []string{c.name + ".ks.lock", "out/" + c.name + ".scene.json"} {
		if err := os.Remove(filepath.Join(dir, written)); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, "out"))
}

func twoNumbers(cmd *exec.Cmd) (a, b float64, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return 0, 0, fmt.Errorf("%w: %s", err, &stderr)
	}
	_, err = fmt.Sscan(string(output), &a, &b)
	return a, b, err
}

func scalingRows(name string, small, large *publishCase) []row {
	var rows []row
	add := func(what string, from, to float64, format func(float64) string) {
		if from > 0 {
			rows = append(rows, row{name: name + ", " + what, ours: format(from) + " to " + format(to), value: to / from, unit: "x the " + what})
		}
	}
	add("time", middle(small.seconds), middle(large.seconds), inMillis)
	add("memory", middle(small.megabytes), middle(large.megabytes), inMegabytes)
	return rows
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func inMillis(seconds float64) string { return fmt.Sprintf("%.0f ms", seconds*1000) }

func inMegabytes(megabytes float64) string { return fmt.Sprintf("%.0f MB", megabytes) }
