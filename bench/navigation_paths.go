package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/trips"
	"ksbuild/navmesh"
)

// pathRows finds the same paths with package navmesh and with Detour, which gets our mesh and then Recast's.
func (l *walkedLevel) pathRows(e env) ([]row, error) {
	const count, turns = 2000, 3
	all := trips.Across(l.ours.Mesh, count)
	file := filepath.Join(e.tmp, "trips.bin")
	if err := os.WriteFile(file, gltftest.Bytes(uint32(count), all), 0o666); err != nil {
		return nil, err
	}
	mesh, err := navmesh.Load(l.file)
	if err != nil {
		return nil, err
	}
	ours, peer := math.Inf(1), math.Inf(1)
	var lengths, theirLengths []float64
	for range turns {
		var seconds float64
		for range 3 { // as the peer does
			seconds, lengths = findPaths(mesh.NewQuery(), all)
			ours = min(ours, seconds)
		}
		if seconds, theirLengths, err = l.detour(l.file, file); err != nil {
			return nil, err
		}
		peer = min(peer, seconds)
	}
	for i := range all {
		if lengths[i] < 0 != (theirLengths[i] < 0) {
			return nil, fmt.Errorf("the trip %v is %v m, and in Detour %v m", all[i], lengths[i], theirLengths[i])
		}
	}
	// Recast's mesh has no drops.
	walker := mesh.NewQuery()
	walker.Avoid(navmesh.Drop)
	_, walked := findPaths(walker, all)
	_, recastLengths, err := l.detour(l.theirs, file)
	if err != nil {
		return nil, err
	}
	micros := func(seconds float64) string { return fmt.Sprintf("%.1f µs", seconds*1e6) }
	return []row{
		{name: "a path, against Detour on the same mesh", ours: micros(ours), peer: micros(peer), value: ours / peer, unit: theTime},
		lengthRow("their mean length", lengths, theirLengths),
		lengthRow("the same without drops, against Detour on Recast's mesh", walked, recastLengths),
	}, nil
}

func lengthRow(name string, ours, theirs []float64) row {
	ourSum, theirSum, count := 0.0, 0.0, 0.0
	for i := range ours {
		if ours[i] >= 0 && theirs[i] >= 0 {
			ourSum, theirSum, count = ourSum+ours[i], theirSum+theirs[i], count+1
		}
	}
	mean := func(sum float64) string { return fmt.Sprintf("%.2f m", sum/count) }
	return row{name: name, ours: mean(ourSum), peer: mean(theirSum), value: 100 * ourSum / theirSum, unit: "%"}
}

// findPaths returns the seconds for one, with finding its ends, and each one's length or -1.
func findPaths(q *navmesh.Query, all []trips.Trip) (seconds float64, lengths []float64) {
	lengths = make([]float64, len(all))
	var path []navmesh.Waypoint
	start := time.Now()
	for i, trip := range all {
		from, _ := q.Nearest(vec.From32(trip[0]).To64(), 0.5)
		to, _ := q.Nearest(vec.From32(trip[1]).To64(), 0.5)
		var arrives bool
		path, arrives = q.Path(path[:0], from, to)
		for k := 1; k < len(path); k++ {
			lengths[i] += vec.From64(path[k].Point()).Sub(vec.From64(path[k-1].Point())).Len()
		}
		if !arrives {
			lengths[i] = -1
		}
	}
	return time.Since(start).Seconds() / float64(len(all)), lengths
}

func (l *walkedLevel) detour(mesh, tripsFile string) (seconds float64, lengths []float64, err error) {
	output, err := exec.Command(l.recast, "paths", mesh, tripsFile).Output()
	if err != nil {
		return 0, nil, fmt.Errorf("running Detour on %s: %w", filepath.Base(mesh), err)
	}
	for _, field := range strings.Fields(string(output)) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return 0, nil, err
		}
		lengths = append(lengths, number)
	}
	return lengths[0], lengths[1:], nil
}
