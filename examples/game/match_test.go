package main

import (
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/publish"
	"ksbuild/sceneconfig"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func publishArena(t *testing.T) (build string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../arena")); err != nil {
		t.Fatal(err)
	}
	result := must(publish.Run(t.Context(), publish.Options{Scenes: []string{filepath.Join(dir, "arena.gltf")}, NoCache: true}))
	if !result.OK {
		t.Fatal(result.Diagnostics)
	}
	return filepath.Join(dir, "build")
}

func arenaMatch(t *testing.T) (*match, *player) {
	m := must(newMatch(must(sceneconfig.Load(filepath.Join(publishArena(t), "arena.scene.json")))))
	return m, must(m.join())
}

func (m *match) play(t *testing.T, p *player, frames int, in input) {
	t.Helper()
	for range frames {
		p.receive(in)
		if err := m.tick(); err != nil {
			t.Fatal(err)
		}
	}
}

func (m *match) walkTo(t *testing.T, p *player, x, z float64) {
	t.Helper()
	for range 600 {
		at := p.body.Pose().Position
		if math.Hypot(x-at[0], z-at[2]) < 0.1 {
			return
		}
		m.play(t, p, 1, input{Walk: [2]float64{10 * (x - at[0]), 10 * (z - at[2])}})
	}
	t.Fatalf("stuck at %v on the way to %v, %v", p.body.Pose().Position, x, z)
}

func TestAPlayerRidesTheLiftToThePlatform(t *testing.T) {
	m, p := arenaMatch(t)
	liftHeight := func() float64 { return m.world.BodyAt("Machines/Lift").Pose().Position[1] }
	for _, corner := range [][2]float64{{-3, 5}, {7.5, 4}, {7.5, -8.6}} {
		m.walkTo(t, p, corner[0], corner[1])
	}
	for liftHeight() > 0 {
		m.play(t, p, 1, input{})
	}
	m.walkTo(t, p, 12.5, -8.6)
	for liftHeight() < 2.75 {
		m.play(t, p, 1, input{})
	}
	m.walkTo(t, p, 12.5, -4)
	if height := p.body.Pose().Position[1]; math.Abs(height-3.98) > 0.01 {
		t.Errorf("the player ends at a height of %v", height)
	}
}

func TestAShotIsJudgedAsItsShooterSawIt(t *testing.T) {
	const head = 3 // among the guard's hitboxes
	for _, c := range []struct {
		name         string
		lag, claimed int // in frames
		wantScore    int
	}{
		{"with rewind", 24, 24, 3},
		{"without", 24, 0, 0},
		{"beyond the history", 60, 60, 0},
	} {
		m, p := arenaMatch(t)
		m.play(t, p, 60, input{})
		target, eye := m.guard.Hitboxes(nil)[head].Position, p.eye()
		m.play(t, p, c.lag, input{})
		direction := vector{target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]}
		m.play(t, p, 1, input{Shot: &aim{direction, m.world.Time() - float64(c.claimed)/60}})
		if p.score != c.wantScore {
			t.Errorf("%s: the score is %d after %+v", c.name, p.score, m.takeSnapshot().Shots)
		}
	}
}

func TestInputsCannotHurryAPlayer(t *testing.T) {
	m, p := arenaMatch(t)
	m.play(t, p, 10, input{})
	start := p.body.Pose().Position
	for range 1000 {
		p.receive(input{Walk: [2]float64{0, -1e300}})
	}
	m.play(t, p, 12, input{Shot: &aim{Time: -1e300}})
	if walked := start[2] - p.body.Pose().Position[2]; math.Abs(walked-1) > 1e-6 {
		t.Errorf("walked %v m in a fifth of a second", walked)
	}
}

func TestABacklogOfIdleInputsIsSkipped(t *testing.T) {
	m, p := arenaMatch(t)
	for sequence := range 20 {
		p.receive(input{Sequence: sequence + 1})
	}
	if m.play(t, p, 1, input{}); p.played != 18 {
		t.Errorf("played input %d", p.played)
	}
}

func TestPlayersComeAndGo(t *testing.T) {
	m, first := arenaMatch(t)
	for range 7 {
		must(m.join())
	}
	if _, err := m.join(); err == nil {
		t.Error("a ninth player joined")
	}
	m.play(t, first, 1, input{Shot: &aim{Direction: vector{-1, 0, 0}, Time: 1}})
	m.players[1].hasLeft = true
	m.play(t, first, 1, input{})
	if first.score != 1 || len(m.takeSnapshot().Players) != 7 {
		t.Errorf("got %+v", m.takeSnapshot())
	}
}

func TestClientsGetOnlyTheirFiles(t *testing.T) {
	build := publishArena(t)
	handler := routes(nil, build)
	var served []string
	for _, file := range must(os.ReadDir(build)) {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/level/"+file.Name(), nil))
		if response.Code == http.StatusOK {
			served = append(served, file.Name())
		}
	}
	if len(served) != 3 || slices.ContainsFunc(served, func(name string) bool { return !strings.Contains(name, ".client") }) {
		t.Errorf("served %v", served)
	}
}
