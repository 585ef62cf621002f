package decompose

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

type mesh struct {
	vertices  [][3]float32
	triangles [][3]uint32
}

// lathe turns a profile of radius and height about Y. Its vertices are not shared, as in a flat-shaded export.
func lathe(sides int, profile ...[2]float64) (m mesh) {
	for i := range sides {
		for j := range len(profile) - 1 {
			first := uint32(len(m.vertices))
			for _, corner := range [][2]int{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}} {
				sin, cos := vec.Circle(corner[0]%sides, sides)
				p := profile[corner[1]]
				m.vertices = append(m.vertices, vec.V3{X: sin * p[0], Y: p[1], Z: cos * p[0]}.To32())
			}
			m.triangles = append(m.triangles, [3]uint32{first, first + 1, first + 2}, [3]uint32{first, first + 2, first + 3})
		}
	}
	return m
}

func torus() mesh {
	var profile [][2]float64
	for i := range 13 {
		sin, cos := vec.Circle(i%12, 12)
		profile = append(profile, [2]float64{1 + 0.3*cos, 0.3 * sin})
	}
	return lathe(24, profile...)
}

func (m mesh) with(other mesh, by vec.Affine) mesh {
	first := uint32(len(m.vertices))
	for _, v := range other.vertices {
		m.vertices = append(m.vertices, by.Apply(vec.From32(v)).To32())
	}
	for _, t := range other.triangles {
		m.triangles = append(m.triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
	return m
}

// outside returns how far a point is beyond the planes of the nearest hull.
func outside(hulls []*hull.Hull, p vec.V3) float64 {
	least := math.Inf(1)
	for _, h := range hulls {
		if h.Triangles == nil {
			h, _ = hull.Build(h.Vertices, hull.Options{Thickness: 1e-4})
		}
		most := math.Inf(-1)
		for _, t := range h.Triangles {
			a, b, c := vec.From32(h.Vertices[t[0]]), vec.From32(h.Vertices[t[1]]), vec.From32(h.Vertices[t[2]])
			most = max(most, b.Sub(a).Cross(c.Sub(a)).Unit().Dot(p.Sub(a)))
		}
		least = min(least, most)
	}
	return least
}

var (
	cup  = lathe(24, [2]float64{0, 0}, [2]float64{1, 0}, [2]float64{1, 2}, [2]float64{0.85, 2}, [2]float64{0.85, 0.2}, [2]float64{0, 0.2})
	ring = lathe(24, [2]float64{0.7, 0}, [2]float64{1, 0}, [2]float64{1, 0.3}, [2]float64{0.7, 0.3}, [2]float64{0.7, 0})
	drum = lathe(12, [2]float64{0, 0}, [2]float64{1, 0}, [2]float64{1, 1}, [2]float64{0, 1})
)

func TestHollowsStayOpenAndSolidsStaySolid(t *testing.T) {
	moved := func(x, y, z float64) vec.Affine { return vec.TRS(vec.V3{X: x, Y: y, Z: z}, vec.NoRotation, vec.One) }
	tilt := vec.TRS(vec.V3{X: 500}, vec.Quat{X: 0.3, Y: 0.1, Z: -0.4, W: 0.8}.Unit(), vec.One)
	for _, c := range []struct {
		name        string
		mesh        mesh
		free, solid []vec.V3
		mostParts   int
	}{
		{"a cup", cup, []vec.V3{{Y: 0.7}, {Y: 1.9}}, []vec.V3{{Y: 0.1}, {X: 0.92, Y: 1}}, 16},
		{"a paper cup", lathe(24, [2]float64{0, 0}, [2]float64{1, 0}, [2]float64{1, 2}), []vec.V3{{Y: 0.6}, {Y: 1.9}}, nil, 16},
		{"an inside-out cup", mesh{}.with(cup, vec.TRS(vec.V3{}, vec.NoRotation, vec.V3{X: -1, Y: 1, Z: 1})), []vec.V3{{Y: 0.7}}, []vec.V3{{Y: 0.1}}, 16},
		{"a ring", ring, []vec.V3{{Y: 0.15}, {X: 0.25, Y: 0.15}}, []vec.V3{{X: 0.85, Y: 0.15}}, 16},
		{"a torus", torus(), []vec.V3{{}, {X: 0.3}, {Z: -0.3}, {X: -0.2, Z: 0.2}}, nil, 16},
		{"a tilted ring, far away", mesh{}.with(ring, tilt), []vec.V3{tilt.Apply(vec.V3{Y: 0.15})}, nil, 16},
		{"a drum", drum, nil, []vec.V3{{Y: 0.5}}, 1},
		{"a drum without a bottom", lathe(12, [2]float64{1, 0}, [2]float64{1, 1}, [2]float64{0, 1}), nil, []vec.V3{{Y: 0.5}}, 1},
		{"drums that cross, and one apart", mesh{}.with(drum, vec.Identity).with(drum, moved(1.2, 0.6, 0)).with(drum, moved(6, 0, 0)), []vec.V3{{X: 3.6, Y: 0.5}}, []vec.V3{{X: 0.6, Y: 0.8}}, 3},
		{"a rim around a hub", mesh{}.with(ring, vec.TRS(vec.V3{}, vec.NoRotation, vec.V3{X: 4, Y: 3, Z: 4})).with(drum, vec.Identity), []vec.V3{{X: 1.8, Y: 0.5}, {Z: -1.8, Y: 0.5}, {X: -1.3, Y: 0.5, Z: 1.3}}, []vec.V3{{Y: 0.5}}, 16},
		{"a flat washer", lathe(16, [2]float64{1, 0}, [2]float64{0.7, 0}), []vec.V3{{}}, nil, 16},
	} {
		t.Run(c.name, func(t *testing.T) {
			hulls, err := Build(c.mesh.vertices, c.mesh.triangles, Options{MaxVertices: 64})
			if err != nil || len(hulls) > c.mostParts {
				t.Fatalf("got %d parts and %v, want at most %d", len(hulls), err, c.mostParts)
			}
			for _, p := range c.free {
				if room := outside(hulls, p); room < 0.3 {
					t.Errorf("only %.3f of room at %v", room, p)
				}
			}
			for _, f := range c.mesh.triangles {
				c.solid = append(c.solid, vec.From32(c.mesh.vertices[f[0]]).Add(vec.From32(c.mesh.vertices[f[1]])).Add(vec.From32(c.mesh.vertices[f[2]])).Scale(1./3))
			}
			for _, p := range c.solid {
				if gap := outside(hulls, p); gap > 0.01 {
					t.Fatalf("%v is %.3f outside every hull", p, gap)
				}
			}
		})
	}
}

func TestTriangleSoupsKeepTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		var m mesh
		for range 3 + random.IntN(40) { // a coarse grid, so that faces coincide, cross and have no area
			m.vertices = append(m.vertices, [3]float32{float32(random.IntN(4)), float32(random.IntN(3)), float32(random.IntN(5))})
		}
		for range 2 + random.IntN(60) {
			n := uint32(len(m.vertices))
			m.triangles = append(m.triangles, [3]uint32{random.Uint32N(n), random.Uint32N(n), random.Uint32N(n)})
		}
		opts := Options{MaxParts: 1 + random.IntN(6), MaxVertices: 12}
		hulls, err := Build(m.vertices, m.triangles, opts)
		if errors.Is(err, ErrEmpty) {
			continue
		}
		if err != nil || len(hulls) == 0 || len(hulls) > opts.MaxParts || slices.ContainsFunc(hulls, func(h *hull.Hull) bool { return len(h.Vertices) > 12 }) {
			t.Fatalf("%+v gave %d hulls and %v", opts, len(hulls), err)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	for name, m := range map[string]mesh{
		"nothing": {}, "a line": {[][3]float32{{}, {1}, {2}}, [][3]uint32{{0, 1, 2}}},
		"a bad index": {[][3]float32{{}}, [][3]uint32{{0, 1, 2}}}, "NaN": {[][3]float32{{}, {1}, {float32(math.NaN()), 1}}, [][3]uint32{{0, 1, 2}}},
	} {
		if _, err := Build(m.vertices, m.triangles, Options{}); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestTheResultDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	sums := map[[32]byte]bool{}
	for _, cores := range []int{1, 7} {
		runtime.GOMAXPROCS(cores)
		hulls, _ := Build(cup.vertices, cup.triangles, Options{MaxParts: 8})
		var text []byte
		for _, h := range hulls {
			text = fmt.Append(text, h.Vertices, h.Triangles)
		}
		sums[sha256.Sum256(text)] = true
	}
	if len(sums) != 1 {
		t.Error("the hulls differ")
	}
}
