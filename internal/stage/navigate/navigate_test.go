package navigate_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/navtest"
)

// squareHall is a hall that lies along the axes, so that positions in messages are those of the test.
func squareHall() *hall {
	h := &hall{Site: buildings.New(0, vec.V3{}), random: rand.New(rand.NewPCG(1, 1)), project: navtest.Agents}
	h.Walls(at(-6, -8, -3), at(6, 8, 3))
	h.Marker("Start", "spawn", at(-4.5, 0, 0))
	return h
}

func TestWhatIsReported(t *testing.T) {
	const box, kinematic = `{"ks.collider": "box"}`, `{"ks.body": "kinematic", "ks.collider": "box"}`
	spawnAt := func(x, y, z float64, add func(*hall)) func(*hall) {
		return func(h *hall) {
			h.floor()
			h.Marker("Other", "spawn", at(x, y, z))
			add(h)
		}
	}
	block := func(name string, lo, hi vec.V3, extras string) func(*hall) {
		return func(h *hall) { h.Box(name, lo, hi, extras) }
	}
	nothing := func(*hall) {}
	for _, c := range []struct {
		name, project string
		build         func(*hall)
		want          string // a part of the one message; empty for none
	}{
		{"in a solid", "", spawnAt(3, 0, 0, block("Rock", at(1, 0, -2), at(5, 3, 2), box)), "buried: Player cannot stand here: it is inside Site/Rock, at (3, 0, 0)"},
		{"in a closed mesh", "", spawnAt(3, 0, 0, block("Rock", at(1, 0, -2), at(5, 3, 2), "")), "it is inside Site/Rock"},
		{"against a wall", "", spawnAt(3, 0, 2.8, nothing), "Site/South is 0.2 m away and it needs 0.4 m"},
		{"touching a wall", "", spawnAt(3, 0, 2.6, nothing), ""},
		{"under a shelf", "", spawnAt(3, 0, 0, block("Shelf", at(1, 1.2, -2), at(5, 1.3, 2), "")), "there is 1.2 m of room under Site/Shelf"},
		{"sunk in a little", "", spawnAt(3, -0.2, 0, nothing), ""},
		{"high in the air", "", spawnAt(3, 6, 0, nothing), ""},
		{"under the floor", "", spawnAt(3, -2, 0, nothing), "it has no ground, and is 1.5 m under Site/Floor"},
		{"outside", "", spawnAt(30, 0, 0, nothing), "it has no ground, at (30, 0, 0)"},
		{"in a crate that physics moves", "", spawnAt(3, 0, 0, block("Crate", at(2, 0, -1), at(4, 2, 1), `{"ks.body": "dynamic", "ks.collider": "box"}`)), ""},
		{"on a lift", "", spawnAt(3, 4, 0, block("Lift", at(2, 3.8, -1), at(4, 4, 1), kinematic)), ""},
		{"on a steep ramp", "", spawnAt(3, 3.5, 0, func(h *hall) { h.Ramp("Bank", at(1, 0, -2), at(5, 7, 2)) }), "buried"},
		{"on a balcony", "", spawnAt(4, 2, 0, block("Balcony", at(2, 0, -3), at(6, 2, 3), box)), "the step up to Site/Balcony is 2 m"},
		{"in its own collider", "", func(h *hall) {
			h.floor()
			h.Box("Dummy", at(2.7, 0, -0.3), at(3.3, 1.8, 0.3), `{"ks.marker": "spawn"}`)
		}, "its own collider is in the way"},
		{"a goal with a collider", "", func(h *hall) { h.floor(); h.Box("Flag", at(2.5, 0, -0.5), at(3.5, 2, 0.5), `{"ks.marker": "goal"}`) }, ""},
		{"a goal on a table", "", func(h *hall) {
			h.floor()
			h.Box("Table", at(2, 0, -1), at(5, 0.8, 1), box)
			h.Marker("Key", "goal", at(2.2, 0.8, 0))
		}, ""},
		{"a goal in a wall", "", func(h *hall) { h.floor(); h.Marker("Key", "goal", at(0, 1, 3.15)) }, "it is inside Site/South"},
		{"a closed door", "", func(h *hall) { h.doorway(1.5, 2.2); h.Box("Door", at(-0.1, 0, -3), at(0.1, 2.2, 3), kinematic) }, ""},
		{"a wall that the filter misses", "groups: [A, B]\nfilters: {ghost: {group: [A], collide: [A]}, glass: {group: [B]}}\nagents: {Player: {filter: ghost}}",
			func(h *hall) {
				h.floor()
				h.goal(0)
				h.Box("Glass", at(0, 0, -3), at(0.1, 8, 3), `{"ks.filter": "glass"}`)
			}, ""},
		{"a hole over a trigger", "", func(h *hall) {
			h.hole(2)
			h.Box("Kill", at(-6, -5, -3), at(6, -4, 3), `{"ks.collider": {"type": "box", "trigger": true}}`)
		}, ""},
		{"a hole over a plane", "", func(h *hall) { h.hole(2); h.Empty("Sea", at(0, -5, 0), `{"ks.collider": "plane"}`) }, ""},
		{"a hole that no one reaches", "", func(h *hall) {
			h.Box("Floor", at(-6, -0.5, -3), at(3, 0, 3), "")
			h.Box("Wall", at(0, 0, -3), at(0.1, 8, 3), "")
		}, ""},
		{"a floor that faces down", "", func(h *hall) {
			h.Box("Floor", at(-6, -0.5, -3), at(0, 0, 3), "")
			sheet := gltftest.Primitive{Vertices: [][3]float32{{0, 0, -3}, {6, 0, -3}, {6, 0, 3}, {0, 0, 3}}, Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}}}
			h.Add(gltftest.Node{Name: "Sheet", Mesh: h.Mesh("Sheet", sheet)})
		}, "leak: Player can fall out of the level: the faces of Sheet point down"},
		{"a drop past the agent's", "agents: {Player: {drop: 2}}", func(h *hall) { h.pit(5) }, "the drop from Site/Floor is 5 m and Player takes 2 m"},
		{"a ladder", "", func(h *hall) {
			h.step(3)
			h.Empty("Top", at(0.1, 3, 0), "")
			h.Empty("Ladder", at(-0.1, 0, 0), `{"ks.link": {"to": "../Top", "type": "ladder"}}`)
		}, ""},
		{"a loose link", "", func(h *hall) {
			h.floor()
			h.Empty("Sky", at(0, 6, 0), "")
			h.Empty("Jump", at(-1, 0, 0), `{"ks.link": "Sky"}`)
		}, "loose-link: Player has no ground near the end of the link at (0, 6, 0)"},
		{"a goal for another agent", "agents: {Player: {}, Tank: {radius: 1}}", func(h *hall) {
			h.doorway(1, 2.2)
			h.project += "\nrules: [{match: Flag, set: {navigation.agents: [Player]}}]"
		}, ""},
		{"an agent that is not checked", "agents: {Player: {check: false}}", func(h *hall) { h.hole(2) }, ""},
		{"lava", navtest.Agents + "areas: {lava: {walkable: false}}", func(h *hall) {
			h.floor()
			h.goal(0)
			h.Box("Lava", at(-1, -1, -3), at(1, 0.2, 3), `{"ks.collider": {"type": "box", "trigger": true}, "ks.navigation.area": "lava"}`)
		}, "are not walkable"},
		{"in Unity's coordinates", navtest.Agents + "coordinates: unity", spawnAt(3, 0, 2.8, nothing), "at (3, 0, 2.8)"},
		{"a level too large", "", block("World", at(-5000, -1, -5000), at(5000, 0, 5000), ""), "navigation-too-large: level is too large for the navigation mesh of Player, with cells of 0.1 m: it covers over 4096 tiles"},
		{"a level too far", "", block("Star", at(3e6, 0, 0), at(3e6+1, 1, 1), ""), "Site/Star reaches over 1000 km"},
		{"a name that is a path", `agents: {"../x": {}}`, (*hall).floor, `the agent's name "../x" cannot be a part of a file's`},
		{"a step above the head", "agents: {Rat: {height: 0.2}}", (*hall).floor, "has a step of 0.35 m, and is only 0.2 m tall"},
		{"cells too small", "agents: {Tank: {radius: 3, height: 3, cellSize: 0.01}}", (*hall).floor, "the radius of Tank is over 64 cells"},
		{"an unknown area", "", block("Floor", at(-6, -1, -3), at(6, 0, 3), `{"ks.navigation.area": "mud"}`), `"mud" is not one of the project's areas`},
		{"an unknown filter", "agents: {Player: {filter: hero}}", (*hall).floor, `"hero" is not one of the project's filters`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := squareHall()
			if c.project != "" {
				h.project = c.project
			}
			c.build(h)
			found := messages(playProblems(navtest.Run(t, h.Site, h.project, pipeline.Options{})))
			if c.want == "" && found == nil {
				return
			}
			if len(found) != 1 || c.want == "" || !strings.Contains(found[0], c.want) {
				t.Errorf("got %q, want %q", found, c.want)
			}
		})
	}
}

