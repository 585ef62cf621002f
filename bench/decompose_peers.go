package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

var coacdPrefix = flag.String("coacd", "", "the conda environment that has CoACD, for props without a peers.json")

// peerRun is what a peer made of a mesh.
type peerRun struct {
	Seconds float64
	Parts   []jsonMesh
}

// fitScore is what fitscore says of a decomposition.
type fitScore struct {
	Parts int     `json:"parts"`
	Error float64 `json:"error"`
}

// peerScores has the score of each peer on each prop. A folder of props keeps it as peers.json,
// since CoACD takes minutes.
type peerScores map[string]map[string]fitScore

func runJSON(cmd *exec.Cmd, input, output any) error {
	data, _ := json.Marshal(input) // finite numbers
	var stderr bytes.Buffer
	cmd.Stdin = bytes.NewReader(data)
	cmd.Stderr = &stderr
	data, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w: %.2000s", filepath.Base(cmd.Path), err, &stderr)
	}
	return json.Unmarshal(data, output)
}

// runVHACD needs `npm ci`.
func runVHACD(source jsonMesh) (run peerRun, err error) {
	err = runJSON(exec.Command("node", "bench/peers/vhacd.js"), source, &run)
	return run, err
}

// coacdCall runs CoACD at its defaults, but for 16 parts.
const coacdCall = `import coacd, json, numpy, sys
coacd.set_log_level("off")
m = json.load(sys.stdin)
parts = coacd.run_coacd(coacd.Mesh(numpy.array(m["vertices"]), numpy.array(m["triangles"])), max_convex_hull=16)
json.dump({"parts": [{"vertices": v.tolist(), "triangles": t.tolist()} for v, t in parts]}, sys.stdout)`

func runCoACD(source jsonMesh) (run peerRun, err error) {
	if *coacdPrefix == "" {
		return run, errors.New("pass -coacd DIR, after `micromamba create -p DIR -c conda-forge coacd=1.0.14`")
	}
	cmd := exec.Command(filepath.Join(*coacdPrefix, "bin", "python"), "-c", coacdCall)
	cmd.Env = append(os.Environ(), "CONDA_PREFIX="+*coacdPrefix)
	err = runJSON(cmd, source, &run)
	return run, err
}

// scorer is the path of the program fitscore.
type scorer string

func (e env) scorer() (scorer, error) {
	path := filepath.Join(e.tmp, "fitscore.exe")
	cmd := exec.Command("go", "build", "-C", e.outside.path("tools", "fitscore"), "-o", path, ".")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building fitscore: %w: %s", err, output)
	}
	return scorer(path), nil
}

func (s scorer) score(source jsonMesh, parts []jsonMesh) (score fitScore, err error) {
	err = runJSON(exec.Command(string(s)), map[string]any{"source": source, "parts": parts}, &score)
	return score, err
}

// scorePeers reads a folder's peers.json, and adds the props that it lacks by running both peers.
func (s scorer) scorePeers(dir string, props []prop) (peerScores, error) {
	file, scores := filepath.Join(dir, "peers.json"), peerScores{}
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &scores)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, p := range props {
		if scores[p.name] != nil {
			continue
		}
		scores[p.name] = map[string]fitScore{}
		for peer, decompose := range map[string]func(jsonMesh) (peerRun, error){"vhacd": runVHACD, "coacd": runCoACD} {
			run, err := decompose(p.mesh)
			if err == nil {
				scores[p.name][peer], err = s.score(p.mesh, run.Parts)
			}
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", peer, p.name, err)
			}
		}
		data, _ := json.Marshal(scores) // finite numbers
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return nil, err
		}
	}
	return scores, nil
}
