package cook_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/meshcheck"
	"ksbuild/internal/testkit/solids"
	"ksbuild/sceneconfig"
)

func joinedPaths(scene *sceneconfig.Scene) (paths []string) {
	for _, e := range scene.Entities {
		if e.Joined {
			paths = append(paths, e.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestAFloorAcrossRegionsIsOneClosedMeshThatNamesItsTiles(t *testing.T) {
	l := &level{project: "materials: {ice: {}}"}
	l.row(30, map[int]string{3: `{"ks.collider": "box"}`, 4: `{"ks.collider": "convex", "ks.material": "ice"}`})
	scene := l.run(t, cooked).Published
	w := worldOf(scene)
	if open := w.Welded().OpenEdges(); len(scene.Meshes) != 1 || open != nil || !slices.Equal(scene.Requires, []string{"joined"}) {
		t.Fatalf("%d meshes with %d open edges, requiring %v", len(scene.Meshes), len(open), scene.Requires)
	}
	for i := range 30 {
		want := face{path: fmt.Sprint("Tile", i), material: "default"}
		if i == 4 {
			want.material = "ice"
		}
		if got, height := w.below(float64(2*i)+0.9, 0.3); got != want || math.Abs(height) > 1e-5 {
			t.Errorf("got %+v at a height of %g, want %+v", got, height, want)
		}
	}
}

func TestWhatTheGameHandlesIsNotJoined(t *testing.T) {
	for _, extras := range []string{
		`{"ks.id": 7}`, `{"ks.scripts.Door": true}`, `{"ks.network.syncGroup": 2}`, `{"ks.fracture": 2}`, `{"ks.cook": false}`,
		`{"ks.body": "kinematic"}`, `{"ks.filter": "other"}`, `{"ks.collider": "box", "ks.collider.trigger": true}`,
		`{"ks.body": "static", "ks.joint.to": "Ball"}`, `{"ks.prefab": "Slab"}`, `{"ks.physics.contactOffset": 0.1}`, "referred to",
	} {
		l := &level{project: "filters: {other: {}}\nscripts: {Door: {properties: {to: entity}}}"}
		ball := `{"ks.body": "dynamic", "ks.collider": "sphere"}`
		if extras == "referred to" {
			extras, ball = "", `{"ks.scripts.Door.to": "Tile2"}`
		}
		l.row(3, map[int]string{1: `{"ks.network.permanent": true}`, 2: extras})
		l.add("Ball", 0, 0, 9, 0, ball)
		l.add("Slab", l.Box("Slab", 2, 0.2, 2), 0, 20, 0, `{"ks.definePrefab": "Slab"}`)
		scene := l.run(t, cooked).Published
		if got := joinedPaths(scene); !slices.Equal(got, []string{"Tile0", "Tile1"}) {
			t.Errorf("with %s, %v are joined", extras, got)
		}
	}
}

func TestTheMeshesOfOneEntityJoinWithoutTyingItDown(t *testing.T) {
	l := &level{}
	raft, tile := l.add("Raft", 0, 0, 0, 0, `{"ks.id": 3}`), l.Box("Tile", 2, 0.2, 2)
	for i := range 3 {
		l.Add(gltftest.Node{Name: fmt.Sprint("Tile", i), Parent: raft, Mesh: tile, Translation: [3]float64{float64(2 * i), 0, 0}})
	}
	scene := l.run(t, cooked).Published
	if e := scene.Entities[0]; e.Joined || len(e.Colliders) != 1 || len(scene.Meshes[0].Triangles) != 12 || len(scene.Requires) > 0 {
		t.Errorf("got %+v with %d triangles, want one plain box of a mesh", e, len(scene.Meshes[0].Triangles))
	}
}

func TestCopiesWithoutASeamStayShared(t *testing.T) {
	l := &level{}
	l.row(4, nil)
	ball, _ := gltftest.Stock("ball")
	rock := l.Mesh("Rock", ball)
	for i := range 4 {
		size := 1 + float64(i)/3
		l.Add(gltftest.Node{Name: fmt.Sprint("Rock", i), Mesh: rock, Translation: [3]float64{float64(2 * i), 0.3, 0}, Scale: [3]float64{size, size, size}})
	}
	scene := l.run(t, cooked).Published
	if len(scene.Meshes) != 2 || len(joinedPaths(scene)) != 4 {
		t.Errorf("%d meshes, and %v are joined; want the floor and one rock", len(scene.Meshes), joinedPaths(scene))
	}
}

// kitLevel is floors, walls and blocks that meet, overlap and leave gaps of many widths, at any angle.
func kitLevel(random *rand.Rand) *level {
	l := &level{}
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	turn := vec.Quat{X: pick(0, 0, 0.2), Y: random.Float64(), W: 1}.Unit()
	root := l.Add(gltftest.Node{Name: "Level", Rotation: turn.To64()})
	jitter := pick(0, 0.002, 0.006)
	add := func(size, center vec.V3) {
		mesh := solids.BevelledBox(size.X, size.Y, size.Z, min(pick(0, 0, 0.005, 0.03), size.Smallest()/4))
		center = center.Add(vec.V3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}.Scale(jitter))
		node := gltftest.Node{Parent: root, Name: fmt.Sprint(random.Uint64()), Mesh: l.Mesh("", solids.Primitive(mesh, 0)), Translation: center.To64()}
		if random.IntN(4) == 0 {
			node.Extras = `{"ks.collider": "box"}`
		}
		l.Add(node)
	}
	for i := range 9 {
		x, z, thickness := float64(i%3), float64(i/3), pick(0.01, 0.1, 0.1, 0.7)
		add(vec.V3{X: 1 - pick(0, 0, 0.01, 0.05, -0.2), Y: thickness, Z: 1 - pick(0, 0, 0.045)}, vec.V3{X: x, Y: pick(0, 0, 0, 0.05) - thickness/2, Z: z})
		if thickness := pick(0, 0, 0.01, 0.2, 1); thickness > 0 {
			add(vec.V3{X: pick(1, 1, 0.95, 0.5), Y: 1, Z: thickness}, vec.V3{X: x, Y: 0.5 + pick(0, 0, 0.05), Z: z + pick(0.5-thickness/2, 0.5)})
		}
	}
	return l
}

// checkCooking holds a cooked world to its authored one, with rays from outside.
func checkCooking(t *testing.T, authored, cooked *world, bound float64, rays int, random *rand.Rand) {
	t.Helper()
	// No cooked point is far from the authored surface, so no passage wider than twice that can have closed.
	if off := meshcheck.Distance(&cooked.Mesh, &authored.Mesh, 0.004); off > bound+1e-4 || bound > tolerance {
		t.Errorf("the cooked surface is %g m from the authored one, and the report says %g", off, bound)
	}
	for range rays {
		corners := authored.Corners(random.IntN(len(authored.Triangles)))
		u, v := random.Float64(), random.Float64()
		target := corners[0].Add(corners[1].Sub(corners[0]).Scale(u * (1 - v))).Add(corners[2].Sub(corners[0]).Scale(v))
		direction := vec.V3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
		from := target.Sub(direction.Scale(200))
		_, before := authored.cast(from, direction)
		_, after := cooked.cast(from, direction)
		// Where a ray now goes further, a ball as wide as twice the tolerance must not be able to follow it.
		passes := after > before
		for back := 0.0; passes && back < 2; back += tolerance / 2 {
			passes = cooked.distanceTo(from.Add(direction.Scale(before-back))) > tolerance
		}
		if passes {
			t.Fatalf("there is a gap of over %g m at %.3f", 2*tolerance, from.Add(direction.Scale(before)))
		}
	}
}

func largestError(r *pipeline.Result) (bound float64) {
	for _, outcome := range r.Cooked().Outcomes {
		bound = max(bound, float64(outcome.Error))
	}
	return bound
}

func TestCookingOpensNoGapAndClosesNoPassage(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			l := kitLevel(random)
			authored, r := worldOf(l.run(t, pipeline.Options{}).Published), l.run(t, cooked)
			if r.Cooked().Joined == 0 {
				t.Error("nothing was joined")
			}
			checkCooking(t, authored, worldOf(r.Published), largestError(r), 1000, random)
		})
	}
}

