package solid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

func solidOf(m solids.Mesh) *Solid { return New(m.Vertices, m.Triangles) }

func moved(x, y, z float64) vec.Affine {
	return vec.TRS(vec.V3{X: x, Y: y, Z: z}, vec.NoRotation, vec.One)
}

// without returns a mesh without the faces that look in some directions.
func without(m solids.Mesh, directions ...vec.V3) solids.Mesh {
	m.Triangles = slices.DeleteFunc(slices.Clone(m.Triangles), func(t [3]uint32) bool {
		f := NewFace(vec.From32(m.Vertices[t[0]]), vec.From32(m.Vertices[t[1]]), vec.From32(m.Vertices[t[2]]))
		return slices.Contains(directions, f.Normal)
	})
	return m
}

func reversed(m solids.Mesh) solids.Mesh {
	m.Triangles = slices.Clone(m.Triangles)
	for i := range m.Triangles {
		slices.Reverse(m.Triangles[i][:])
	}
	return m
}

func TestWhatIsInside(t *testing.T) {
	block := func(x, y, z float64) solids.Mesh {
		return solids.Carve([]solids.Block{solids.Between(0, 0, 0, x, y, z)})
	}
	lathe := func(profile ...[2]float64) solids.Mesh { return solids.Lathe(24, profile...) }
	mirror := vec.TRS(vec.V3{X: 1}, vec.NoRotation, vec.V3{X: -1, Y: 1, Z: 1})
	middle, down := vec.V3{X: 0.5, Y: 0.5, Z: 0.5}, vec.V3{Y: -1}
	sides := []vec.V3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}}
	cracked, flipped := block(1, 1, 1), block(1, 1, 1)
	for i := range cracked.Vertices {
		cracked.Vertices[i][i%3] += float32(i/4) * 1e-6
	}
	slices.Reverse(flipped.Triangles[0][:])

	for _, c := range []struct {
		name            string
		mesh            solids.Mesh
		inside, outside []vec.V3
	}{
		{"a cube", block(1, 1, 1), []vec.V3{middle}, []vec.V3{{X: 0.5, Y: -1, Z: 0.5}, {Y: -1}, {X: 1, Y: -1, Z: 1}}},
		{"inside out", block(1, 1, 1).Moved(mirror), []vec.V3{middle}, nil},
		{"with hairline cracks", cracked, []vec.V3{middle}, nil},
		{"with a flipped face", flipped, []vec.V3{middle}, nil},
		{"without an underside", without(block(1, 1, 1), down), []vec.V3{middle}, []vec.V3{{X: 0.5, Y: -0.1, Z: 0.5}}},
		{"without a top", without(block(1, 1, 1), vec.V3{Y: 1}), nil, []vec.V3{middle}},
		{"a wall without ends", without(block(4, 3, 0.2), down, vec.V3{X: 1}, vec.V3{X: -1}), []vec.V3{{X: 0.01, Y: 0.01, Z: 0.1}, {X: 2, Y: 1, Z: 0.1}}, nil},
		{"a room that lacks a wall", without(block(1, 1, 1), vec.V3{Z: 1}).Moved(mirror), nil, []vec.V3{middle}},
		{"a flipped cube across another", block(1, 1, 1).With(block(1, 1, 1).Moved(mirror), moved(0.2, 0.2, 0.2)), []vec.V3{middle}, nil},
		{"a closed hollow", block(3, 3, 3).With(block(1, 1, 1).Moved(mirror), moved(1, 1, 1)), []vec.V3{middle}, []vec.V3{middle.Scale(3)}},
		{"a drum with a loose top", lathe([][2]float64{{1, 0}, {1, 1}}...).With(lathe([][2]float64{{1.1, 1}, {0, 1}}...), vec.Identity), []vec.V3{{Y: 0.5}}, nil},
		{"a mug with loose walls", lathe([][2]float64{{0, 0}, {1, 0}, {1, 2}}...).With(lathe([][2]float64{{0.8, 2}, {0.8, 0.2}, {0, 0.2}}...), vec.Identity),
			[]vec.V3{{X: 0.9, Y: 1}}, []vec.V3{{Y: 1}}},
		{"a counter with a basin", lathe([][2]float64{{0, 0}, {2, 0}, {2, 1}, {0.9, 1}}...).With(lathe([][2]float64{{1, 1}, {1, 1.1}, {0.8, 1.1}, {0.8, 0.6}, {0, 0.6}}...), moved(0, 0.001, 0)),
			[]vec.V3{{Y: 0.3}, {X: 1.5, Y: 0.5}}, []vec.V3{{Y: 0.8}}},
		{"with a back face behind every face", block(1, 1, 1).With(reversed(block(1, 1, 1)), vec.Identity), []vec.V3{middle}, nil},
		{"a board without edges", without(block(1, 0.05, 1), sides...), []vec.V3{{X: 0.3, Y: 0.02, Z: 0.6}}, []vec.V3{middle, {X: 0.3, Y: -0.02, Z: 0.6}}},
		{"a floor and a ceiling", reversed(without(block(1, 0.05, 1), sides...)), nil, []vec.V3{{X: 0.3, Y: 0.02, Z: 0.6}}},
		{"two faces far apart", without(block(1, 1, 1), sides...), nil, []vec.V3{middle}},
		{"a shallow pit in a wide floor", lathe([][2]float64{{100, 0}, {0.5, 0}, {0.5, -1}, {0, -1}}...), nil, []vec.V3{{Y: -0.5}}},
	} {
		s := solidOf(c.mesh)
		for i, p := range slices.Concat(c.inside, c.outside) {
			if want := i < len(c.inside); s.Contains(p) != want {
				t.Errorf("%s: %v is inside: %t", c.name, p, !want)
			}
		}
	}
}

