package collider

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"ksbuild/hull"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
)

const (
	// float32Noise is a few roundings of a float32, as a fraction.
	float32Noise = 5e-7
	// bendNoise is the shear, or the difference between two scales, that is ignored:
	// a hundredth of a millimetre in a metre. Exporters' chains of float32 stay below it.
	bendNoise = 1e-5
	// flatRatio is the thickness over length below which engines lose parts of a hull.
	flatRatio = 1e-3
	// thinnestPart is the least thickness, in metres, that a flat hull is given to stay within a tolerance.
	thinnestPart = 0.002
)

var errTooLarge = errors.New("the collider's size or position is not a finite float32")

// Placer applies transforms to colliders. It keeps the meshes that it has to make,
// so that equal placements share one. The zero value is ready, and safe for
// concurrent use.
type Placer struct {
	baked    sync.Map // bakeKey to *baked
	round    sync.Map // roundKey to *Mesh
	hulls    sync.Map // hullKey to *Mesh
	rescaled sync.Map // rescaleKey to *Mesh
}

// Place appends the parts of c to dst, in the published form. transform is three
// columns and an origin, from the node's space to the entity's unscaled space, in
// metres. A triangle mesh that it leaves without area gives ErrEmpty. On an error,
// dst is returned as it was.
func (p *Placer) Place(dst []Part, c *Collider, transform [4][3]float64) ([]Part, error) {
	linear := vec.M3{X: load(&transform[0]), Y: load(&transform[1]), Z: load(&transform[2])}
	origin := load(&transform[3])
	if sum := linear.X.Abs().Add(linear.Y.Abs()).Add(linear.Z.Abs()).Add(origin.Abs()); !(sum.X+sum.Y+sum.Z <= math.MaxFloat32) {
		return dst, errTooLarge
	}
	start, limit := len(dst), cmp.Or(c.MaxVertices, DefaultMaxVertices)
	for i := range c.Parts {
		dst = append(dst, c.Parts[i])
		part := &dst[len(dst)-1]
		position := origin
		if offset := load(&part.Position); offset != (vec.V3{}) {
			position = linear.Apply(offset).Add(origin)
		}
		size := position.Abs()
		store(&part.Position, denoise(position, 1e-9+float64(1e-14*(size.X+size.Y+size.Z))))
		var f frame
		f.m, f.tolerance = linear, c.Tolerance
		if part.isTurned() {
			f.m = linear.Mul(vec.QuatFrom64(part.Rotation).Mat())
		}
		if scale := part.scale(); scale != vec.One {
			f.m = f.m.Scaled(scale)
		}
		f.split()
		err := p.place(part, &f, limit)
		if err == nil && (size.X+size.Y+size.Z > math.MaxFloat32 || f.scale.X+f.scale.Y+f.scale.Z > math.MaxFloat32) {
			err = errTooLarge
		}
		if err != nil {
			return dst[:start], err
		}
	}
	if len(c.Parts) > 1 {
		discountPadding(dst[start:], c.Parts, math.Abs(linear.Det()))
	}
	return dst, nil
}

// discountPadding takes the mass out of what thickening has added to the parts of a
// decomposition. A thing made mostly of sheets keeps it, having no other.
func discountPadding(placed, fitted []Part, growth float64) {
	if !slices.ContainsFunc(placed, func(p Part) bool { return p.Thickened > 0 }) {
		return
	}
	own := func(i int) float64 {
		if placed[i].Thickened == 0 || fitted[i].Shape.Mesh == nil {
			return placed[i].Volume()
		}
		volume, _ := signedVolume(fitted[i].Shape.Mesh)
		return float64(max(0, volume) * growth)
	}
	var solid, padded float64
	for i := range placed {
		solid, padded = solid+own(i), padded+placed[i].Volume()
	}
	for i := range placed {
		if volume := placed[i].Volume(); placed[i].Thickened > 0 && solid >= padded/10 && volume > 0 {
			placed[i].padding = max(0, 1-own(i)/volume)
		}
	}
}

