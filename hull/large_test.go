package hull

import (
	"math"
	"reflect"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/hullcheck"
)

// plainHull is Quickhull alone, with no core and no walk.
func plainHull(t *testing.T, points []point) *Hull {
	t.Helper()
	var b builder
	seed, err := b.findSeed(points)
	if err != nil || seed.count < 4 {
		t.Fatal(seed, err)
	}
	b.begin(nil, &seed)
	b.assign(points, &seed.points[0])
	for b.enqueue(); len(b.queue) > 0; {
		b.round()
	}
	return b.extract()
}

func TestShortCutsForLargeInputKeepTheHull(t *testing.T) {
	const n, around = 6000, 1500
	inputs := map[string][]point{}
	for _, cloud := range hullcheck.Clouds {
		inputs[cloud.Name] = cloud.Points(n, 1)
	}
	for i, p := range inputs["sphere"] {
		v := vec.From32(p)
		x, z := vec.Circle(i%around, around)
		for name, q := range map[string]vec.V3{
			"ball":        v.Scale(math.Sqrt(float64(i))),
			"coarse ball": {X: math.Floor(16 * v.X), Y: math.Floor(16 * v.Y), Z: math.Floor(16 * v.Z)},
			"far pair":    v.Add(vec.V3{X: float64(i % 2 * 4000)}),
			"needle":      {X: v.X * 1e20, Y: v.Y, Z: v.Z},
			"cylinder":    {X: x, Y: v.Y, Z: z},
			"rings":       {X: x, Y: float64(i / around), Z: z},
			"thinnest":    {X: x, Y: 1 + float64(i%7/6)/(1<<23), Z: z},
		} {
			inputs[name] = append(inputs[name], q.To32())
		}
	}
	for name, points := range inputs {
		if got, err := Build(points, Options{}); err != nil || !reflect.DeepEqual(got, plainHull(t, points)) {
			t.Errorf("%s: the hulls differ; error %v", name, err)
		}
	}
}

func TestTheCoreHoldsMostOfAFilledCloud(t *testing.T) {
	points, outside := hullcheck.Cube.Points(100_000, 1), 0
	lo, hi := vec.Bounds(points)
	var c core
	c.find(points, &box{lo, hi})
	if c.eachOutside(points, func(run []point) { outside += len(run) }); outside > len(points)/8 {
		t.Errorf("%d points of %d are outside", outside, len(points))
	}
}
