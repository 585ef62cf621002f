package collider

import (
	"errors"
	"math"
	"slices"
	"testing"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// brick returns a closed box from the origin to size.
func brick(size vec.V3) *Mesh {
	unit, _ := hullKey{kind: Box, limit: 8}.build()
	for i, v := range unit.Vertices {
		unit.Vertices[i] = vec.From32(v).Add(vec.One.Scale(0.5)).Mul(size).To32()
	}
	return unit
}

func v3(x, y, z float64) vec.V3 { return vec.V3{X: x, Y: y, Z: z} }

func mustFit(t testing.TB, m *Mesh, r Request) *Collider {
	t.Helper()
	c, err := Fit(m, r)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFitPrimitives(t *testing.T) {
	mesh := brick(v3(6, 24, 8))
	mesh.Vertices = append(mesh.Vertices, [3]float32{99, 99, 99}) // unused
	middle := [3]float64{3, 12, 4}
	for _, c := range []struct {
		mesh *Mesh
		r    Request
		want Shape
		at   [3]float64
	}{
		{mesh, Request{Type: Box}, Shape{Size: [3]float32{6, 24, 8}}, middle},
		{mesh, Request{Type: Box, Size: [3]float64{0, 1, 0}}, Shape{Size: [3]float32{6, 1, 8}}, middle},
		{mesh, Request{Type: Box, HasCenter: true}, Shape{Size: [3]float32{12, 48, 16}}, [3]float64{}},
		{mesh, Request{Type: Box, Rotation: [4]float64{0, 0, 1, 1}}, Shape{Size: [3]float32{24, 6, 8}}, middle},
		{mesh, Request{Type: Sphere}, Shape{Radius: 13}, middle},
		{mesh, Request{Type: Sphere, Radius: 2}, Shape{Radius: 2}, [3]float64{}},
		{mesh, Request{Type: Capsule}, Shape{Radius: 5, Height: 24}, middle},
		{mesh, Request{Type: Capsule, Height: 4}, Shape{Radius: 2, Height: 4}, middle},
		{mesh, Request{Type: Cylinder, Axis: AxisZ, Radius: 1}, Shape{Radius: 1, Height: 8}, middle},
		{nil, Request{Type: Box}, Shape{Size: [3]float32{1, 1, 1}}, [3]float64{}},
		{nil, Request{Type: Capsule}, Shape{Radius: 0.5, Height: 2}, [3]float64{}},
		{nil, Request{Type: Cone}, Shape{Radius: 0.5, Height: 1}, [3]float64{}},
	} {
		got := mustFit(t, c.mesh, c.r).Parts[0]
		got.Shape.Mesh, c.want.Type = nil, c.r.Type
		if got.Shape != c.want || vec.From64(got.Position).Sub(vec.From64(c.at)).Len() > 1e-12 {
			t.Errorf("%+v gave %+v at %v, want %+v at %v", c.r, got.Shape, got.Position, c.want, c.at)
		}
	}
}

func TestFittedConeFollowsItsMesh(t *testing.T) {
	for _, up := range []float64{1, -1} {
		mesh := mustFit(t, nil, Request{Type: Cone}).Parts[0].Shape.Mesh.transformed(vec.Diagonal(v3(1, up, 1)))
		if got := vec.QuatFrom64(mustFit(t, mesh, Request{Type: Cone}).Parts[0].Rotation).Rotate(v3(0, 1, 0)); got.Y != up {
			t.Errorf("the apex points along %v, want Y = %g", got, up)
		}
	}
}

func TestTriangleMeshesAreWeldedAndCleaned(t *testing.T) {
	box, soup := brick(vec.One), new(Mesh)
	for _, tri := range slices.Concat(box.Triangles, box.Triangles[:2], [][3]uint32{{0, 0, 1}}) {
		n := uint32(len(soup.Vertices))
		soup.Vertices = append(soup.Vertices, box.Vertices[tri[0]], box.Vertices[tri[1]], box.Vertices[tri[2]])
		soup.Triangles = append(soup.Triangles, [3]uint32{n + n/3%3, n + (n/3+1)%3, n + (n/3+2)%3})
	}
	soup.Vertices[0][0] = float32(math.Copysign(0, -1))
	c := mustFit(t, soup, Request{Type: TriangleMesh})
	if m := c.Parts[0].Shape.Mesh; len(m.Vertices) != 8 || len(m.Triangles) != 12 || c.Dropped != 3 || c.Open || c.InsideOut {
		t.Errorf("got %d vertices, %d triangles and %+v", len(m.Vertices), len(m.Triangles), c)
	}
}

func TestFitErrors(t *testing.T) {
	one := [][3]uint32{{0, 1, 2}}
	line := &Mesh{Vertices: [][3]float32{{}, {1, 1, 1}, {2, 2, 2}}, Triangles: one}
	for _, m := range []*Mesh{nil, {}, line} {
		if _, err := Fit(m, Request{Type: TriangleMesh}); !errors.Is(err, ErrEmpty) {
			t.Errorf("got %v, want ErrEmpty", err)
		}
	}
	if _, err := Fit(&Mesh{Vertices: [][3]float32{{}, {}, {float32(math.NaN())}}, Triangles: one}, Request{}); !errors.Is(err, hull.ErrNotFinite) {
		t.Errorf("got %v, want ErrNotFinite", err)
	}
	if _, err := Fit(&Mesh{Vertices: line.Vertices[:2], Triangles: one}, Request{Type: TriangleMesh}); err == nil {
		t.Error("an index out of range was accepted")
	}
	for _, r := range []Request{{Type: 99}, {Axis: 9}, {Radius: -1}, {Height: math.NaN()}, {Sides: 2}, {MaxVertices: 3}, {Size: [3]float64{1e40}}, {Type: Capsule, Radius: 3e38}} {
		if _, err := Fit(nil, r); err == nil {
			t.Errorf("%+v was accepted", r)
		}
	}
}

func BenchmarkFitMillionTriangles(b *testing.B) {
	const side = 708
	m := new(Mesh)
	for i := range uint32(side * side) {
		m.Vertices = append(m.Vertices, [3]float32{float32(i % side), float32(i % 7), float32(i / side)})
		if i%side > 0 && i > side {
			m.Triangles = append(m.Triangles, [3]uint32{i, i - side, i - 1}, [3]uint32{i - 1, i - side, i - side - 1})
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		mustFit(b, m, Request{Type: TriangleMesh})
	}
}
