package navmesh_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/internal/testkit/navtest"
	"ksbuild/internal/testkit/trips"
	"ksbuild/navmesh"
)

func at(x, y, z float64) vec.V3 { return vec.V3{X: x, Y: y, Z: z} }

// yard is 20 m by 12 m. A wall down its middle has a door at Z = 0, and ends at Z = 4.
// West of it is a patch of mud, and east of it a tower with a ladder.
func yard(t testing.TB) *pipeline.Result {
	s := buildings.New(0, vec.V3{})
	s.Box("Ground", at(-10, -1, -6), at(10, 0, 6), "")
	s.Walls(at(-10, 0, -6), at(10, 8, 6))
	s.Box("WallA", at(-0.1, 0, -6), at(0.1, 8, -1), "")
	s.Box("WallB", at(-0.1, 0, 1), at(0.1, 8, 4), "")
	s.Box("Door", at(-0.1, 0, -1), at(0.1, 3, 1), `{"ks.body": "kinematic", "ks.collider": "box"}`)
	s.Box("Mud", at(-7, -0.1, -2), at(-4, 0, 2), `{"ks.material": "mud"}`)
	s.Box("Tower", at(6, 0, -6), at(10, 3, -2), `{"ks.collider": "box"}`)
	s.Box("Shelf", at(-10, 5, -6), at(-8, 5.2, -4), "")
	s.Empty("Top", at(7, 3, -2.1), "")
	s.Empty("Ladder", at(7, 0, -1.9), `{"ks.link": {"to": "../Top", "type": "ladder"}}`)
	return navtest.Run(t, s, navtest.Agents+"materials: {mud: {}}\nareas: {mud: 5}", pipeline.Options{})
}

type asker struct {
	*navmesh.Query
	t *testing.T
}

func ask(t *testing.T, r *pipeline.Result) asker {
	mesh, err := navmesh.Parse(r.Navigation[0].Encode())
	if err != nil {
		t.Fatal(err)
	}
	if want := (navmesh.Agent{Name: "Player", Radius: 0.4, Height: 1.8, Step: 0.35, Slope: 45}); mesh.Agent() != want {
		t.Errorf("the agent is %v", mesh.Agent())
	}
	return asker{mesh.NewQuery(), t}
}

func (a asker) on(x, y, z float64) navmesh.Position {
	a.t.Helper()
	p, ok := a.Nearest([3]float64{x, y, z}, 1)
	if !ok {
		a.t.Fatalf("no mesh near %v, %v, %v", x, y, z)
	}
	return p
}

func (a asker) near(what string, got [3]float64, x, y, z float64) {
	a.t.Helper()
	if vec.From64(got).Sub(at(x, y, z)).Len() > 0.08 {
		a.t.Errorf("%s is %.2f, want %v, %v, %v", what, got, x, y, z)
	}
}

// length returns that of a path, or -1 if it does not arrive.
func (a asker) length(from, to navmesh.Position) (length float64) {
	path, arrives := a.Path(nil, from, to)
	if !arrives {
		return -1
	}
	for i := 1; i < len(path); i++ {
		length += vec.From64(path[i].Point()).Sub(vec.From64(path[i-1].Point())).Len()
	}
	return length
}

func TestNearestMoveAndRay(t *testing.T) {
	a := ask(t, yard(t))
	a.near("the nearest to a wall", a.on(-9.9, 0.5, 0).Point(), -9.6, 0, 0)
	a.near("the nearest to the tower's top", a.on(8, 3.5, -4).Point(), 8, 3, -4)
	if _, ok := a.Nearest([3]float64{30, 0, 0}, 2); ok {
		t.Error("there is a mesh outside the yard")
	}
	a.near("a move along a wall", a.Move(a.on(-0.6, 0, -4), [3]float64{0.2, 9, -3}).Point(), -0.5, 0, -3)
	a.near("a free move", a.Move(a.on(-2, 0, 0), [3]float64{2, 9, 0}).Point(), 2, 0, 0)

	hit, isBlocked := a.Raycast(a.on(-8, 0, -4), [3]float64{4, 0, -4})
	a.near("the ray's end", hit.Point(), -0.5, 0, -4)
	a.near("its normal", hit.Normal, -1, 0, 0)
	if _, hitsDoor := a.Raycast(a.on(-8, 0, 0), [3]float64{4, 0, 0}); !isBlocked || hitsDoor {
		t.Errorf("the wall blocks: %v; the open door: %v", isBlocked, hitsDoor)
	}
}

