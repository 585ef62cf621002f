package world_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/sceneconfig"
	"ksbuild/world"
)

func run(w *world.World, steps int) (events []string) {
	for range steps {
		for _, e := range w.Step(frame) {
			events = append(events, fmt.Sprint(e.Body.Entity().Name, map[bool]string{true: " enters ", false: " leaves "}[e.Entered], e.Trigger.Entity().Name))
		}
	}
	return events
}

func TestTriggers(t *testing.T) {
	const trigger = `"ks.collider": "box", "ks.collider.trigger": true`
	w := level(t, floor+`
Zone mesh=cube t=3,0.5,0 s=2,2,2 extras={`+trigger+`}
Deaf mesh=cube t=3,0.5,0 extras={`+trigger+`, "ks.filter": "none"}
Laser mesh=cube t=0,9,0 s=0.01,1,1 extras={`+trigger+`, "ks.body": "kinematic"}
Shot mesh=ball s=0.1,0.1,0.1 extras={"ks.definePrefab": "Shot", "ks.body": "dynamic", "ks.collider": "sphere", "ks.body.collisionDetection": "continuous"}
Walker t=0,1,0`+walker, "groups: [A]\nfilters: {none: {collide: []}}")
	expect := func(want ...string) {
		t.Helper()
		if got := run(w, 2); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect()
	must(w.MoveCharacter(w.BodyAt("Walker"), xyz{3, 0, 0}))
	expect("Walker enters Zone")
	must(w.MoveCharacter(w.BodyAt("Walker"), xyz{0.1, 0, 0}))
	expect()
	check(t, w.BodyAt("Laser").MoveTo(at(3, 1.5, 0)))
	expect("Walker enters Laser")
	check(t, w.Remove(w.BodyAt("Laser")))
	expect("Walker leaves Laser")
	check(t, w.BodyAt("Walker").Teleport(at(9, 1, 0)))
	expect("Walker leaves Zone")

	shot := must(w.Spawn("Shot", at(3, 1, -9))).Root()
	check(t, shot.MoveTo(at(3, 1, 9)))
	expect("Shot enters Zone", "Shot leaves Zone")
	check(t, shot.Teleport(at(3, 1, -9)))
	expect()
}

const rise = " clip=Ride:translation:LINEAR:0=0,0,0;2=0,4,0"

func TestAClipCarriesARider(t *testing.T) {
	w := level(t, "Shaft"+rise+"\n  Lift mesh=cube t=0,-0.1,0 s=3,0.2,3"+kinematic+"\nWalker t=0,1,0"+walker, "")
	rider := land(w)
	ride := must(w.Play("Ride", world.PlayOptions{}))
	near(t, "the rider after a second", rider.walk(1, xyz{}, nil), xyz{0, 2 + standing, 0}, 1e-3)
	near(t, "the rider at the end", rider.walk(2, xyz{}, nil), xyz{0, 4 + standing, 0}, 1e-3)
	if ride.Playing() || ride.Time() != 2 {
		t.Errorf("the clip is at %v s", ride.Time())
	}
	ride.SetSpeed(-2)
	near(t, "the rider on the way back", rider.walk(0.5, xyz{}, nil), xyz{0, 2 + standing, 0}, 1e-3)

	// Neither a seek nor the jump of a loop flings it.
	ride.Seek(0)
	near(t, "the rider after a seek", rider.walk(frame, xyz{}, nil), xyz{0, 2 + standing, 0}, 0.01)
	must(w.Play("Ride", world.PlayOptions{Loop: true})).Seek(1)
	near(t, "the rider after the loop's end", rider.walk(1+2*frame, xyz{}, nil), xyz{0, 4 + standing, 0}, 0.06)
	if _, err := w.Play("Rid", world.PlayOptions{}); err == nil || ride.Playing() {
		t.Error("an unknown clip plays, or one that was taken over")
	}
}

func TestEachInstanceHasItsOwnTimeAndSpace(t *testing.T) {
	w := level(t, `Tank mesh=cube extras={"ks.definePrefab": "Tank", "ks.body": "kinematic"}
  Gun mesh=cube t=0,0,0`+rise+kinematic, "")
	gunOf := func(in *world.Instance) xyz {
		i := slices.IndexFunc(in.Prefab().Entities, func(e sceneconfig.Entity) bool { return e.Name == "Gun" })
		return in.Body(in.Prefab().Entities[i].ID).Pose().Position
	}
	first, second := must(w.Spawn("Tank", at(5, 0, 0))), must(w.Spawn("Tank", at(9, 0, 0)))
	playback := must(w.Play("Ride", world.PlayOptions{On: first.Root()}))
	check(t, first.Root().SetVelocity(xyz{0, 0, 3}, xyz{}))
	run(w, 60)
	near(t, "the first gun", gunOf(first), xyz{5, 2, 3}, 1e-6)
	near(t, "the second gun", gunOf(second), xyz{9, 0, 0}, 1e-6)

	check(t, w.Remove(first.Root()))
	run(w, 1)
	if got := path(w.Raycast(down(5, 3))); got != "" || playback.Playing() || w.Remove(first.Root()) == nil {
		t.Errorf("after its removal, a ray meets %q", got)
	}
}

// guard bows forward, along Z, in a second.
const guard = `Guard extras={"ks.hitboxes": true, "ks.body": "character", "ks.collider": {"type": "capsule", "radius": 0.5, "height": 2, "center": [0, 1, 0]}}
  Legs limb=0.3,1,0.3
    Chest t=0,1,0 limb=0.4,0.6,0.3 clip=Bow:rotation:LINEAR:0=0,0,0,1;1=0.7071068,0,0,0.7071068
      Head t=0,0.6,0 limb=0.3,0.3,0.3
  Body skin=Legs
`

func TestHitboxesAndRewind(t *testing.T) {
	w := level(t, guard, "")
	shot := func(view world.View, y, z float64, filter world.Filter) string {
		hit, isHit := view.Raycast(world.Ray{Origin: xyz{9, y, z}, Direction: xyz{-1, 0, 0}, Filter: filter})
		return path(hit, isHit) + ":" + hit.Bone
	}
	expect := func(when string, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("%s a shot meets %q, not %q", when, got, want)
		}
	}
	now := func() world.View { return w.Rewind(math.Inf(1)) }
	expect("at the head,", shot(now(), 1.75, 0, world.Filter{}), "Guard:Head")
	expect("beside the legs,", shot(now(), 0.6, 0.3, world.Filter{}), ":")
	expect("without hitboxes,", shot(now(), 0.6, 0.3, world.Filter{NoHitboxes: true}), "Guard:")

	must(w.Play("Bow", world.PlayOptions{}))
	for range 60 {
		must(w.MoveCharacter(w.BodyAt("Guard"), xyz{0, 0, 5 * frame}))
		run(w, 1)
	}
	expect("after the bow,", shot(now(), 1, 5.75, world.Filter{}), "Guard:Head")
	expect("where it was,", shot(now(), 1.75, 0, world.Filter{}), ":")
	expect("rewound to the start,", shot(w.Rewind(0), 1.75, 0, world.Filter{}), "Guard:Head")
	expect("rewound too far,", shot(w.Rewind(-5), 1.75, 0, world.Filter{}), "Guard:Head")
	expect("half way,", shot(w.Rewind(0.508), 1.52, 2.54+0.54, world.Filter{}), "Guard:Head")
}

