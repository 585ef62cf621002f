package collider

import (
	"math"
	"sync"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

type bakeKey struct {
	mesh      *Mesh
	columns   [3][3]float32
	kind      Type
	limit     int
	sheared   bool
	thickness float32 // for a flat hull; 0 is the default
}

// baked is a mesh with a linear map applied. mesh is nil if it was a hull that
// proved not to be flat, so that the original can be shared.
type baked struct {
	once      sync.Once
	mesh      *Mesh
	thickened float64
	drift     float64 // see Part.Drift
	err       error
}

// bake applies all of f but its rotation, so that copies that are only turned
// differently share the result. That depends on the key alone, and so not on
// which caller came first.
func (p *Placer) bake(s *Shape, f *frame, limit int) *baked {
	m := f.rotation.Mat().Transpose().Mul(f.m)
	key := bakeKey{mesh: s.Mesh, kind: s.Type, limit: limit, sheared: f.sheared}
	if f.tolerance > 0 && s.Type == Convex {
		key.thickness = float32(min(hull.DefaultThickness, max(thinnestPart, f.tolerance*f.scale.Largest())))
	}
	for i, column := range [...]vec.V3{m.X, m.Y, m.Z} {
		key.columns[i] = denoise(column, float32Noise*column.Len()).To32()
	}
	entry, ok := p.baked.Load(key)
	if !ok {
		entry, _ = p.baked.LoadOrStore(key, new(baked))
	}
	b := entry.(*baked)
	b.once.Do(func() { b.err = b.fill(key) })
	return b
}

func (b *baked) fill(k bakeKey) (err error) {
	linear := vec.M3{X: vec.From32(k.columns[0]), Y: vec.From32(k.columns[1]), Z: vec.From32(k.columns[2])}
	mesh := k.mesh.transformed(linear)
	if box := measureBounds(mesh); !isFinite(box.lo.Smallest(), box.hi.Largest()) {
		return errTooLarge
	}
	if k.kind == TriangleMesh {
		if b.mesh, err = mesh.cleaned(); err == nil {
			b.mesh.sealed = b.mesh.sealed || k.mesh.sealed
		}
		return err
	}
	// Rounding can dent a hull, so it is built again from its corners.
	h, err := hull.Build(mesh.Vertices, hull.Options{MaxVertices: k.limit, FlatRatio: flatRatio, Thickness: float64(k.thickness)})
	if err != nil || h.Thickened == 0 && !k.sheared && len(k.mesh.Triangles) > 0 {
		return err
	}
	b.mesh = &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}
	b.thickened = h.Thickened
	b.drift = max(h.Error, growthOf(h, mesh.Vertices))
	return nil
}

// growthOf bounds how far thickening has taken a hull outside that of the points that it was built from.
func growthOf(h *hull.Hull, points [][3]float32) (growth float64) {
	const mostPairs = 1 << 22
	if h.Thickened == 0 {
		return 0
	}
	if len(h.Vertices) > mostPairs/len(points) {
		return float64(h.Thickened * math.Sqrt(3) / 2) // as if it had grown in all three directions
	}
	for _, corner := range h.Vertices {
		nearest := math.Inf(1)
		for _, p := range points {
			nearest = min(nearest, vec.From32(corner).Sub(vec.From32(p)).Len())
		}
		growth = max(growth, nearest)
	}
	return growth
}

type roundKey struct {
	kind           Type
	radius, height float32
	sides          int
}

func (p *Placer) roundMesh(key roundKey) (*Mesh, error) {
	return loadOrMake(&p.round, key, func() (*Mesh, error) {
		return roundMesh(new(cone.Factory), key.kind, cone.Dimensions{Radius: key.radius, Height: key.height, Sides: key.sides})
	})
}

func loadOrMake[K comparable](cache *sync.Map, key K, build func() (*Mesh, error)) (*Mesh, error) {
	entry, ok := cache.Load(key)
	if !ok {
		mesh, err := build()
		if err != nil {
			return nil, err
		}
		entry, _ = cache.LoadOrStore(key, mesh)
	}
	return entry.(*Mesh), nil
}

// sides returns the number of sides of a cone or cylinder.
func (s *Shape) sides() int {
	switch {
	case s.Mesh == nil:
		return cone.DefaultSides
	case s.Type == Cone:
		return len(s.Mesh.Vertices) - 1
	}
	return len(s.Mesh.Vertices) / 2
}

// hullKey names the hull of a primitive of unit size.
type hullKey struct {
	kind         Type
	shaft        float32 // half the distance between the centres of a capsule's caps, in radii
	sides, limit int
}

// asHull returns a primitive as a hull of unit size and a scale, so that all
// stretched spheres, for one, share a mesh.
func (p *Placer) asHull(s *Shape, limit int) (*Mesh, vec.V3, error) {
	key, radius := hullKey{kind: s.Type, limit: limit}, float64(s.Radius)
	scale := vec.V3{X: radius, Y: float64(s.Height), Z: radius}
	switch {
	case s.Type == Box:
		scale = vec.From32(s.Size)
	case s.Type == Cylinder || s.Type == Cone:
		key.sides = s.sides()
	case s.Type == Sphere:
		scale.Y = radius
	case radius <= float32Noise*scale.Y: // a capsule that is only a line
		key.kind = Box
	default:
		key.shaft, scale.Y = float32(max(0, scale.Y/(2*radius)-1)), radius
	}
	mesh, err := loadOrMake(&p.hulls, key, key.build)
	return mesh, scale, err
}

func (k hullKey) build() (*Mesh, error) {
	var points [][3]float32
	sag := 0.0 // of the points' facets, below the round shape
	switch k.kind {
	case Box:
		for i := range 8 {
			points = append(points, [3]float32{float32(i&1) - 0.5, float32(i>>1&1) - 0.5, float32(i>>2) - 0.5})
		}
	case Cylinder, Cone:
		m, err := roundMesh(new(cone.Factory), k.kind, cone.Dimensions{Radius: 1, Height: 1, Sides: k.sides})
		if err != nil {
			return nil, err
		}
		points = m.Vertices
	default:
		const around = 48
		sin, _ := vec.Circle(1, 2*around)
		sag = float64(sin * sin)
		for ring := range around/4 + 1 {
			y, radius := vec.Circle(ring, around)
			y += float64(k.shaft)
			for i := range around {
				x, z := vec.Circle(i, around)
				top := vec.V3{X: x * radius, Y: y, Z: z * radius}.To32()
				points = append(points, top, [3]float32{top[0], -top[1], top[2]})
			}
		}
	}
	limited := &Collider{MaxVertices: k.limit}
	mesh, err := limited.fitHull(points)
	if err != nil {
		return nil, err
	}
	mesh.cutOff = limited.Error + sag
	return mesh, nil
}
