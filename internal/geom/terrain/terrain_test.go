package terrain

import (
	"errors"
	"math"
	"math/rand"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/meshcheck"
)

// land describes a grid. Each function may be nil.
type land struct {
	width, depth int
	place        func(i, j int) vec.V3
	isHole       func(i, j int) bool
	isFlipped    func(i, j int) bool
}

func hills(i, j int) vec.V3 {
	x, z := float64(i)/2, float64(j)/2
	return vec.V3{X: x, Y: 3*math.Sin(x/5)*math.Cos(z/7) + 0.3*math.Sin(x*z), Z: z}
}

func (l land) mesh() *surface.Mesh {
	m := &surface.Mesh{}
	if l.place == nil {
		l.place = hills
	}
	for j := range l.depth + 1 {
		for i := range l.width + 1 {
			m.Vertices = append(m.Vertices, l.place(i, j))
			a, row := uint32(len(m.Vertices)-1), uint32(l.width+1)
			switch {
			case i == l.width || j == l.depth || l.isHole != nil && l.isHole(i, j):
			case l.isFlipped != nil && l.isFlipped(i, j):
				m.Triangles = append(m.Triangles, [3]uint32{a, a + row, a + 1}, [3]uint32{a + 1, a + row, a + row + 1})
			default:
				m.Triangles = append(m.Triangles, [3]uint32{a, a + row, a + row + 1}, [3]uint32{a, a + row + 1, a + 1})
			}
		}
	}
	m.Labels = make([]int32, len(m.Triangles))
	return m
}

func join(meshes ...*surface.Mesh) *surface.Mesh {
	all := &surface.Mesh{}
	for _, m := range meshes {
		if m == nil {
			continue
		}
		n := uint32(len(all.Vertices))
		for _, t := range m.Triangles {
			all.Triangles = append(all.Triangles, [3]uint32{t[0] + n, t[1] + n, t[2] + n})
		}
		all.Vertices, all.Labels = append(all.Vertices, m.Vertices...), append(all.Labels, m.Labels...)
	}
	return all
}

func (t *Terrain) mesh() *surface.Mesh {
	parts := []*surface.Mesh{t.Rest}
	for i := range t.Fields {
		parts = append(parts, t.Fields[i].Mesh())
	}
	return join(parts...)
}

func shuffle(m *surface.Mesh, random *rand.Rand) {
	order := random.Perm(len(m.Vertices))
	for v, p := range slices.Clone(m.Vertices) {
		m.Vertices[order[v]] = p
	}
	for n, t := range m.Triangles {
		k := random.Intn(3)
		m.Triangles[n] = [3]uint32{uint32(order[t[k]]), uint32(order[t[(k+1)%3]]), uint32(order[t[(k+2)%3]])}
	}
	random.Shuffle(len(m.Triangles), func(a, b int) {
		m.Triangles[a], m.Triangles[b] = m.Triangles[b], m.Triangles[a]
		m.Labels[a], m.Labels[b] = m.Labels[b], m.Labels[a]
	})
}

func quantized(p vec.V3, step float64) vec.V3 {
	return vec.V3{X: math.Round(p.X / step), Y: math.Round(p.Y / step), Z: math.Round(p.Z / step)}.Scale(step)
}

// checked finds a terrain, and checks its bound and what all fields share.
func checked(t *testing.T, m *surface.Mesh, opts Options) *Terrain {
	t.Helper()
	found, err := Find(m, opts)
	if err != nil {
		t.Fatal(err)
	}
	if found.Error > opts.Tolerance || !meshcheck.Within(m, found.mesh(), found.Error, opts.Tolerance/4) {
		t.Fatalf("the error is given as %g, and is %g", found.Error, meshcheck.Between(m, found.mesh(), 1e-3))
	}
	first := found.Fields[0]
	for _, f := range found.Fields {
		if f.Size.Y != first.Size.Y || f.Center.Y != first.Center.Y || !(f.Size.Y > 0) {
			t.Fatalf("the height ranges are %g at %g and %g at %g", f.Size.Y, f.Center.Y, first.Size.Y, first.Center.Y)
		}
		if f.Center != f.Center.Rounded() || f.Size != f.Size.Rounded() || f.Rotation != vec.QuatFrom32(f.Rotation.To32()) {
			t.Fatal("a field is not exact as float32")
		}
	}
	return found
}

// openEdges counts the edges with one triangle, once points that are within 0.1 mm are one.
func openEdges(m *surface.Mesh) int {
	var points []vec.V3
	numbers := make([]int, len(m.Vertices))
	for v, p := range m.Vertices {
		if numbers[v] = slices.IndexFunc(points, func(q vec.V3) bool { return p.Sub(q).Len() < 1e-4 }); numbers[v] < 0 {
			numbers[v], points = len(points), append(points, p)
		}
	}
	open := map[[2]int]bool{}
	for _, t := range m.Triangles {
		for k := range t {
			a, b := numbers[t[k]], numbers[t[(k+1)%3]]
			if open[[2]int{b, a}] {
				delete(open, [2]int{b, a})
			} else {
				open[[2]int{a, b}] = true
			}
		}
	}
	return len(open)
}