func TestOneFaultIsOneWarning(t *testing.T) {
	h := squareHall()
	h.doorway(0.6, 2.2)
	for i := range 3 {
		h.Marker(fmt.Sprint("Near", i), "spawn", at(-3, 0, float64(i)))
		h.Marker(fmt.Sprint("Far", i), "goal", at(3, 0, float64(i)))
	}
	found := messages(playProblems(navtest.Run(t, h.Site, h.project, pipeline.Options{})))
	if len(found) != 1 || !strings.Contains(found[0], "to Site/Far0 (and 3 other markers there)") {
		t.Error(found)
	}
}

func TestASilencedProblemIsNotDrawn(t *testing.T) {
	for project, want := range map[string]int{navtest.Agents: 1, navtest.Agents + "silence: [leak]": 0} {
		h := squareHall()
		h.hole(2)
		r := navtest.Run(t, h.Site, project, pipeline.Options{})
		if got := len(r.Navigation[0].Problems); got != want || len(playProblems(r)) != want {
			t.Errorf("%q: %d marks and %v, want %d", project, got, messages(r.Diagnostics), want)
		}
	}
}

func TestALongLinkIsFollowedAndNoted(t *testing.T) {
	s := buildings.New(0, vec.V3{})
	s.Box("Near", at(-3, -1, -3), at(3, 0, 3), "")
	s.Box("Far", at(77, -1, -3), at(83, 0, 3), "")
	s.Marker("Start", "spawn", vec.V3{})
	s.Marker("End", "goal", at(80, 0, 0))
	s.Empty("Portal", at(1, 0, 0), `{"ks.link": "End"}`)
	for tiles, want := range map[string][]*diag.Code{"": {diag.LongLink}, ", tileSize: 80": nil} {
		var codes []*diag.Code
		for _, d := range navtest.Run(t, s, "silence: [leak]\nagents: {Player: {check: true"+tiles+"}}", pipeline.Options{}).Diagnostics {
			codes = append(codes, d.Code)
		}
		if !slices.Equal(codes, want) {
			t.Errorf("with %q: %v", tiles, codes)
		}
	}
}

