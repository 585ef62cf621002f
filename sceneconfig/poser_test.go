package sceneconfig_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/sceneconfig"
)

const halfRoot = math.Sqrt2 / 2

func wantNear(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestTrackSample(t *testing.T) {
	rise := func(how sceneconfig.Interpolation, values ...float32) sceneconfig.Track {
		return sceneconfig.Track{Property: sceneconfig.PositionTrack, Interpolation: how, Times: []float32{1, 3}, Values: values}
	}
	linear := rise(sceneconfig.Linear, 0, 0, 0, 0, 8, 0)
	step := rise(sceneconfig.Step, 0, 0, 0, 0, 8, 0)
	// It leaves at 12 m/s, and arrives at rest: y = 8 - (3 - t)^3.
	cubic := rise(sceneconfig.Cubic, 9, 9, 9, 0, 0, 0, 0, 12, 0, 0, 0, 0, 0, 8, 0, 9, 9, 9)
	for seconds, want := range map[float64][3]float64{
		math.Inf(-1): {}, 1: {}, 1.5: {2, 0, 4.625}, 2: {4, 0, 7}, 3: {8, 8, 8}, 99: {8, 8, 8}, math.NaN(): {},
	} {
		wantNear(t, "heights", [3]float64{linear.Sample(seconds)[1], step.Sample(seconds)[1], cubic.Sample(seconds)[1]}, want)
	}

	// The second key has the sign that would take the long way round.
	turn := rise(sceneconfig.Linear, 0, 0, 0, 1, 0, -halfRoot, 0, -halfRoot)
	turn.Property = sceneconfig.RotationTrack
	wantNear(t, "a quarter of the turn", turn.Sample(1.5), [4]float64{0, math.Sin(math.Pi / 16), 0, math.Cos(math.Pi / 16)})
}

func TestLoop(t *testing.T) {
	clip := sceneconfig.Clip{Duration: 2}
	wantNear(t, "times", []float64{clip.Loop(0.5), clip.Loop(4.5), clip.Loop(-0.5), new(sceneconfig.Clip).Loop(3)},
		[]float64{0.5, 0.5, 1.5, 0})
}

// arm has a hand 2 m from its shoulder, with a hitbox 1 m further.
func arm() *sceneconfig.Rig {
	none := [4]float32{3: 1}
	return &sceneconfig.Rig{
		Pivots: []sceneconfig.Pivot{
			{Name: "Shoulder", Parent: sceneconfig.None, Position: [3]float32{0, 1, 0}, Rotation: none},
			{Name: "Hand", Parent: 0, Entity: 7, Position: [3]float32{2, 0, 0}, Rotation: none},
		},
		Hitboxes: []sceneconfig.Hitbox{{Bone: 1, Position: [3]float32{1, 0, 0}, Rotation: none}},
		Clips: []sceneconfig.Clip{
			{Name: "Raise", Duration: 1, Tracks: []sceneconfig.Track{{
				Pivot: 0, Property: sceneconfig.RotationTrack, Times: []float32{0, 1},
				Values: []float32{0, 0, 0, 1, 0, 0, halfRoot, halfRoot},
			}}},
			{Name: "Reach", Duration: 1, Tracks: []sceneconfig.Track{{
				Pivot: 1, Property: sceneconfig.PositionTrack, Times: []float32{0, 1}, Values: []float32{2, 0, 0, 4, 0, 0},
			}}},
		},
	}
}

func TestPoser(t *testing.T) {
	rig := arm()
	poser := sceneconfig.NewPoser(rig)
	hitbox := func(at sceneconfig.Pose) [3]float64 { return poser.Hitboxes(at)[0].Position }
	origin := sceneconfig.Origin()
	wantNear(t, "at rest", hitbox(origin), [3]float64{3, 1, 0})
	wantNear(t, "turned about", hitbox(sceneconfig.Pose{Position: [3]float64{10}, Rotation: [4]float64{1: 1}}), [3]float64{7, 1, 0})

	poser.Sample(rig.Clip("Raise"), 1)
	wantNear(t, "raised", hitbox(origin), [3]float64{0, 4, 0})
	poser.Sample(rig.Clip("Reach"), 0.5)
	wantNear(t, "two clips", poser.Pivots(origin)[rig.PivotOf(7)],
		sceneconfig.Pose{Position: [3]float64{0, 4, 0}, Rotation: [4]float64{0, 0, halfRoot, halfRoot}})
	poser.Set(0, origin)
	wantNear(t, "moved by code", hitbox(origin), [3]float64{4, 0, 0})
	poser.Reset()
	wantNear(t, "reset", hitbox(origin), [3]float64{3, 1, 0})
}

func TestPosingDoesNotAllocate(t *testing.T) {
	rig := arm()
	poser := sceneconfig.NewPoser(rig)
	route := (&sceneconfig.Curve{Points: [][3]float32{{}, {1}}}).Route(sceneconfig.Origin())
	allocations := testing.AllocsPerRun(10, func() {
		poser.Reset()
		poser.Sample(rig.Clip("Raise"), 0.3)
		poser.Hitboxes(sceneconfig.Origin())
		route.At(0.5)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestRoute(t *testing.T) {
	curve := sceneconfig.Curve{Points: [][3]float32{{}, {3, 0, 0}, {3, 0, 4}}}
	raised := sceneconfig.Pose{Position: [3]float64{0, 1, 0}, Rotation: [4]float64{3: 1}}
	open := curve.Route(raised)
	curve.Closed = true
	closed := curve.Route(raised)
	wantNear(t, "lengths", []float64{open.Length(), closed.Length()}, []float64{7, 12})

	for _, c := range []struct {
		route            *sceneconfig.Route
		distance         float64
		point, direction [3]float64
	}{
		{open, -1, [3]float64{0, 1, 0}, [3]float64{1, 0, 0}},
		{open, 3, [3]float64{3, 1, 0}, [3]float64{0, 0, 1}},
		{open, 9.5, [3]float64{3, 1, 4}, [3]float64{0, 0, 1}},
		{closed, 9.5, [3]float64{1.5, 1, 2}, [3]float64{-0.6, 0, -0.8}},
		{closed, -2.5, [3]float64{1.5, 1, 2}, [3]float64{-0.6, 0, -0.8}},
		{closed, 25, [3]float64{1, 1, 0}, [3]float64{1, 0, 0}},
	} {
		point, direction := c.route.At(c.distance)
		wantNear(t, "point and direction", [2][3]float64{point, direction}, [2][3]float64{c.point, c.direction})
	}
}