func TestTheDungeonKeepsItsShape(t *testing.T) {
	const path = "../../../../shared/scenes/dungeon.glb"
	if _, err := os.Stat(path); err != nil {
		t.Skip("../shared is missing")
	}
	authored, r := worldOf(run(t, path, pipeline.Options{}).Published), run(t, path, cooked)
	w := worldOf(r.Published)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		from := vec.V3{X: 24*random.Float64() - 12, Y: 3.5, Z: 24*random.Float64() - 12}
		direction := vec.V3{X: random.NormFloat64(), Y: -random.Float64(), Z: random.NormFloat64()}.Unit()
		want, before := authored.cast(from, direction)
		got, after := w.cast(from, direction)
		opened := after > before && w.distanceTo(from.Add(direction.Scale(before))) > tolerance
		closed := after < before && authored.distanceTo(from.Add(direction.Scale(after))) > tolerance
		if opened || closed {
			t.Errorf("a ray met %s at %.3f m, and now meets %s at %.3f m", want.path, before, got.path, after)
		}
	}
	if joined := r.Cooked().Joined; joined != 96 {
		t.Errorf("%d entities are joined, want the 64 floors and the 32 walls", joined)
	}
}

func entriesIn(t *testing.T, dir string) int {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*"))
	return len(paths)
}

func TestTheResultDependsOnNeitherCacheNorWorkersNorNodeOrder(t *testing.T) {
	build := func(reversed bool, nudge float64) *level {
		l := &level{}
		tile := l.Mesh("Tile", solids.Primitive(solids.BevelledBox(2, 0.2, 2, 0.05), 0))
		for i := range 160 {
			if reversed {
				i = 159 - i
			}
			x := float64(i/4*2 + 1)
			if i == 82 {
				x += nudge
			}
			l.add(fmt.Sprint("Tile", i), tile, x, 0, float64(i%4*2+1), "")
		}
		return l
	}
	dir := t.TempDir()
	cached := cooked
	cached.Build.Cache, cached.Build.Workers = cache.Open(dir), parallel.New(4)
	same := func(a, b *pipeline.Result) bool {
		return a.Published.Geometry == b.Published.Geometry && reflect.DeepEqual(a.Published.Entities, b.Published.Entities) &&
			reflect.DeepEqual(a.Cooked(), b.Cooked())
	}
	plain := build(false, 0).run(t, cooked)
	cold := build(false, 0).run(t, cached)
	warm := build(false, 0).run(t, cached)
	if !same(plain, cold) || !same(plain, warm) || !same(plain, build(true, 0).run(t, cooked)) {
		t.Error("the results differ")
	}
	before := entriesIn(t, dir)
	if !same(build(false, 0.004).run(t, cooked), build(false, 0.004).run(t, cached)) {
		t.Error("after an edit, the cache gave another result")
	}
	if added := entriesIn(t, dir) - before; before != 10 || added != 2 {
		t.Errorf("five regions left %d entries, and moving a tile %d more; want two for each region", before, added)
	}
}
