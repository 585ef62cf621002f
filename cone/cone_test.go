package cone_test

import (
	"math"
	"sync"
	"testing"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/testkit/hullcheck"
)

func TestMeshes(t *testing.T) {
	var f cone.Factory
	for axis, apex := range map[cone.Axis][3]float32{cone.X: {1.5, 0, 0}, cone.Y: {0, 1.5, 0}, cone.Z: {0, 0, 1.5}} {
		for _, n := range []int{3, 4, 7, 20} {
			d := cone.Dimensions{Radius: 2, Height: 3, Axis: axis, Sides: n}
			prism := 3 * 2 * float64(n) * math.Sin(2*math.Pi/float64(n))
			check := func(build func(cone.Dimensions) (*cone.Mesh, error), vertices int, volume float64) *cone.Mesh {
				m, err := build(d)
				if err == nil {
					err = hullcheck.Hull(m.Vertices, m.Triangles, nil)
				}
				if err != nil {
					t.Fatalf("%+v: %v", d, err)
				}
				if got := (&hull.Hull{Vertices: m.Vertices, Triangles: m.Triangles}).Volume(); len(m.Vertices) != vertices || math.Abs(got-volume) > 1e-5 {
					t.Errorf("%+v: %d vertices and volume %g, want %d and %g", d, len(m.Vertices), got, vertices, volume)
				}
				return m
			}
			check(f.Cylinder, 2*n, prism)
			if got := check(f.Cone, n+1, prism/3).Vertices[n]; got != apex {
				t.Errorf("%+v: apex at %v, want %v", d, got, apex)
			}
		}
	}
}

func TestEqualDimensionsShareAMesh(t *testing.T) {
	var f cone.Factory
	var meshes [8]*cone.Mesh
	var wg sync.WaitGroup
	for i := range meshes {
		wg.Go(func() { meshes[i], _ = f.Cone(cone.Dimensions{}) })
	}
	wg.Wait()
	want, _ := f.Cone(cone.Dimensions{Radius: 0.5, Height: 1, Sides: 20})
	for _, m := range meshes {
		if m == nil || m != want {
			t.Fatal("the default cone was not shared")
		}
	}
}

func TestBadDimensions(t *testing.T) {
	for _, d := range []cone.Dimensions{{Radius: -1}, {Height: float32(math.NaN())}, {Sides: 2}, {Sides: 1 << 30}, {Axis: 3}} {
		if _, err := new(cone.Factory).Cylinder(d); err == nil {
			t.Errorf("%+v was accepted", d)
		}
	}
}