func TestDoors(t *testing.T) {
	r := yard(t)
	a, door := ask(t, r), r.Published.EntityByPath("Site/Door").ID
	from, to, inDoorway := a.on(-2, 0, 0), a.on(2, 0, 0), a.on(0, 0, 0)
	open := a.length(from, to)
	a.SetDoor(door, false)
	around := a.length(from, to)
	if math.Abs(open-4) > 0.01 || around < 9.5 || around > 10.2 {
		t.Errorf("the way is %.2f m through the door, and %.2f m around", open, around)
	}
	if hit, _ := a.Raycast(from, to.Point()); hit.Point()[0] > -0.35 || a.Move(from, [3]float64{0, 0, 0}).Point()[0] > -0.35 {
		t.Error("a ray or a move goes into the closed door")
	}
	if a.length(inDoorway, to) < 0 || math.Abs(a.on(0, 0, 0).Point()[0]) < 0.35 {
		t.Error("one who is in the doorway must get out, and no one must be put there")
	}
	if a.SetDoor(door, true); a.length(from, to) != open {
		t.Error("the door does not open again")
	}
}

func TestAreas(t *testing.T) {
	a := ask(t, yard(t))
	from, to := a.on(-9, 0, 0), a.on(-2, 0, 0)
	if got := []string{from.Area(), a.on(-5, 0, 0).Area()}; !slices.Equal(got, []string{"default", "mud"}) {
		t.Errorf("the areas are %v", got)
	}
	around := a.length(from, to)
	if err := a.SetCost("mud", 1); err != nil {
		t.Fatal(err)
	}
	if through := a.length(from, to); math.Abs(through-7) > 0.01 || math.Abs(around-8.66) > 0.2 {
		t.Errorf("the way is %.2f m around the mud, and %.2f m through it", around, through)
	}
	inMud := a.on(-5, 0, 0)
	if err := a.SetCost("mud", math.Inf(1)); err != nil || a.length(from, inMud) >= 0 {
		t.Errorf("a path leads into forbidden mud: %v", err)
	}
	if a.SetCost("mud", 0.5) == nil || a.SetCost("sand", 2) == nil || a.SetCost("mud", math.NaN()) == nil {
		t.Error("a bad cost is taken")
	}
}

func TestLinks(t *testing.T) {
	r := yard(t)
	a := ask(t, r)
	below, above := a.on(3, 0, -4), a.on(7, 3, -4)
	linksOf := func(from, to navmesh.Position) (links []navmesh.Waypoint) {
		path, _ := a.Path(nil, from, to)
		return slices.DeleteFunc(path, func(w navmesh.Waypoint) bool { return w.Link == "" })
	}
	if up := linksOf(below, above); len(up) != 1 || up[0].Link != navmesh.Ladder || up[0].Entity != r.Published.EntityByPath("Site/Ladder").ID {
		t.Errorf("the way up has %v", up)
	}
	if down := linksOf(above, below); len(down) != 1 || down[0].Link != navmesh.Drop {
		t.Errorf("the way down has %v", down)
	}
	a.Avoid(navmesh.Drop)
	if down := linksOf(above, below); len(down) != 1 || down[0].Link != navmesh.Ladder {
		t.Errorf("without drops the way down has %v", down)
	}
	a.Avoid(navmesh.Ladder)
	if path, arrives := a.Path(nil, below, above); arrives || path[len(path)-1].Point()[0] < 5 {
		t.Errorf("without ladders the way up is %v", path)
	}
}

