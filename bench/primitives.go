package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/solids"
)

func init() { suites["primitives"] = primitivesSuite }

// heaps is how many piles of props a level has. Each is one of every prop, dropped on a floor.
const heaps = 12

// primitivesSuite publishes levels of decomposed props with and without collider.primitives, and compares
// their bytes and the time of a step. Plain furniture gains the most, and artists' bevelled props less.
func primitivesSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	rows, err := primitivesRows(ksbuild, filepath.Join(e.tmp, "plain"), "plain furniture", plainProps())
	if err != nil {
		return nil, err
	}
	if e.outside.isMissing() {
		e.note("no outside files: artists' props are skipped")
		return rows, nil
	}
	modelled, err := modelledProps(e.outside)
	if err != nil {
		return rows, err
	}
	more, err := primitivesRows(ksbuild, filepath.Join(e.tmp, "modelled"), "artists' props", modelled)
	return append(rows, more...), err
}

func primitivesRows(ksbuild, dir, name string, props []solids.Mesh) ([]row, error) {
	var scenes []string
	var kilobytes, geometry [2]float64
	for i, primitives := range []bool{true, false} {
		folder := filepath.Join(dir, fmt.Sprint(primitives))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		if err := heapsOf(props, primitives).Write(filepath.Join(folder, "level.glb")); err != nil {
			return nil, err
		}
		publish := exec.Command(ksbuild, "publish", "level.glb", "-o", "out", "--no-cache")
		publish.Dir = folder
		if output, err := publish.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("publishing: %w: %.2000s", err, output)
		}
		scenes = append(scenes, filepath.Join(folder, "out", "level.scene.json"))
		files, _ := filepath.Glob(filepath.Join(folder, "out", "*.geom")) // the pattern is valid
		for _, file := range append(files, scenes[i]) {
			info, err := os.Stat(file)
			if err != nil {
				return nil, err
			}
			kilobytes[i] += float64(info.Size()) / 1000
			if file != scenes[i] {
				geometry[i] += float64(info.Size()) / 1000
			}
		}
	}
	compare := func(what, format string, with, without float64) row {
		return row{
			name:  fmt.Sprintf("primitives against hulls, %s, %s", name, what),
			ours:  fmt.Sprintf(format, with),
			peer:  fmt.Sprintf(format, without),
			value: with / without,
			unit:  "x the size",
		}
	}
	// Copies share a hull, while each lists the pose of every primitive, so the scene file grows.
	rows := []row{
		compare("all files", "%.1f kB", kilobytes[0], kilobytes[1]),
		compare("the geometry file", "%.1f kB", geometry[0], geometry[1]),
	}
	for _, engine := range []string{"rapier", "jolt", "physx"} {
		with, without, err := twoNumbers(exec.Command("node", "bench/peers/step-world.js", engine, scenes[0], scenes[1]))
		if err != nil {
			return nil, err
		}
		step := compare("a step in "+engine, "%.2f ms", with*1000, without*1000)
		step.value = without / with
		step.unit = asFast
		rows = append(rows, step)
	}
	return rows, nil
}

// heapsOf returns a level in which the props fall on each other.
func heapsOf(props []solids.Mesh, primitives bool) *gltftest.Builder {
	b := &gltftest.Builder{}
	b.Add(gltftest.Node{
		Name:        "Floor",
		Translation: [3]float64{0, -0.5, 0},
		Extras:      `{"ks.collider": {"type": "box", "size": [300, 1, 40]}}`,
	})
	extras := fmt.Sprintf(`{"ks.body": "dynamic", "ks.collider": {"type": "decompose", "primitives": %v}}`, primitives)
	height := 0.0
	for i, prop := range props {
		lo, hi := vec.Bounds(prop.Vertices)
		mesh := b.Mesh(fmt.Sprint("Prop", i), gltftest.Primitive{Vertices: prop.Vertices, Triangles: prop.Triangles})
		for heap := range heaps {
			sin, cos := vec.Circle(7*heap+11*i, 97)
			b.Add(gltftest.Node{
				Name:        fmt.Sprintf("Prop%d.%d", i, heap),
				Mesh:        mesh,
				Translation: [3]float64{float64(10 * heap), height + 0.1 - lo.Y, sin / 4},
				Rotation:    [4]float64{0, sin, 0, cos},
				Extras:      gltftest.Raw(extras),
			})
		}
		height += 0.1 + hi.Y - lo.Y
	}
	return b
}

// plainProps returns a table, a chair, a shelf, an open crate, steps and a dumbbell.
func plainProps() []solids.Mesh {
	block := solids.Between
	onLegs := func(x, y, z float64, more ...solids.Block) solids.Mesh {
		filled := append([]solids.Block{block(-x, 0, -z, x, y, z)}, more...)
		return solids.Carve(filled, block(-x+0.08, 0, -z, x-0.08, y-0.06, z), block(-x, 0, -z+0.08, x, y-0.06, z-0.08))
	}
	shelf := solids.Carve([]solids.Block{block(-0.5, 0, -0.2, 0.5, 1.2, 0.2)},
		block(-0.45, 0.05, -0.15, 0.45, 0.55, 0.2), block(-0.45, 0.6, -0.15, 0.45, 1.15, 0.2))
	crate := solids.Carve([]solids.Block{block(-0.4, 0, -0.4, 0.4, 0.6, 0.4)},
		block(-0.35, 0.05, -0.35, 0.35, 0.6, 0.35))
	steps := solids.Carve([]solids.Block{
		block(-0.4, 0, -0.4, 0.4, 0.2, 0.5), block(-0.4, 0, -0.4, 0.4, 0.4, 0.2), block(-0.4, 0, -0.4, 0.4, 0.6, -0.1),
	})
	var arc [][2]float64
	for i := range 11 {
		sin, cos := vec.Circle(i, 20)
		arc = append(arc, [2]float64{0.15 * sin, -0.15 * cos})
	}
	ball := solids.Lathe(12, arc...)
	dumbbell := solids.Lathe(12, [][2]float64{{0, 0}, {0.03, 0}, {0.03, 0.7}, {0, 0.7}}...).
		With(ball, vec.Identity).With(ball, vec.Affine{M: vec.Identity.M, T: vec.V3{Y: 0.7}})
	chair := onLegs(0.25, 0.45, 0.25, block(-0.25, 0.45, -0.25, 0.25, 0.9, -0.19))
	return []solids.Mesh{onLegs(0.8, 0.75, 0.5), chair, shelf, crate, steps, dumbbell}
}

func modelledProps(files outside) (props []solids.Mesh, err error) {
	for _, name := range []string{"bed", "table", "crate", "chair", "dishrack"} {
		f, err := gltf.Open(files.path("meshes", name+".glb"), gltf.Options{})
		if err != nil {
			return nil, err
		}
		s, err := f.Surface(0)
		if err = errors.Join(err, f.Close()); err != nil {
			return nil, err
		}
		props = append(props, solids.Mesh{Vertices: s.Vertices, Triangles: s.Triangles})
	}
	return props, nil
}
