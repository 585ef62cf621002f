package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func init() { suites["blender"] = blenderSuite }

// blenderSuite times the add-on's button against the stock exporter, and the command on an unchanged .blend file.
func blenderSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	large, err := e.writeLargeLevel()
	if err != nil {
		return nil, err
	}
	level, err := e.blendFile(large)
	if err != nil {
		return nil, err
	}
	addOn := filepath.Join(e.tmp, "addon.zip")
	if output, err := exec.Command(ksbuild, "blender", "-o", addOn).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("writing the add-on: %w: %s", err, output)
	}
	press := exec.Command("blender", "--background", "--factory-startup", level,
		"--python", "bench/peers/blender_button.py", "--", addOn, ksbuild, large.prop)
	press.Env = append(os.Environ(), "PATH=/usr/bin:"+os.Getenv("PATH"),
		"BLENDER_USER_SCRIPTS="+e.tmp, "KSBUILD_CACHE_DIR="+filepath.Join(e.tmp, "cache"))
	output, err := press.CombinedOutput()
	_, result, _ := bytes.Cut(output, []byte("\nseconds "))
	var seconds struct{ Stock, Button []float64 }
	if json.NewDecoder(bytes.NewReader(result)).Decode(&seconds) != nil {
		return nil, fmt.Errorf("pressing the button: %w: %s", err, output)
	}
	first := row{
		name: "the button's first press without a window, which starts a second Blender",
		ours: inMillis(seconds.Button[0]), peer: inMillis(seconds.Stock[0]),
		value: seconds.Button[0] / seconds.Stock[0], unit: theTime,
	}
	ours, theirs := middle(seconds.Button[1:]), middle(seconds.Stock[1:])
	later := row{
		name: "the button on the " + large.name + ", against the stock glTF export",
		ours: inMillis(ours), peer: inMillis(theirs), value: ours / theirs, unit: theTime,
	}
	unchanged, err := e.unchangedBlend(ksbuild, level)
	return []row{first, later, unchanged}, err
}

// unchangedBlend publishes a file twice. The second run cannot find Blender, so it fails if it needs it.
func (e env) unchangedBlend(ksbuild, level string) (row, error) {
	var seconds [2]float64
	for i, blender := range []string{"blender", "missing"} {
		cmd := exec.Command(ksbuild, "publish", level, "--cache-dir", filepath.Join(e.tmp, "cache"), "-o", e.tmp)
		cmd.Env = append(os.Environ(), "KSBUILD_BLENDER="+blender)
		start := time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			return row{}, fmt.Errorf("publishing the .blend file: %w: %s", err, output)
		}
		seconds[i] = time.Since(start).Seconds()
	}
	return row{
		name: "an unchanged .blend file, without Blender, against its first publish",
		ours: inMillis(seconds[1]), peer: inMillis(seconds[0]), value: seconds[1] / seconds[0], unit: theTime,
	}, nil
}
