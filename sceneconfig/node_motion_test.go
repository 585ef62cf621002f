package sceneconfig

import (
	"math"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ksbuild/internal/geom/vec"
)

type rigMaker struct{ *rand.Rand }

func (m rigMaker) number() float32 { return float32(2*m.Float64() - 1) }

func (m rigMaker) point() [3]float32 { return [3]float32{m.number(), m.number(), m.number()} }

func (m rigMaker) rotation() [4]float32 {
	return vec.QuatFrom32([4]float32{m.number(), m.number(), m.number(), m.number()}).Unit().To32()
}

// track has keys at tenths of a second, where a float32 and a float64 fall on different sides.
func (m rigMaker) track(pivot Index, property TrackProperty) Track {
	t := Track{Pivot: pivot, Property: property, Interpolation: []Interpolation{Step, Linear, Cubic}[m.Intn(3)]}
	for tenths := m.Intn(4); tenths <= 20; tenths += 1 + m.Intn(20) {
		t.Times = append(t.Times, float32(tenths)/10)
	}
	for len(t.Values) < len(t.Times)*t.numbersPerKey() {
		point, rotation := m.point(), m.rotation()
		switch {
		case property == PositionTrack:
			t.Values = append(t.Values, point[:]...)
		case len(t.Values) > 0 && m.Intn(4) == 0:
			t.Values = append(t.Values, t.Values[len(t.Values)-4:]...)
		case len(t.Values) > 0 && m.Intn(2) == 0: // a near one, which Go has a shorter way for
			last := vec.QuatFrom32([4]float32(t.Values[len(t.Values)-4:]))
			near := last.Add(vec.QuatFrom32(rotation).Scale(0.25 * m.Float64())).Unit().To32()
			t.Values = append(t.Values, near[:]...)
		default:
			t.Values = append(t.Values, rotation[:]...)
		}
	}
	return t
}

func (m rigMaker) rig() Rig {
	rig := Rig{Clips: []Clip{{Name: "A", Duration: 2}, {Name: "B", Duration: 2.1}}}
	for i := range Index(6) {
		parent := Index(m.Intn(int(i)+1) - 1)
		rig.Pivots = append(rig.Pivots, Pivot{Parent: parent, Position: m.point(), Rotation: m.rotation()})
		rig.Hitboxes = append(rig.Hitboxes,
			Hitbox{Bone: i, Type: Sphere, Radius: 1, Position: m.point(), Rotation: m.rotation()})
		for k := range rig.Clips {
			for _, property := range []TrackProperty{PositionTrack, RotationTrack} {
				if i == 0 || m.Intn(3) > 0 {
					rig.Clips[k].Tracks = append(rig.Clips[k].Tracks, m.track(i, property))
				}
			}
		}
	}
	return rig
}

// curve may repeat a point.
func (m rigMaker) curve() Curve {
	c := Curve{Points: [][3]float32{m.point()}, Closed: m.Intn(2) == 0}
	for i := range 1 + m.Intn(6) {
		c.Points = append(c.Points, m.point())
		if m.Intn(5) == 0 {
			c.Points[i+1] = c.Points[i]
		}
	}
	return c
}

// scene returns the text of one in which each entity has a skeleton and a curve.
func (m rigMaker) scene() string {
	type object = map[string]any
	var entities []object
	var skeletons []Rig
	for i := range 40 {
		skeletons = append(skeletons, m.rig())
		entities = append(entities, object{"id": i + 1, "position": m.point(), "skeleton": i, "curve": m.curve()})
		if i%2 == 1 {
			entities[i]["rotation"] = m.rotation()
		}
	}
	one := []object{{}}
	return jsonText(object{
		"format": "ksbuild.scene", "version": 1, "rooms": one, "filters": one, "materials": one,
		"entities": entities, "skeletons": skeletons,
	})
}

// motionOf returns the numbers that runtime/js/test/poses.js prints for an entity.
func motionOf(e *Entity, rig *Rig, times, distances []float64) (numbers []float64) {
	poser := NewPoser(rig)
	for _, loops := range []bool{false, true} {
		for i := range rig.Clips {
			for _, seconds := range times {
				if loops {
					seconds = rig.Clips[i].Loop(seconds)
				}
				poser.Sample(&rig.Clips[i], seconds)
				for _, pose := range poser.Hitboxes(e.Pose()) {
					numbers = append(append(numbers, pose.Position[:]...), pose.Rotation[:]...)
				}
			}
		}
	}
	route := e.Curve.Route(e.Pose())
	numbers = append(numbers, route.Length())
	for _, distance := range distances {
		point, direction := route.At(distance)
		numbers = append(append(numbers, point[:]...), direction[:]...)
	}
	return numbers
}

func TestNodeAgreesOnPosesAndRoutes(t *testing.T) {
	// Go applies the entity's pose first and Node last. That shows where it has a rotation,
	// whose length is 1 only to the rounding of a float32.
	checkPosesAndRoutes(t, node(t, "poses.js"), 1e-8, 2e-6)
}

func TestCSharpAgreesOnPosesAndRoutes(t *testing.T) {
	// Its poses are float32s, in chains of up to eight, and some metres from the origin.
	checkPosesAndRoutes(t, csharp(t, "poses"), 2e-6, 2e-6)
}

// checkPosesAndRoutes takes the tolerance for an entity without a rotation, and for one with.
func checkPosesAndRoutes(t *testing.T, loader *exec.Cmd, unrotated, rotated float64) {
	m := rigMaker{rand.New(rand.NewSource(1))}
	file := filepath.Join(t.TempDir(), "rigs.scene.json")
	if err := os.WriteFile(file, []byte(m.scene()), 0o666); err != nil {
		t.Fatal(err)
	}
	scene, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	times, distances := []float64{-1, 0, 0.1, float64(float32(0.1)), 0.7, 2, 2.1, 1000.3}, []float64{0, -1, 1e6}
	for range 12 {
		times, distances = append(times, 2.5*m.Float64()), append(distances, 10*m.Float64()-2)
	}

	var answers [][]float64
	ask(t, loader, map[string]any{"file": file, "times": times, "distances": distances}, &answers)
	if len(answers) != len(scene.Entities) {
		t.Fatalf("it posed %d entities of %d", len(answers), len(scene.Entities))
	}
	worst := 0.0
	for i := range scene.Entities {
		e := &scene.Entities[i]
		want := motionOf(e, scene.SkeletonOf(e), times, distances)
		if len(answers[i]) != len(want) {
			t.Fatalf("entity %d: it gives %d numbers, and Go %d", e.ID, len(answers[i]), len(want))
		}
		tolerance := unrotated
		if e.Rotation != vec.NoRotation.To32() {
			tolerance = rotated
		}
		for k, got := range answers[i] {
			worst = max(worst, math.Abs(got-want[k]))
			if !(math.Abs(got-want[k]) <= tolerance) {
				t.Fatalf("entity %d, number %d: it gives %v, and Go %v", e.ID, k, got, want[k])
			}
		}
	}
	t.Logf("the greatest difference is %g", worst)
}
