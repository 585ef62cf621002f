package build_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/testkit/gltftest"
)

// planted is a scene with one cached shape, whose entry a test can replace.
type planted struct {
	scene string
	cache *cache.Cache
	key   cache.Key
	good  []byte
}

// plant uses the shape on bodies that overlap, under a mirror, a shear and a flattening scale.
func plant(t testing.TB, mesh, settings string) planted {
	use := fmt.Sprintf(`mesh=%s extras={"ks.body": "dynamic", %s}`, mesh, settings)
	b, err := gltftest.Outline(fmt.Sprintf("A %[1]s\nB s=-1,1,1 %[1]s\nC s=1,0.0001,1 %[1]s\nD s=1,0.5,1\n  E r=0,0,0.6,0.8 %[1]s", use))
	dir := t.TempDir()
	p := planted{scene: filepath.Join(dir, "level.glb"), cache: cache.Open(dir)}
	if err != nil || b.Write(p.scene) != nil {
		t.Fatal("no scene", err)
	}
	p.run(t, false)
	paths, _ := filepath.Glob(filepath.Join(dir, "v1", "*", "*"))
	if len(paths) != 1 {
		t.Fatal("entries:", paths)
	}
	_, _ = hex.Decode(p.key[:], []byte(filepath.Base(paths[0])))
	p.good, _ = p.cache.Get(p.key)
	return p
}

// run takes the scene through every stage that reads shapes.
func (p planted) run(t testing.TB, readOnly bool) build.Stats {
	proj, _ := project.Of(p.scene, "")
	r := pipeline.Run(t.Context(), p.scene, proj, pipeline.Options{Build: build.Options{Cache: p.cache, ReadOnly: readOnly}, Coordinates: "unity"})
	defer r.Close()
	r.Generated()
	return r.Stats()
}

func (p planted) runWith(t testing.TB, entry []byte) build.Stats {
	if err := p.cache.Put(p.key, entry); err != nil {
		t.Fatal(err)
	}
	return p.run(t, true)
}

func TestEntryMustFitItsRequest(t *testing.T) {
	p := plant(t, "ball", `"ks.collider": "convex", "ks.collider.maxVertices": 6`)
	for name, change := range map[string]func(*collider.Collider){
		"nothing":   func(*collider.Collider) {},
		"no parts":  func(c *collider.Collider) { c.Parts = nil },
		"two parts": func(c *collider.Collider) { c.Parts = append(c.Parts, c.Parts[0]) },
		"type":      func(c *collider.Collider) { c.Parts[0].Shape.Type = collider.TriangleMesh },
		"limit":     func(c *collider.Collider) { c.MaxVertices = 1 },
		"tolerance": func(c *collider.Collider) { c.Tolerance = 1 },
	} {
		var c collider.Collider
		if err := c.UnmarshalBinary(p.good); err != nil {
			t.Fatal(err)
		}
		change(&c)
		entry, _ := c.MarshalBinary()
		if got := p.runWith(t, entry); (got.Cached == 1) != (name == "nothing") || got.Built+got.Cached != 1 {
			t.Errorf("changing %s gave %+v", name, got)
		}
	}
}

// FuzzEntry repairs the checksum, as a hostile server would, and looks for a panic in a later stage.
func FuzzEntry(f *testing.F) {
	scenes := []planted{
		plant(f, "ball", `"ks.collider": "convex", "ks.collider.maxVertices": 6`),
		plant(f, "cube", `"ks.collider": "auto"`),
	}
	for i, p := range scenes {
		f.Add(uint8(i), p.good[:len(p.good)-crc32.Size])
	}
	cube, _ := gltftest.Stock("cube")
	for kind := collider.Box; kind <= collider.Plane; kind++ {
		c, err := collider.Fit(&collider.Mesh{Vertices: cube.Vertices, Triangles: cube.Triangles}, collider.Request{Type: kind, Sides: 3})
		if err != nil {
			f.Fatal(err)
		}
		c.Tolerance, c.Parts = 0.01, append(c.Parts, c.Parts[0])
		entry, _ := c.MarshalBinary()
		f.Add(uint8(1), entry[:len(entry)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, scene uint8, data []byte) {
		entry := binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
		if got := scenes[int(scene)%len(scenes)].runWith(t, entry); got.Built+got.Cached != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

// TestNonsenseShapesDoNotPanic tries entries that decode but that no fit gives, which byte fuzzing is slow to reach.
func TestNonsenseShapesDoNotPanic(t *testing.T) {
	p, random := plant(t, "cube", `"ks.collider": "auto"`), rand.New(rand.NewPCG(1, 2))
	length := func() float64 { return []float64{0, 0, 1, 1, 1, 0.5, 2, 1e-40, 1e-5, 1e19, 3e38}[random.IntN(11)] }
	number := func() float64 { return length() * float64(1-2*random.IntN(2)) }
	accepted := 0
	for range 300 {
		c := collider.Collider{MaxVertices: collider.DefaultMaxVertices, Tolerance: length(), Error: length()}
		for range 1 + random.IntN(2) {
			part := collider.Part{Position: [3]float64{0, 0, number()}, Rotation: [4]float64{number(), 0, number(), number()}, Scale: [3]float64{length(), length(), length()}}
			part.Shape = collider.Shape{Type: collider.Type(random.IntN(int(collider.Plane))), Size: [3]float32{1, float32(length()), 1}, Radius: float32(length()), Height: float32(length())}
			if part.Shape.Type >= collider.Cylinder {
				m, n := new(collider.Mesh), 1+random.Uint32N(9)
				for range n {
					m.Vertices = append(m.Vertices, [3]float32{float32(number()), float32(number()), float32(number())})
				}
				for range random.IntN(9) {
					m.Triangles = append(m.Triangles, [3]uint32{random.Uint32N(n), random.Uint32N(n), random.Uint32N(n)})
				}
				part.Shape.Mesh = m
			}
			c.Parts = append(c.Parts, part)
		}
		entry, _ := c.MarshalBinary()
		accepted += p.runWith(t, entry).Cached
	}
	if accepted < 100 {
		t.Errorf("only %d entries reached the later stages", accepted)
	}
}
