package fracture

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
)

var (
	up    = vec.V3{Y: 1}
	down  = vec.V3{Y: -1}
	left  = vec.V3{X: -1}
	right = vec.V3{X: 1}
	back  = vec.V3{Z: -1}
)

// quad adds a flat face, with vertices of its own. A UV is the position's X and Y.
func quad(m *Mesh, corners ...vec.V3) *Mesh {
	n, normal := uint32(len(m.Vertices)), corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Unit()
	for _, corner := range corners {
		v := corner.To32()
		m.Vertices = append(m.Vertices, v)
		m.Normals = append(m.Normals, normal.To32())
		m.UVs = append(m.UVs, [2]float32(v[:2]))
	}
	m.Triangles = append(m.Triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	return m
}

// board adds a box, without the sides that face in some directions.
func board(m *Mesh, lo, size vec.V3, missing ...vec.V3) *Mesh {
	edges := []vec.V3{{X: size.X}, {Y: size.Y}, {Z: size.Z}}
	for axis, across := range edges {
		u, v := edges[(axis+1)%3], edges[(axis+2)%3]
		if !slices.Contains(missing, across.Unit().Neg()) {
			quad(m, lo, lo.Add(v), lo.Add(u).Add(v), lo.Add(u))
		}
		if far := lo.Add(across); !slices.Contains(missing, across.Unit()) {
			quad(m, far, far.Add(u), far.Add(u).Add(v), far.Add(v))
		}
	}
	return m
}

// without removes the faces that look in a direction.
func without(m *Mesh, direction vec.V3) *Mesh {
	m.Triangles = slices.DeleteFunc(m.Triangles, func(t [3]uint32) bool { return cross(m, t).Unit() == direction })
	return m
}

func withBacks(m *Mesh) *Mesh {
	for _, t := range m.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{t[2], t[1], t[0]})
	}
	return m
}

func insideOut(m *Mesh) *Mesh {
	for i := range m.Triangles {
		slices.Reverse(m.Triangles[i][:])
	}
	for i, n := range m.Normals {
		m.Normals[i] = vec.From32(n).Neg().To32()
	}
	return m
}

func area(m *Mesh, triangles [][3]uint32) (sum float64) {
	for _, t := range triangles {
		sum += cross(m, t).Len() / 2
	}
	return sum
}

func assertClosed(t *testing.T, m *Mesh) {
	t.Helper()
	edges := map[[2][3]float32]int{}
	for _, tri := range m.Triangles {
		for k := range 3 {
			edges[[2][3]float32{m.Vertices[tri[k]], m.Vertices[tri[(k+1)%3]]}]++
		}
	}
	for e, n := range edges {
		if edges[[2][3]float32{e[1], e[0]}] != n {
			t.Fatalf("open at %v", e)
		}
	}
}

// verifyOpen checks that the fragments are closed and add up to the repaired mesh, which it returns.
func verifyOpen(t *testing.T, m *Mesh, opts Options) Fragment {
	t.Helper()
	whole, err := Shatter(m, Options{Pieces: 1})
	if err != nil {
		t.Fatal(err)
	}
	assertClosed(t, &whole[0].Mesh)
	fragments, err := Shatter(m, opts)
	if err != nil || len(fragments) != opts.Pieces {
		t.Fatalf("%+v: %d fragments, %v", opts, len(fragments), err)
	}
	volume := 0.0
	for _, f := range fragments {
		assertClosed(t, &f.Mesh)
		volume += f.Volume
	}
	if math.Abs(volume/whole[0].Volume-1) > 1e-4 {
		t.Fatalf("%+v: a volume of %g, of %g", opts, volume, whole[0].Volume)
	}
	return whole[0]
}

func table() *Mesh {
	m := board(&Mesh{}, vec.V3{Y: 7}, vec.V3{X: 16, Y: 1, Z: 10})
	for _, foot := range []vec.V3{{X: 1, Z: 1}, {X: 14, Z: 1}, {X: 1, Z: 8}, {X: 14, Z: 8}} {
		board(m, foot, vec.V3{X: 1, Y: 7.5, Z: 1}, up, down)
	}
	return m
}

// junctionBox is a box of 2 m in which each side is two strips, whose ends meet the next side in a T.
func junctionBox() *Mesh {
	m, sides := &Mesh{}, board(&Mesh{}, vec.V3{}, vec.One.Scale(2))
	for i := range 6 {
		var c [4]vec.V3
		for k := range c {
			c[k] = vec.From32(sides.Vertices[4*i+k])
		}
		share := 0.2 + 0.11*float64(i)
		from, to := lerp(c[0], c[1], share), lerp(c[3], c[2], share)
		quad(quad(m, c[0], from, to, c[3]), from, c[1], c[2], to)
	}
	return m
}

