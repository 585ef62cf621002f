package shapes

import "ksbuild/internal/geom/vec"

// planeSize is how much of an endless plane is drawn, in metres.
const planeSize = 40

func planeSurface(Lengths) ([][3]float32, [][3]uint32) {
	const h = planeSize / 2
	return [][3]float32{{-h, 0, -h}, {-h, 0, h}, {h, 0, h}, {h, 0, -h}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}}
}

func boxSurface(l Lengths) (vertices [][3]float32, triangles [][3]uint32) {
	half := vec.From32(l.Size).Scale(0.5)
	sign := [2]float64{-1, 1}
	for i := range 8 {
		corner := vec.V3{X: sign[i&1], Y: sign[i>>1&1], Z: sign[i>>2]}
		vertices = append(vertices, half.Mul(corner).To32())
	}
	faces := [][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}
	for _, q := range faces {
		triangles = append(triangles, [3]uint32{q[0], q[1], q[2]}, [3]uint32{q[0], q[2], q[3]})
	}
	return vertices, triangles
}

func roundSurface(l Lengths) ([][3]float32, [][3]uint32) { return RoundSurface(l, 16) }

// RoundSurface returns a sphere or a capsule with a multiple of four sides. It joins rings from the top pole down.
func RoundSurface(l Lengths, sides int) (vertices [][3]float32, triangles [][3]uint32) {
	bands := sides / 2
	radius := float64(l.Radius)
	reach := max(0, float64(float64(l.Height)/2)-radius) // from the centre to a cap's centre
	ring := func(band int, y float64) {
		across, up := vec.Circle(band, 2*bands)
		for i := range sides {
			sin, cos := vec.Circle(i, sides)
			normal := vec.V3{X: float64(sin * across), Y: up, Z: float64(cos * across)}
			vertices = append(vertices, normal.Scale(radius).Add(vec.V3{Y: y}).To32())
		}
	}
	for band := 1; band < bands; band++ {
		if band <= bands/2 {
			ring(band, reach)
		}
		if band > bands/2 || band == bands/2 && reach > 0 {
			ring(band, -reach)
		}
	}
	top := uint32(len(vertices))
	around := uint32(sides)
	bottom, lastRing := top+1, top-around
	vertices = append(vertices, vec.V3{Y: reach + radius}.To32(), vec.V3{Y: -reach - radius}.To32())
	for i := range around {
		next := (i + 1) % around
		triangles = append(triangles, [3]uint32{top, i, next}, [3]uint32{bottom, lastRing + next, lastRing + i})
		for upper := uint32(0); upper < lastRing; upper += around {
			lower := upper + around
			triangles = append(triangles,
				[3]uint32{upper + i, lower + i, lower + next},
				[3]uint32{upper + i, lower + next, upper + next})
		}
	}
	return vertices, triangles
}
