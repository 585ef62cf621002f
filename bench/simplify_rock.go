package main

import (
	"math"
	"math/rand"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// rockFrequency gives 327,680 triangles, like the outpost's rock.
const rockFrequency = 128

// rock returns an icosphere of 20 * frequency^2 triangles, with the size and the two scales of noise of the outpost's rock.
func rock(frequency int) *surface.Mesh {
	noise := newGradientNoise(rand.New(rand.NewSource(1)))
	var soup jsonMesh
	for _, face := range icosahedron() {
		// Each point is summed in the order of the corners' numbers, so that two faces agree on their edge.
		point := func(i, j int) uint32 {
			var weights [12]float64
			weights[face[0]], weights[face[1]], weights[face[2]] = float64(frequency-i-j), float64(i), float64(j)
			var p vec.V3
			for corner, weight := range weights {
				p = p.Add(icosahedronCorner(corner).Scale(weight))
			}
			p = p.Unit().Scale(2)
			p = p.Scale(1 + 0.35*noise.at(p.Scale(0.7)) + 0.03*noise.at(p.Scale(6)))
			soup.Vertices = append(soup.Vertices, p.To32())
			return uint32(len(soup.Vertices) - 1)
		}
		var last []uint32
		for i := range frequency + 1 {
			var row []uint32
			for j := range frequency + 1 - i {
				row = append(row, point(i, j))
				if i > 0 {
					soup.Triangles = append(soup.Triangles, [3]uint32{last[j], row[j], last[j+1]})
				}
				if i > 0 && j > 0 {
					soup.Triangles = append(soup.Triangles, [3]uint32{last[j], row[j-1], row[j]})
				}
			}
			last = row
		}
	}
	return welded(soup)
}

func icosahedronCorner(i int) vec.V3 {
	short, long := float64(i&1*2-1), float64(i&2-1)*math.Phi
	return [3]vec.V3{{Y: short, Z: long}, {X: short, Y: long}, {X: long, Z: short}}[i/4]
}

// icosahedron returns the triples of corners that are an edge apart, wound outwards.
func icosahedron() (faces [][3]int) {
	isEdge := func(a, b vec.V3) bool { return a.Sub(b).Len() < 2.1 }
	for i := range 12 {
		for j := i + 1; j < 12; j++ {
			for k := i + 1; k < 12; k++ {
				a, b, c := icosahedronCorner(i), icosahedronCorner(j), icosahedronCorner(k)
				if j != k && isEdge(a, b) && isEdge(b, c) && isEdge(c, a) && a.Cross(b).Dot(c) > 0 {
					faces = append(faces, [3]int{i, j, k})
				}
			}
		}
	}
	return faces
}

// gradientNoise is Perlin's noise ("Improving Noise", 2002), with random gradients as long as his.
type gradientNoise [32][32][32]vec.V3

func newGradientNoise(random *rand.Rand) *gradientNoise {
	var n gradientNoise
	for i := range 32 * 32 * 32 {
		direction := vec.V3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
		n[i>>10][i>>5&31][i&31] = direction.Unit().Scale(math.Sqrt2)
	}
	return &n
}

func (n *gradientNoise) at(p vec.V3) (sum float64) {
	fade := func(offset float64) float64 {
		t := 1 - math.Abs(offset)
		return t * t * t * (t*(t*6-15) + 10)
	}
	for corner := range 8 {
		x, y, z := int(math.Floor(p.X))+corner&1, int(math.Floor(p.Y))+corner>>1&1, int(math.Floor(p.Z))+corner>>2
		d := p.Sub(vec.V3{X: float64(x), Y: float64(y), Z: float64(z)})
		sum += fade(d.X) * fade(d.Y) * fade(d.Z) * n[x&31][y&31][z&31].Dot(d)
	}
	return sum
}
