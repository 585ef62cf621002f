package join_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

const tolerance = 0.02

type placed struct {
	mesh *surface.Mesh
	pose vec.Affine
}

func at(mesh *surface.Mesh, x, y, z float64) placed {
	return placed{mesh, vec.Affine{M: vec.Identity.M, T: vec.V3{X: x, Y: y, Z: z}}}
}

// joinAll returns the joined surface of the pieces that have seams, and how many those are.
func joinAll(t *testing.T, level []placed) (*surface.Mesh, int) {
	t.Helper()
	var pieces []join.Piece
	for _, p := range level {
		pieces = append(pieces, join.Piece{Shape: join.NewShape(join.SourceOf(p.mesh), tolerance), Pose: p.pose})
	}
	join.Rank(pieces)
	neighbours, _ := join.Neighbours(pieces)
	var trimmed []join.Trimmed
	for i, p := range pieces {
		if piece, seams := join.Trim(p, pieces, neighbours[i]); seams != nil {
			trimmed = append(trimmed, piece)
		}
	}
	stitched := join.Stitch(trimmed, tolerance)
	for _, moved := range stitched.Moved {
		if moved > tolerance {
			t.Errorf("a piece moved by %g", moved)
		}
	}
	return stitched.Mesh, len(trimmed)
}

func area(m *surface.Mesh) (sum float64) {
	for t := range m.Triangles {
		c := m.Corners(t)
		sum += c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2
	}
	return sum
}

// snags returns the edges that something sliding on top of a floor of 8 by 8 m could catch on.
func snags(m *surface.Mesh) (found []vec.V3) {
	for e, twin := range m.Twins() {
		from, to := m.Ends(surface.Edge(e))
		middle := m.Vertices[from].Add(m.Vertices[to]).Scale(0.5)
		onTop := math.Abs(middle.Y) < tolerance && max(math.Abs(middle.X-4), math.Abs(middle.Z-4)) < 3.9
		if onTop && (twin == surface.NoEdge || m.Normal(e/3).Y < 0.99) {
			found = append(found, middle)
		}
	}
	return found
}

// floors are 8 by 8 m, with their tops at Y = 0.
var floors = map[string]func(add func(mesh *surface.Mesh, x, y, z float64)){
	"tiles":          grid(solids.Box(2, 0.2, 2), 0.2),
	"thin tiles":     grid(solids.Box(2, 0.05, 2), 0.05),
	"blocks":         grid(solids.Box(2, 2, 2), 2),
	"no undersides":  grid(solids.WithoutUnderside(solids.Box(2, 0.2, 2)), 0.2),
	"sheets":         grid(solids.Sheet(2, 2), 0),
	"bevelled tiles": grid(solids.BevelledBox(2, 0.2, 2, 0.006), 0.2),
	"overlapping":    grid(solids.Box(2.3, 0.2, 2.3), 0.2),
	"doubled": func(add func(*surface.Mesh, float64, float64, float64)) {
		grid(solids.Box(2, 0.2, 2), 0.2)(add)
		grid(solids.Box(2, 0.2, 2), 0.2)(add)
	},
	"running bond of two thicknesses": func(add func(*surface.Mesh, float64, float64, float64)) {
		for row := range 4 {
			cuts, thickness := []float64{0, 2, 4, 6, 8}, 0.2
			if row%2 == 1 {
				cuts, thickness = []float64{0, 0.7, 3.9, 5, 8}, 0.45
			}
			for i := range 4 {
				add(solids.Box(cuts[i+1]-cuts[i], thickness, 2), (cuts[i]+cuts[i+1])/2, -thickness/2, float64(2*row+1))
			}
		}
	},
}

func grid(tile *surface.Mesh, thickness float64) func(func(*surface.Mesh, float64, float64, float64)) {
	return func(add func(*surface.Mesh, float64, float64, float64)) {
		for i := range 16 {
			add(tile, float64(i%4*2+1), -thickness/2, float64(i/4*2+1))
		}
	}
}

