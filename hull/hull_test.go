package hull_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/hullcheck"
)

func mustBuild(t *testing.T, points [][3]float32, opts hull.Options) *hull.Hull {
	t.Helper()
	h, err := hull.Build(points, opts)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// mustWrap builds a hull, and checks it and that it ignores the order of the points.
func mustWrap(t *testing.T, points [][3]float32, opts hull.Options) *hull.Hull {
	t.Helper()
	h, inside := mustBuild(t, points, opts), points
	if opts.MaxVertices != 0 || h.Thickened != 0 {
		inside = nil
	}
	if err := hullcheck.Hull(h.Vertices, h.Triangles, inside); err != nil {
		t.Fatalf("%v\n%+v of %v", err, opts, points[:min(len(points), 20)])
	}
	shuffled := slices.Clone(points)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(shuffled), reflect.Swapper(shuffled))
	if other := mustBuild(t, shuffled, opts); !reflect.DeepEqual(h, other) {
		t.Fatalf("shuffling changed the hull from\n%v to\n%v", h, other)
	}
	return h
}

func TestHullsAreClosedConvexAndContainTheirPoints(t *testing.T) {
	for _, cloud := range hullcheck.Clouds {
		t.Run(cloud.Name, func(t *testing.T) {
			for seed := range uint64(60) {
				mustWrap(t, cloud.Points(1+int(seed), seed), hull.Options{})
			}
			mustWrap(t, cloud.Points(400, 0), hull.Options{})
		})
	}
}

func TestLargeInputsAreContained(t *testing.T) {
	points := hullcheck.Cube.Points(30000, 1)
	mustWrap(t, points, hull.Options{})
	for i := range points {
		points[i] = vec.Quat{X: 0.6, W: 0.8}.Rotate(vec.From32(points[i]).Mul(vec.V3{X: 9, Y: 1, Z: 3})).To32()
	}
	mustWrap(t, points, hull.Options{})
}

func TestAnyFloat32IsHandled(t *testing.T) {
	values := []float32{0, 1, -1, 3, 1e-45, -1e-38, 1e-17, 1e30, -1e30, 1 + 1e-7}
	r := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		points := make([][3]float32, 1+r.IntN(12))
		for i := range points {
			points[i] = [3]float32{values[r.IntN(10)], values[r.IntN(10)], values[r.IntN(10)]}
		}
		mustWrap(t, points, hull.Options{})
		mustWrap(t, points, hull.Options{MaxVertices: 4 + r.IntN(4), FlatRatio: 1e-3 * float64(r.IntN(2))})
	}
}

// distance is from p to the hull, by the projections onto its vertices, edges and faces.
func distance(h *hull.Hull, point [3]float32) float64 {
	p, best, outside := vec.From32(point), math.Inf(1), false
	for _, t := range h.Triangles {
		v := [3]vec.V3{vec.From32(h.Vertices[t[0]]), vec.From32(h.Vertices[t[1]]), vec.From32(h.Vertices[t[2]])}
		n, over := v[1].Sub(v[0]).Cross(v[2].Sub(v[0])).Unit(), true
		outside = outside || hullcheck.Side(h.Vertices[t[0]], h.Vertices[t[1]], h.Vertices[t[2]], point) > 0
		for i, a := range v {
			e := v[(i+1)%3].Sub(a)
			over = over && n.Cross(e).Dot(p.Sub(a)) > 0
			best = min(best, p.Sub(a).Sub(e.Unit().Scale(min(e.Len(), max(0, e.Unit().Dot(p.Sub(a)))))).Len())
		}
		if over {
			best = min(best, math.Abs(n.Dot(p.Sub(v[0]))))
		}
	}
	if !outside {
		return 0
	}
	return best
}

func TestVertexLimitReportsItsTrueError(t *testing.T) {
	for _, cloud := range hullcheck.Clouds {
		for _, limit := range []int{4, 7, 16, 128} {
			points := cloud.Points(300, 5)
			h, want := mustWrap(t, points, hull.Options{MaxVertices: limit}), 0.0
			for _, p := range points {
				want = max(want, distance(h, p))
			}
			if len(h.Vertices) > limit || math.Abs(h.Error-want) > 1e-8 {
				t.Errorf("%s, limit %d: %d vertices and error %g, want %g", cloud.Name, limit, len(h.Vertices), h.Error, want)
			}
		}
	}
}

func TestVertexLimitStaysCloseToABall(t *testing.T) {
	if h := mustWrap(t, hullcheck.Sphere.Points(5000, 1), hull.Options{MaxVertices: 128}); h.Error > 0.04 {
		t.Errorf("error %g, want at most 4%% of the radius", h.Error)
	}
}

func disc(n int, turn vec.Quat) (points [][3]float32) {
	for i := range n {
		x, z := vec.Circle(i, n)
		points = append(points, turn.Rotate(vec.V3{X: x, Z: z}).To32())
	}
	return points
}

