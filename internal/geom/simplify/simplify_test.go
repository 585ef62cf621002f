package simplify

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand"
	"reflect"
	"slices"
	"testing"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/meshcheck"
)

// checked simplifies a mesh, and checks the bound and the topology.
func checked(t *testing.T, m *surface.Mesh, opts Options) *surface.Mesh {
	t.Helper()
	before := surface.Mesh{
		Vertices:  slices.Clone(m.Vertices),
		Triangles: slices.Clone(m.Triangles),
		Labels:    slices.Clone(m.Labels),
	}
	out, bound := Mesh(m, opts)
	if !reflect.DeepEqual(&before, m) {
		t.Fatal("the input changed")
	}
	if !(bound <= opts.Tolerance) {
		t.Fatalf("the bound is %g, over the tolerance of %g", bound, opts.Tolerance)
	}
	if precision := max(opts.Tolerance/10, 4e-3); !meshcheck.Within(m, out, bound+1e-12, precision) {
		t.Fatalf("the bound is %g, but the distance is %g", bound, meshcheck.Between(m, out, precision))
	}
	if want, got := topologyOf(m), topologyOf(out); got != want {
		t.Fatalf("the topology is %+v, want %+v", got, want)
	}
	return out
}

type topology struct{ euler, tangledEdges int }

func edgeCounts(m *surface.Mesh) map[[2]uint32]int {
	counts := map[[2]uint32]int{}
	for _, t := range m.Triangles {
		for k, v := range t {
			counts[[2]uint32{min(v, t[(k+1)%3]), max(v, t[(k+1)%3])}]++
		}
	}
	return counts
}

func topologyOf(m *surface.Mesh) (t topology) {
	used := map[uint32]bool{}
	counts := edgeCounts(m)
	for edge, count := range counts {
		used[edge[0]], used[edge[1]] = true, true
		if count > 2 {
			t.tangledEdges++
		}
	}
	t.euler = len(used) - len(counts) + len(m.Triangles)
	return t
}

// lines returns the open borders of the triangles that pass a test, as triangles without area.
func lines(m *surface.Mesh, keep func(label int32) bool) *surface.Mesh {
	part := &surface.Mesh{Vertices: m.Vertices}
	for t, corners := range m.Triangles {
		if keep(m.Labels[t]) {
			part.Triangles = append(part.Triangles, corners)
		}
	}
	out := &surface.Mesh{Vertices: m.Vertices}
	for edge, count := range edgeCounts(part) {
		if count == 1 {
			out.Triangles = append(out.Triangles, [3]uint32{edge[0], edge[1], edge[1]})
		}
	}
	return out
}

func volume(m *surface.Mesh) (sum float64) {
	for t := range m.Triangles {
		c := m.Corners(t)
		sum += c[0].Cross(c[1]).Dot(c[2]) / 6
	}
	return sum
}

func flat(u, v float64) vec.V3 { return vec.V3{X: u, Z: v} }

func TestAwkwardMeshesStayWithinTheBound(t *testing.T) {
	before, after := 0, 0
	for seed := range int64(150) {
		random := rand.New(rand.NewSource(seed))
		m := awkward(random, 2+random.Intn(7))
		opts := Options{Tolerance: 0.005 * math.Pow(40, random.Float64()), Locked: make([]bool, len(m.Vertices))}
		for range random.Intn(5) {
			opts.Locked[m.Triangles[random.Intn(len(m.Triangles))][0]] = true
		}
		out := checked(t, m, opts)
		before, after = before+len(m.Triangles), after+len(out.Triangles)
		for v, isLocked := range opts.Locked {
			if isLocked && !slices.Contains(out.Vertices, m.Vertices[v]) {
				t.Errorf("seed %d: a locked vertex has gone", seed)
			}
		}
		all, painted := func(int32) bool { return true }, func(label int32) bool { return label == 1 }
		if !meshcheck.Within(lines(m, all), lines(out, all), 1e-6, 0.01) {
			t.Errorf("seed %d: an open border has moved", seed)
		}
		if !meshcheck.Within(lines(m, painted), lines(out, painted), opts.Tolerance, 0.01) {
			t.Errorf("seed %d: a border between labels has moved too far", seed)
		}
	}
	if after > before/2 {
		t.Errorf("%d triangles of %d are left", after, before)
	}
}

