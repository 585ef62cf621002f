package collider

import (
	"math"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// MassProperties describes a rigid body of even density.
type MassProperties struct {
	Mass            float64
	Center          [3]float64
	Inertia         [3]float64 // about Center, along the principal axes
	InertiaRotation [4]float64 // turns X, Y and Z onto the principal axes
}

// integrals is the volume of a shape and how that is spread.
type integrals struct {
	volume float64
	center vec.V3
	spread vec.M3 // the mean of r * transpose(r), with r measured from center
}

// MassOf returns the mass properties of parts together. Where they overlap, each
// counts in full. If the inertia is diagonal already, the axes keep their order
// and the rotation is the identity. Parts with no volume give a mass of zero.
//
// A cone or cylinder counts as its mesh, which is what an engine collides with. A
// triangle mesh counts as what it encloses, or as its hull if it is open or inside out.
func MassOf(parts []Part, density float64) (props MassProperties) {
	var total, next integrals
	for i := range parts {
		if total.volume == 0 {
			parts[i].integrals(&total)
			continue
		}
		parts[i].integrals(&next)
		// The parallel axis theorem, about the centre so far: exact far from the origin too.
		share, gap := next.volume/(total.volume+next.volume), next.center.Sub(total.center)
		total.spread = total.spread.Scaled(vec.One.Scale(1 - share)).Add(next.spread.Scaled(vec.One.Scale(share))).Add(vec.Outer(gap, share*(1-share)))
		total.volume, total.center = total.volume+next.volume, total.center.Add(gap.Scale(share))
	}
	props.InertiaRotation[3] = 1
	if total.volume == 0 {
		return props
	}
	s := &total.spread
	inertia := vec.V3{X: s.Y.Y + s.Z.Z, Y: s.Z.Z + s.X.X, Z: s.X.X + s.Y.Y}
	if s.X.Y != 0 || s.Y.Z != 0 || s.Z.X != 0 {
		tensor := vec.M3{X: s.X.Neg(), Y: s.Y.Neg(), Z: s.Z.Neg()}
		tensor.X.X, tensor.Y.Y, tensor.Z.Z = inertia.X, inertia.Y, inertia.Z
		var axes vec.Quat
		inertia, axes = tensor.Eigen(bendNoise)
		props.InertiaRotation = snapRotation(axes).To64()
	}
	props.Mass = total.volume * density
	store(&props.Center, denoise(total.center, float32Noise*math.Sqrt(s.X.X+s.Y.Y+s.Z.Z)))
	store(&props.Inertia, inertia.Scale(props.Mass))
	return props
}

// Volume returns the volume that MassOf uses. A plane has none.
func (p Part) Volume() float64 {
	var s integrals
	p.Shape.integrals(&s)
	scale := p.scale()
	return float64(s.volume * scale.X * scale.Y * scale.Z * (1 - p.padding))
}

// integrals sets s to the part's solid, in the space that the part is placed in.
func (p *Part) integrals(s *integrals) {
	p.Shape.integrals(s)
	if k := p.scale(); k != vec.One {
		s.volume = float64(s.volume * k.X * k.Y * k.Z)
		s.center = s.center.Mul(k)
		s.spread.X = s.spread.X.Mul(k).Scale(k.X)
		s.spread.Y = s.spread.Y.Mul(k).Scale(k.Y)
		s.spread.Z = s.spread.Z.Mul(k).Scale(k.Z)
	}
	s.volume = float64(s.volume * (1 - p.padding))
	if p.isTurned() {
		turn := vec.QuatFrom64(p.Rotation).Mat()
		s.center, s.spread = turn.Apply(s.center), turn.Mul(s.spread).Mul(turn.Transpose())
	}
	s.center = s.center.Add(load(&p.Position))
}

func (s *Shape) integrals(out *integrals) {
	*out = integrals{}
	switch {
	case s.Type == Box:
		x, y, z := float64(s.Size[0]), float64(s.Size[1]), float64(s.Size[2])
		out.volume, out.spread.X.X, out.spread.Y.Y, out.spread.Z.Z = float64(x*y*z), x*x/12, y*y/12, z*z/12
	case s.Type.facts().Round && s.Radius > 0:
		// A shaft between two half balls, whose centres of mass are 3r/8 beyond its ends.
		r := float64(s.Radius)
		length, rr := max(0, float64(s.Height)-float64(2*r)), float64(r*r)
		shaft, caps := float64(math.Pi*rr*length), float64(4*math.Pi/3*rr*r)
		out.volume = shaft + caps
		across := (float64(shaft*rr/4) + caps*rr/5) / out.volume
		along := (shaft*length*length/12 + float64(caps*(rr/5+float64(length*length/4)+float64(0.375*length*r)))) / out.volume
		out.spread.X.X, out.spread.Y.Y, out.spread.Z.Z = across, along, across
	case s.Mesh != nil:
		*out = *s.Mesh.integrals.get(s.Mesh, measureSolid)
	}
}

func measureSolid(m *Mesh) *integrals {
	if m.sealed || isClosed(m.Triangles) {
		if volume, noise := signedVolume(m); volume > noise {
			// Shells that face different ways can enclose a volume and yet make no sense.
			if s := integrate(m); s.isPhysical() {
				return s
			}
		}
	}
	h, err := hull.Build(m.Vertices, hull.Options{FlatRatio: flatRatio})
	if err != nil {
		return &integrals{}
	}
	return integrate(&Mesh{Vertices: h.Vertices, Triangles: h.Triangles})
}

// isPhysical reports whether the spread is positive in every direction.
func (s *integrals) isPhysical() bool {
	values, _ := s.spread.Eigen(1e-12)
	return values.Smallest() > 0
}

// signedVolume returns what a closed mesh encloses, and the size below which that is only rounding.
func signedVolume(m *Mesh) (volume, noise float64) {
	box := m.bounds.get(m, measureBounds)
	origin, area := box.center(), 0.0
	for _, t := range m.Triangles {
		a := vec.From32(m.Vertices[t[0]])
		normal := vec.From32(m.Vertices[t[1]]).Sub(a).Cross(vec.From32(m.Vertices[t[2]]).Sub(a))
		volume += normal.Dot(a.Sub(origin))
		area += normal.Len()
	}
	return volume / 6, area * box.hi.Sub(box.lo).Largest() * 1e-8
}

// integrate sums the signed tetrahedra between each triangle and the middle of the mesh.
func integrate(m *Mesh) *integrals {
	origin := m.bounds.get(m, measureBounds).center()
	var total float64
	var first vec.V3
	var second vec.M3
	for _, t := range m.Triangles {
		a, b, c := vec.From32(m.Vertices[t[0]]).Sub(origin), vec.From32(m.Vertices[t[1]]).Sub(origin), vec.From32(m.Vertices[t[2]]).Sub(origin)
		det, sum := a.Dot(b.Cross(c)), a.Add(b).Add(c)
		total += det
		first = first.Add(sum.Scale(det))
		second = second.Add(vec.Outer(a, det)).Add(vec.Outer(b, det)).Add(vec.Outer(c, det)).Add(vec.Outer(sum, det))
	}
	if total <= 0 {
		return &integrals{}
	}
	center := first.Scale(1 / (4 * total))
	s := &integrals{total / 6, center.Add(origin), second.Scaled(vec.One.Scale(1 / (20 * total))).Add(vec.Outer(center, -1))}
	// Symmetric shapes then skip the search for principal axes.
	d := &s.spread
	if off := max(math.Abs(d.X.Y), math.Abs(d.Y.Z), math.Abs(d.Z.X)); off <= float32Noise*min(d.X.X, d.Y.Y, d.Z.Z) {
		*d = vec.Diagonal(vec.V3{X: d.X.X, Y: d.Y.Y, Z: d.Z.Z})
	}
	return s
}