func TestFlatInputIsThickened(t *testing.T) {
	square := [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 0, 2}, {2, 0, 2}, {1, 0, 1}, {1, 0, 0}}
	slab := [][3]float32{{0, 0, 0}, {80, 0, 0}, {0, 0, 60}, {0, 0.01, 0}, {80, 0.01, 0}, {0, 0.01, 60}}
	for name, c := range map[string]struct {
		points            [][3]float32
		opts              hull.Options
		thickness, volume float64
	}{
		"point":       {[][3]float32{{1, 2, 3}, {1, 2, 3}}, hull.Options{}, 0.01, 1e-6},
		"line":        {[][3]float32{{0, 0, 0}, {1, 2, 2}, {2, 4, 4}}, hull.Options{}, 0.01, 6e-4},
		"square":      {square, hull.Options{Thickness: 0.5}, 0.5, 2},
		"long slab":   {slab, hull.Options{FlatRatio: 1e-3}, 0.1, 240},
		"exact slab":  {slab, hull.Options{}, 0, 24},
		"disc":        {disc(500, vec.NoRotation), hull.Options{MaxVertices: 128}, 0.01, 0.01 * math.Pi},
		"tilted disc": {disc(500, vec.Quat{X: 0.6, W: 0.8}), hull.Options{MaxVertices: 128, FlatRatio: 1e-3}, 0.01, 0.01 * math.Pi},
	} {
		h := mustWrap(t, c.points, c.opts)
		if math.Abs(h.Thickened-c.thickness) > 1e-6 || math.Abs(h.Volume()/c.volume-1) > 0.005 {
			t.Errorf("%s: thickness %g and volume %g, want %g and %g", name, h.Thickened, h.Volume(), c.thickness, c.volume)
		}
		for _, p := range c.points {
			if d := distance(h, p); d > h.Error+1e-6 {
				t.Errorf("%s: %v is %g outside, but the error is %g", name, p, d, h.Error)
			}
		}
	}
	if h := mustBuild(t, square, hull.Options{KeepFlat: true}); len(h.Vertices) != 4 || h.Triangles != nil {
		t.Errorf("KeepFlat gave %v, want four corners", h)
	}
}

func TestPolygons(t *testing.T) {
	count := func(h *hull.Hull) map[int]int {
		sizes := map[int]int{}
		for _, loop := range h.Polygons {
			sizes[len(loop)]++
		}
		return sizes
	}
	drum := append(disc(12, vec.NoRotation), disc(12, vec.NoRotation)...)
	for i := range 12 {
		drum[i][1] = 2
	}
	want := map[int]int{4: 12, 12: 2}
	if got := count(mustWrap(t, drum, hull.Options{Polygons: true})); !reflect.DeepEqual(got, want) {
		t.Errorf("polygon sizes %v, want %v", got, want)
	}
	for i := range drum {
		drum[i] = vec.Quat{X: 1, Y: 2, Z: 3, W: 4}.Unit().Rotate(vec.From32(drum[i])).To32()
	}
	if got := count(mustWrap(t, drum, hull.Options{Polygons: true, MergeDistance: 1e-5})); !reflect.DeepEqual(got, want) {
		t.Errorf("tilted polygon sizes %v, want %v", got, want)
	}
}

func TestLeftHandedIsTheMirrorImage(t *testing.T) {
	points := hullcheck.Cube.Points(50, 1)
	h := mustBuild(t, points, hull.Options{LeftHanded: true, Polygons: true})
	for i := range points {
		points[i][0] *= -1
	}
	if err := hullcheck.Hull(h.Vertices, h.Triangles, points); err != nil {
		t.Error(err)
	}
	for _, loop := range h.Polygons {
		if !slices.Contains(h.Triangles, [3]uint32(loop)) {
			t.Errorf("polygon %v is not wound as a triangle is", loop)
		}
	}
}

func TestBadInput(t *testing.T) {
	if _, err := hull.Build(nil, hull.Options{}); !errors.Is(err, hull.ErrNoPoints) {
		t.Errorf("no points: %v", err)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, n := range []int{9, 20000} {
			for _, at := range []int{0, 4, n - 1} {
				points := hullcheck.Cube.Points(n, 1)
				points[at][at%3] = float32(bad)
				if _, err := hull.Build(points, hull.Options{}); !errors.Is(err, hull.ErrNotFinite) {
					t.Errorf("%g in point %d: %v", bad, at, err)
				}
			}
		}
	}
	for _, opts := range []hull.Options{{MaxVertices: 3}, {Thickness: -1}, {FlatRatio: 1}, {MergeDistance: math.NaN()}} {
		if _, err := hull.Build([][3]float32{{}}, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, cloud := range hullcheck.Clouds {
		for _, n := range []int{100, 1000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", cloud.Name, n), func(b *testing.B) {
				points := cloud.Points(n, 1)
				for b.Loop() {
					if _, err := hull.Build(points, hull.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