// These are dense enough to be thinned first.
func TestDenseAwkwardMeshesStayWithinTheBound(t *testing.T) {
	for seed := range int64(12) {
		random := rand.New(rand.NewSource(seed))
		m := awkward(random, 23)
		if out := checked(t, m, Options{Tolerance: 0.03}); len(out.Triangles) > len(m.Triangles)/2 {
			t.Errorf("seed %d: %d triangles of %d are left", seed, len(out.Triangles), len(m.Triangles))
		}
	}
}

func TestFlatRegionsMergeAtAnyAngle(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 4 {
		turn, shift := randomTurn(random), randomPoint(random).Scale(5)
		box := new(builder).cube(5, func(p vec.V3) vec.V3 { return turn.Rotate(p).Add(shift) })
		if out := checked(t, &box.Mesh, Options{Tolerance: 1e-5}); len(out.Triangles) != 12 {
			t.Errorf("a box has %d triangles", len(out.Triangles))
		}
		sheet := new(builder).patch(12, func(u, v float64) vec.V3 { return turn.Rotate(flat(u, v)).Add(shift) })
		if out := checked(t, &sheet.Mesh, Options{Tolerance: 1e-5}); len(out.Triangles) != 2 {
			t.Errorf("a square has %d triangles", len(out.Triangles))
		}
	}
}

func TestLockedBorderKeepsItsEdges(t *testing.T) {
	m := &new(builder).patch(10, flat).Mesh
	locked := make([]bool, len(m.Vertices))
	for v, p := range m.Vertices {
		locked[v] = p.X == 1
	}
	out := checked(t, m, Options{Tolerance: 0.02, Locked: locked})
	edges := 0
	for _, edge := range lines(out, func(int32) bool { return true }).Triangles {
		if out.Vertices[edge[0]].X == 1 && out.Vertices[edge[1]].X == 1 {
			edges++
		}
	}
	if edges != 10 || len(out.Triangles) != 11 {
		t.Errorf("%d locked edges and %d triangles, want 10 and 11", edges, len(out.Triangles))
	}
}

func TestCornersOfALabelStay(t *testing.T) {
	m := &new(builder).patch(40, flat).Mesh
	for i := range m.Triangles {
		if c := m.Corners(i); c[0].Add(c[1]).Add(c[2]).Abs().Largest() < 1.5 {
			m.Labels[i] = 1
		}
	}
	out := checked(t, m, Options{Tolerance: 0.1})
	for _, corner := range []vec.V3{flat(0.5, 0.5), flat(0.5, -0.5), flat(-0.5, 0.5), flat(-0.5, -0.5)} {
		if !slices.Contains(out.Vertices, corner) {
			t.Errorf("the corner %v has gone", corner)
		}
	}
	if len(out.Triangles) != 10 {
		t.Errorf("%d triangles, want 10", len(out.Triangles))
	}
}

func TestFloorStaysLevelWhenItsBevelGoes(t *testing.T) {
	// The outer cells of each side are 4 mm wide, and make a rounded bevel.
	const n, core = 10, 0.992
	slab := new(builder).cube(n, func(p vec.V3) vec.V3 {
		inner := p.Scale(1 / 0.6).Min(vec.One).Max(vec.One.Neg())
		return inner.Scale(core).Add(p.Sub(inner.Scale(0.6)).Unit().Scale(1 - core))
	})
	out := checked(t, &slab.Mesh, Options{Tolerance: 0.02})
	level := 0.0
	for i := range out.Triangles {
		if c := out.Corners(i); c[0].Y == 1 && c[1].Y == 1 && c[2].Y == 1 {
			level += c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2
		}
	}
	if level < 4*0.98*0.98 || len(out.Triangles) > 44 {
		t.Errorf("%g of 4 square metres are level, and there are %d triangles", level, len(out.Triangles))
	}
}

