package solids

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// Mesh is triangles as a file has them.
type Mesh struct {
	Vertices  [][3]float32
	Triangles [][3]uint32
}

func (m *Mesh) addQuad(a, b, c, d vec.V3) {
	first := uint32(len(m.Vertices))
	m.Vertices = append(m.Vertices, a.To32(), b.To32(), c.To32(), d.To32())
	m.Triangles = append(m.Triangles, [3]uint32{first, first + 1, first + 2}, [3]uint32{first, first + 2, first + 3})
}

// With returns the mesh and a moved copy of another. A mirror turns that inside out.
func (m Mesh) With(other Mesh, by vec.Affine) Mesh {
	first := uint32(len(m.Vertices))
	out := Mesh{slices.Clone(m.Vertices), slices.Clone(m.Triangles)}
	for _, v := range other.Vertices {
		out.Vertices = append(out.Vertices, by.Apply(vec.From32(v)).To32())
	}
	for _, t := range other.Triangles {
		out.Triangles = append(out.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
	return out
}

// Moved returns a moved copy.
func (m Mesh) Moved(by vec.Affine) Mesh { return Mesh{}.With(m, by) }

// Lathe turns a profile of radius and height about Y. One that rises on the outside faces outward.
// Its vertices are not shared, as in a flat-shaded export.
func Lathe(sides int, profile ...[2]float64) (m Mesh) {
	point := func(side, i int) vec.V3 {
		sin, cos := vec.Circle(side%sides, sides)
		return vec.V3{X: sin * profile[i][0], Y: profile[i][1], Z: cos * profile[i][0]}
	}
	for side := range sides {
		for i := range len(profile) - 1 {
			m.addQuad(point(side, i), point(side+1, i), point(side+1, i+1), point(side, i+1))
		}
	}
	return m
}

// Cup stands on the origin.
func Cup(sides int, radius, height, wall float64) Mesh {
	inner := radius - wall
	return Lathe(sides, [][2]float64{{0, 0}, {radius, 0}, {radius, height}, {inner, height}, {inner, wall}, {0, wall}}...)
}

// Tube is a cup without its bottom.
func Tube(sides int, radius, height, wall float64) Mesh {
	inner := radius - wall
	return Lathe(sides, [][2]float64{{inner, 0}, {radius, 0}, {radius, height}, {inner, height}, {inner, 0}}...)
}

// Block is the lowest and the highest corner of a box.
type Block [2]vec.V3

func (b Block) holds(p vec.V3) bool { return p.Sub(b[0]).Smallest() > 0 && b[1].Sub(p).Smallest() > 0 }

// Carve returns the closed surface of some blocks, less others.
func Carve(filled []Block, emptied ...Block) (m Mesh) {
	var cuts [3][]float64
	for axis := range cuts {
		for _, b := range slices.Concat(filled, emptied) {
			cuts[axis] = append(cuts[axis], b[0].At(axis), b[1].At(axis))
		}
		slices.Sort(cuts[axis])
		cuts[axis] = slices.Compact(cuts[axis])
	}
	corner := func(at [3]int) vec.V3 { return vec.V3{X: cuts[0][at[0]], Y: cuts[1][at[1]], Z: cuts[2][at[2]]} }
	step := func(at [3]int, axis, by int) [3]int {
		at[axis] += by
		return at
	}
	isSolid := func(at [3]int) bool {
		for axis, i := range at {
			if i < 0 || i+1 >= len(cuts[axis]) {
				return false
			}
		}
		center := corner(at).Add(corner([3]int{at[0] + 1, at[1] + 1, at[2] + 1})).Scale(0.5)
		holds := func(b Block) bool { return b.holds(center) }
		return slices.ContainsFunc(filled, holds) && !slices.ContainsFunc(emptied, holds)
	}
	for i := range len(cuts[0]) * len(cuts[1]) * len(cuts[2]) {
		at := [3]int{i % len(cuts[0]), i / len(cuts[0]) % len(cuts[1]), i / len(cuts[0]) / len(cuts[1])}
		for axis := range 3 {
			u, v := (axis+1)%3, (axis+2)%3
			if isSolid(at) == isSolid(step(at, axis, -1)) {
				continue
			}
			if isSolid(at) {
				u, v = v, u
			}
			m.addQuad(corner(at), corner(step(at, u, 1)), corner(step(step(at, u, 1), v, 1)), corner(step(at, v, 1)))
		}
	}
	return m
}

// Between returns the block between two corners, each as x, y and z.
func Between(x0, y0, z0, x1, y1, z1 float64) Block {
	return Block{{X: x0, Y: y0, Z: z0}, {X: x1, Y: y1, Z: z1}}
}

// House is 10 by 8 metres, with its floor at Y = 0 and a roof at 3. The wall at Z = 4
// has a door from X = -0.5 to 0.5, 2.1 high, and that at X = 5 a window from Y = 1 to 2.
func House() Mesh {
	return Carve([]Block{Between(-5, -0.2, -4, 5, 3.2, 4)},
		Between(-4.8, 0, -3.8, 4.8, 3, 3.8), Between(-0.5, 0, 3, 0.5, 2.1, 5), Between(4, 1, -0.6, 6, 2, 0.6))
}
