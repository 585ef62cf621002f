package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"time"

	"ksbuild/internal/geom/simplify"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/meshcheck"
)

func init() { suites["simplify"] = simplifySuite }

const (
	simplifyTolerance = 0.02 // metres, as cooking has by default
	// distancePrecision is how closely both sides' distances are measured, in metres.
	distancePrecision = simplifyTolerance / 100
	simplifyRounds    = 7
	// trianglesPerRound makes a round on a small mesh long enough to time.
	trianglesPerRound = 50_000
)

// simplifySuite compares one thread of ours with meshoptimizer's simplifier, which has one.
func simplifySuite(e env) ([]row, error) {
	props, err := e.props()
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, p := range props {
		more, err := simplifyRows(p.name, welded(p.mesh))
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	large := rock(rockFrequency)
	more, err := simplifyRows("the rock", large)
	rows = append(rows, more...)
	return append(rows, simplifyScaling(large)...), err
}

func simplifyRows(name string, m *surface.Mesh) ([]row, error) {
	ours, _ := simplify.Mesh(m, simplify.Options{Tolerance: simplifyTolerance})
	distance := meshcheck.Between(m, ours, distancePrecision)
	peer, err := startMeshopt(m)
	if err != nil {
		return nil, err
	}
	defer peer.stop()
	setting, kept, err := peer.fewestWithin(distance + distancePrecision)
	if err != nil {
		return nil, err
	}
	repeats := 1 + trianglesPerRound/len(m.Triangles)
	ourTime, theirTime := math.Inf(1), math.Inf(1)
	for range simplifyRounds {
		seconds, _ := timeSimplify(m, repeats)
		ourTime = min(ourTime, seconds)
		if _, seconds, err = peer.simplify(setting, repeats); err != nil {
			return nil, err
		}
		theirTime = min(theirTime, seconds)
	}
	return []row{{
		name: fmt.Sprintf("simplify %s, triangles of %d kept at %.1f mm", name, len(m.Triangles), distance*1000),
		ours: fmt.Sprint(len(ours.Triangles)), peer: fmt.Sprint(kept),
		value: float64(len(ours.Triangles)) / float64(kept), unit: "x",
	}, {
		name: "simplify " + name + ", time",
		ours: fmt.Sprintf("%.2f ms", ourTime*1000), peer: fmt.Sprintf("%.2f ms", theirTime*1000),
		value: ourTime / theirTime, unit: theTime,
	}}, nil
}

// timeSimplify returns the mean time of some calls, and the memory that each allocates.
func timeSimplify(m *surface.Mesh, repeats int) (seconds, megabytes float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range repeats {
		simplify.Mesh(m, simplify.Options{Tolerance: simplifyTolerance})
	}
	seconds = time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	return seconds / float64(repeats), float64(after.TotalAlloc-before.TotalAlloc) / 1e6 / float64(repeats)
}

// simplifyScaling compares the rock with the same rock at a tenth of the detail.
func simplifyScaling(m *surface.Mesh) []row {
	small := rock(int(math.Round(rockFrequency / math.Sqrt(10))))
	var cases [2]publishCase
	for range simplifyRounds {
		for i, mesh := range []*surface.Mesh{small, m} {
			seconds, megabytes := timeSimplify(mesh, 1)
			cases[i].seconds = append(cases[i].seconds, seconds)
			cases[i].megabytes = append(cases[i].megabytes, megabytes)
		}
	}
	name := fmt.Sprintf("simplify a rock of %d triangles, then %d", len(small.Triangles), len(m.Triangles))
	return scalingRows(name, &cases[0], &cases[1])
}

// welded returns a mesh with one vertex for each position.
func welded(source jsonMesh) *surface.Mesh {
	m := &surface.Mesh{Labels: make([]int32, len(source.Triangles))}
	numbers := map[[3]float32]uint32{}
	for _, t := range source.Triangles {
		for k, v := range t {
			p := source.Vertices[v]
			if _, ok := numbers[p]; !ok {
				numbers[p] = uint32(len(m.Vertices))
				m.Vertices = append(m.Vertices, vec.From32(p))
			}
			t[k] = numbers[p]
		}
		m.Triangles = append(m.Triangles, t)
	}
	return m
}

// meshopt is the peer's process, which holds one mesh.
type meshopt struct {
	mesh    *surface.Mesh
	cmd     *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder
}

func startMeshopt(m *surface.Mesh) (*meshopt, error) {
	// Without its baseline compiler, V8 runs optimized code from the first call.
	cmd := exec.Command("node", "--no-liftoff", "bench/peers/simplify.js")
	cmd.Stderr = os.Stderr
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		return nil, err
	}
	source := jsonMesh{Triangles: m.Triangles}
	for _, v := range m.Vertices {
		source.Vertices = append(source.Vertices, v.To32())
	}
	peer := &meshopt{mesh: m, cmd: cmd, input: input, answers: json.NewDecoder(output)}
	return peer, json.NewEncoder(input).Encode(source)
}

func (p *meshopt) stop() {
	p.input.Close()
	_ = p.cmd.Wait() // a failure has shown as a missing answer
}

func (p *meshopt) simplify(setting float64, repeats int) (*surface.Mesh, float64, error) {
	var answer struct {
		Indices []uint32
		Seconds float64
	}
	err := json.NewEncoder(p.input).Encode(map[string]any{"error": setting, "repeats": repeats})
	if err = errors.Join(err, p.answers.Decode(&answer)); err != nil {
		return nil, 0, fmt.Errorf("running meshoptimizer (it needs `npm ci`): %w", err)
	}
	out := &surface.Mesh{Vertices: p.mesh.Vertices}
	for i := 0; i < len(answer.Indices); i += 3 {
		out.Triangles = append(out.Triangles, [3]uint32(answer.Indices[i:]))
	}
	return out, answer.Seconds, nil
}

// fewestWithin returns the peer's error setting that keeps the fewest triangles within a measured distance. The distance
// does not rise steadily with the setting, so this goes down through the settings, where halving could miss the best.
func (p *meshopt) fewestWithin(distance float64) (setting float64, kept int, err error) {
	const step = 0.95
	tried := -1
	for setting = 2 * distance; setting > distance/1000; setting *= step {
		out, _, err := p.simplify(setting, 1)
		if err != nil {
			return 0, 0, err
		}
		if len(out.Triangles) != tried && meshcheck.Within(p.mesh, out, distance, distancePrecision) {
			return setting, len(out.Triangles), nil
		}
		tried = len(out.Triangles)
	}
	return setting, len(p.mesh.Triangles), nil
}
