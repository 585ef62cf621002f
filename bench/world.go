package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/shots"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

func init() { suites["world"] = worldSuite }

// playedLevel is a published level with a prefab of a character.
type playedLevel struct {
	name, path string
	scene      *sceneconfig.Scene
	world      *world.World
}

// worldSuite measures package world on one thread, on each played level, as authored and cooked.
func worldSuite(e env) (rows []row, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ksbuild, buildErr := e.ksbuild()
	peers, peersErr := e.rayPeers()
	names, levelsErr := e.writePlayedLevels()
	if err := errors.Join(buildErr, peersErr, levelsErr); err != nil {
		return nil, err
	}
	for _, name := range names {
		for _, cook := range []bool{false, true} {
			l, err := e.play(ksbuild, name, cook)
			if err != nil {
				return rows, err
			}
			rays, raysErr := e.rayRows(l, peers)
			others, othersErr := l.engineRows()
			if err := errors.Join(raysErr, othersErr); err != nil {
				return rows, err
			}
			rows = append(append(rows, rays...), others...)
		}
	}
	return rows, nil
}

// writePlayedLevels returns their names: a generated town and, with the outside files, the dungeon and the outpost.
func (e env) writePlayedLevels() (names []string, err error) {
	var kit gltftest.Builder
	const walker = `{"ks.body": "character", "ks.collider": {"type": "capsule", "radius": 0.3, "height": 1.8}}`
	kit.Add(gltftest.Node{Name: "Walker", Extras: walker})
	// Rapier's character stops at the back of a one-sided triangle, so plants get two sides for both to walk the same way.
	const project = `
prefabs: {Walker: {file: kit.glb}}
rules: [{match: "{Grass,Fern,Weed}*", set: {collider.twoSided: true}}]`
	err = errors.Join(
		writeTown(e.tmp),
		kit.Write(filepath.Join(e.tmp, "kit.glb")),
		os.WriteFile(filepath.Join(e.tmp, "ksbuild.yaml"), []byte(project), 0o666))
	if err != nil {
		return nil, err
	}
	if e.outside.isMissing() {
		e.note("no outside files: the dungeon and the outpost are skipped, and the generated town is measured")
		return []string{"town"}, nil
	}
	dungeon, readErr := os.ReadFile(e.outside.path("scenes", "dungeon.glb"))
	outpost, outpostErr := e.writeLargeLevel()
	err = errors.Join(readErr, outpostErr, os.WriteFile(filepath.Join(e.tmp, "dungeon.glb"), dungeon, 0o666))
	return []string{"town", "dungeon", outpost.name}, err
}

func (e env) play(ksbuild, name string, cook bool) (l *playedLevel, err error) {
	folder := fmt.Sprint("cook-", cook)
	l = &playedLevel{name: "the " + name, path: filepath.Join(e.tmp, folder, name+".scene.json")}
	if cook {
		l.name = "the cooked " + name
	}
	var runs publishCase
	if err := runs.run(e.tmp, ksbuild, "publish", name+".glb", fmt.Sprint("--cook=", cook), "--no-cache", "-o", folder); err != nil {
		return nil, err
	}
	if l.scene, err = sceneconfig.Load(l.path); err != nil {
		return nil, err
	}
	l.world, err = world.New(l.scene, world.Options{})
	return l, err
}

// crowd is some characters that each walk straight on, and turn now and then. peers/play-world.js walks them too.
type crowd struct {
	Starts [][3]float64 `json:"starts"`
	// Strides has, for each frame, the displacement of each character.
	Strides [][][3]float64 `json:"strides"`
}

func (l *playedLevel) newCrowd() (c crowd) {
	const characters, frames, framesBetweenTurns, speed, standing = 64, 80, 20, 4.0, 1.0
	gun := shots.New(l.scene)
	for len(c.Starts) < characters {
		ground, isHit := l.world.Raycast(world.Ray{Origin: gun.Ray().Origin, Direction: [3]float64{0, -1, 0}})
		feet := vec.From64(ground.Point)
		room := world.Capsule{From: feet.Add(vec.V3{Y: 0.4}).To64(), To: feet.Add(vec.V3{Y: 1.6}).To64(), Radius: 0.35}
		if isHit && ground.Normal[1] > 0.9 && l.world.Overlap(nil, room, world.Filter{}) == nil {
			c.Starts = append(c.Starts, feet.Add(vec.V3{Y: standing}).To64())
		}
	}
	var strides [][3]float64
	for frame := range frames {
		if frame%framesBetweenTurns == 0 {
			strides = nil
			for range characters {
				d := gun.Ray().Direction
				strides = append(strides, vec.V3{X: d[0], Z: d[2]}.Unit().Scale(speed/60).Add(vec.V3{Y: -0.02}).To64())
			}
		}
		c.Strides = append(c.Strides, strides)
	}
	return c
}

// played is the best seconds of some rounds, and how far the crowd has walked.
type played struct {
	Build  map[string]float64 `json:"build"` // by engine
	Frame  float64            `json:"frame"`
	Metres float64            `json:"metres"`
}

func (l *playedLevel) walk(c *crowd) (seconds, metres float64, err error) {
	w, err := world.New(l.scene, world.Options{})
	var bodies []*world.Body
	for i := 0; err == nil && i < len(c.Starts); i++ {
		var in *world.Instance
		if in, err = w.Spawn("Walker", sceneconfig.Pose{Position: c.Starts[i]}); err == nil {
			bodies = append(bodies, in.Root())
		}
	}
	start := time.Now()
	for _, strides := range c.Strides {
		for i, b := range bodies {
			before := vec.From64(b.Pose().Position)
			footing, moveErr := w.MoveCharacter(b, strides[i])
			metres, err = metres+vec.From64(footing.Position).Sub(before).Len(), errors.Join(err, moveErr)
		}
		w.Step(0)
	}
	return time.Since(start).Seconds() / float64(len(c.Strides)), metres, err
}

func (l *playedLevel) engineRows() ([]row, error) {
	const rounds = 3
	c := l.newCrowd()
	var theirs played
	if err := runJSON(exec.Command("node", "bench/peers/play-world.js", l.path), c, &theirs); err != nil {
		return nil, fmt.Errorf("running the engines (they need `npm ci`): %w", err)
	}
	build, frame := math.Inf(1), math.Inf(1)
	for range rounds {
		start := time.Now()
		_, buildErr := world.New(l.scene, world.Options{})
		build = min(build, time.Since(start).Seconds())
		seconds, metres, walkErr := l.walk(&c)
		if err := errors.Join(buildErr, walkErr); err != nil {
			return nil, err
		}
		if frame = min(frame, seconds); math.Abs(metres/theirs.Metres-1) > 0.1 {
			return nil, fmt.Errorf("on %s the crowd walks %.0f m, and in Rapier %.0f", l.name, metres, theirs.Metres)
		}
	}
	fastest := "rapier"
	for engine, seconds := range theirs.Build {
		if seconds < theirs.Build[fastest] {
			fastest = engine
		}
	}
	millis := func(seconds float64) string { return fmt.Sprintf("%.2f ms", seconds*1000) }
	return []row{{
		name: fmt.Sprintf("move 64 characters on %s, against the Node loader with Rapier", l.name),
		ours: millis(frame), peer: millis(theirs.Frame), value: frame / theirs.Frame, unit: theTime,
	}, {
		name: fmt.Sprintf("build %s, against the fastest engine, %s", l.name, fastest),
		ours: millis(build), peer: millis(theirs.Build[fastest]), value: theirs.Build[fastest] / build, unit: asFast,
	}}, nil
}
