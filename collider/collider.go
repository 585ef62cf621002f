// Package collider turns a mesh and a request into physics shapes, and finds
// their mass.
//
// Fit works in a node's own space, once for each mesh and request. Placer.Place
// then applies each node's transform, and gives parts in the published form.
// docs/geometry.md has the rules.
package collider

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/cone"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
)

// Version changes whenever Fit gives a different result or Collider a different
// encoding. It belongs in every cache key.
const Version = 3

// DefaultMaxVertices is the most vertices at which PhysX keeps every face of a hull.
const DefaultMaxVertices = 128

// DefaultMaxParts is the most hulls in a decomposition, unless a request says otherwise.
const DefaultMaxParts = 16

// ErrEmpty means that a mesh has nothing to make the collider from.
var ErrEmpty = errors.New("the mesh has no surface")

// Type is a kind of shape.
type Type uint8

// The kinds of shape.
const (
	Box Type = iota
	Sphere
	Capsule
	Cylinder
	Cone
	Convex
	TriangleMesh
	Plane // solid below Y = 0, without end

	// These two are only requested. Their parts have the types above.
	Decompose // several hulls, which keep holes and hollows open
	Auto      // the cheapest shape within the tolerance
)

// Searches reports whether Fit looks for shapes that meet a tolerance.
func (t Type) Searches() bool { return t == Decompose || t == Auto }

// facts returns the type's entry in the table of shape types, whose order is that of the constants.
func (t Type) facts() *shapes.Type { return shapes.Of(t) }

// String returns the published name.
func (t Type) String() string {
	if name := t.facts().Name; name != "" {
		return name
	}
	return fmt.Sprintf("Type(%d)", t)
}

// Axis is the direction of a capsule, cylinder, cone or plane.
type Axis uint8

// The axes. AxisAuto is Y.
const (
	AxisAuto Axis = iota
	AxisX
	AxisY
	AxisZ
)

// Request describes a collider in its node's space. A dimension that is zero is
// fitted to the mesh.
type Request struct {
	Type           Type
	Size           [3]float64 // of a box, in full lengths
	Radius, Height float64    // the height includes a capsule's caps
	Axis           Axis
	Center         [3]float64 // moves any but a primitive type by this much
	HasCenter      bool
	Rotation       [4]float64 // x, y, z, w; zero means none
	Sides          int        // of a cone or cylinder; 0 means cone.DefaultSides
	MaxVertices    int        // of a hull; 0 means DefaultMaxVertices
	// Taper is the bottom and the top radius of a capsule or a cylinder, in place
	// of Radius. Unequal radii give a cone or a hull, and need a Height.
	Taper [2]float64
	// Oriented turns a fitted primitive to the mesh, unless Rotation is given.
	Oriented bool
	// Tolerance is how far Decompose and Auto may be from the mesh; 0 means 1% of its diagonal.
	Tolerance float64
	MaxParts  int  // of a decomposition; 0 means DefaultMaxParts
	AllowMesh bool // Auto gives a triangle mesh in place of a decomposition
	// Primitives replaces the hulls of a decomposition by boxes, spheres and capsules where those meet the tolerance.
	Primitives bool
	// BoxesOnly limits Primitives to boxes. It suits a collider that will be placed
	// under an uneven scale, which would turn a round part into a hull again.
	BoxesOnly bool
}

// NeedsMesh reports whether Fit would read the mesh.
func (r Request) NeedsMesh() bool {
	facts := r.Type.facts()
	if facts.Dimensions == 0 {
		return !facts.Endless
	}
	isTapered := facts.Tapers && r.Taper != [2]float64{}
	lacksSize := facts.Has(shapes.Size) && slices.Contains(r.Size[:], 0)
	lacksRadius := facts.Has(shapes.Radius) && r.Radius == 0 && !isTapered
	lacksHeight := facts.Has(shapes.Height) && r.Height == 0
	return lacksSize || lacksRadius || lacksHeight
}