func hullOf(s *Solid, m solids.Mesh) Shape {
	h, _ := hull.Build(m.Vertices, hull.Options{KeepFlat: true})
	return HullShape(s.Closed(h))
}

func TestReachOfHullsWhoseErrorIsKnown(t *testing.T) {
	slab := []solids.Block{solids.Between(0, -0.3, 0, 300, 0, 300)}
	apothem := math.Cos(math.Pi / 24)
	for _, c := range []struct {
		name string
		mesh solids.Mesh
		want float64
	}{
		{"a slab", solids.Carve(slab), 0},
		{"a slab without an underside", without(solids.Carve(slab), vec.V3{Y: -1}), 0},
		{"a drain in a wide floor", solids.Carve(slab, solids.Between(39.5, -1, 76.5, 40.5, 1, 77.5)), 0.5},
		{"a long slot", solids.Carve(slab, solids.Between(10, -1, 76, 290, 1, 77)), 0.5},
		{"a house", solids.House(), 1.5},
		{"a cup", solids.Cup(24, 1, 3, 0.1), 0.9 * apothem},
		{"a washer", solids.Lathe(24, [2]float64{1, 0}, [2]float64{0.7, 0}), 0.7 * apothem},
	} {
		for _, pose := range []vec.Affine{vec.Identity, vec.TRS(vec.V3{X: 3}, vec.Quat{X: 0.1, Y: 0.5, Z: -0.1, W: 0.8}.Unit(), vec.One)} {
			mesh := c.mesh.Moved(pose)
			s := solidOf(mesh)
			got := s.Reach(hullOf(s, mesh), 0, math.Inf(1))
			if got.Bound < c.want-s.Noise || got.Bound > 1.01*c.want+2*s.Noise || got.Found > c.want+s.Noise {
				t.Errorf("%s: got %+v, want %g", c.name, got, c.want)
			}
		}
	}
}

// distanceTo tries every face.
func distanceTo(s *Solid, p vec.V3) float64 {
	if s.Contains(p) {
		return 0
	}
	least := math.Inf(1)
	for i := range s.Faces {
		least = min(least, p.Sub(s.Faces[i].Nearest(p)).Len())
	}
	return least
}

func TestNoPointIsBeyondTheBoundAndOneIsNearIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() vec.V3 {
		return vec.V3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}.Scale(2).Sub(vec.One)
	}
	for round := range 40 {
		var mesh solids.Mesh
		for range 1 + random.IntN(4) {
			turn := point()
			part := []solids.Mesh{solids.Cup(9, 1, 1, 0.2), solids.Tube(5, 1, 0.5, 0.3), solids.Lathe(7, [2]float64{0, 0}, [2]float64{1, 1})}[random.IntN(3)]
			mesh = mesh.With(part, vec.TRS(point(), vec.Quat{X: turn.X, Y: turn.Y, Z: turn.Z, W: 0.5}.Unit(), vec.One))
		}
		s := solidOf(mesh)
		shape := hullOf(s, mesh)
		if round%2 == 1 {
			shape = RoundShape(point(), point(), 0.1+random.Float64())
		}
		got := s.Reach(shape, 0, math.Inf(1))
		if at := distanceTo(s, got.At); got.Bound > 1.01*at+2*s.Noise || shape.Beyond(got.At) > s.Noise {
			t.Fatalf("round %d: %+v is not tight; its point is %g outside", round, got, at)
		}
		for range 500 {
			p := shape.Cell.Corners[random.IntN(len(shape.Cell.Corners))]
			for range 2 {
				p = p.Add(shape.Cell.Corners[random.IntN(len(shape.Cell.Corners))].Sub(p).Scale(random.Float64()))
			}
			if p, _ = shape.clamp(p); distanceTo(s, p) > got.Bound+Negligible*s.Noise {
				t.Fatalf("round %d: %v is %g outside, and the bound is %g", round, p, distanceTo(s, p), got.Bound)
			}
		}
	}
}

func TestAHeapOfTrianglesHasNoInsideAndStillABound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var heap solids.Mesh
	for i := range uint32(2000) {
		direction := vec.V3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
		heap.Vertices = append(heap.Vertices, direction.Unit().To32())
		if i >= 2 {
			heap.Triangles = append(heap.Triangles, [3]uint32{i - 2, i - 1, i})
		}
	}
	s := solidOf(heap)
	got := s.Reach(RoundShape(vec.V3{}, vec.V3{}, 1), 0, math.Inf(1))
	if len(s.closed.faces) > 0 || got.Found == 0 || got.Bound < got.Found || got.Bound > 0.5 {
		t.Errorf("%d faces enclose something, and the reach is %+v", len(s.closed.faces), got)
	}
}

func TestReachStopsAtTheLimit(t *testing.T) {
	cup := solids.Cup(24, 1, 3, 0.1)
	s := solidOf(cup)
	if got := s.Reach(hullOf(s, cup), 0, 0.1); !math.IsInf(got.Bound, 1) || got.Found <= 0.1 {
		t.Errorf("%+v", got)
	}
}
