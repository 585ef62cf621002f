package world_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

func TestEveryShape(t *testing.T) {
	for _, collider := range []string{"box", "sphere", "capsule", "cylinder", "cone", "convex", "mesh", "decompose", "plane"} {
		sizes := map[string]string{"sphere": `, "radius": 1`, "capsule": `, "radius": 0.5, "height": 2`, "cone": `, "radius": 1, "height": 2`}
		outline := fmt.Sprintf(`Thing mesh=cube t=3,1,0 s=2,2,2 extras={"ks.collider": {"type": %q}}`, collider)
		if size, isGiven := sizes[collider]; isGiven {
			outline = fmt.Sprintf(`Thing t=3,1,0 extras={"ks.collider": {"type": %q%s}}`, collider, size)
		} else if collider == "plane" {
			outline = `Thing t=3,2,0 extras={"ks.collider": "plane"}`
		}
		w := level(t, outline, "")
		ray, _ := w.Raycast(down(3, 0))
		ball, _ := w.Sweep(world.Sweep{Shape: world.Sphere(xyz{3, 9, 0}, 0.5), Direction: xyz{0, -2, 0}})
		pole, _ := w.Sweep(world.Sweep{Shape: world.Capsule{From: xyz{3, 9, 0}, To: xyz{3, 7, 0}, Radius: 0.5}, Direction: xyz{0, -1, 0}})
		near(t, collider+": the distances", xyz{ray.Distance, ball.Distance, pole.Distance}, xyz{48, 6.5, 4.5}, 1e-4)
		near(t, collider+": the ball's normal", ball.Normal, xyz{0, 1, 0}, 1e-3)
		for y, want := range map[float64]int{2.49: 1, 2.51: 0} {
			if got := w.Overlap(nil, world.Sphere(xyz{3, y, 0}, 0.5), world.Filter{}); len(got) != want {
				t.Errorf("%s: a ball at %v overlaps %d", collider, y, len(got))
			}
		}
	}
}

func TestFilters(t *testing.T) {
	w := level(t, `
Zone mesh=cube t=0,8,0 extras={"ks.collider": "box", "ks.collider.trigger": true}
Veil mesh=cube t=0,6,0 extras={"ks.collider.query": false}
Glass mesh=cube t=0,4,0 extras={"ks.filter": "glass", "ks.body": "kinematic"}
  Handle mesh=cube t=0,-2,0 extras={"ks.body": "kinematic", "ks.filter": "glass"}
Floor mesh=cube`, "groups: [Solid, Glass]\nfilters: {default: {group: [Solid]}, glass: {group: [Glass]}}")
	for _, c := range []struct {
		want   string
		filter world.Filter
	}{
		{"Glass", world.Filter{}},
		{"Zone", world.Filter{Triggers: true}},
		{"Floor", world.Filter{Groups: must(w.Groups("Solid"))}},
		{"Floor", world.Filter{Ignore: w.BodyAt("Glass")}},
		{"Glass/Handle", world.Filter{Skip: func(b *world.Body) bool { return b.Entity().Name == "Glass" }}},
	} {
		ray := down(0, 0)
		ray.Filter = c.filter
		if got := path(w.Raycast(ray)); got != c.want {
			t.Errorf("%+v meets %q, not %q", c.filter, got, c.want)
		}
	}
	if _, err := w.Groups("Water"); err == nil {
		t.Error("an unknown group has a mask")
	}
	if !w.LineOfSight(xyz{0, 9, 0}, xyz{0, 4.6, 0}, world.Filter{}) || w.LineOfSight(xyz{0, 9, 0}, xyz{0, 4.4, 0}, world.Filter{}) {
		t.Error("the glass is not where the line of sight ends")
	}
}

// tiles is a floor of six by six, each with its own pose.
func tiles(extras string) (outline string) {
	for i := range 36 {
		outline += fmt.Sprintf("Tile%d mesh=cube t=%v,-0.1,%v s=0.7,0.2,0.7%s%s\n",
			i, 100+0.7*float64(i%6), 0.7*float64(i/6), about(aroundY, float64(i)*math.Pi/2), extras)
	}
	return outline
}

func TestNoRayFallsThroughASeam(t *testing.T) {
	for name, w := range map[string]*world.World{
		"meshes": level(t, tiles(""), ""), "boxes": level(t, tiles(box), ""), "cooked": level(t, tiles(""), "cook: true"),
		"hulls": level(t, tiles(` extras={"ks.collider": "convex"}`), ""),
	} {
		for i := range 2000 {
			seam, along := 0.35+0.7*float64(i%5)+float64(i%21-10)*1e-6, 3.5*float64(i)/2000
			if hit, _ := w.Raycast(down(100+seam, along)); math.Abs(hit.Distance-50) > 1e-4 {
				t.Fatalf("%s: at %v, %v a ray goes %v m", name, seam, along, hit.Distance)
			}
		}
	}
}

