package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() { suites["release"] = releaseSuite }

const (
	releasedCommit = "c6572a3"
	// releaseRounds is more than other suites take, since a tenth is within the noise of a few.
	releaseRounds = 15
)

// releaseSuite compares a cold publish with that of the released binary.
func releaseSuite(e env) ([]row, error) {
	today, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	large, err := e.againstRelease(today, &publishCase{name: "large", scene: levelScene(levelNodes)})
	if err != nil {
		return nil, err
	}
	large.name = "publish 100,000 nodes, against the release"
	return []row{large}, nil
}

// againstRelease publishes a scene with today's binary and the released one. The row lacks its name.
func (e env) againstRelease(today string, ours *publishCase) (row, error) {
	released, err := e.releasedKsbuild()
	if err != nil {
		return row{}, err
	}
	theirs := &publishCase{name: ours.name}
	if err := writeScenes(e.tmp, ours); err != nil {
		return row{}, err
	}
	// Each round has its own ratio, so that a busy spell slows both sides of it.
	var ratios []float64
	for round := range releaseRounds {
		if err := ours.publish(today, e.tmp); err != nil {
			return row{}, fmt.Errorf("publishing: %w", err)
		}
		if err := theirs.publish(released, e.tmp); err != nil {
			return row{}, fmt.Errorf("publishing with the release: %w", err)
		}
		ratios = append(ratios, ours.seconds[round]/theirs.seconds[round])
	}
	return row{
		ours:  inMillis(middle(ours.seconds)),
		peer:  inMillis(middle(theirs.seconds)),
		value: middle(ratios),
		unit:  theTime,
	}, nil
}

// releasedKsbuild builds the release from the git history, and returns its path.
func (e env) releasedKsbuild() (string, error) {
	source := filepath.Join(e.tmp, "release")
	archive := source + ".tar"
	path := source + ".exe"
	for _, step := range [][]string{
		{"git", "archive", "--prefix", "release/", "--output", archive, releasedCommit},
		{"tar", "-x", "-f", archive, "-C", e.tmp},
		{"go", "build", "-C", source, "-buildvcs=false", "-o", path, "./cmd/ksbuild"},
	} {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building the release, which needs the git history: %v: %w: %s", cmd, err, output)
		}
	}
	return path, nil
}