// frame is a part's linear map, taken apart.
type frame struct {
	m        vec.M3
	rotation vec.Quat
	scale    vec.V3 // not negative
	mirrored bool   // in X, before the rotation
	sheared  bool

	tolerance float64 // the collider's, before m
}

func (f *frame) split() {
	m := &f.m
	f.rotation, f.scale, f.mirrored, f.sheared = vec.NoRotation, vec.V3{X: m.X.X, Y: m.Y.Y, Z: m.Z.Z}, false, false
	off := math.Abs(m.X.Y) + math.Abs(m.X.Z) + math.Abs(m.Y.X) + math.Abs(m.Y.Z) + math.Abs(m.Z.X) + math.Abs(m.Z.Y)
	if noise := off * 1e9; !(m.X.X > noise && m.Y.Y > noise && m.Z.Z > noise) {
		f.splitTurned()
	}
	f.scale = vec.V3{X: snapScale(f.scale.X), Y: snapScale(f.scale.Y), Z: snapScale(f.scale.Z)}
}

func (f *frame) splitTurned() {
	// A column that is only the rounding of the others has no direction.
	noise := 1e-12 * f.m.X.Abs().Max(f.m.Y.Abs()).Max(f.m.Z.Abs()).Largest()
	f.m = vec.M3{X: denoise(f.m.X, noise), Y: denoise(f.m.Y, noise), Z: denoise(f.m.Z, noise)}
	turn, scale := f.m.Decompose()
	f.rotation, f.scale, f.mirrored = snapRotation(turn.Quat()), scale.Abs(), scale.X < 0
	f.sheared = math.Abs(f.m.X.Dot(f.m.Y)) > bendNoise*f.scale.X*f.scale.Y ||
		math.Abs(f.m.Y.Dot(f.m.Z)) > bendNoise*f.scale.Y*f.scale.Z ||
		math.Abs(f.m.Z.Dot(f.m.X)) > bendNoise*f.scale.Z*f.scale.X
}

// denoise returns v with the components up to noise set to zero.
func denoise(v vec.V3, noise float64) vec.V3 {
	if math.Abs(v.X) <= noise {
		v.X = 0
	}
	if math.Abs(v.Y) <= noise {
		v.Y = 0
	}
	if math.Abs(v.Z) <= noise {
		v.Z = 0
	}
	return v
}

func snapScale(s float64) float64 {
	if math.Abs(s-1) <= float32Noise {
		return 1
	}
	return float64(float32(s))
}

func snapRotation(q vec.Quat) vec.Quat {
	const noise = 1e-7
	v := denoise(vec.V3{X: q.X, Y: q.Y, Z: q.Z}, noise)
	if v == (vec.V3{}) {
		return vec.NoRotation
	}
	if math.Abs(q.W) <= noise {
		q.W = 0
	}
	return vec.Quat{X: v.X, Y: v.Y, Z: v.Z, W: q.W}
}

func same(a, b float64) bool { return math.Abs(a-b) <= bendNoise*a }

// place gives part its shape, rotation and scale under f.
func (p *Placer) place(part *Part, f *frame, limit int) error {
	r := &part.Rotation
	r[0], r[1], r[2], r[3] = f.rotation.X, f.rotation.Y, f.rotation.Z, f.rotation.W
	store(&part.Scale, vec.One)
	s := &part.Shape
	keeps := !f.sheared
	switch facts := s.Type.facts(); {
	case facts.IsMesh():
		return p.placeMesh(part, f, limit)
	case s.Type == Plane:
		part.Rotation = planeRotation(f).To64()
		return nil
	case facts.Round:
		keeps = keeps && same(f.scale.X, f.scale.Z) && same(f.scale.X, f.scale.Y)
	case facts.Has(shapes.Radius):
		keeps = keeps && same(f.scale.X, f.scale.Z)
	}
	if keeps {
		return p.scalePrimitive(part, f.scale)
	}
	mesh, scale, err := p.asHull(s, limit)
	if err != nil {
		return err
	}
	*s = Shape{Type: Convex, Mesh: mesh}
	f.m = f.m.Scaled(scale)
	f.split()
	part.drift += float64(mesh.cutOff * f.m.Stretch())
	return p.place(part, f, limit)
}

