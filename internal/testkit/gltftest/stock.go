package gltftest

import "math"

// Stock returns a mesh by name. Each is 1 m wide, centred, and upright along Y.
//
//	cube       closed
//	insideout  a cube wound inward
//	openbox    a cube without its top
//	quad       flat, facing +Y
//	ball       dense: 1,106 vertices
//	cup        closed and concave, 1 m high, with walls and a floor of 0.1 m
//	ring       closed, 0.2 m high, with a hole 0.6 m wide
//	hill       a height grid of 16 by 16 cells, which rises 0.25 m to its middle
func Stock(name string) (p Primitive, ok bool) {
	switch name {
	case "cube":
		p = Box(1, 1, 1)
	case "insideout":
		p = Box(1, 1, 1)
		for i, t := range p.Triangles {
			p.Triangles[i] = [3]uint32{t[0], t[2], t[1]}
		}
	case "openbox":
		p = Box(1, 1, 1)
		p.Triangles = append(p.Triangles[:6], p.Triangles[8:]...)
	case "quad":
		p.Vertices = [][3]float32{{-0.5, 0, -0.5}, {-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}}
		p.Triangles = [][3]uint32{{0, 1, 2}, {0, 2, 3}}
	case "ball":
		var profile [][2]float64
		for i := range 25 {
			sin, cos := turn(i, 48)
			profile = append(profile, [2]float64{sin / 2, -cos / 2})
		}
		p = lathe(48, profile)
	case "cup":
		p = lathe(16, [][2]float64{{0, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0.4, 0.5}, {0.4, -0.4}, {0, -0.4}})
	case "ring":
		p = lathe(16, [][2]float64{{0.3, -0.1}, {0.5, -0.1}, {0.5, 0.1}, {0.3, 0.1}, {0.3, -0.1}})
	case "hill":
		p = hill(16)
	default:
		return p, false
	}
	return p, true
}

func hill(cells uint32) (p Primitive) {
	row := cells + 1
	rise := func(i uint32) float32 { return float32(i*(cells-i)) / float32(cells*cells) }
	place := func(i uint32) float32 { return float32(i)/float32(cells) - 0.5 }
	for v := range row * row {
		i, j := v%row, v/row
		p.Vertices = append(p.Vertices, [3]float32{place(i), 4 * rise(i) * rise(j), place(j)})
		if i < cells && j < cells {
			p.Triangles = append(p.Triangles, [3]uint32{v, v + row, v + row + 1}, [3]uint32{v, v + row + 1, v + 1})
		}
	}
	return p
}

// turn returns the sine and cosine of i nths of a turn, rounded so that they are the same on every machine.
func turn(i, n int) (sin, cos float64) {
	const grid = 1 << 20
	sin, cos = math.Sincos(2 * math.Pi * float64(i%n) / float64(n))
	return float64(int(math.Round(sin*grid))) / grid, float64(int(math.Round(cos*grid))) / grid
}

// lathe turns a profile of radii and heights about Y. Its outer side runs upward.
func lathe(sides int, profile [][2]float64) (p Primitive) {
	seen := map[[3]float32]uint32{}
	vertex := func(row, side int) uint32 {
		sin, cos := turn(side, sides)
		v := [3]float32{float32(profile[row][0] * sin), float32(profile[row][1]), float32(profile[row][0] * cos)}
		if _, ok := seen[v]; !ok {
			seen[v] = uint32(len(p.Vertices))
			p.Vertices = append(p.Vertices, v)
		}
		return seen[v]
	}
	for row := range len(profile) - 1 {
		for side := range sides {
			a, b, c, d := vertex(row, side), vertex(row, side+1), vertex(row+1, side+1), vertex(row+1, side)
			if a != b {
				p.Triangles = append(p.Triangles, [3]uint32{a, b, c})
			}
			if c != d {
				p.Triangles = append(p.Triangles, [3]uint32{a, c, d})
			}
		}
	}
	return p
}
