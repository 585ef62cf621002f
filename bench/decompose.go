package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"ksbuild/collider"
	"ksbuild/collider/decompose"
	"ksbuild/gltf"
	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

func init() { suites["decompose"] = decomposeSuite }

type jsonMesh struct {
	Vertices  [][3]float32 `json:"vertices"`
	Triangles [][3]uint32  `json:"triangles"`
}

// decomposeSuite times V-HACD here. The peers' errors are the recorded ones, since CoACD is not among our tools.
func decomposeSuite(e env) ([]row, error) {
	var peers map[string]map[string]struct{ Error float64 }
	data, err := os.ReadFile(filepath.Join(e.shared, "meshes", "peers.json"))
	if err == nil {
		err = json.Unmarshal(data, &peers)
	}
	if err != nil {
		return nil, err
	}
	fitscore := filepath.Join(e.tmp, "fitscore.exe")
	if output, err := exec.Command("go", "build", "-C", filepath.Join(e.shared, "tools", "fitscore"), "-o", fitscore, ".").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building fitscore: %w: %s", err, output)
	}
	var rows []row
	var logOurs, logTheirs, wins float64
	for _, name := range slices.Sorted(maps.Keys(peers)) {
		source, err := readMesh(filepath.Join(e.shared, "meshes", name+".glb"))
		if err != nil {
			return nil, err
		}
		ours, score, err := decomposeAndScore(source, fitscore)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		theirs, _, err := twoNumbers(withJSON(exec.Command("node", "bench/peers/vhacd.js"), source))
		if err != nil {
			return nil, fmt.Errorf("running V-HACD (it needs `npm ci`): %w", err)
		}
		best := min(peers[name]["vhacd"].Error, peers[name]["coacd"].Error)
		if logOurs, logTheirs = logOurs+math.Log(ours), logTheirs+math.Log(theirs); score <= best {
			wins++
		}
		rows = append(rows,
			row{name: "decompose " + name + ", time", ours: inMillis(ours), peer: inMillis(theirs), value: theirs / ours, unit: "x"},
			row{name: "decompose " + name + ", error", ours: fmt.Sprint(score), peer: fmt.Sprint(best), value: score / best, unit: "x"})
	}
	ours, theirs := math.Exp(logOurs/float64(len(peers))), math.Exp(logTheirs/float64(len(peers)))
	return append(rows,
		row{name: "decompose, against V-HACD, geometric mean", ours: inMillis(ours), peer: inMillis(theirs), value: theirs / ours, unit: "x", atLeast: 30},
		row{name: fmt.Sprintf("decompose, props of %d with an error no higher than V-HACD's and CoACD's", len(peers)), value: wins, atLeast: 9}), nil
}

func readMesh(path string) (jsonMesh, error) {
	f, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		return jsonMesh{}, err
	}
	defer f.Close()
	g, err := f.MeshGeometry(0)
	if err != nil {
		return jsonMesh{}, err
	}
	return jsonMesh{g.Vertices, g.Triangles}, nil
}

func withJSON(cmd *exec.Cmd, input any) *exec.Cmd {
	data, _ := json.Marshal(input) // finite numbers
	cmd.Stdin = bytes.NewReader(data)
	return cmd
}

func decomposeAndScore(source jsonMesh, fitscore string) (seconds, score float64, err error) {
	lo, hi := vec.From32(source.Vertices[0]), vec.From32(source.Vertices[0])
	for _, v := range source.Vertices {
		lo, hi = lo.Min(vec.From32(v)), hi.Max(vec.From32(v))
	}
	start := time.Now()
	hulls, err := decompose.Build(source.Vertices, source.Triangles, decompose.Options{Tolerance: 0.002 * hi.Sub(lo).Len(), MaxParts: 16, MaxVertices: collider.DefaultMaxVertices})
	seconds = time.Since(start).Seconds()
	var parts []jsonMesh
	for i := 0; i < len(hulls) && err == nil; i++ {
		var h *hull.Hull // thickened if it is flat, as it would be published
		if h, err = hull.Build(hulls[i].Vertices, hull.Options{FlatRatio: 0.001}); err == nil {
			parts = append(parts, jsonMesh{h.Vertices, h.Triangles})
		}
	}
	if err != nil {
		return 0, 0, err
	}
	var result struct{ Error float64 }
	output, err := withJSON(exec.Command(fitscore), map[string]any{"source": source, "parts": parts}).Output()
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	return seconds, result.Error, err
}