// Heaps of boxes at every tilt give outlines of every awkward kind. Each floor that is kept must be covered once.
func TestRubbleGivesSoundMeshes(t *testing.T) {
	for seed := range uint64(*rounds) {
		random := rand.New(rand.NewPCG(seed, 7))
		between := func(lo, hi float64) float64 { return lo + random.Float64()*(hi-lo) }
		s := buildings.Anywhere(random)
		s.Box("Ground", at(-8, -1, -8), at(8, 0, 8), "")
		for i := range 40 {
			lo := at(between(-8, 6), between(-0.3, 3), between(-8, 6))
			extras := []string{"", `{"ks.navigation.area": "mud"}`, `{"ks.body": "kinematic", "ks.collider": "box"}`}[i%3]
			if i%4 == 0 {
				lo.Y = between(-0.3, 0.3)
				s.Ramp(fmt.Sprint("Ramp", i), lo, lo.Add(at(between(2, 7), between(0.1, 4), between(0.5, 3))))
			} else {
				s.Box(fmt.Sprint("Box", i), lo, lo.Add(at(between(0.05, 4), between(0.05, 0.6), between(0.05, 4))), extras)
			}
		}
		agent := fmt.Sprintf("{radius: %.2f, height: %.2f, step: %.2f, cellSize: 0.1}", between(0.05, 0.6), between(0.9, 2), between(0, 0.6))
		m := navtest.Run(t, s, "areas: {mud: 2}\nagents: {Player: "+agent+"}", pipeline.Options{}).Navigation[0]
		for i := range m.Polygons {
			point := m.Polygons[i].Nearest(m.Polygons[i].Middle())
			m.EachAround(point, route.Reach{Across: 1e-6, Up: 0.1, Down: 0.1}, func(other route.Position) {
				if int(other.Polygon) != i {
					t.Fatalf("seed %d, %s: two polygons cover %v", seed, agent, point)
				}
			})
		}
	}
}