// rimlessMug has an inner wall and an outer one that nothing joins.
func rimlessMug() *Mesh {
	m := insideOut(board(&Mesh{}, vec.One, vec.V3{X: 18, Y: 19, Z: 18}, up))
	return board(m, vec.V3{}, vec.One.Scale(20), up)
}

func TestHolesAreCapped(t *testing.T) {
	well := func(x, _, z int) bool { return x%4 == 0 || z%4 == 0 }
	comb := func(x, _, z int) bool { return x%2 == 0 || z == 0 }
	beam := vec.V3{X: 40, Y: 1, Z: 1}
	for name, c := range map[string]struct {
		mesh         *Mesh
		volume, caps float64 // a cap that overlaps another, or leaves a film, has too much area
	}{
		"no underside":           {without(shape(block), down), 125, 25},
		"a concave underside":    {without(shape(comb), down), 85, 17},
		"a hole within a hole":   {without(shape(well), down), 80, 16},
		"open ends":              {board(&Mesh{}, vec.V3{}, beam, left, right), 40, 2},
		"no back and no base":    {board(&Mesh{}, vec.V3{}, beam, back, down), 40, 80},
		"legs pushed into a top": {table(), 160 + 4*7.5, 8},
		"T-junctions":            {junctionBox(), 8, 0},
		"T-junctions and a hole": {without(junctionBox(), down), 8, 4},
		"a mug without a rim":    {rimlessMug(), 8000 - 18*19*18, 400 - 18*18},
		"a back on every face":   {withBacks(shape(block)), 125, 0},
	} {
		t.Run(name, func(t *testing.T) {
			whole := verifyOpen(t, c.mesh, Options{Pieces: 12, Seed: 1})
			caps := area(&whole.Mesh, whole.Triangles[len(whole.Triangles)-whole.Inner:])
			if math.Abs(whole.Volume/c.volume-1) > 1e-5 || math.Abs(caps-c.caps) > 1e-4 {
				t.Errorf("a volume of %g and caps of %g, want %g and %g", whole.Volume, caps, c.volume, c.caps)
			}
		})
	}
}

func TestSheetsAreThickened(t *testing.T) {
	cube := func() *Mesh { return board(&Mesh{}, vec.V3{}, vec.One) }
	cup := func() *Mesh { return board(&Mesh{}, vec.V3{}, vec.One, up) }
	fin := []vec.V3{{X: 1}, {X: 2}, {X: 2, Y: 1}, {X: 1, Y: 1}}
	banner := &Mesh{}
	for i := range 10 {
		a, b := vec.V3{X: float64(i), Z: 0.1 * float64(i%2)}, vec.V3{X: float64(i + 1), Z: 0.1 * float64((i+1)%2)}
		quad(banner, a, b, b.Add(vec.V3{Y: 10}), a.Add(vec.V3{Y: 10}))
	}
	// A slab is a little thinner than sheetThickness at its folds.
	for name, c := range map[string]struct {
		mesh                  *Mesh
		solid, area, diagonal float64
		thinnest              float64
	}{
		"a paper cup":            {cup(), 0, 5, math.Sqrt(3), 0.55},
		"a paper cup with backs": {withBacks(cup()), 0, 5, math.Sqrt(3), 0.55},
		"a room without a roof":  {insideOut(without(shape(block), down.Neg())), 0, 125, 5 * math.Sqrt(3), 0.9},
		"a fin on a solid":       {quad(cube(), fin...), 1, 1, math.Sqrt2, 0.99},
		"a banner":               {banner, 0, 100.5, 10 * math.Sqrt2, 0.98},
	} {
		t.Run(name, func(t *testing.T) {
			whole := verifyOpen(t, c.mesh, Options{Pieces: 12, Seed: 1})
			thickness := (whole.Volume - c.solid) / c.area / (sheetThickness * c.diagonal)
			if thickness < c.thinnest || thickness > 1.01 {
				t.Errorf("the sheet has %g of its thickness", thickness)
			}
			for _, tri := range whole.Triangles {
				if cross(&whole.Mesh, tri).Dot(vec.From32(whole.Normals[tri[0]])) <= 0 {
					t.Fatalf("the normal at %v points inward", whole.Vertices[tri[0]])
				}
			}
		})
	}
}