// heightsAt returns where a vertical line meets the triangles that face up, and those that face down.
func heightsAt(m *surface.Mesh, x, z float64) (up, down []float64) {
	for t := range m.Triangles {
		c := m.Corners(t)
		var weights [3]float64
		for k := range c {
			weights[k] = c[(k+1)%3].Sub(flat(x, z)).Cross(c[(k+2)%3].Sub(flat(x, z))).Y
		}
		y := (weights[0]*c[0].Y + weights[1]*c[1].Y + weights[2]*c[2].Y) / (weights[0] + weights[1] + weights[2])
		if slices.Min(weights[:]) > 0 {
			up = append(up, y)
		} else if slices.Max(weights[:]) < 0 {
			down = append(down, y)
		}
	}
	return up, down
}

func TestThinWallKeepsItsSidesApart(t *testing.T) {
	for seed := range int64(12) {
		random := rand.New(rand.NewSource(seed))
		wave, half := waves(random, 0.1), 0.001+0.005*random.Float64()
		wall := new(builder).cube(20, func(p vec.V3) vec.V3 {
			// A sum of two curves has flat cells, so the sides do not cross in the source.
			return vec.V3{X: p.X, Y: p.Y*half + wave(flat(p.X, 0)) + wave(flat(0, p.Z)), Z: p.Z}
		})
		out := checked(t, &wall.Mesh, Options{Tolerance: 0.02})
		if len(out.Triangles) > len(wall.Triangles)/2 {
			t.Errorf("seed %d: %d triangles of %d are left", seed, len(out.Triangles), len(wall.Triangles))
		}
		for range 500 {
			p := randomPoint(random).Scale(0.95)
			if up, down := heightsAt(out, p.X, p.Z); len(up) != 1 || len(down) != 1 || up[0] <= down[0] {
				t.Fatalf("seed %d: at %v the top is at %v and the bottom at %v", seed, p, up, down)
			}
		}
	}
}

// crosses reports whether an edge passes through a triangle that it has no vertex of, by trying every pair.
func crosses(m *surface.Mesh) bool {
	const slack = 1e-5
	for edge := range edgeCounts(m) {
		p, q := m.Vertices[edge[0]], m.Vertices[edge[1]]
		for t, corners := range m.Triangles {
			c := m.Corners(t)
			normal := c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Unit()
			atP, atQ := p.Sub(c[0]).Dot(normal), q.Sub(c[0]).Dot(normal)
			if min(atP, atQ) > -slack || max(atP, atQ) < slack || has(&corners, edge[0]) || has(&corners, edge[1]) {
				continue
			}
			hit := p.Add(q.Sub(p).Scale(atP / (atP - atQ)))
			isInside := func(k int) bool { return c[(k+1)%3].Sub(c[k]).Unit().Cross(hit.Sub(c[k])).Dot(normal) > slack }
			if isInside(0) && isInside(1) && isInside(2) {
				return true
			}
		}
	}
	return false
}

func TestNestedShellsDoNotCross(t *testing.T) {
	for seed := range int64(12) {
		random := rand.New(rand.NewSource(seed))
		wave, gap := waves(random, 0.2), 0.003+0.03*random.Float64()
		var b builder
		for _, scale := range []float64{1, 1 + gap} {
			b.cube(6, func(p vec.V3) vec.V3 { return p.Unit().Scale((1 + wave(p)) * scale / 2) })
		}
		if seed%2 == 0 { // the inner one faces inwards, as in a hollow ball
			for i := range b.Triangles[:len(b.Triangles)/2] {
				slices.Reverse(b.Triangles[i][:])
			}
		}
		if crosses(checked(t, &b.Mesh, Options{Tolerance: 0.03})) {
			t.Errorf("seed %d: the shells cross", seed)
		}
	}
}

func TestPartSmallerThanTheToleranceKeepsItsBulk(t *testing.T) {
	pebble := &new(builder).cube(6, func(p vec.V3) vec.V3 { return p.Unit().Scale(0.004) }).Mesh
	out := checked(t, pebble, Options{Tolerance: 0.02})
	if share := volume(out) / volume(pebble); share < 0.25 {
		t.Errorf("%g of the volume is left", share)
	}
}

