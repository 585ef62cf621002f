package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"ksbuild/sceneconfig"
)

func init() { suites["load"] = loadSuite }

const (
	loadRounds   = 5
	loadEntities = 100_000
)

func loadSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	// One node in a hundred is a group, which is no entity.
	if err := levelScene(loadEntities*100/99 + 1).Write(filepath.Join(e.tmp, "level.glb")); err != nil {
		return nil, err
	}
	publish := exec.Command(ksbuild, "publish", "level.glb", "-o", "out", "--no-cache")
	publish.Dir = e.tmp
	if output, err := publish.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("publishing: %w: %.2000s", err, output)
	}
	load, err := loadRow(filepath.Join(e.tmp, "out", "level.scene.json"))
	if err != nil {
		return nil, err
	}
	queries, err := queryRows()
	return append([]row{load}, queries...), err
}

// alternate returns the median seconds of each job. They take turns, each from a collected heap.
func alternate(jobs ...func() error) ([]float64, error) {
	seconds := make([][]float64, len(jobs))
	for range loadRounds {
		for i, job := range jobs {
			runtime.GC()
			start := time.Now()
			if err := job(); err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	medians := make([]float64, len(jobs))
	for i := range jobs {
		medians[i] = middle(seconds[i])
	}
	return medians, nil
}

// loadRow times all of Load, with its reads and checks, against decoding bytes that are already in memory.
func loadRow(file string) (row, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return row{}, err
	}
	t, err := alternate(func() error {
		scene, err := sceneconfig.Load(file)
		if err == nil && len(scene.Entities) != loadEntities {
			err = fmt.Errorf("the scene has %d entities, not %d", len(scene.Entities), loadEntities)
		}
		return err
	}, func() error { return json.Unmarshal(data, new(any)) })
	if err != nil {
		return row{}, err
	}
	return row{name: "load 100,000 entities, time against encoding/json into any", ours: inMillis(t[0]), peer: inMillis(t[1]), value: t[0] / t[1], unit: theTime}, nil
}

const queryRepeats = 2000

// queryJob makes and iterates a query whose matches are spread evenly through a scene of 64 other archetypes.
func queryJob(entities, matches int) func() error {
	scene := &sceneconfig.Scene{Entities: make([]sceneconfig.Entity, entities)}
	for i := range scene.Entities {
		script := fmt.Sprint("Other", i%64)
		if i%(entities/matches) == 0 {
			script = "Wanted"
		}
		scene.Entities[i] = sceneconfig.Entity{ID: uint32(i + 1), Scripts: []sceneconfig.Script{{Type: script}}}
	}
	scene.Archetypes() // grouping is paid once for each scene
	return func() error {
		for range queryRepeats {
			query, err := scene.Query([]string{"Wanted"}, []string{"trigger"})
			if err != nil {
				return err
			}
			found := 0
			for e := range query.Entities() {
				if e.ID != 0 {
					found++
				}
			}
			if found != matches {
				return fmt.Errorf("the query found %d entities, not %d", found, matches)
			}
		}
		return nil
	}
}

func queryRows() ([]row, error) {
	t, err := alternate(queryJob(loadEntities/10, 100), queryJob(loadEntities, 100), queryJob(loadEntities, 1000))
	if err != nil {
		return nil, err
	}
	growth := func(name string, from, to float64) row {
		return row{name: name, ours: fmt.Sprintf("%.2f to %.2f µs", from*1e6/queryRepeats, to*1e6/queryRepeats), value: to / from, unit: theTime}
	}
	return []row{
		growth("query with 100 matches, 10,000 to 100,000 entities", t[0], t[1]),
		growth("query of 100,000 entities, 100 to 1,000 matches", t[1], t[2]),
	}, nil
}