func TestAFlatSheetIsRefused(t *testing.T) {
	pane := func() *Mesh { return quad(&Mesh{}, vec.V3{}, right, vec.V3{X: 1, Y: 1, Z: 1}, vec.V3{Y: 1, Z: 1}) }
	if _, err := Shatter(pane(), Options{Pieces: 2}); !errors.Is(err, ErrOpen) || !errors.Is(err, ErrNoVolume) {
		t.Errorf("one side: %v", err)
	}
	_, err := Shatter(withBacks(pane()), Options{Pieces: 2})
	if errors.Is(err, ErrOpen) || !errors.Is(err, ErrNoVolume) {
		t.Errorf("two sides: %v", err)
	}
}

// damage flips, doubles, backs and removes a few triangles, and opens a hairline crack.
func damage(m *Mesh, r *rand.Rand) *Mesh {
	chosen := r.Perm(len(m.Triangles))
	for _, i := range chosen[:r.IntN(30)] {
		slices.Reverse(m.Triangles[i][:])
	}
	for _, i := range chosen[30:][:r.IntN(4)] {
		m.Triangles = append(m.Triangles, m.Triangles[i])
	}
	for _, i := range chosen[40:][:r.IntN(4)] {
		t := m.Triangles[i]
		m.Triangles = append(m.Triangles, [3]uint32{t[2], t[1], t[0]})
	}
	m.Vertices[r.IntN(len(m.Vertices))][0] += 4e-6
	m.Triangles = slices.Delete(m.Triangles, chosen[50], chosen[50]+1)
	return m
}

func TestDamageIsUndone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for seed := range uint64(40) {
		m := shape([]func(x, y, z int) bool{block, grate}[seed%2])
		want := m.Volume()
		whole := verifyOpen(t, damage(m, r), Options{Pieces: 2 + r.IntN(12), Seed: seed})
		if math.Abs(whole.Volume/want-1) > 1e-5 {
			t.Errorf("seed %d: a volume of %g, want %g", seed, whole.Volume, want)
		}
	}
}

func TestRepairKeepsNormalsAndUVs(t *testing.T) {
	m := without(junctionBox(), down)
	slices.Reverse(m.Triangles[3][:])
	whole := verifyOpen(t, m, Options{Pieces: 2})
	for _, tri := range whole.Triangles[:len(whole.Triangles)-whole.Inner] {
		for _, v := range tri {
			p, uv, normal := whole.Vertices[v], whole.UVs[v], vec.From32(whole.Normals[v])
			slip := math.Abs(float64(p[0]-uv[0])) + math.Abs(float64(p[1]-uv[1]))
			if slip > 1e-5 || normal.Dot(cross(&whole.Mesh, tri).Unit()) < 0.999 {
				t.Fatalf("%v has the UV %v and the normal %v", p, uv, normal)
			}
		}
	}
}

// Triangles between the points of a small grid have every fault at once.
func TestSoupGivesClosedFragments(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	accepted := 0
	for seed := range uint64(300) {
		m := &Mesh{}
		for range 4 + r.IntN(12) {
			m.Vertices = append(m.Vertices, [3]float32{float32(r.IntN(4)), float32(r.IntN(4)), float32(r.IntN(4))})
		}
		for n := uint32(len(m.Vertices)); len(m.Triangles) < 3+int(seed%30); {
			m.Triangles = append(m.Triangles, [3]uint32{r.Uint32N(n), r.Uint32N(n), r.Uint32N(n)})
		}
		fragments, err := Shatter(m, Options{Pieces: 5, Seed: seed})
		if err == nil {
			accepted++
		} else if !errors.Is(err, ErrNoVolume) {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, f := range fragments {
			assertClosed(t, &f.Mesh)
		}
	}
	if accepted < 250 {
		t.Errorf("only %d meshes were shattered", accepted)
	}
}

func TestRepairGivesTheSameBytesEverywhere(t *testing.T) {
	m := board(table(), vec.V3{X: 3, Y: 8, Z: 3}, vec.V3{X: 5.1, Y: 4.3, Z: 4.7}, up)
	board(m, vec.V3{Y: 3, Z: 0.3}, vec.V3{X: 16, Y: 0.3, Z: 0.4}, back, down)
	fragments, err := Shatter(m, Options{Pieces: 20, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	h := sha256.New()
	for _, f := range fragments {
		data, err := f.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		h.Write(data)
	}
	if got := fmt.Sprintf("%.16x", h.Sum(nil)); got != "32715a30ccf9ed4f71a05620dc6d6c54" {
		t.Errorf("the hash is %s", got)
	}
}