// Bodies come, go and move at random. At any time of the history, a ray must find each where it then was.
func TestRewindAgreesWithADiary(t *testing.T) {
	w := level(t, `Ball extras={"ks.definePrefab": "Ball", "ks.body": "kinematic", "ks.collider": {"type": "sphere", "radius": 0.1}}`, "")
	random := rand.New(rand.NewPCG(1, 2))
	var balls, everyBall []*world.Body
	var diary []map[*world.Body]xyz
	for step := range 400 {
		for range random.IntN(3) {
			ball := must(w.Spawn("Ball", at(100*random.Float64(), 0, 100*random.Float64()))).Root()
			balls, everyBall = append(balls, ball), append(everyBall, ball)
		}
		for range min(len(balls), 8) {
			i := random.IntN(len(balls))
			p := balls[i].Pose().Position
			switch random.IntN(12) {
			case 0:
				check(t, w.Remove(balls[i]))
				balls = slices.Delete(balls, i, i+1)
			case 1:
				check(t, balls[i].Teleport(at(100*random.Float64(), 0, p[2])))
			default:
				check(t, balls[i].MoveTo(at(p[0], 0, p[2]+random.NormFloat64())))
			}
		}
		w.Step(frame)
		page := map[*world.Body]xyz{}
		for _, ball := range balls {
			page[ball] = ball.Pose().Position
		}
		diary = append(diary, page)

		past := max(0, step-random.IntN(59))
		view := w.Rewind(float64(past+1) * frame)
		for _, ball := range everyBall {
			p, wasThere := diary[past][ball]
			if !wasThere {
				p = ball.Pose().Position
			}
			ray := down(p[0], p[2])
			ray.Skip = func(b *world.Body) bool { return b != ball }
			if hit, isHit := view.Raycast(ray); isHit != wasThere || isHit && math.Abs(hit.Distance-49.9) > 1e-6 {
				t.Fatalf("at step %d, rewound to %d: got %v, %+v; it was there: %v", step, past, isHit, hit, wasThere)
			}
		}
	}
}

func TestRewindIsBetweenStepsButForATeleport(t *testing.T) {
	w := level(t, "Slides mesh=cube"+kinematic+"\nJumps mesh=cube t=0,0,5"+kinematic, "")
	check(t, w.BodyAt("Slides").MoveTo(at(8, 0, 0)))
	check(t, w.BodyAt("Jumps").Teleport(at(8, 0, 5)))
	w.Step(1)
	view := w.Rewind(0.5)
	got := []string{path(view.Raycast(down(4, 0))), path(view.Raycast(down(4, 5))), path(view.Raycast(down(0, 5)))}
	if want := []string{"Slides", "", "Jumps"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