func TestRandomPointsAreEvenAndSeeded(t *testing.T) {
	a := ask(t, yard(t))
	a.Avoid(navmesh.Ladder)
	from, source, inMud := a.on(3, 0, 0), rand.New(rand.NewPCG(1, 1)), 0.0
	const count, mudShare = 20000, 12.0 / 194 // square metres
	for range count {
		p := a.Random(source, from)
		if p.Point()[1] > 0.1 {
			t.Fatalf("%v cannot be reached", p.Point())
		}
		if p.Area() == "mud" {
			inMud++
		}
	}
	if share := inMud / count; math.Abs(share-mudShare) > 0.008 {
		t.Errorf("%.3f of the points are in the mud, which is %.3f of the ground", share, mudShare)
	}
	if a.Random(rand.New(rand.NewPCG(5, 5)), from) != a.Random(rand.New(rand.NewPCG(5, 5)), from) {
		t.Error("one seed gives two points")
	}
}

func TestNonsenseLeadsNowhere(t *testing.T) {
	a := ask(t, yard(t))
	from, nan := a.on(3, 0, 0), [3]float64{math.NaN(), 0, 0}
	_, isFound := a.Nearest(nan, 1)
	_, isBlocked := a.Raycast(from, nan)
	path, arrives := a.Path(nil, from, navmesh.Position{})
	if isFound || !isBlocked || arrives || path != nil || a.Move(from, nan) != from || (navmesh.Position{}).Area() != "" {
		t.Error("a NaN or a zero Position has an answer")
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	a := ask(t, yard(t))
	var path []navmesh.Waypoint
	source := rand.New(rand.NewPCG(1, 1))
	allocations := testing.AllocsPerRun(100, func() {
		from, _ := a.Nearest([3]float64{-9, 0, -5}, 1)
		to := a.Random(source, from)
		path, _ = a.Path(path[:0], from, to)
		a.Raycast(from, to.Point())
		a.Move(from, to.Point())
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestDetourFindsTheSameRoutes(t *testing.T) {
	if _, err := os.Stat("../node_modules/@recast-navigation/core"); err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip("run npm ci")
	}
	town := navtest.Run(t, buildings.Town(3, rand.New(rand.NewPCG(1, 1))), navtest.Agents, pipeline.Options{})
	for _, r := range []*pipeline.Result{yard(t), town} {
		file := filepath.Join(t.TempDir(), "level.Player.navmesh")
		answers, _ := json.Marshal(trips.Answers(r.Navigation[0], 500))
		if err := os.WriteFile(file, r.Navigation[0].Encode(), 0o600); err != nil {
			t.Fatal(err)
		}
		node := exec.Command("node", "../runtime/js/test/compare-routes.js", file)
		node.Stdin = bytes.NewReader(answers)
		if output, err := node.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
}

func TestAFileThatIsCutIsRefused(t *testing.T) {
	data := yard(t).Navigation[0].Encode()
	tilesEnd := bytes.Index(data, []byte(`{"scene"`)) // what another program writes ends there
	for length := range len(data) {
		if _, err := navmesh.Parse(data[:length]); err == nil != (length == tilesEnd) {
			t.Fatalf("%d of %d bytes: %v", length, len(data), err)
		}
	}
	file := filepath.Join(t.TempDir(), "level.navmesh")
	if err := os.WriteFile(file, []byte("version https://git-lfs.github.com/spec/v1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := navmesh.Load(file); err == nil || !strings.Contains(err.Error(), "level.navmesh: cannot read the navigation mesh: it is not a Detour tile set") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(yard(f).Navigation[0].Encode())
	f.Fuzz(func(_ *testing.T, data []byte) {
		mesh, err := navmesh.Parse(data)
		if err != nil {
			return
		}
		q, source := mesh.NewQuery(), rand.New(rand.NewPCG(1, 1))
		from, _ := q.Nearest([3]float64{}, 1e7)
		for range 8 {
			to := q.Random(source, from)
			q.Path(nil, from, to)
			q.Raycast(from, to.Point())
			from = q.Move(to, from.Point())
			_ = from.Area()
		}
	})
}
