package decompose

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

func between(random *rand.Rand, lo, hi float64) float64 { return lo + random.Float64()*(hi-lo) }

func anyPose(random *rand.Rand) vec.Affine {
	turn := vec.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}
	return vec.TRS(vec.V3{X: between(random, -9, 9), Y: between(random, -9, 9)}, turn.Unit(), vec.One)
}

// hollow is a mesh, a point in its opening, and how far that is from the mesh.
type hollow struct {
	solids.Mesh
	opening vec.V3
	room    float64
}

var hollows = []struct {
	name string
	make func(*rand.Rand) hollow
}{
	{"cup", func(r *rand.Rand) hollow {
		height, wall := between(r, 0.8, 3), between(r, 0.02, 0.2)
		return hollow{solids.Cup(18+r.IntN(20), 1, height, wall), vec.V3{Y: height}, 1 - wall}
	}},
	{"tube", func(r *rand.Rand) hollow {
		length, wall := between(r, 0.3, 6), between(r, 0.02, 0.3)
		return hollow{solids.Tube(18+r.IntN(20), 1, length, wall), vec.V3{Y: length / 2}, 1 - wall}
	}},
	{"frame", func(r *rand.Rand) hollow {
		x, y, half := between(r, 1, 9), between(r, 0.8, 2.2), between(r, 0.1, 0.6)
		wall := []solids.Block{solids.Between(0, 0, 0, 10, 3, between(r, 0.1, 0.5))}
		return hollow{solids.Carve(wall, solids.Between(x-half, y-half, -1, x+half, y+half, 1)), vec.V3{X: x, Y: y}, half}
	}},
	{"room", func(r *rand.Rand) hollow {
		x, z, wall, door := between(r, 4, 12), between(r, 4, 12), between(r, 0.1, 0.4), between(r, 1, 2)
		outer := []solids.Block{solids.Between(-wall, -wall, -wall, x+wall, 3+wall, z+wall)}
		mesh := solids.Carve(outer, solids.Between(0, 0, 0, x, 3, z), solids.Between(door, 0, -1, door+1, 2, 0))
		return hollow{mesh, vec.V3{X: door + 0.5, Y: 1}, 0.5}
	}},
}

// errorOf measures hulls by themselves. The true error is between the two results.
func errorOf(m solids.Mesh, hulls []*hull.Hull) (atLeast, atMost float64) {
	s := solid.New(m.Vertices, m.Triangles)
	for _, h := range hulls {
		reach := s.Reach(solid.HullShape(s.Closed(h)), max(atLeast, 8*s.Noise), math.Inf(1))
		atLeast = max(atLeast, reach.Found-8*s.Noise, h.Error)
		atMost = max(atMost, reach.Bound, h.Error)
	}
	return atLeast, atMost
}

func mustBuild(t *testing.T, m solids.Mesh, opts Options) []*hull.Hull {
	t.Helper()
	hulls, err := Build(m.Vertices, m.Triangles, opts)
	if err != nil {
		t.Fatal(err)
	}
	return hulls
}

// forEachHollow runs a test on a few meshes of each kind.
func forEachHollow(t *testing.T, count int, test func(*testing.T, *rand.Rand, hollow)) {
	for i, kind := range hollows {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for range count {
				test(t, random, kind.make(random))
			}
		})
	}
}

func TestAHigherLimitIsNeverWorseAndIsUsed(t *testing.T) {
	forEachHollow(t, 1, func(t *testing.T, random *rand.Rand, h hollow) {
		const tolerance = 0.002
		mesh, before := h.Moved(anyPose(random)), math.Inf(1)
		for _, limit := range []int{1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17} {
			hulls := mustBuild(t, mesh, Options{Tolerance: tolerance, MaxParts: limit})
			atLeast, atMost := errorOf(mesh, hulls)
			if atLeast > 1.011*before || len(hulls) > limit || len(hulls) < limit && atLeast > tolerance {
				t.Errorf("a limit of %d gives %d parts and an error of %g; a lower one gave %g", limit, len(hulls), atLeast, before)
			}
			before = atMost
		}
	})
}

func TestATighterToleranceIsNeverWorseAndIsMet(t *testing.T) {
	forEachHollow(t, 2, func(t *testing.T, random *rand.Rand, h hollow) {
		mesh, before := h.Moved(anyPose(random)), math.Inf(1)
		for _, tolerance := range []float64{2, 0.6, 0.3, 0.1, 0.05, 0.01} {
			hulls := mustBuild(t, mesh, Options{Tolerance: tolerance})
			atLeast, atMost := errorOf(mesh, hulls)
			if atLeast > 1.011*before || atLeast > tolerance && len(hulls) != 16 {
				t.Errorf("a tolerance of %g gives %d parts and an error of %g; a looser one gave %g", tolerance, len(hulls), atLeast, before)
			}
			before = atMost
		}
	})
}