func TestAnyGridIsOneField(t *testing.T) {
	for seed := range int64(60) {
		random := rand.New(rand.NewSource(seed))
		turn := vec.Quat{Y: random.NormFloat64(), W: random.NormFloat64()}.Unit()
		scale := vec.V3{X: 0.6 + 3*random.Float64(), Y: 1, Z: 0.6 + 3*random.Float64()}
		shift := vec.V3{X: random.NormFloat64(), Y: random.Float64(), Z: random.NormFloat64()}.Scale(3000)
		isFlipped, isQuantized := random.Intn(2) == 0, random.Intn(2) == 0
		l := land{width: 1 + random.Intn(30), depth: 1 + random.Intn(30)}
		l.isFlipped = func(int, int) bool { return isFlipped }
		l.place = func(i, j int) vec.V3 {
			p := turn.Rotate(hills(i, j).Mul(scale))
			if isQuantized {
				p = quantized(p, 256.0/(1<<14))
			}
			return p.Add(shift).Rounded()
		}
		m := l.mesh()
		shuffle(m, random)
		found := checked(t, m, Options{Tolerance: 0.02, LeastCells: 1})
		if len(found.Fields) != 1 || found.Rest != nil {
			t.Errorf("seed %d: %d fields, and triangles are left: %v", seed, len(found.Fields), found.Rest != nil)
		}
		if !isQuantized && found.Error > 0.002 {
			t.Errorf("seed %d: an exact grid is %g m off", seed, found.Error)
		}
	}
}

func TestLongQuantizedGridDoesNotDrift(t *testing.T) {
	turn := vec.Quat{Y: 0.3, W: 1}.Unit()
	place := func(i, j int) vec.V3 { return quantized(turn.Rotate(hills(i, j).Scale(0.5)), 256.0/(1<<14)) }
	found := checked(t, land{width: 1000, depth: 8, place: place}.mesh(), Options{Tolerance: 0.02})
	if len(found.Fields) != 1 || found.Rest != nil {
		t.Errorf("%d fields, and triangles are left: %v", len(found.Fields), found.Rest != nil)
	}
}

func TestFieldKeepsAxesAndLabels(t *testing.T) {
	m := land{width: 5, depth: 3}.mesh()
	for n := range m.Labels {
		m.Labels[n] = int32(n)
	}
	f := checked(t, m, Options{Tolerance: 0.001, LeastCells: 1}).Fields[0]
	if f.Rotation != vec.NoRotation || f.Columns != 6 || f.Rows != 4 || f.Size.X != 2.5 || f.Center.Z != 0.75 {
		t.Errorf("the field is %+v", f)
	}
	if !slices.Equal(f.Labels, m.Labels) || !slices.Equal(f.Mesh().Triangles, m.Triangles) {
		t.Errorf("the labels are %v, and the triangles %v", f.Labels, f.Mesh().Triangles)
	}
}

func TestFlatGroundStaysAtItsHeight(t *testing.T) {
	m := land{width: 16, depth: 16, place: func(i, j int) vec.V3 { return fromAbove(hills(i, j)) }}.mesh()
	for _, p := range checked(t, m, Options{Tolerance: 0.02}).mesh().Vertices {
		if p.Y != 0 {
			t.Fatalf("the ground is at %g", p.Y)
		}
	}
}

func TestWhatIsNoFieldStaysWithNoCrack(t *testing.T) {
	for seed := range int64(20) {
		random := rand.New(rand.NewSource(seed))
		turn := vec.Quat{Y: random.NormFloat64(), W: 1}.Unit()
		holeI, holeJ, flipI := random.Intn(30), random.Intn(30), random.Intn(32)
		m := land{
			width: 32, depth: 32,
			place:     func(i, j int) vec.V3 { return quantized(turn.Rotate(hills(i, j)), 0.005) },
			isHole:    func(i, j int) bool { return i >= holeI && i < holeI+3 && j >= holeJ && j < holeJ+2 },
			isFlipped: func(i, j int) bool { return i == flipI && j%16 == 0 },
		}.mesh()
		overhang := random.Intn(len(m.Vertices))
		m.Vertices[overhang] = m.Vertices[overhang].Add(vec.V3{X: 0.9, Y: 1})
		for i := range uint32(32) { // a skirt
			m.Vertices = append(m.Vertices, m.Vertices[i].Sub(vec.V3{Y: 2}))
			m.Triangles = append(m.Triangles, [3]uint32{i, i + 1, uint32(len(m.Vertices) - 1)})
			m.Labels = append(m.Labels, 1)
		}
		bridge := land{width: 4, depth: 2}
		bridge.place = func(i, j int) vec.V3 { return turn.Rotate(hills(i+9, j+9)).Add(vec.V3{Y: 5}) }
		m = join(m, bridge.mesh())
		shuffle(m, random)

		found := checked(t, m, Options{Tolerance: 0.02, LeastCells: 32})
		if len(found.Fields) > 10 || len(found.Rest.Triangles) > len(m.Triangles)/4 {
			t.Errorf("seed %d: %d fields and %d triangles", seed, len(found.Fields), len(found.Rest.Triangles))
		}
		if want, got := openEdges(m), openEdges(found.mesh()); got != want {
			t.Errorf("seed %d: %d open edges, want %d", seed, got, want)
		}
		samples := (&Terrain{Fields: found.Fields}).mesh().Vertices
		for _, p := range found.Rest.Vertices {
			isNear := slices.ContainsFunc(samples, func(q vec.V3) bool { return p.Sub(q).Len() < 0.02 })
			if isNear && !slices.Contains(samples, p) {
				t.Fatalf("seed %d: %v is beside a sample", seed, p)
			}
		}
	}
}

