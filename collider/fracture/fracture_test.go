package fracture

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
)

// voxels adds the surface of some cubes, with a seam at every edge. A UV is the position's X and Y.
func voxels(m *Mesh, origin vec.V3, size float64, full func(x, y, z int) bool) *Mesh {
	in := func(p [3]int) bool { return slices.Min(p[:]) >= 0 && slices.Max(p[:]) < 5 && full(p[0], p[1], p[2]) }
	for i := range 125 * 6 {
		p, axis, side := [3]int{i % 5, i / 5 % 5, i / 25 % 5}, i/125%3, i/375
		beyond := p
		if beyond[axis] += 2*side - 1; !in(p) || in(beyond) {
			continue
		}
		n := uint32(len(m.Vertices))
		for _, step := range [][2]int{{0, 0}, {side, 1 - side}, {1, 1}, {1 - side, side}} {
			q, normal := p, [3]float32{}
			q[axis], q[(axis+1)%3], q[(axis+2)%3], normal[axis] = q[axis]+side, q[(axis+1)%3]+step[0], q[(axis+2)%3]+step[1], float32(2*side-1)
			v := vec.V3{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2])}.Scale(size).Add(origin).To32()
			m.Vertices, m.Normals, m.UVs = append(m.Vertices, v), append(m.Normals, normal), append(m.UVs, [2]float32(v[:2]))
		}
		m.Triangles = append(m.Triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	}
	return m
}

func block(_, _, _ int) bool                  { return true }
func grate(x, y, _ int) bool                  { return x%2 == 0 || y%2 == 0 }
func shape(full func(x, y, z int) bool) *Mesh { return voxels(&Mesh{}, vec.V3{}, 1, full) }

func cross(m *Mesh, t [3]uint32) vec.V3 {
	a := vec.From32(m.Vertices[t[0]])
	return vec.From32(m.Vertices[t[1]]).Sub(a).Cross(vec.From32(m.Vertices[t[2]]).Sub(a))
}

// verify shatters m, and returns the share of the inner area that faces the wrong way.
func verify(t *testing.T, m *Mesh, opts Options) (fragments []Fragment, flipped float64) {
	t.Helper()
	fragments, err := Shatter(m, opts)
	if err != nil || len(fragments) != opts.Pieces {
		t.Fatalf("%+v: %d fragments, %v", opts, len(fragments), err)
	}
	var volume, outer, inner, source float64
	for _, tri := range m.Triangles {
		source += cross(m, tri).Len()
	}
	for _, f := range fragments {
		volume += f.Mesh.Volume()
		edges := map[[2][3]float32]int{}
		for i, tri := range f.Triangles {
			for k := range 3 {
				edges[[2][3]float32{f.Vertices[tri[k]], f.Vertices[tri[(k+1)%3]]}]++
			}
			if n := cross(&f.Mesh, tri); i < len(f.Triangles)-f.Inner {
				outer += n.Len()
			} else if inner += n.Len(); n.Dot(vec.From32(f.Normals[tri[0]])) < 0 {
				flipped += n.Len()
			}
		}
		for e, n := range edges {
			if edges[[2][3]float32{e[1], e[0]}] != n {
				t.Fatalf("%+v: open at %v", opts, e)
			}
		}
	}
	if math.Abs(volume/m.Volume()-1) > 1e-5 || math.Abs(outer/source-1) > 1e-4 {
		t.Fatalf("%+v: volume %g of %g, outer area %g of %g", opts, volume, m.Volume(), outer, source)
	}
	return fragments, flipped / max(inner, 1e-30)
}

func TestProperties(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(200) {
		var cubes [125]bool
		for i := range cubes {
			cubes[i] = r.IntN(4) > 0
		}
		m := []*Mesh{
			shape(block), shape(grate),
			shape(func(x, y, z int) bool { return x%2 == 0 || y%2 == 0 || z%2 == 0 }), // eight cavities
			voxels(shape(grate), vec.V3{X: 1.3, Y: 0.7, Z: 2.1}, 0.9, grate),          // overlapping shells
			shape(func(x, y, z int) bool { return cubes[x+5*y+25*z] }),                // not a manifold
		}[seed%5]
		fragments, flipped := verify(t, m, Options{Pieces: 1 + r.IntN(30), Seed: seed})
		if flipped > 1e-6 {
			t.Errorf("seed %d: %g of the inner area is flipped", seed, flipped)
		}
		for _, f := range fragments {
			for _, tri := range f.Triangles[:len(f.Triangles)-f.Inner] {
				p, uv, n := f.Vertices[tri[1]], f.UVs[tri[1]], cross(&f.Mesh, tri)
				if math.Abs(float64(p[0]-uv[0]))+math.Abs(float64(p[1]-uv[1])) > 1e-5 || n.Dot(vec.From32(f.Normals[tri[1]])) < n.Len()-1e-5 {
					t.Fatalf("seed %d: %v has the UV %v and the normal %v", seed, p, uv, f.Normals[tri[1]])
				}
			}
		}
	}
}

