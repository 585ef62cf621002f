// Package cone makes the meshes of cones and cylinders, which physics engines
// load as convex hulls.
package cone

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"ksbuild/internal/geom/vec"
)

// Axis is the direction in which a shape lies.
type Axis uint8

// The axes. The zero value is Y.
const (
	Y Axis = iota
	X
	Z
)

// The number of sides.
const (
	DefaultSides = 20
	MinSides     = 3
	MaxSides     = 1024
)

// Dimensions describes a shape, which is centred at half its height.
type Dimensions struct {
	Radius float32 // to the vertices; 0 means 0.5
	Height float32 // 0 means 1
	Axis   Axis
	Sides  int // 0 means DefaultSides
}

// Mesh is a closed surface, counter-clockwise seen from outside.
type Mesh struct {
	Vertices  [][3]float32
	Triangles [][3]uint32
}

// Factory makes meshes and keeps them for as long as it lives itself. Equal
// dimensions give the same mesh, which is shared: do not modify it. The zero
// value is ready, and safe for concurrent use.
type Factory struct {
	cones, cylinders sync.Map // Dimensions to *Mesh
}

// Cone returns a mesh of n+1 vertices and 2n-2 triangles, with its apex on the positive axis.
func (f *Factory) Cone(d Dimensions) (*Mesh, error) { return cached(&f.cones, d, newCone) }

// Cylinder returns a mesh of 2n vertices and 4n-4 triangles.
func (f *Factory) Cylinder(d Dimensions) (*Mesh, error) { return cached(&f.cylinders, d, newCylinder) }

func cached(cache *sync.Map, d Dimensions, build func(Dimensions) *Mesh) (*Mesh, error) {
	d.Radius, d.Height, d.Sides = cmp.Or(d.Radius, 0.5), cmp.Or(d.Height, 1), cmp.Or(d.Sides, DefaultSides)
	switch {
	case !(d.Radius > 0 && d.Radius <= math.MaxFloat32):
		return nil, fmt.Errorf("the radius must be positive and finite, but is %g", d.Radius)
	case !(d.Height > 0 && d.Height <= math.MaxFloat32):
		return nil, fmt.Errorf("the height must be positive and finite, but is %g", d.Height)
	case d.Sides < MinSides || d.Sides > MaxSides:
		return nil, fmt.Errorf("there must be %d to %d sides, not %d", MinSides, MaxSides, d.Sides)
	case d.Axis > Z:
		return nil, fmt.Errorf("there is no axis %d", d.Axis)
	}
	mesh, ok := cache.Load(d)
	if !ok {
		mesh, _ = cache.LoadOrStore(d, build(d))
	}
	return mesh.(*Mesh), nil
}

func newCone(d Dimensions) *Mesh {
	n := uint32(d.Sides)
	m := &Mesh{make([][3]float32, 0, n+1), make([][3]uint32, 0, 2*n-2)}
	m.addRing(d, -0.5)
	m.Vertices = append(m.Vertices, d.point(0, 0.5, 0))
	for i := range n {
		m.Triangles = append(m.Triangles, [3]uint32{i, (i + 1) % n, n})
	}
	for i := uint32(2); i < n; i++ {
		m.Triangles = append(m.Triangles, [3]uint32{0, i, i - 1})
	}
	return m
}

func newCylinder(d Dimensions) *Mesh {
	n := uint32(d.Sides)
	m := &Mesh{make([][3]float32, 0, 2*n), make([][3]uint32, 0, 4*n-4)}
	m.addRing(d, -0.5)
	m.addRing(d, 0.5)
	for i := range n {
		j := (i + 1) % n
		m.Triangles = append(m.Triangles, [3]uint32{i, j, n + j}, [3]uint32{i, n + j, n + i})
	}
	for i := uint32(2); i < n; i++ {
		m.Triangles = append(m.Triangles, [3]uint32{0, i, i - 1}, [3]uint32{n, n + i - 1, n + i})
	}
	return m
}

// addRing starts on +Z, so that a shape along Y is its own mirror image in X for
// any number of sides, and needs no second mesh in a left-handed scene.
func (m *Mesh) addRing(d Dimensions, y float64) {
	for i := range d.Sides {
		x, z := vec.Circle(i, d.Sides)
		m.Vertices = append(m.Vertices, d.point(x, y, z))
	}
}

// point scales a point of the unit shape along Y, and turns it onto the axis.
func (d Dimensions) point(x, y, z float64) [3]float32 {
	x, y, z = x*float64(d.Radius), y*float64(d.Height), z*float64(d.Radius)
	switch d.Axis {
	case X:
		x, y = y, -x
	case Z:
		y, z = -z, y
	}
	return vec.V3{X: x, Y: y, Z: z}.To32()
}
