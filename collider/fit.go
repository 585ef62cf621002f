package collider

import (
	"cmp"
	"math"

	"ksbuild/cone"
	"ksbuild/hull"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// Fit returns the collider that r describes, in the node's space. It does not
// modify or keep mesh. Without a mesh, missing dimensions take their defaults:
// size 1, radius 0.5 and height 1, or 2 for a capsule. A convex or triangle mesh
// with nothing to be made from gives ErrEmpty.
func Fit(mesh *Mesh, r Request) (*Collider, error) { return FitOn(nil, mesh, r) }

// FitOn is Fit on the caller's workers, with the same result. Nil uses every core, as Fit does.
func FitOn(workers Workers, mesh *Mesh, r Request) (*Collider, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	r = r.untapered()
	var points [][3]float32
	var err error
	if mesh != nil && r.NeedsMesh() {
		if points, err = mesh.usedVertices(); err != nil {
			return nil, err
		}
	}
	if r.Type.Searches() {
		return fitWithin(parallel.OrAllCores(workers), mesh, points, r)
	}
	if r.Oriented && points != nil && r.Rotation == [4]float64{} && r.Type.facts().Orients {
		if r, err = r.oriented(points); err != nil {
			return nil, err
		}
	}
	c := &Collider{MaxVertices: cmp.Or(r.MaxVertices, DefaultMaxVertices)}
	part := Part{Shape: Shape{Type: r.Type}, Rotation: vec.QuatFrom64(r.Rotation).Unit().To64(), Scale: vec.One.To64()}
	if r.HasCenter {
		part.Position = r.Center
	}
	switch {
	case r.Taper != [2]float64{}:
		err = c.fitTapered(&part, r)
	case !r.Type.facts().IsMesh():
		err = fitPrimitive(&part, points, r)
	case points == nil:
		err = ErrEmpty
	case r.Type == Convex:
		part.Shape.Mesh, err = c.fitHull(points)
	default:
		part.Shape.Mesh, err = c.fitTriangles(parallel.OrAllCores(workers), mesh)
	}
	if err != nil {
		return nil, err
	}
	c.Parts = []Part{part}
	return c, nil
}

func (c *Collider) fitHull(points [][3]float32) (*Mesh, error) {
	h, err := hull.Build(points, hull.Options{MaxVertices: c.MaxVertices, KeepFlat: true})
	if err != nil {
		return nil, err
	}
	c.Error = h.Error
	return &Mesh{Vertices: h.Vertices, Triangles: h.Triangles}, nil
}

func (c *Collider) fitTriangles(workers Workers, mesh *Mesh) (*Mesh, error) {
	clean, err := mesh.cleanedOn(workers)
	if err != nil {
		return nil, err
	}
	c.Dropped, c.Open = len(mesh.Triangles)-len(clean.Triangles), !clean.sealed
	if clean.sealed {
		volume, noise := signedVolume(clean)
		c.InsideOut = volume < -noise
	}
	return clean, nil
}

// turnOnto holds the rotation from Y onto each axis.
var turnOnto = [...]vec.Quat{
	AxisAuto: vec.NoRotation,
	AxisX:    {Z: -math.Sqrt2 / 2, W: math.Sqrt2 / 2},
	AxisY:    vec.NoRotation,
	AxisZ:    {X: math.Sqrt2 / 2, W: math.Sqrt2 / 2},
}

// fitPrimitive sets the dimensions and pose of part. points is nil when there is nothing to fit.
func fitPrimitive(part *Part, points [][3]float32, r Request) error {
	rotation := vec.QuatFrom64(part.Rotation)
	if r.Type.facts().HasAxis {
		rotation = rotation.Mul(turnOnto[r.Axis])
	}
	m := measurements{size: vec.One, radius: 0.5, radial: 0.5}
	if r.Type == Capsule {
		m.size.Y = 2
	}
	if points != nil {
		m = measure(points, rotation.Mat(), r)
		part.Position = m.center.To64()
		if r.Type == Cone && m.topHeavy && r.Axis == AxisAuto && r.Rotation == [4]float64{} {
			rotation = vec.Quat{Z: 1}
		}
	}
	part.Rotation = rotation.To64()

	s := &part.Shape
	radius, height := cmp.Or(r.Radius, m.radial), cmp.Or(r.Height, m.size.Y)
	switch r.Type {
	case Box:
		s.Size = vec.V3{X: cmp.Or(r.Size[0], m.size.X), Y: cmp.Or(r.Size[1], m.size.Y), Z: cmp.Or(r.Size[2], m.size.Z)}.To32()
	case Sphere:
		s.Radius = float32(cmp.Or(r.Radius, m.radius))
	case Capsule:
		if r.Radius == 0 && r.Height != 0 {
			radius = min(radius, height/2)
		}
		s.Radius, s.Height = float32(radius), float32(max(height, 2*radius))
	case Cylinder, Cone:
		s.Radius, s.Height = float32(radius), float32(height)
	}
	if !s.isFinite() {
		return errTooLarge
	}
	if r.Type.facts().Mesh == shapes.StandIn {
		// A flat one gets the factory's default for its zero dimension. Place replaces that mesh.
		var err error
		s.Mesh, err = roundMesh(new(cone.Factory), r.Type, cone.Dimensions{Radius: s.Radius, Height: s.Height, Sides: r.Sides})
		return err
	}
	return nil
}

func (s *Shape) isFinite() bool {
	return max(s.Size[0], s.Size[1], s.Size[2], s.Radius, s.Height) <= math.MaxFloat32
}

func roundMesh(f *cone.Factory, t Type, d cone.Dimensions) (*Mesh, error) {
	build := f.Cylinder
	if t == Cone {
		build = f.Cone
	}
	m, err := build(d)
	if err != nil {
		return nil, err
	}
	return &Mesh{Vertices: m.Vertices, Triangles: m.Triangles}, nil
}

// measurements are those of a mesh, about a centre and along the axes of a frame.
type measurements struct {
	center   vec.V3 // in the node's space
	size     vec.V3
	radius   float64 // from the centre
	radial   float64 // from the Y axis
	topHeavy bool    // much wider above the centre than below
}

func measure(points [][3]float32, frame vec.M3, r Request) measurements {
	back := frame.Transpose()
	box := boundsOf(points, back)
	center := denoise(box.center(), float32Noise*box.hi.Sub(box.lo).Largest())
	m := measurements{center: frame.Apply(center)}
	if r.HasCenter {
		m.center = vec.From64(r.Center)
		center = back.Apply(m.center)
	}
	m.size = box.hi.Sub(center).Max(center.Sub(box.lo)).Scale(2)
	var radiusSq, aboveSq, belowSq float64
	for _, p := range points {
		q := back.Apply(vec.From32(p)).Sub(center)
		radiusSq = max(radiusSq, q.Dot(q))
		if radialSq := float64(q.X*q.X) + float64(q.Z*q.Z); q.Y > 0 {
			aboveSq = max(aboveSq, radialSq)
		} else {
			belowSq = max(belowSq, radialSq)
		}
	}
	m.radius, m.radial = math.Sqrt(radiusSq), math.Sqrt(max(aboveSq, belowSq))
	m.topHeavy = aboveSq > 3*belowSq
	return m
}
