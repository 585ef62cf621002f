package navigate_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/internal/testkit/navtest"
	"ksbuild/world"
)

var rounds = flag.Int("rounds", 12, "how many buildings of each kind to try")

func at(x, y, z float64) vec.V3 { return vec.V3{X: x, Y: y, Z: z} }

// hall is 12 m by 6 m, with a spawn at one end. A test puts something in its middle, and a goal beyond.
type hall struct {
	*buildings.Site
	random  *rand.Rand
	project string
}

func newHall(random *rand.Rand) *hall {
	h := &hall{Site: buildings.Anywhere(random), random: random}
	h.project = []string{"unmarked: box\n", "unmarked: mesh\n", "cook: true\n"}[random.IntN(3)] + navtest.Agents
	h.Walls(at(-6, -8, -3), at(6, 8, 3))
	h.Marker("Start", "spawn", at(-4.5, h.between(0, 1), h.between(-2, 2)))
	h.Empty("Walker", vec.V3{}, navtest.Walker)
	return h
}

func (h *hall) between(lo, hi float64) float64 { return lo + h.random.Float64()*(hi-lo) }

func (h *hall) floor()         { h.Box("Floor", at(-6, -0.5, -3), at(6, 0, 3), "") }
func (h *hall) goal(y float64) { h.Marker("Flag", "goal", at(4.5, y, h.between(-1.5, 1.5))) }

func (h *hall) doorway(width, height float64) {
	half, middle := h.between(0.01, 0.6), h.between(-1.5, 1.5)
	h.floor()
	h.Box("Left", at(-half, 0, -3), at(half, 8, middle-width/2), "")
	h.Box("Right", at(-half, 0, middle+width/2), at(half, 8, 3), "")
	h.Box("Lintel", at(-half, height, middle-width/2), at(half, 8, middle+width/2), "")
	h.goal(0)
}

func (h *hall) pillars(gap float64) {
	h.floor()
	radius := h.between(0.3, 1)
	for i, side := range []float64{-1, 1} {
		z := side * (gap/2 + radius)
		extras := fmt.Sprintf(`{"ks.collider": {"type": "capsule", "radius": %g, "height": 12}}`, radius)
		h.Empty(fmt.Sprint("Pillar", i), at(0, 3, z), extras)
		h.Box(fmt.Sprint("Screen", i), at(-0.05, 0, min(z, 3*side)), at(0.05, 8, max(z, 3*side)), "")
	}
	h.goal(0)
}

func (h *hall) step(rise float64) {
	h.floor()
	h.Box("Dais", at(0, 0, -3), at(6, rise, 3), "")
	h.goal(rise)
}

func (h *hall) stairs(rise, tread float64) {
	h.floor()
	for i := range 8 {
		h.Box(fmt.Sprint("Stair", i), at(float64(i)*tread-1, 0, -3), at(6, float64(i+1)*rise, 3), "")
	}
	h.goal(8 * rise)
}

func (h *hall) ramp(degrees float64) {
	height := 2 * math.Tan(degrees*math.Pi/180)
	h.floor()
	h.Ramp("Ramp", at(-1, 0, -3), at(1, height, 3))
	h.Box("Top", at(1, 0, -3), at(6, height, 3), "")
	h.goal(height)
}

func (h *hall) hole(size float64) {
	x, z := h.between(-1, 1), h.between(-1, 0)
	h.Box("Floor", at(-6, -0.5, -3), at(x, 0, 3), "")
	h.Box("FarFloor", at(x+size, -0.5, -3), at(6, 0, 3), "")
	h.Box("LeftFloor", at(x, -0.5, -3), at(x+size, 0, z), "")
	h.Box("RightFloor", at(x, -0.5, z+size), at(x+size, 0, 3), "")
	h.goal(0)
}

func (h *hall) pit(depth float64) {
	h.Box("Floor", at(-6, -8, -3), at(0, 0, 3), "")
	h.Box("Pit", at(0, -8, -3), at(6, -depth, 3), "")
	h.goal(-depth)
}