func TestJoinedSceneryNamesItsPiecesAndSurfaces(t *testing.T) {
	w := level(t, strings.Replace(tiles(""), "\nTile8", ` extras={"ks.material": "mud"}`+"\nTile8", 1), "cook: true\nmaterials: {mud: {}}")
	for x, want := range map[float64]string{100.7: "Tile7 mud", 101.4: "Tile8 default"} {
		ray, _ := w.Raycast(down(x, 0.7))
		ball, _ := w.Sweep(world.Sweep{Shape: world.Sphere(xyz{x, 5, 0.7}, 0.1), Direction: xyz{0, -1, 0}})
		for _, hit := range []world.Hit{ray, ball} {
			if got := hit.Entity.Path + " " + hit.Material.Name; got != want || !hit.Entity.Joined {
				t.Errorf("got %s, want %s in joined scenery", got, want)
			}
		}
	}
	if err := w.Remove(w.BodyAt("Tile7")); err == nil {
		t.Error("a piece of joined scenery was removed")
	}
}

func TestBackFaces(t *testing.T) {
	const outline = "Cell mesh=cube s=4,4,4\n" + `Tent mesh=cube t=9,0,0 s=4,4,4 extras={"ks.collider.twoSided": true}`
	for backFaces, want := range map[bool][2]string{true: {"Cell", "Tent"}, false: {"", "Tent"}} {
		w := level(t, outline, fmt.Sprintf("rooms: {Main: {backFaceQueries: %v}}", backFaces))
		for i, x := range []float64{0, 9} {
			ray := path(w.Raycast(world.Ray{Origin: xyz{x}, Direction: xyz{0, 1, 0}}))
			ball := path(w.Sweep(world.Sweep{Shape: world.Sphere(xyz{x}, 1), Direction: xyz{0, 1, 0}}))
			if ray != want[i] || ball != want[i] {
				t.Errorf("with back faces %v, from inside a ray meets %q and a ball %q; want %q", backFaces, ray, ball, want[i])
			}
		}
	}
}

// arena publishes a copy of the example.
func arena(t testing.TB) *sceneconfig.Scene {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("../examples/arena")))
	return load(t, filepath.Join(dir, "arena.gltf"))
}

// ask makes seeded queries of every kind, and returns a hash of the answers.
func ask(view world.View, seed uint64) [32]byte {
	random := rand.New(rand.NewPCG(seed, 2))
	vector := func(size float64) xyz {
		whole := func() float64 { return float64(random.IntN(2001) - 1000) }
		return vec.V3{X: whole(), Y: whole() / 4, Z: whole()}.Scale(size / 1000).To64()
	}
	var answers []byte
	for range 400 {
		from, direction := vector(15), vector(1)
		ray, _ := view.Raycast(world.Ray{Origin: from, Direction: direction})
		sweep, _ := view.Sweep(world.Sweep{Shape: world.Capsule{From: from, To: vector(15), Radius: 0.2}, Direction: direction})
		overlaps := view.Overlap(nil, world.Sphere(from, 2), world.Filter{Triggers: true})
		answers = fmt.Append(answers, ray.Distance, ray.Normal, ray.Bone, sweep.Distance, sweep.Point, len(overlaps))
	}
	return sha256.Sum256(answers)
}

// playedArena has been played for two seconds.
func playedArena(t testing.TB) *world.World {
	w := must(world.New(arena(t), world.Options{}))
	for _, clip := range []string{"Ride", "Open", "Walk"} {
		must(w.Play(clip, world.PlayOptions{Loop: true}))
	}
	check(t, w.BodyAt("Machines/Lever/Handle").SetVelocity(xyz{}, xyz{1, 2, 3}))
	(&legs{world: w, body: w.BodyAt("Gameplay/Player")}).walk(2, xyz{-4, 0, -1}, nil)
	return w
}