func TestOneHoleTakesFourFields(t *testing.T) {
	m := land{width: 48, depth: 48, isHole: func(i, j int) bool { return i/4 == 5 && j/4 == 6 }}.mesh()
	if found := checked(t, m, Options{Tolerance: 0.02, LeastCells: 16}); len(found.Fields) != 4 || found.Rest != nil {
		t.Errorf("%d fields, and triangles are left: %v", len(found.Fields), found.Rest != nil)
	}
}

func TestPrimitivesThatWereRoundedApartAreOneField(t *testing.T) {
	part := func(start int, step float64) *surface.Mesh {
		return land{width: 12, depth: 20, place: func(i, j int) vec.V3 { return quantized(hills(start+i, j), step) }}.mesh()
	}
	m := join(part(0, 0.007), part(12, 0.009))
	// A riser across the crack has nothing left to close.
	m.Triangles, m.Labels = append(m.Triangles, [3]uint32{12, 13 * 21, 25}), append(m.Labels, 0)
	if found := checked(t, m, Options{Tolerance: 0.02}); len(found.Fields) != 1 || found.Rest != nil {
		t.Errorf("%d fields, and triangles are left: %v", len(found.Fields), found.Rest != nil)
	}
}

func TestErrorsSayWhy(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	shaken := func(by float64) func(i, j int) vec.V3 {
		return func(i, j int) vec.V3 {
			return hills(i, j).Add(vec.V3{X: random.Float64(), Z: random.Float64()}.Scale(by))
		}
	}
	for want, l := range map[string]land{
		"not a regular grid":   {place: func(i, j int) vec.V3 { return hills(i, j).Add(vec.V3{X: float64(j) / 4}) }},
		"grid with 256 cells":  {isHole: func(i, j int) bool { return i%8 == 0 && j%2 == 0 || j%8 == 0 }},
		"not evenly spaced":    {place: shaken(0.06)},
		"the same diagonal":    {isFlipped: func(i, j int) bool { return (i+j)%2 == 0 }},
		"too much for 16 bits": {place: func(i, j int) vec.V3 { return hills(i, j).Mul(vec.V3{X: 1, Y: 2000, Z: 1}) }},
		"far from the origin":  {place: func(i, j int) vec.V3 { return hills(i, j).Add(vec.V3{X: 1e6}) }},
	} {
		l.width, l.depth = 24, 24
		_, err := Find(l.mesh(), Options{Tolerance: 0.02})
		isNoGrid := strings.Contains(want, "grid")
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrNoGrid) != isNoGrid {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScatteredCellsTakeLittleMemory(t *testing.T) {
	var parts []*surface.Mesh
	for n := range 2000 {
		place := func(i, j int) vec.V3 { return hills(i+15*n, j+15*n) }
		parts = append(parts, land{width: 1, depth: 1, place: place}.mesh())
	}
	m := join(parts...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	found, err := Find(m, Options{Tolerance: 0.05, LeastCells: 1})
	runtime.ReadMemStats(&after)
	if err != nil || len(found.Fields) != mostFields || len(found.Rest.Triangles) != 2*(2000-mostFields) {
		t.Fatalf("the cells were not all kept: %v", err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 {
		t.Errorf("%d bytes for 4,000 triangles", used)
	}
}

func TestAnyTrianglesGiveABoundOrAnError(t *testing.T) {
	for seed := range int64(400) {
		random := rand.New(rand.NewSource(seed))
		scale := []float64{1, 1, 1, 1e-200, 1e200, 0}[random.Intn(6)]
		m := land{width: 3, depth: 3, place: func(i, j int) vec.V3 { return hills(i, j).Scale(scale) }}.mesh()
		for range random.Intn(30) {
			m.Triangles[random.Intn(len(m.Triangles))][random.Intn(3)] = uint32(random.Intn(len(m.Vertices)))
		}
		opts := Options{Tolerance: 0.05, LeastCells: 1}
		if _, err := Find(m, opts); err == nil {
			checked(t, m, opts)
		}
	}
}