func TestAFloorHasNoSnagsAtAnyAngleAndALittleOutOfLine(t *testing.T) {
	for name, build := range floors {
		for seed := range uint64(12) {
			random := rand.New(rand.NewPCG(seed, 1))
			jitter := func() float64 { return float64(seed%3) * 0.0015 * (2*random.Float64() - 1) }
			turn := vec.Quat{X: random.Float64(), Y: random.Float64(), Z: random.Float64(), W: random.Float64()}.Unit()
			world := vec.TRS(vec.V3{X: 300, Z: -70}, turn, vec.One)
			var level []placed
			build(func(mesh *surface.Mesh, x, y, z float64) {
				p := at(mesh, x+jitter(), y+jitter(), z+jitter())
				p.pose.M = vec.Quat{X: jitter() / 8, Y: jitter() / 8, W: 1}.Unit().Mat()
				level = append(level, placed{mesh, world.Mul(p.pose)})
			})
			joined, count := joinAll(t, level)
			back, _ := world.Inverse()
			if found := snags(joined.Transformed(back)); found != nil || count != len(level) {
				t.Errorf("%s, seed %d: %d of %d pieces joined, with snags at %.3f", name, seed, count, len(level), found)
			}
		}
	}
}

func TestTilesBecomeOneClosedSlab(t *testing.T) {
	var level []placed
	floors["tiles"](func(mesh *surface.Mesh, x, y, z float64) { level = append(level, at(mesh, x, y, z)) })
	joined, _ := joinAll(t, level)
	if open, want := joined.OpenEdges(), 2*8*8+4*8*0.2; open != nil || math.Abs(area(joined)-want) > 1e-6 {
		t.Errorf("%d open edges and an area of %g, want none and %g", len(open), area(joined), want)
	}
}

func TestMendJoinsTheTilesOfOneMesh(t *testing.T) {
	for name, build := range floors {
		all := &surface.Mesh{}
		build(func(mesh *surface.Mesh, x, y, z float64) { all.Append(mesh.Transformed(at(mesh, x, y, z).pose)) })
		mended, moved := join.Mend(all.Welded().Shells(), tolerance)
		if found := snags(mended); found != nil || moved > tolerance {
			t.Errorf("%s: moved by %g, with snags at %.3f", name, moved, found)
		}
	}
}

func TestWhatHasNoSeamIsLeftAlone(t *testing.T) {
	floor := at(solids.Box(8, 0.2, 8), 0, -0.1, 0)
	for name, other := range map[string]placed{
		"a crate on it":   at(solids.Box(1, 1, 1), 1, 0.5, 1),
		"a post in it":    at(solids.Box(0.2, 3, 0.2), 1, 0.5, 1),
		"a sky around it": at(solids.Box(90, 90, 90), 0, 0, 0),
		"across a gap":    at(solids.Box(8, 0.2, 8), 8+tolerance, -0.1, 0),
	} {
		if _, count := joinAll(t, []placed{floor, other}); count != 0 {
			t.Errorf("%s was joined", name)
		}
	}
}

func TestFacesThatMayBePlayedOnStay(t *testing.T) {
	flip := vec.Affine{M: vec.Quat{X: 1}.Mat()}
	for name, level := range map[string][]placed{
		"the floor of a hut":     {at(solids.Box(4, 0.2, 4), 0, -0.1, 0), at(solids.WithoutUnderside(solids.Box(4, 3, 4)), 0, 1.5, 0)},
		"a sheet in a shut room": {at(solids.Sheet(4, 4), 0, 0, 0), at(solids.Box(4, 3, 4), 0, 1.5, 0)},
		"sheets back to back":    {at(solids.Sheet(4, 4), 0, 0, 0), {solids.Sheet(4, 4), flip}},
	} {
		joined, count := joinAll(t, level)
		up := 0.0
		for i := range joined.Triangles {
			if c := joined.Corners(i); joined.Normal(i).Y > 0.99 && math.Abs(c[0].Y) < tolerance {
				up += c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2
			}
		}
		if got := fmt.Sprintf("%d pieces, %.2f m2", count, up); got != "2 pieces, 16.00 m2" {
			t.Errorf("%s: %s of floor", name, got)
		}
	}
}