// planeRotation turns Y onto the plane's normal, which shear moves away from the image of Y.
func planeRotation(f *frame) vec.Quat {
	normal := f.m.Z.Cross(f.m.X)
	if !f.sheared || normal == (vec.V3{}) {
		return f.rotation
	}
	if f.mirrored {
		normal = normal.Neg()
	}
	turn, _ := vec.M3{X: f.m.X, Y: normal, Z: f.m.X.Cross(normal)}.Decompose()
	return snapRotation(turn.Quat())
}

// scalePrimitive applies a scale that keeps the shape's type, and thickens a
// dimension that is zero. Engines handle primitives that are merely thin.
func (p *Placer) scalePrimitive(part *Part, scale vec.V3) error {
	s := &part.Shape
	var size vec.V3
	switch diameter := 2 * float64(s.Radius); s.Type {
	case Box:
		size = vec.V3{X: float64(s.Size[0]), Y: float64(s.Size[1]), Z: float64(s.Size[2])}.Mul(scale)
	case Sphere:
		size = vec.One.Scale(diameter * scale.X)
	default:
		size = vec.V3{X: diameter * scale.X, Y: float64(s.Height) * scale.Y, Z: diameter * scale.X}
	}
	length := size.Largest()
	if length > math.MaxFloat32 {
		return errTooLarge
	}
	if zero := max(2*float32Noise*length, 1e-30); size.X <= zero || size.Y <= zero || size.Z <= zero {
		part.Thickened = max(hull.DefaultThickness, flatRatio*length)
		sides := size.To64()
		for i, x := range sides {
			if x <= zero {
				sides[i] = part.Thickened
			}
		}
		part.drift += float64(vec.From64(sides).Sub(size).Len() / 2)
		size = vec.From64(sides)
	}
	radius, height := float32(size.X/2), float32(size.Y)
	switch s.Type {
	case Box:
		s.Size[0], s.Size[1], s.Size[2] = float32(size.X), float32(size.Y), float32(size.Z)
	case Sphere:
		s.Radius = radius
	case Capsule:
		s.Radius, s.Height = radius, max(height, 2*radius)
	default:
		if radius == s.Radius && height == s.Height && s.Mesh != nil {
			return nil
		}
		var err error
		s.Mesh, err = p.roundMesh(roundKey{s.Type, radius, height, s.sides()})
		s.Radius, s.Height = radius, height
		return err
	}
	return nil
}

// placeMesh shares the mesh if a scale and a mirror can express f, and otherwise bakes f into a copy.
func (p *Placer) placeMesh(part *Part, f *frame, limit int) error {
	s := &part.Shape
	if s.Mesh == nil {
		return ErrEmpty
	}
	if f.sheared || f.scale.X == 0 || f.scale.Y == 0 || f.scale.Z == 0 || s.Type == Convex && mayBeFlat(s.Mesh, f.scale) {
		b := p.bake(s, f, limit)
		if b.err != nil {
			return b.err
		}
		if b.mesh != nil {
			s.Mesh, part.Thickened = b.mesh, b.thickened
			part.drift += b.drift
			return nil
		}
	}
	scale := f.scale
	if s.Type == Convex {
		var err error
		if s.Mesh, scale, err = p.rescale(s.Mesh, scale); err != nil {
			return err
		}
	}
	if f.mirrored {
		s.Mesh = s.Mesh.mirrored.get(s.Mesh, mirrorX)
	}
	store(&part.Scale, scale)
	return nil
}

// mayBeFlat is a quick test that passes most hulls without measuring them again.
func mayBeFlat(m *Mesh, scale vec.V3) bool {
	e := m.extent.get(m, measureExtent)
	return e.thickness*scale.Smallest() <= flatRatio*e.length*scale.Largest()
}