func TestDenseRockIsSmallAndTheSameForAnyWorkers(t *testing.T) {
	m := denseRock(280)
	out, bound := Mesh(m, Options{Tolerance: 0.02})
	if size := 12 * (len(out.Vertices) + len(out.Triangles)); size > 75_000 || bound > 0.02 {
		t.Errorf("%d bytes within %g m", size, bound)
	}
	again, boundAgain := Mesh(m, Options{Tolerance: 0.02, Workers: parallel.New(4)})
	if !reflect.DeepEqual(out, again) || bound != boundAgain {
		t.Error("four workers give another result")
	}
}

func TestNoNeedlesAreMade(t *testing.T) {
	strip := new(builder).patch(60, func(u, v float64) vec.V3 { return flat(20*u, v+u*u/2) })
	for _, m := range []*surface.Mesh{&strip.Mesh, denseRock(24)} {
		out := checked(t, m, Options{Tolerance: 0.05})
		for i := range out.Triangles {
			c := out.Corners(i)
			longest := max(c[1].Sub(c[0]).Len(), c[2].Sub(c[1]).Len(), c[0].Sub(c[2]).Len())
			if height := c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / longest; height < longest/101 {
				t.Fatalf("a triangle is %g long and %g high", longest, height)
			}
		}
	}
}

// The hills are made of whole numbers, so that the input is the same on every CPU.
func TestOutputIsPinned(t *testing.T) {
	hills := new(builder).patch(64, func(u, v float64) vec.V3 {
		i, j := int(32*u), int(32*v)
		return vec.V3{X: u, Y: float64(i*i*j-20*j*j+(i*j)%7*64) / (1 << 16), Z: v}
	})
	out := checked(t, &hills.Mesh, Options{Tolerance: 0.01})
	const want = "4 e0933fc96057a5f4"
	if got := fmt.Sprintf("%d %.8x", Version, sha256.Sum256(fmt.Append(nil, *out))); got != want {
		t.Errorf("got %q, want %q; if the method has changed, raise Version", got, want)
	}
}

func TestOddInput(t *testing.T) {
	sheet := &new(builder).patch(4, flat).Mesh
	for _, tolerance := range []float64{0, -1, math.NaN()} {
		if out, bound := Mesh(sheet, Options{Tolerance: tolerance}); !reflect.DeepEqual(out, sheet) || bound != 0 {
			t.Errorf("a tolerance of %g changes the mesh", tolerance)
		}
	}
	if out, _ := Mesh(sheet, Options{Tolerance: math.Inf(1), Locked: []bool{true}}); len(out.Triangles) != 2 {
		t.Errorf("no limit leaves %d triangles", len(out.Triangles))
	}
	if out, _ := Mesh(&surface.Mesh{}, Options{Tolerance: 1}); len(out.Triangles) != 0 {
		t.Error("an empty mesh has grown")
	}
	for _, scale := range []float64{0, 1e-200, 1e-30, 1e30, 1e200} {
		m := denseRock(24)
		for v := range m.Vertices {
			m.Vertices[v] = m.Vertices[v].Scale(scale)
		}
		for _, tolerance := range []float64{1e-300, 0.02, 1e300} {
			if out, bound := Mesh(m, Options{Tolerance: tolerance}); len(out.Triangles) < 4 || !(bound <= tolerance) {
				t.Errorf("at a scale of %g, %d triangles are within %g", scale, len(out.Triangles), bound)
			}
		}
	}
	// Triangles at random among few points on a coarse grid repeat corners, have no area, and tangle.
	for seed := range int64(300) {
		random := rand.New(rand.NewSource(seed))
		m := &new(builder).patch(1+random.Intn(4), flat).Mesh
		for range random.Intn(6) {
			corner := func() uint32 { return uint32(random.Intn(len(m.Vertices))) }
			m.Triangles, m.Labels = append(m.Triangles, [3]uint32{corner(), corner(), corner()}), append(m.Labels, 0)
		}
		checked(t, m, Options{Tolerance: 0.3})
	}
}