func TestTheMeshFollowsTheGround(t *testing.T) {
	height := func(x, z float64) float64 { return 1.5*math.Sin(x/3) + math.Cos(z/2.5) }
	var hills gltftest.Primitive
	const side = 60
	for i := range uint32(side * side) {
		x, z := float64(i%side)/2, float64(i/side)/2
		hills.Vertices = append(hills.Vertices, at(x, height(x, z), z).To32())
		if i%side > 0 && i/side > 0 {
			hills.Triangles = append(hills.Triangles, [3]uint32{i, i - side, i - side - 1}, [3]uint32{i, i - side - 1, i - 1})
		}
	}
	s := buildings.New(0, vec.V3{})
	s.Add(gltftest.Node{Name: "Hills", Mesh: s.Mesh("Hills", hills)})
	m := navtest.Run(t, s, navtest.Agents, pipeline.Options{}).Navigation[0]
	if reached := m.NewQuery().Reached(0); slices.Contains(reached, false) {
		t.Error("the tiles are not all joined")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		x, z := 0.5+28.5*random.Float64(), 0.5+28.5*random.Float64()
		// The tolerance, and the rise across a cell and between two samples.
		if _, ok := m.Nearest(at(x, height(x, z), z), route.Reach{Across: 1e-3, Up: 0.25, Down: 0.25}, nil); !ok {
			t.Fatalf("the mesh is not within 25 cm of the ground at %.2f, %.2f", x, z)
		}
	}
}

// memory is a cache that counts the tiles that were baked.
type memory struct {
	sync.Mutex
	entries map[cache.Key][]byte
	stored  int
}

func (m *memory) Load(_ context.Context, key cache.Key, accept func([]byte) bool) bool {
	m.Lock()
	defer m.Unlock()
	return accept(m.entries[key])
}

func (m *memory) Store(_ context.Context, key cache.Key, value encoding.BinaryMarshaler) {
	m.Lock()
	defer m.Unlock()
	m.entries[key], _ = value.MarshalBinary()
	m.stored++
}

func TestAMovedPropBakesOnlyItsTiles(t *testing.T) {
	for _, project := range []string{"", "cook: true\n"} {
		tiles := &memory{entries: map[cache.Key][]byte{}}
		bakeWithBarrelAt := func(x float64, through bake.Cache) []byte {
			town := buildings.Town(3, rand.New(rand.NewPCG(1, 2)))
			town.Box("Barrel", at(x, 0, 11.5), at(x+0.6, 1, 12.1), "")
			r := navtest.Run(t, town, project+navtest.Agents, pipeline.Options{})
			level := &bake.Level{Scene: r.Published, Filter: r.Published.Filters[0], Cache: through}
			baked, err := bake.Run(t.Context(), level, voxel.Settings{Agent: r.Navigation[0].Agent})
			if err != nil {
				t.Fatal(err)
			}
			return baked.Encode()
		}
		bakeWithBarrelAt(15, tiles)
		all := tiles.stored
		if !bytes.Equal(bakeWithBarrelAt(16, tiles), bakeWithBarrelAt(16, nil)) {
			t.Errorf("%q: the cache changes the mesh", project)
		}
		if again := tiles.stored - all; again == 0 || again > 6 || all < 40 {
			t.Errorf("%q: %d of %d tiles were baked again", project, again, all)
		}
	}
}

// .ci/portable runs this on other processors.
func TestResultsAreTheSameEverywhere(t *testing.T) {
	const want = "af53df75f8f03c3a"
	for _, workers := range []int{1, 4} {
		town := buildings.Town(2, rand.New(rand.NewPCG(1, 2)))
		town.Marker("Start", "spawn", at(0.7, 0, 0.7))
		town.Marker("Roof", "goal", at(-0.15, 6, 5))
		opts := pipeline.Options{Build: build.Options{Workers: parallel.New(workers)}}
		m := navtest.Run(t, town, navtest.Agents, opts).Navigation[0]
		sum, q, random := sha256.New(), m.NewQuery(), rand.New(rand.NewPCG(1, 1))
		sum.Write(m.Encode())
		start, _ := m.Find(m.Places[1])
		for range 100 {
			from, to := q.Random(random, start), q.Random(random, start)
			path, _ := q.Path(nil, from, to)
			fmt.Fprintln(sum, route.Length(path), q.Move(from, to.Point))
		}
		if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != want {
			t.Errorf("with %d workers the hash is %s; if the change is meant, raise voxel.Version", workers, got)
		}
	}
}