// chasm has a bottom, so that it is no leak.
func (h *hall) chasm(width float64) {
	h.Box("Floor", at(-6, -8, -3), at(0, 0, 3), "")
	h.Box("Bottom", at(0, -8, -3), at(width, -7, 3), "")
	h.Box("FarFloor", at(width, -8, -3), at(6, 0, 3), "")
	h.goal(0)
}

func (h *hall) breach(width float64) {
	h.Box("Floor", at(-6, -0.5, -3), at(0.4, 0, 3), "")
	middle := h.between(-1, 1)
	h.Box("Left", at(0, 0, -3), at(0.4, 8, middle-width/2), "")
	h.Box("Right", at(0, 0, middle+width/2), at(0.4, 8, 3), "")
}

var number = regexp.MustCompile(`[0-9.]+`)

// matches reports whether a message has a pattern, in which ~N stands for a number within 0.015 of N.
func matches(message, pattern string) bool {
	before, after, hasNumber := strings.Cut(pattern, "~")
	_, rest, found := strings.Cut(message, before)
	if !hasNumber || !found {
		return found
	}
	want, _ := strconv.ParseFloat(number.FindString(after), 64)
	got, _ := strconv.ParseFloat(number.FindString(rest), 64)
	return math.Abs(got-want) <= 0.015 && strings.Contains(rest, after[len(number.FindString(after)):])
}

func playProblems(r *pipeline.Result) diag.List {
	return slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d diag.Diagnostic) bool {
		isOfPlay := slices.Contains([]*diag.Code{diag.Buried, diag.Unreachable, diag.Leak, diag.OffMesh, diag.LooseLink}, d.Code)
		return !isOfPlay && d.Code.Severity != diag.Error
	})
}

// The agent is 0.8 m wide and 1.8 m tall, steps 0.35 m and climbs 45 degrees.
func TestBuildingsWithKnownAnswers(t *testing.T) {
	for i, c := range []struct {
		name    string
		build   func(*hall)
		code    *diag.Code // nil for a level that plays
		message string
	}{
		{"doorway 10 cm wider", func(h *hall) { h.doorway(0.9, 2.2) }, nil, ""},
		{"doorway 10 cm narrower", func(h *hall) { h.doorway(0.7, 2.2) }, diag.Unreachable, "Site/Right is ~0.7 m and Player needs 0.8 m"},
		{"slit", func(h *hall) { h.doorway(0.4, 2.2) }, diag.Unreachable, "Site/Right is ~0.4 m"},
		{"lintel 10 cm higher", func(h *hall) { h.doorway(1.2, 1.9) }, nil, ""},
		{"lintel 10 cm lower", func(h *hall) { h.doorway(1.2, 1.7) }, diag.Unreachable, "there is ~1.7 m of room under Site/Lintel"},
		{"narrow and low", func(h *hall) { h.doorway(0.6, 1.4) }, diag.Unreachable, "there is ~1.4 m of room under Site/Lintel"},
		{"sealed", func(h *hall) { h.doorway(0.01, 0.1) }, diag.Unreachable, "is in the way"},
		{"pillars 10 cm wider", func(h *hall) { h.pillars(0.9) }, nil, ""},
		{"pillars 10 cm narrower", func(h *hall) { h.pillars(0.7) }, diag.Unreachable, "Site/Pillar1 is ~0.7 m"},
		{"low step", func(h *hall) { h.step(0.3) }, nil, ""},
		{"high step", func(h *hall) { h.step(0.45) }, diag.Unreachable, "the step up to Site/Dais is ~0.45 m and Player takes 0.35 m"},
		{"cliff", func(h *hall) { h.step(3) }, diag.Unreachable, "the step up to Site/Dais is ~3 m"},
		{"drop", func(h *hall) { h.pit(3) }, nil, ""},
		{"long fall", func(h *hall) { h.pit(7) }, diag.OffMesh, "can get"},
		{"stairs", func(h *hall) { h.stairs(0.2, 0.28) }, nil, ""},
		{"gentle ramp", func(h *hall) { h.ramp(42) }, nil, ""},
		{"steep ramp", func(h *hall) { h.ramp(50) }, diag.Unreachable, "Site/Ramp slopes by 50 degrees and Player climbs 45"},
		{"hole 10 cm narrower", func(h *hall) { h.hole(0.7) }, nil, ""},
		{"hole 10 cm wider", func(h *hall) { h.hole(0.9) }, diag.Leak, "nothing is below"},
		{"breach 10 cm narrower", func(h *hall) { h.breach(0.7) }, nil, ""},
		{"breach 10 cm wider", func(h *hall) { h.breach(0.9) }, diag.Leak, "nothing is below"},
		{"hairline crack", func(h *hall) { h.chasm(0.04) }, nil, ""},
		{"crack", func(h *hall) { h.chasm(0.3) }, diag.OffMesh, "can get"},
		{"chasm", func(h *hall) { h.chasm(2) }, diag.Unreachable, "the floor is missing for"},
		{"plank", func(h *hall) { h.chasm(2); h.Box("Plank", at(-1, -0.1, -0.2), at(3, 0, 0.2), "") }, diag.OffMesh, "can get"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for round := range *rounds {
				h := newHall(rand.New(rand.NewPCG(uint64(i), uint64(round))))
				c.build(h)
				r := navtest.Run(t, h.Site, h.project, pipeline.Options{})
				switch found := playProblems(r); {
				case c.code == nil && len(found) == 0:
					if err := walkToGoals(r); err != nil {
						t.Errorf("round %d: %v", round, err)
					}
				case len(found) != 1 || found[0].Code != c.code || !matches(found[0].Message, c.message):
					t.Errorf("round %d, %q: %v", round, h.project[:12], messages(found))
				}
			}
		})
	}
}