func TestTurningAMeshChangesLittleAndShutsNothing(t *testing.T) {
	forEachHollow(t, 2, func(t *testing.T, random *rand.Rand, h hollow) {
		least, most := math.Inf(1), 0.0
		for _, pose := range []vec.Affine{vec.Identity, anyPose(random), anyPose(random)} {
			mesh := h.Moved(pose)
			hulls := mustBuild(t, mesh, Options{Tolerance: 0.002})
			if room := outside(hulls, pose.Apply(h.opening)); room < 0.85*h.room {
				t.Errorf("%d parts leave %g of room in an opening of %g", len(hulls), room, h.room)
			}
			_, off := errorOf(mesh, hulls)
			least, most = min(least, off), max(most, off)
		}
		if most > 1.5*least+0.002 {
			t.Errorf("the error is from %g to %g", least, most)
		}
	})
}

func TestWhatIsBuiltComesOutAsAFewBoxes(t *testing.T) {
	var steps []solids.Block
	for i := range 8 {
		steps = append(steps, solids.Between(0, 0, 0.3*float64(i), 2, 0.2*float64(i+1), 2.4))
	}
	wall := []solids.Block{solids.Between(0, 0, 0, 20, 4, 0.2)}
	window := func(x, size float64) solids.Block { return solids.Between(x, 1, -1, x+size, 1+size, 1) }
	random := rand.New(rand.NewPCG(2, 3))
	for _, c := range []struct {
		name   string
		mesh   solids.Mesh
		boxes  int
		volume float64
	}{
		{"a wall with a window far smaller than the tolerance", solids.Carve(wall, window(3, 0.05)), 4, 16 - 0.0005},
		{"a wall with three windows", solids.Carve(wall, window(3, 1), window(9, 1), window(15, 1)), 6, 15.4},
		{"stairs", solids.Carve(steps), 8, 4.32},
		{"a house", solids.House(), 11, 272 - 218.88 - 0.42 - 0.24},
	} {
		for _, pose := range []vec.Affine{vec.Identity, anyPose(random), anyPose(random)} {
			mesh := c.mesh.Moved(pose)
			hulls := mustBuild(t, mesh, Options{})
			volume := 0.0
			for _, h := range hulls {
				volume += h.Volume()
			}
			if off, _ := errorOf(mesh, hulls); off > 0 || len(hulls) > c.boxes || math.Abs(volume/c.volume-1) > 1e-4 {
				t.Errorf("%s: %d parts with a volume of %g and an error of %g", c.name, len(hulls), volume, off)
			}
		}
	}
}

func TestAFloorStaysFlatUnderSomethingRound(t *testing.T) {
	mesh := solids.House().With(solids.Cup(24, 0.6, 1, 0.05), vec.TRS(vec.V3{X: -3, Z: -2}, vec.NoRotation, vec.One))
	for _, limit := range []int{16, 24} {
		hulls := mustBuild(t, mesh, Options{Tolerance: 0.002, MaxParts: limit})
		for x := -1.0; x < 4.7; x += 0.4 {
			for z := -3.7; z < 3.7; z += 0.4 {
				if outside(hulls, vec.V3{X: x, Y: 0.002, Z: z}) < 0 || outside(hulls, vec.V3{X: x, Y: -0.002, Z: z}) > 0 {
					t.Fatalf("with %d parts the floor has moved at %.1f, %.1f", limit, x, z)
				}
			}
		}
	}
}

func TestTheInsideIsFilledAboutOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	for _, mesh := range []solids.Mesh{
		solids.Lathe(14, [][2]float64{{0, 0}, {1, 0.2}, {1.1, 0.9}, {0.6, 1.2}, {0.9, 1.8}, {0.5, 2.2}, {0, 1.9}}...),
		solids.Cup(20, 1, 2, 0.6),
	} {
		mesh = mesh.Moved(anyPose(random))
		hulls := mustBuild(t, mesh, Options{Tolerance: 0.001})
		s := solid.New(mesh.Vertices, mesh.Triangles)
		lo, hi := vec.Bounds(mesh.Vertices)
		inside, covers := 0, 0
		for range 3000 {
			p := vec.V3{X: between(random, lo.X, hi.X), Y: between(random, lo.Y, hi.Y), Z: between(random, lo.Z, hi.Z)}
			if !s.Contains(p) {
				continue
			}
			if outside(hulls, p) > 0.001 {
				t.Fatalf("%v is inside the mesh, and %g outside every hull", p, outside(hulls, p))
			}
			inside++
			for i := range hulls {
				if outside(hulls[i:i+1], p) < 0 {
					covers++
				}
			}
		}
		if overlap := float64(covers)/float64(inside) - 1; overlap > 0.15 {
			t.Errorf("%.0f%% of the inside is filled twice", 100*overlap)
		}
	}
}
