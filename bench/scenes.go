package main

import (
	"fmt"
	"math/rand"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

// levelScene returns a level of exactly the given number of nodes: groups of 99
// props, drawn from 48 meshes. Each prop has its own pose, written with all the
// digits that Blender writes. A quarter are scaled, and a tenth have settings.
func levelScene(nodes int) *gltftest.Builder { return levelWith(nodes, func(*gltftest.Node) {}) }

// levelWith is levelScene with a change to each prop.
func levelWith(nodes int, change func(*gltftest.Node)) *gltftest.Builder {
	b, random := new(gltftest.Builder), rand.New(rand.NewSource(1))
	var meshes []gltftest.Ref
	for i := range 48 {
		shape := gltftest.Box(float32(between(random, 0.5, 3)), float32(between(random, 0.5, 3)), float32(between(random, 0.5, 3)))
		if i%2 == 1 {
			shape = heightField(2+i/4, random)
		}
		meshes = append(meshes, b.Mesh(fmt.Sprint("Mesh", i), shape.Faceted()))
	}
	settings := []gltftest.Raw{
		`{"ks.body":"dynamic","ks.collider":"box","ks.mass":20}`,
		`{"ks.body":"dynamic","ks.collider":"convex"}`,
		`{"ks.collider":"box","lod":2}`,
	}
	var group gltftest.Ref
	for i := range nodes {
		if i%100 == 0 {
			group = b.Add(gltftest.Node{Name: fmt.Sprintf("Block.%04d", i/100), Translation: [3]float64{float64(i / 100 % 32 * 100), 0, float64(i / 3200 * 100)}})
			continue
		}
		turn := randomTurn(random)
		n := gltftest.Node{Name: fmt.Sprintf("Prop.%06d", i), Parent: group, Mesh: meshes[random.Intn(len(meshes))], Rotation: turn}
		n.Translation = randomSpot(random)
		if i%4 == 1 {
			scale := between(random, 0.5, 2)
			n.Scale = [3]float64{scale, scale, scale}
		}
		if i%10 == 5 {
			n.Extras = settings[random.Intn(len(settings))]
		}
		change(&n)
		b.Add(n)
	}
	return b
}

func between(random *rand.Rand, lo, hi float64) float64 {
	return float64(float32(lo + random.Float64()*(hi-lo)))
}

func randomTurn(random *rand.Rand) [4]float64 {
	return vec.QuatFrom32(vec.Quat{Y: between(random, -1, 1), W: between(random, 0.01, 1)}.Unit().To32()).To64()
}

func randomSpot(random *rand.Rand) [3]float64 {
	return [3]float64{between(random, -50, 50), between(random, 0, 10), between(random, -50, 50)}
}

// terrainScene returns one mesh of 2 * quads * quads triangles.
func terrainScene(quads int) *gltftest.Builder {
	b := new(gltftest.Builder)
	b.Add(gltftest.Node{Name: "Terrain", Mesh: b.Mesh("Terrain", heightField(quads, rand.New(rand.NewSource(1))))})
	return b
}

func heightField(quads int, random *rand.Rand) gltftest.Primitive {
	var p gltftest.Primitive
	side := uint32(quads + 1)
	for i := range side * side {
		x, z := i%side, i/side
		p.Vertices = append(p.Vertices, [3]float32{float32(x) / 4, random.Float32() / 2, float32(z) / 4})
		if x+1 < side && z+1 < side {
			p.Triangles = append(p.Triangles, [3]uint32{i, i + side, i + 1}, [3]uint32{i + 1, i + side, i + side + 1})
		}
	}
	return p
}