func (r Request) check() error {
	switch {
	case r.Type.facts().Name == "" || r.Type.facts().Cooked:
		return fmt.Errorf("there is no collider %v", r.Type)
	case r.Axis > AxisZ:
		return fmt.Errorf("there is no axis %d", r.Axis)
	case !isLength(r.Size[0], r.Size[1], r.Size[2]):
		return fmt.Errorf("the size must be positive and finite, but is %v", r.Size)
	case !isLength(r.Radius):
		return fmt.Errorf("the radius must be positive and finite, but is %g", r.Radius)
	case !isLength(r.Taper[0], r.Taper[1]):
		return fmt.Errorf("the radii must be finite and not negative, but are %v", r.Taper)
	case !isLength(r.Height):
		return fmt.Errorf("the height must be positive and finite, but is %g", r.Height)
	case !isFinite(r.Center[:]...) || !isFinite(r.Rotation[:]...):
		return errors.New("the centre and the rotation must be finite")
	case !isLength(r.Tolerance):
		return fmt.Errorf("the tolerance must be positive and finite, but is %g", r.Tolerance)
	case r.MaxParts < 0:
		return fmt.Errorf("the part limit must be positive, but is %d", r.MaxParts)
	case r.Sides != 0 && (r.Sides < cone.MinSides || r.Sides > cone.MaxSides):
		return fmt.Errorf("there must be %d to %d sides, not %d", cone.MinSides, cone.MaxSides, r.Sides)
	case r.MaxVertices != 0 && (r.MaxVertices < 4 || r.MaxVertices > math.MaxInt32):
		return fmt.Errorf("the vertex limit must be from 4 to %d, not %d", math.MaxInt32, r.MaxVertices)
	}
	return nil
}

// isFinite reports whether every value fits a float32.
func isFinite(values ...float64) bool {
	for _, x := range values {
		if !(math.Abs(x) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

func isLength(values ...float64) bool {
	for _, x := range values {
		if x < 0 {
			return false
		}
	}
	return isFinite(values...)
}

// Collider is a request fitted to a mesh, in the node's space. Its parts may still
// be flat; only those that Place returns are ready for an engine.
type Collider struct {
	Parts []Part
	// Error is how far the mesh reaches outside a hull that met its vertex limit, in the node's units.
	// Measure gives the distance both ways.
	Error float64
	// Tolerance is what Decompose or Auto aimed for, in the node's units, and 0 for other types.
	Tolerance float64
	deviation float64 // what Measure returns, when there is a Tolerance
	// MaxVertices is the limit for the hulls that Place makes.
	MaxVertices int

	// What was found in a triangle mesh.
	Dropped   int  // triangles that had no area, or repeated another
	Open      bool // it has a border, or neighbours that disagree on winding
	InsideOut bool // it is closed, and its triangles face inward
}

// Shape is centred on its origin and lies along Y. Fields that its type does not use are zero.
type Shape struct {
	Type           Type
	Size           [3]float32
	Radius, Height float32
	Mesh           *Mesh // of a cylinder, cone, convex or triangle mesh; shared, so do not modify it
}

// Part is a shape and its pose. Its point v is at Position + Rotation * (Scale * v).
type Part struct {
	Shape     Shape
	Position  [3]float64
	Rotation  [4]float64 // x, y, z, w
	Scale     [3]float64 // positive; one except on convex and triangle meshes
	Thickened float64    // the thickness in metres that a flat shape was given, or 0

	padding float64 // the share of the volume that has no mass: thickening, or what a primitive adds to a hull
	drift   float64
}

// Drift bounds how far Place has taken the part from the shape that was fitted, in metres:
// by the thickness of a flat shape, or by the facets of a primitive that became a hull.
func (p Part) Drift() float64 { return p.drift }

// scale returns Scale, with the zero value taken as one.
func (p *Part) scale() vec.V3 {
	if s := load(&p.Scale); s != (vec.V3{}) {
		return s
	}
	return vec.One
}

func (p *Part) isTurned() bool { return p.Rotation[0] != 0 || p.Rotation[1] != 0 || p.Rotation[2] != 0 }

// load and store convert in place. Go copies an array argument through memory,
// which is most of the cost of a call as short as Place.
func load(a *[3]float64) vec.V3 { return vec.V3{X: a[0], Y: a[1], Z: a[2]} }

func store(a *[3]float64, v vec.V3) { a[0], a[1], a[2] = v.X, v.Y, v.Z }
