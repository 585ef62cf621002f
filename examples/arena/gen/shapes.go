package main

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

type (
	shape = gltftest.Primitive
	point = [2]float64
)

// turn returns the cosine and sine of a multiple of 7.5 degrees. It halves
// angles by square roots, which unlike math.Sin are the same on every machine.
func turn(degrees float64) (cos, sin float64) {
	cos15 := (math.Sqrt(6) + math.Sqrt(2)) / 4
	step, q := vec.Quat{Z: math.Sqrt((1 - cos15) / 2), W: math.Sqrt((1 + cos15) / 2)}, vec.NoRotation
	for range (int(degrees/7.5) + 48) % 48 {
		q = q.Mul(step)
	}
	return math.Round(q.W*1e7) / 1e7, math.Round(q.Z*1e7) / 1e7
}

// about returns a rotation by a multiple of 15 degrees about axis 0, 1 or 2.
func about(axis int, degrees float64) (q [4]float64) {
	q[3], q[axis] = turn(degrees / 2)
	return q
}

// box returns a box that stands on its origin.
func box(x, y, z float32) shape { return shifted(gltftest.Box(x, y, z), 0, y/2, 0) }

func shifted(s shape, x, y, z float32) shape {
	for i, v := range s.Vertices {
		s.Vertices[i] = [3]float32{float32(v[0]) + x, float32(v[1]) + float32(y), float32(v[2]) + z}
	}
	return s
}

// lathe spins a profile of radii and heights about Y. The profile runs upward,
// and starts and ends on the axis. sides must divide 48.
func lathe(sides uint32, profile ...point) shape {
	var s shape
	for _, p := range profile {
		for i := range sides {
			cos, sin := turn(float64(i) * 360 / float64(sides))
			s.Vertices = append(s.Vertices, vec.V3{X: p[0] * cos, Y: p[1], Z: -p[0] * sin}.To32())
		}
	}
	for ring := range uint32(len(profile) - 1) {
		for i := range sides {
			a, b := ring*sides+i, ring*sides+(i+1)%sides
			if profile[ring][0] > 0 {
				s.Triangles = append(s.Triangles, [3]uint32{a, b, b + sides})
			}
			if profile[ring+1][0] > 0 {
				s.Triangles = append(s.Triangles, [3]uint32{a, b + sides, a + sides})
			}
		}
	}
	return s
}

func cylinder(radius, height float64) shape {
	return lathe(16, point{}, point{radius, 0}, point{radius, height}, point{0, height})
}

// capsule is centred on its origin. With a height of two radii it is a ball.
func capsule(radius, height float64) shape {
	var profile []point
	for _, side := range []float64{-1, 1} {
		for i := range 5 {
			cos, sin := turn(float64(22.5*float64(i)) + float64(45*(side-1)))
			p := point{radius * cos, float64(radius*sin) + float64(side*(float64(height/2)-radius))}
			if len(profile) == 0 || p != profile[len(profile)-1] {
				profile = append(profile, p)
			}
		}
	}
	return lathe(16, profile...)
}

// prism extrudes a counter-clockwise outline in X and Y along Z. The whole
// outline must be visible from its first point.
func prism(depth float32, outline ...point) shape {
	var s shape
	n := uint32(len(outline))
	for _, z := range []float32{-depth / 2, depth / 2} {
		for _, p := range outline {
			s.Vertices = append(s.Vertices, [3]float32{float32(p[0]), float32(p[1]), z})
		}
	}
	for i := range n {
		next := (i + 1) % n
		s.Triangles = append(s.Triangles, [3]uint32{i, next, n + next}, [3]uint32{i, n + next, n + i})
		if i > 0 && next > 0 {
			s.Triangles = append(s.Triangles, [3]uint32{0, next, i}, [3]uint32{n, n + i, n + next})
		}
	}
	return s
}

// arch returns the two halves of a gateway's top, whose opening has a radius of 2.
func arch() []shape {
	left, right := []point{{-3, 3}, {-3, 0}}, []point{{3, 3}, {0, 3}}
	for i := range 7 {
		cos, sin := turn(15 * float64(i))
		left, right = append(left, point{-2 * cos, 2 * sin}), append(right, point{2 * sin, 2 * cos})
	}
	return []shape{prism(1.6, append(left, point{0, 3})...), prism(1.6, append(right, point{3, 0})...)}
}