func messages(diags diag.List) (all []string) {
	for _, d := range diags {
		all = append(all, d.Code.Name+": "+d.Message)
	}
	return all
}

// walkToGoals has the character walk from the spawn to each goal, by the published mesh.
func walkToGoals(r *pipeline.Result) error {
	w, err := world.New(r.Published, world.Options{})
	if err != nil {
		return err
	}
	mesh, err := route.Parse(r.Navigation[0].Encode())
	if err != nil {
		return err
	}
	for _, start := range mesh.Places {
		for _, end := range mesh.Places {
			from, _ := mesh.Find(start)
			to, _ := mesh.Find(end)
			if !start.IsSpawn || end.IsSpawn {
				continue
			}
			path, arrives := mesh.NewQuery().Path(nil, from, to)
			if !arrives {
				return fmt.Errorf("no path leads to %s", end.Path)
			}
			if err := navtest.Walk(w, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestTheCharacterWalksPathsAcrossATown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	town := buildings.Town(4, random)
	town.Empty("Walker", vec.V3{}, navtest.Walker)
	r := navtest.Run(t, town, navtest.Agents, pipeline.Options{})
	w, err := world.New(r.Published, world.Options{})
	if err != nil {
		t.Fatal(err)
	}
	q := r.Navigation[0].NewQuery()
	street, _ := q.Nearest(town.Place.Apply(at(0.7, 0, 0.7)), route.Reach{Across: 1, Up: 1, Down: 1}, nil)
	upstairs, drops := 0, 0
	for range 10 * *rounds {
		from, to := q.Random(random, street), q.Random(random, street)
		path, arrives := q.Path(nil, from, to)
		if !arrives {
			t.Fatalf("no path from %v to %v", from, to)
		}
		if err := navtest.Walk(w, path); err != nil {
			t.Error(err)
		}
		if to.Point.Y > 2 {
			upstairs++
		}
		if slices.ContainsFunc(path, func(w route.Waypoint) bool { return w.Link != nil }) {
			drops++
		}
	}
	if upstairs == 0 || drops == 0 {
		t.Errorf("%d paths lead upstairs, and %d have a drop", upstairs, drops)
	}
}
