package world_test

// The cases are those of the Node loader, in runtime/js/test.

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/world"
)

// about returns the rotation field of an outline, for an angle about an axis.
func about(axis vec.V3, angle float64) string {
	q := vec.Turn(axis.Scale(angle))
	return fmt.Sprintf(" r=%v,%v,%v,%v", q.X, q.Y, q.Z, q.W)
}

var aroundY, aroundZ = vec.V3{Y: 1}, vec.V3{Z: 1}

func TestRidingLifts(t *testing.T) {
	for name, velocity := range map[string][2]xyz{
		"up": {{0, 3, 0}}, "down": {{0, -6, 0}}, "slanted": {{1, 1, -7}}, "turning": {{}, {0, 2, 0}}, "screw": {{0, -1, 1}, {0, -1.5, 0}},
	} {
		for _, collider := range []string{"box", "mesh"} {
			w := level(t, "Lift mesh=cube t=0,-0.1,0 s=4,0.2,4"+about(aroundY, 0.4)+strings.Replace(kinematic, "box", collider, 1)+
				"\nWalker t=1,1,0"+walker, "")
			rider, lift := land(w), w.BodyAt("Lift")
			check(t, lift.SetVelocity(velocity[0], velocity[1]))
			got := rider.walk(2, xyz{}, func(f world.Footing) {
				if f.Ground != lift {
					t.Fatalf("%s, %s: it is off its lift", name, collider)
				}
			})
			want := vec.From64(velocity[0]).Scale(2).Add(vec.From64(turned(2*velocity[1][1], xyz{1, standing, 0})))
			near(t, name+" "+collider, got, want.To64(), 0.03)
		}
	}
}

func TestARideEnds(t *testing.T) {
	const belt = "Belt mesh=cube t=0,-0.1,0 s=3,0.2,40" + kinematic + "\nWall mesh=cube t=0,1.2,2.5 s=3,2,1" + box
	for name, c := range map[string]struct {
		leave func(*legs)
		z     float64
	}{
		"at a wall":       {func(l *legs) { l.walk(1, xyz{}, nil) }, 2 - 0.3 - skin},
		"with a jump":     {func(l *legs) { must(l.world.MoveCharacter(l.body, xyz{0, 0.5, 0})) }, 0},
		"with a teleport": {func(l *legs) { check(t, l.body.Teleport(at(0, standing, 0))) }, 0},
	} {
		w := level(t, belt+"\nWalker t=0,1,0"+walker, "")
		rider := land(w)
		check(t, w.BodyAt("Belt").SetVelocity(xyz{0, 0, 3}, xyz{}))
		c.leave(rider)
		w.Step(frame)
		if z := rider.body.Pose().Position[2]; math.Abs(z-c.z) > 0.01 {
			t.Errorf("%s: it ends at %v, not %v", name, z, c.z)
		}
	}
}

func TestDoorsPush(t *testing.T) {
	const gap = 0.05 + skin + 0.3
	for _, speed := range []float64{2, 25} {
		start := turned(0.7, xyz{-1, 1.5, 0})
		w := level(t, floor+fmt.Sprintf("Door mesh=cube t=%v,1.5,%v s=0.1,3,3", start[0], start[2])+about(aroundY, 0.7)+kinematic+
			"\nWalker t=0,1,0"+walker, "")
		pushed := land(w)
		check(t, w.BodyAt("Door").SetVelocity(turned(0.7, xyz{speed}), xyz{}))
		near(t, "the walker", pushed.walk(1, xyz{}, nil), turned(0.7, xyz{speed - 1 + gap, standing, 0}), 0.05)
	}

	w := level(t, floor+`Door t=0,1.5,0 extras={"ks.body": "kinematic", "ks.collider": {"type": "box", "size": [4, 3, 0.1], "center": [2, 0, 0]}}`+
		"\nWalker t=1,1,-1"+walker, "")
	pushed := land(w)
	check(t, w.BodyAt("Door").SetVelocity(xyz{}, xyz{0, 2, 0}))
	if fromDoor := -turned(-2, pushed.walk(1, xyz{}, nil))[2]; math.Abs(fromDoor-gap) > 0.02 {
		t.Errorf("it is %v from the swinging door", fromDoor)
	}

	w = level(t, floor+"Wall mesh=cube t=2,1.5,0 s=0.1,3,4"+box+"\nDoor mesh=cube t=-1,1.5,0 s=0.1,3,3"+
		` extras={"ks.collider": "box", "ks.body": {"type": "kinematic", "linearVelocity": [2, 0, 0]}}`+"\nWalker t=0,1,0"+walker, "")
	if x := land(w).walk(3, xyz{}, nil)[0]; x < 1 || x > 1.95-0.3 {
		t.Errorf("between a door and a wall, it ends at %v", x)
	}
}

func TestALiftPicksOneUp(t *testing.T) {
	w := level(t, floor+"Lift mesh=cube t=0,-1,0 s=3,0.2,3"+kinematic+"\nWalker t=0,1,0"+walker, "")
	rider := land(w)
	check(t, w.BodyAt("Lift").SetVelocity(xyz{0, 3, 0}, xyz{}))
	near(t, "the rider", rider.walk(1, xyz{}, nil), xyz{0, 2.1 + standing, 0}, 0.02)
}

