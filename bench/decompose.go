package main

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ksbuild/collider"
	"ksbuild/collider/decompose"
	"ksbuild/gltf"
	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

func init() {
	suites["decompose"] = decomposeSuite
	suites["props"] = propsSuite
	suites["parts"] = partsSuite
}

const propTolerance = 0.002

var otherProps = flag.String("props", "", "a folder of other props, for the suite of that name")

type jsonMesh struct {
	Vertices  [][3]float32 `json:"vertices"`
	Triangles [][3]uint32  `json:"triangles"`
}

// prop is the first mesh of a file.
type prop struct {
	name string
	mesh jsonMesh
}

// decomposeSuite scores the props, and times them beside V-HACD.
func decomposeSuite(e env) ([]row, error) {
	props, err := e.props()
	if err != nil {
		return nil, err
	}
	rows, err := e.scoreProps("props", e.outside.path("meshes"), props)
	if err != nil {
		return nil, err
	}
	var logOurs, logTheirs float64
	for _, p := range props {
		_, ours, err := decomposeProp(p.mesh, propTolerance, collider.DefaultMaxParts)
		if err != nil {
			return nil, err
		}
		theirs, err := runVHACD(p.mesh)
		if err != nil {
			return nil, err
		}
		logOurs += math.Log(ours)
		logTheirs += math.Log(theirs.Seconds)
		each := timeRow("decompose "+p.name+", time", ours, theirs.Seconds)
		each.isDetail = true
		rows = append(rows, each)
	}
	count := float64(len(props))
	mean := timeRow("decompose, against V-HACD, geometric mean", math.Exp(logOurs/count), math.Exp(logTheirs/count))
	return append(rows, mean), nil
}

func timeRow(name string, ours, theirs float64) row {
	return row{name: name, ours: inMillis(ours), peer: inMillis(theirs), value: theirs / ours, unit: asFast}
}

// partsSuite raises the part limit fourfold on the most detailed prop, with a tolerance that neither limit meets.
func partsSuite(e env) ([]row, error) {
	props, err := e.props()
	if err != nil {
		return nil, err
	}
	p := slices.MaxFunc(props, func(a, b prop) int { return len(a.mesh.Triangles) - len(b.mesh.Triangles) })
	var seconds [2]float64
	for i, limit := range []int{64, 256} {
		var parts []jsonMesh
		if parts, seconds[i], err = decomposeProp(p.mesh, 1e-5, limit); err != nil {
			return nil, err
		}
		if len(parts) != limit {
			return nil, fmt.Errorf("%s has %d parts of %d", p.name, len(parts), limit)
		}
	}
	name, times := "decompose "+p.name+", 64 to 256 parts", inMillis(seconds[0])+" to "+inMillis(seconds[1])
	return []row{{name: name, ours: times, value: seconds[1] / seconds[0], unit: theTime}}, nil
}

// propsSuite scores the props of another folder, if one is named.
func propsSuite(e env) ([]row, error) {
	if *otherProps == "" {
		e.note("skipped without -props DIR")
		return nil, nil
	}
	props, err := readProps(*otherProps)
	if err != nil {
		return nil, err
	}
	return e.scoreProps("other props", *otherProps, props)
}

// scoreProps compares the error on each prop with the better of V-HACD's and CoACD's.
func (e env) scoreProps(what, dir string, props []prop) (rows []row, err error) {
	if e.outside.isMissing() {
		e.note("no outside files: errors are not scored, since fitscore is one of them")
		return nil, nil
	}
	fitscore, err := e.scorer()
	if err != nil {
		return nil, err
	}
	peers, err := fitscore.scorePeers(dir, props)
	if err != nil {
		return nil, err
	}
	wins, worst := 0.0, 0.0
	for _, p := range props {
		parts, _, err := decomposeProp(p.mesh, propTolerance, collider.DefaultMaxParts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		ours, err := fitscore.score(p.mesh, parts)
		if err != nil {
			return nil, err
		}
		best := min(peers[p.name]["vhacd"].Error, peers[p.name]["coacd"].Error)
		if ours.Error <= best {
			wins++
		}
		ratio := ours.Error / max(best, 1e-4) // fitscore gives four decimals
		worst = max(worst, ratio)
		rows = append(rows, row{
			name: "decompose " + p.name + ", error",
			ours: fmt.Sprint(ours.Error), peer: fmt.Sprint(best), value: ratio, unit: "x", isDetail: true,
		})
	}
	name := fmt.Sprintf("decompose %d %s, ", len(props), what)
	return append(rows,
		row{name: name + "no worse than the better peer", value: wins},
		row{name: name + "worst error against the better peer", value: worst, unit: "x"},
	), nil
}

func readProps(dir string) (props []prop, err error) {
	files, _ := filepath.Glob(filepath.Join(dir, "*.gl[bt]*")) // the pattern is valid
	for _, file := range files {
		mesh, err := readMesh(file)
		if err != nil {
			return nil, err
		}
		props = append(props, prop{strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), mesh})
	}
	if props == nil {
		return nil, fmt.Errorf("%s has no props", dir)
	}
	return props, nil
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

// decomposeProp takes the tolerance as a fraction of the diagonal.
func decomposeProp(source jsonMesh, tolerance float64, maxParts int) (parts []jsonMesh, seconds float64, err error) {
	lo, hi := vec.Bounds(source.Vertices)
	opts := decompose.Options{
		Tolerance:   tolerance * hi.Sub(lo).Len(),
		MaxParts:    maxParts,
		MaxVertices: collider.DefaultMaxVertices,
	}
	start := time.Now()
	hulls, err := decompose.Build(source.Vertices, source.Triangles, opts)
	seconds = time.Since(start).Seconds()
	for i := 0; i < len(hulls) && err == nil; i++ {
		var h *hull.Hull // thickened if it is flat, as it would be published
		if h, err = hull.Build(hulls[i].Vertices, hull.Options{FlatRatio: 0.001}); err == nil {
			parts = append(parts, jsonMesh{h.Vertices, h.Triangles})
		}
	}
	return parts, seconds, err
}