// .ci/portable runs this on other processors.
func TestResultsAreTheSameEverywhere(t *testing.T) {
	w := playedArena(t)
	got := fmt.Sprintf("%.8x %.8x %v", ask(w.Rewind(9), 1), ask(w.Rewind(1.37), 1), w.BodyAt("Gameplay/Player").Pose().Position)
	const want = "e230f896a505dc8c 5115c3a694b5e493 [-8.999999999999988 1.0799999758601189 7.499999999999928]"
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestQueriesFromManyGoroutines(t *testing.T) {
	w := playedArena(t)
	var all sync.WaitGroup
	answers := make([][32]byte, 8)
	for i := range answers {
		all.Go(func() { answers[i] = ask(w.Rewind(1.5+float64(i%2)), uint64(i)) })
	}
	all.Wait()
	for i, got := range answers {
		if got != ask(w.Rewind(1.5+float64(i%2)), uint64(i)) {
			t.Errorf("goroutine %d got other answers", i)
		}
	}
}

func TestQueriesAndMovesDoNotAllocate(t *testing.T) {
	w := playedArena(t)
	player, hits := w.BodyAt("Gameplay/Player"), make([]world.Hit, 0, 64)
	atGuard := world.Ray{Origin: xyz{-4, 1.2, 5}, Direction: xyz{0, 0, -1}, Filter: world.Filter{Ignore: player}}
	allocations := testing.AllocsPerRun(5, func() {
		if path(w.Raycast(atGuard)) != "Gameplay/Guard" || path(w.Rewind(1.5).Raycast(atGuard)) != "Gameplay/Guard" {
			t.Error("the guard was missed")
		}
		w.LineOfSight(xyz{0, 1, 0}, xyz{9, 1, -9}, world.Filter{})
		w.Sweep(world.Sweep{Shape: world.Sphere(xyz{0, 9, -4}, 1), Direction: xyz{0, -1, 0}})
		w.Overlap(hits, world.Sphere(xyz{0, 2, -4}, 2), world.Filter{})
		must(w.MoveCharacter(player, xyz{0.01, -0.01, 0}))
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

var senseless = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300}

func TestSenselessQueriesMeetNothing(t *testing.T) {
	w := level(t, floor+"Walker t=0,1,0"+walker, "")
	rays := []world.Ray{{Origin: xyz{5, 1, 0}}, {Origin: xyz{5, 1, 0}, Direction: xyz{0, -1, 0}, MaxDistance: -1}}
	for _, bad := range senseless {
		rays = append(rays, world.Ray{Origin: xyz{0, bad, 0}, Direction: xyz{0, -1, 0}})
		_, moveErr := w.MoveCharacter(w.BodyAt("Walker"), xyz{bad})
		if moveErr == nil || w.BodyAt("Walker").Teleport(at(bad, 0, 0)) == nil {
			t.Errorf("a move by %v was accepted", bad)
		}
	}
	rays = append(rays, world.Ray{Origin: xyz{5, 1, 0}, Direction: xyz{math.NaN(), -1, 0}})
	for _, ray := range rays {
		ball := world.Sweep{Shape: world.Sphere(ray.Origin, 0.1), Direction: ray.Direction, MaxDistance: ray.MaxDistance}
		if got := path(w.Raycast(ray)) + path(w.Sweep(ball)); got != "" {
			t.Errorf("%+v meets %s", ray, got)
		}
	}
	for _, length := range []float64{1e-320, 1e300} {
		if got := path(w.Raycast(world.Ray{Origin: xyz{5, 1, 0}, Direction: xyz{0, -length, 0}})); got != "Floor" {
			t.Errorf("a direction of the length %v meets %q", length, got)
		}
	}
}

func FuzzQueries(f *testing.F) {
	w := playedArena(f)
	player := w.BodyAt("Gameplay/Player")
	f.Add(0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.3)
	for _, bad := range slices.Concat(senseless, []float64{1e12, 1e-310}) {
		f.Add(bad, 1.0, 0.0, 1.0, 0.0, 0.0, 0.3)
		f.Add(0.0, 1.0, 0.0, bad, bad, 0.0, 0.3)
		f.Add(0.0, 1.0, 0.0, 0.0, -1.0, 0.0, bad)
	}
	f.Fuzz(func(t *testing.T, x, y, z, dx, dy, dz, size float64) {
		from, way, view := xyz{x, y, z}, xyz{dx, dy, dz}, w.Rewind(size)
		ray, _ := view.Raycast(world.Ray{Origin: from, Direction: way, MaxDistance: size})
		sweep, _ := view.Sweep(world.Sweep{Shape: world.Capsule{From: from, To: way, Radius: size}, Direction: way})
		view.LineOfSight(from, way, world.Filter{})
		if player.Teleport(at(x, y, z)) == nil {
			_, _ = w.MoveCharacter(player, way) // it may refuse
		}
		for _, hit := range view.Overlap([]world.Hit{ray, sweep}, world.Sphere(from, size), world.Filter{Triggers: true}) {
			for _, v := range []xyz{{hit.Distance}, hit.Point, hit.Normal, player.Pose().Position} {
				if !vec.From64(v).Fits32() {
					t.Fatalf("got %+v, with the player at %v", hit, player.Pose())
				}
			}
		}
	})
}