// stairs starts at the origin and goes along X, in a group that is turned by heading.
func stairs(rise float64, extras string) (outline string) {
	outline = "  Step mesh=cube t=0,-0.5,0 s=0.9,1,3" + extras + "\n"
	for i := 1.0; i < 24; i++ {
		outline += fmt.Sprintf("  Step%v mesh=cube t=%v,%v,0 s=0.3,1,3%s\n", i, 0.3*i+0.3, -0.5+rise*i, extras)
	}
	return outline
}

// slope starts at the origin too, and rises by some degrees.
func slope(degrees float64) string {
	return "  Flat mesh=cube t=-1,-0.5,0 s=2,1,3\n  Slope" + about(aroundZ, degrees*math.Pi/180) + "\n    Ground mesh=cube t=10,-0.5,0 s=20,1,3\n"
}

const heading = -1.3

func course(t *testing.T, ground, project string) *legs {
	start := turned(heading, xyz{-0.4, 1, 0})
	outline := "Course" + about(aroundY, heading) + "\n" + ground + fmt.Sprintf("Walker t=%v,1,%v", start[0], start[2]) + walker
	return land(level(t, outline, project))
}

func TestGoingDown(t *testing.T) {
	for name, c := range map[string]struct {
		ground, project string
		speed           float64
		staysOnGround   bool
	}{
		"stairs of boxes":  {stairs(-0.18, box), "", 4, true},
		"stairs of meshes": {stairs(-0.18, ""), "", 6, true},
		"cooked stairs":    {stairs(-0.18, ""), "cook: true", 6, true},
		"slowly":           {stairs(-0.18, box), "", 1, true},
		"a gentle slope":   {slope(-15), "", 6, true},
		"a steep one":      {slope(-42), "", 6, true},
		"too steep":        {slope(-70), "", 4, false},
		"a ledge":          {"  Ledge mesh=cube t=0,-0.5,0 s=2,1,3\n  Yard mesh=cube t=0,-2.5,0 s=16,1,3\n", "", 4, false},
	} {
		stayed := true
		end := course(t, c.ground, c.project).walk(1, turned(heading, xyz{c.speed}), func(f world.Footing) {
			stayed = stayed && f.Ground != nil
		})
		if along := turned(-heading, end)[0] + 0.4; stayed != c.staysOnGround || stayed && math.Abs(along-c.speed) > 0.1 {
			t.Errorf("%s: it went %v m, and stayed on the ground: %v", name, along, stayed)
		}
	}
}

func TestGoingUp(t *testing.T) {
	block := func(height float64) string {
		return fmt.Sprintf("  Flat mesh=cube t=0,-0.5,0 s=20,1,3\n  Block mesh=cube t=5.5,%v,0 s=10,1,3%s\n", height-0.5, box)
	}
	for name, c := range map[string]struct {
		ground, project string
		climbs          bool
	}{
		"stairs of boxes": {stairs(0.18, box), "", true},
		"cooked stairs":   {stairs(0.18, ""), "cook: true", true},
		"a low step":      {block(0.28), "", true},
		"a high step":     {block(0.36), "", false},
		"a steep slope":   {slope(42), "", true},
		"too steep":       {slope(55), "", false},
		"under a lintel":  {block(0) + "  Lintel mesh=cube t=1,2.5,0 s=0.2,1,3\n", "", true},
		"a low lintel":    {block(0) + "  Lintel mesh=cube t=0.7,2,0 s=0.2,1,3\n", "", false},
	} {
		end := turned(-heading, course(t, c.ground, c.project).walk(2, turned(heading, xyz{3}), nil))
		if hasClimbed, wasStopped := end[0] > 2.5, end[0] < 0.4; hasClimbed != c.climbs || wasStopped == c.climbs {
			t.Errorf("%s: it ends at %.2f", name, end)
		}
	}
}

func TestWallsAndFilters(t *testing.T) {
	const project = "groups: [Solid, Ghost]\nfilters: {default: {group: [Solid], collide: [Solid]}, ghost: {group: [Ghost]}}"
	w := level(t, floor+`Curtain mesh=cube t=0,1,2 s=9,2,0.1 extras={"ks.filter": "ghost"}
Side mesh=cube t=1.5,1,0 s=1,2,20
End mesh=cube t=0,1,6.5 s=9,2,1
Walker t=0,1,0`+walker, project)
	near(t, "one that slides into a corner", land(w).walk(3, xyz{3, 0, 3}, nil), xyz{1 - 0.3 - skin, standing, 6 - 0.3 - skin}, 0.01)
}

func TestABoxWalksToo(t *testing.T) {
	w := level(t, floor+"Step mesh=cube t=6,0,0 s=10,0.4,4\n"+
		`Walker mesh=cube t=0,0.6,0 extras={"ks.body": "character", "ks.collider": "box"}`, "")
	near(t, "the box", land(w).walk(1, xyz{3, 0, 0}, nil), xyz{3, 0.7 + skin, 0}, 0.06)
}