func TestProps(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/meshes/*.glb")
	if paths == nil {
		t.Skip("no ../shared")
	}
	for _, path := range paths {
		f, err := gltf.Open(path, gltf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g, err := f.Geometry(0)
		if err = errors.Join(err, f.Close()); err != nil {
			t.Fatal(err)
		}
		m, name := &Mesh{Vertices: g.Vertices, Triangles: g.Triangles, Normals: make([][3]float32, len(g.Vertices))}, filepath.Base(path)
		if !slices.Contains([]string{"bowl.glb", "fish.glb", "keyring.glb", "spot.glb", "stairs.glb"}, name) {
			whole := verifyOpen(t, m, Options{Pieces: 20, Seed: 1})
			if whole.Inner == 0 {
				t.Errorf("%s was given no faces", name)
			}
			continue
		}
		for seed := range uint64(4) {
			if _, flipped := verify(t, m, Options{Pieces: 2 + 16*int(seed), Seed: seed}); flipped > 1e-4 {
				t.Errorf("%s, seed %d: %g of the inner area is flipped", name, seed, flipped)
			}
		}
	}
}

func TestHitMakesSmallFragmentsNearIt(t *testing.T) {
	near := func(hit *[3]float32) (n int) {
		fragments, _ := verify(t, shape(block), Options{Pieces: 60, Seed: 1, Hit: hit})
		for _, f := range fragments {
			if vec.From64(f.Center).Len() < 2.5 {
				n++
			}
		}
		return n
	}
	if with, without := near(&[3]float32{}), near(nil); with < 15 || without > 8 {
		t.Errorf("%d fragments are near the hit, and %d without it", with, without)
	}
}

func TestBadAndOddInput(t *testing.T) {
	sheet := Mesh{Vertices: [][3]float32{{}, {1}, {0, 1}}, Triangles: [][3]uint32{{0, 1, 2}, {2, 1, 0}}}
	nan := shape(block)
	nan.Vertices[0][0] = float32(math.NaN())
	for i, m := range []*Mesh{{}, &sheet, nan, {Triangles: sheet.Triangles}, {Vertices: sheet.Vertices, Triangles: sheet.Triangles[:1]}} {
		if _, err := Shatter(m, Options{Pieces: 3}); err == nil {
			t.Errorf("mesh %d was accepted", i)
		}
	}
	m := shape(block)
	for i := range m.Triangles {
		slices.Reverse(m.Triangles[i][:])
	}
	if f, err := Shatter(m, Options{Pieces: 1}); err != nil || f[0].Volume != 125 || f[0].Center != [3]float64{2.5, 2.5, 2.5} {
		t.Errorf("inside out: %v", err)
	}
	cracked := shape(block)
	cracked.Vertices[0][1] += 1e-6
	verify(t, cracked, Options{Pieces: 5})
	if n := len(voxels(shape(block), vec.V3{X: 9}, 1, block).Islands()); n != 2 {
		t.Errorf("%d islands", n)
	}
}

func TestSameBytesEverywhere(t *testing.T) {
	fragments, _ := verify(t, shape(grate), Options{Pieces: 20, Seed: 7, Hit: &[3]float32{1, 2, 3}})
	h := sha256.New()
	for _, f := range fragments {
		data, err := f.MarshalBinary()
		var back Mesh
		if err = errors.Join(err, back.UnmarshalBinary(data)); err != nil || !reflect.DeepEqual(back, f.Mesh) {
			t.Fatalf("the round trip changed a fragment: %v", err)
		}
		h.Write(fmt.Append(data, f.Volume, f.Center))
	}
	if got := fmt.Sprintf("%.16x", h.Sum(nil)); got != "1f7e10f3ed4b56594643862d736fb7d7" {
		t.Errorf("the hash is %s", got)
	}
}

const pinnedMesh = "KSM\x01\x02\x03\x01\x01" +
	"\x04\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x40\x00\x00\x00\x00\x02" +
	"\x06\x00\x00\x00\x00\x00\x00\x00\x00\x01\x01" + "\x00\x04\x01"

func TestPinnedEncoding(t *testing.T) {
	m := Mesh{Vertices: [][3]float32{{1}, {0, 2}, {1}}, UVs: make([][2]float32, 3), Triangles: [][3]uint32{{0, 2, 1}}, Inner: 1}
	if data, err := m.MarshalBinary(); err != nil || string(data) != pinnedMesh {
		t.Errorf("%q, %v", data, err)
	}
	for n := range len(pinnedMesh) {
		if m.UnmarshalBinary([]byte(pinnedMesh[:n])) == nil {
			t.Errorf("%d bytes were enough", n)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add([]byte(pinnedMesh))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, back Mesh
		if m.UnmarshalBinary(data) != nil {
			return
		}
		first, err := m.MarshalBinary()
		err = errors.Join(err, back.UnmarshalBinary(first))
		if second, _ := back.MarshalBinary(); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("no round trip: %v", err)
		}
		_, _ = Shatter(&m, Options{Pieces: 3}) // it may refuse, but not panic
	})
}

func TestFragmentsShatterAgain(t *testing.T) {
	fragments, _ := verify(t, shape(grate), Options{Pieces: 8, Seed: 2})
	for i, f := range fragments {
		again, err := Shatter(&f.Mesh, Options{Pieces: 6, Seed: uint64(i)})
		volume := 0.0
		for _, g := range again {
			volume += g.Volume
		}
		if err != nil || math.Abs(volume/f.Volume-1) > 1e-5 {
			t.Errorf("fragment %d: %g of %g, %v", i, volume, f.Volume, err)
		}
	}
}
