package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

func init() { suites["navigation"] = navigationSuite }

var benchedAgent = tileset.Agent{Name: "Player", Radius: 0.4, Height: 1.8, Step: 0.35, Slope: 45, Drop: 3.6, CellSize: 0.1}

// walkedLevel is a published level, and its mesh from each side.
type walkedLevel struct {
	*playedLevel
	level        *bake.Level
	ours         *bake.Result
	recast       string // the peer's program
	theirs, file string // the files of Recast's mesh and of ours
}

// navigationSuite measures baking and paths on one thread.
func navigationSuite(e env) (rows []row, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ksbuild, buildErr := e.ksbuild()
	recast, peerErr := e.compilePeer("recast", "librecast-dev", "-I/usr/include/recastnavigation", "-lRecast", "-lDetour")
	names, levelsErr := e.writePlayedLevels()
	if err := errors.Join(buildErr, peerErr, levelsErr); err != nil {
		return nil, err
	}
	for _, name := range names {
		played, err := e.play(ksbuild, name, false)
		if err != nil {
			return rows, err
		}
		l := &walkedLevel{
			playedLevel: played, recast: recast,
			level:  &bake.Level{Scene: played.scene, Filter: played.scene.Filters[0]},
			theirs: filepath.Join(e.tmp, "recast.navmesh"), file: filepath.Join(e.tmp, "ours.navmesh"),
		}
		for _, measure := range []func(env) ([]row, error){l.bakeRows, l.coverRows, l.pathRows} {
			more, err := measure(e)
			if err != nil {
				return rows, fmt.Errorf("%s: %w", l.name, err)
			}
			rows = append(rows, more...)
		}
	}
	return rows, nil
}

func writeTown(dir string) error {
	return buildings.Town(8, rand.New(rand.NewPCG(1, 1))).Write(filepath.Join(dir, "town.glb"))
}

// bake times a bake, up to the bytes of the file.
func (l *walkedLevel) bake() (seconds float64, err error) {
	start := time.Now()
	if l.ours, err = bake.Run(context.Background(), l.level, voxel.Settings{Agent: benchedAgent}); err != nil {
		return 0, err
	}
	data := l.ours.Encode()
	seconds = time.Since(start).Seconds()
	return seconds, os.WriteFile(l.file, data, 0o666)
}

func (l *walkedLevel) bakeRows(e env) ([]row, error) {
	const rounds = 3
	input := filepath.Join(e.tmp, "level.bin")
	cold, peer, polygons := math.Inf(1), math.Inf(1), 0.0
	for range rounds {
		seconds, err := l.bake()
		if err = errors.Join(err, os.WriteFile(input, l.forRecast(), 0o666)); err != nil {
			return nil, err
		}
		theirs, count, err := twoNumbers(exec.Command(l.recast, "bake", input, l.theirs))
		if err != nil {
			return nil, err
		}
		cold, peer, polygons = min(cold, seconds), min(peer, theirs), count
	}
	ours := float64(len(l.ours.Polygons))
	warm, err := l.bakeAfterMoves(e)
	millis := func(seconds float64) string { return fmt.Sprintf("%.1f ms", seconds*1000) }
	return []row{
		{name: "bake " + l.name + ", against Recast", ours: millis(cold), peer: millis(peer), value: peer / cold, unit: asFast},
		{name: "its polygons", ours: fmt.Sprint(ours), peer: fmt.Sprint(polygons), value: ours / polygons, unit: "x", isDetail: true},
		{name: "after one prop moves, against a cold bake", ours: millis(warm), peer: millis(cold), value: warm / cold, unit: theTime},
	}, err
}

// bakeAfterMoves returns the median time of a bake through the disk cache, after one of some static props has moved by a metre.
func (l *walkedLevel) bakeAfterMoves(e env) (float64, error) {
	const moves, mostSize = 9, 4 // metres across
	l.level.Cache = build.NewBuilder(build.Options{Cache: cache.Open(filepath.Join(e.tmp, "cache"))})
	var props []*sceneconfig.Entity
	for i := range l.scene.Entities {
		if e := &l.scene.Entities[i]; e.Body == nil && len(e.Colliders) == 1 && sizeOf(l.scene, e) < mostSize {
			props = append(props, e)
		}
	}
	_, err := l.bake()
	times := make([]float64, moves)
	for i := 0; i < moves && err == nil; i++ {
		prop := props[i*len(props)/moves]
		before := prop.Position
		prop.Position[0]++
		times[i], err = l.bake()
		prop.Position = before
	}
	if err == nil {
		_, err = l.bake()
	}
	slices.Sort(times)
	return times[len(times)/2], err
}

func sizeOf(s *sceneconfig.Scene, e *sceneconfig.Entity) float64 {
	vertices, _ := look.Triangles(s, e.Colliders[0].Shape)
	lo, hi := vec.Bounds(vertices)
	return look.Transform(e, &e.Colliders[0]).M.Apply(hi.Sub(lo)).Len()
}

// forRecast returns the file that peers/recast.cpp bakes: the same colliders, as triangles in the level's space.
func (l *walkedLevel) forRecast() []byte {
	var triangles [][3][3]float32
	for i := range l.scene.Entities {
		e := &l.scene.Entities[i]
		for _, c := range e.Colliders {
			if e.Body != nil || !l.level.Blocks(&c) {
				continue
			}
			place := look.Transform(e, &c)
			vertices, faces := look.Triangles(l.scene, c.Shape)
			corner := func(i uint32) [3]float32 { return place.Apply(vec.From32(vertices[i])).To32() }
			for _, t := range faces {
				triangles = append(triangles, [3][3]float32{corner(t[0]), corner(t[1]), corner(t[2])})
			}
		}
	}
	var settings []float32
	for _, x := range []float64{
		benchedAgent.Radius, benchedAgent.Height, benchedAgent.Step, benchedAgent.Slope, benchedAgent.CellSize,
		float64(l.ours.Settings.TileCells),
	} {
		settings = append(settings, float32(x))
	}
	return gltftest.Bytes(settings, uint32(len(triangles)), triangles)
}

// coverRows samples Recast's mesh, and finds how much of it ours has too.
func (l *walkedLevel) coverRows(env) ([]row, error) {
	theirs, err := route.Load(l.theirs)
	if err != nil {
		return nil, err
	}
	const samplesPerPolygon = 64
	random := rand.New(rand.NewPCG(2, 2))
	reach := route.Reach{Across: 1e-3, Up: 2 * benchedAgent.Step, Down: 2 * benchedAgent.Step}
	theirSize, covered, ourSize := 0.0, 0.0, 0.0
	for i := range theirs.Polygons {
		p := &theirs.Polygons[i]
		theirSize += p.Size()
		for range samplesPerPolygon {
			if _, ok := l.ours.Nearest(p.Random(random), reach, nil); ok {
				covered += p.Size() / samplesPerPolygon
			}
		}
	}
	for i := range l.ours.Polygons {
		ourSize += l.ours.Polygons[i].Size()
	}
	area := func(size float64) string { return fmt.Sprintf("%.0f m2", size) }
	return []row{
		{name: "Recast's area that it covers", ours: area(covered), peer: area(theirSize), value: 100 * covered / theirSize, unit: "%"},
		{name: "its whole area", ours: area(ourSize), peer: area(theirSize), value: 100 * ourSize / theirSize, unit: "%"},
	}, nil
}
