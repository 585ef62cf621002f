package resolve

import (
	"cmp"

	"ksbuild/collider"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/sceneconfig"
)

// ColliderSpec is the settings of one collider.
type ColliderSpec struct {
	Name     string
	Settings keys.Set
	// Marked says that the settings decide the collider's type, and Off that this is `none`.
	Marked, Off bool
	// Heightfield says that the triangle mesh of Request is to be cooked into one.
	Heightfield bool
	Existence   Existence
	Request     collider.Request // its Type holds only for a marked collider that is not Off
	// SourceNode or SourceMesh, unless -1, is the glTF node or mesh to fit to.
	SourceNode, SourceMesh int
	// Published has the flags and the overrides, and no shape or pose.
	Published sceneconfig.Collider
}

// Solid reports whether the collider blocks bodies and has mass on the server.
func (c *ColliderSpec) Solid() bool {
	return !c.Published.Trigger && c.Published.Simulation && c.Existence != ClientOnly
}

// NamesMaterial reports whether collider.material is set, which beats the surfaces of the mesh.
func (c *ColliderSpec) NamesMaterial() bool { return c.Published.Material != sceneconfig.None }

// hasSource reports whether a dialect has named the geometry to fit to.
func (c *ColliderSpec) hasSource() bool { return c.SourceNode >= 0 || c.SourceMesh >= 0 }

// takesMeshes reports whether the collider stands for meshes, which are then no longer unmarked.
func (c *ColliderSpec) takesMeshes() bool { return c.Off || c.Request.NeedsMesh() && !c.hasSource() }

func (r *resolver) compileCollider(name string, settings keys.Set) *ColliderSpec {
	c := &ColliderSpec{
		Name:       name,
		Settings:   settings,
		Existence:  existenceNamed(settings.Word(keys.ColliderExistence)),
		Request:    request(settings),
		SourceNode: -1,
		SourceMesh: -1,
		Published: sceneconfig.Collider{
			Filter:        r.declared.Tables.Filter(settings.Word(keys.ColliderFilter)),
			Material:      r.declared.Tables.Material(settings.Word(keys.ColliderMaterial)),
			ContactOffset: -1,
			Trigger:       settings.Bool(keys.Trigger),
			Simulation:    settings.Bool(keys.Simulation),
			Query:         settings.Bool(keys.Query),
		},
	}
	if settings.Own(keys.ContactOffset) != nil {
		c.Published.ContactOffset = float32(settings.Float(keys.ContactOffset))
	}
	if word := settings.Word(keys.ColliderType); word != "" {
		shape := author.ShapeNamed(word)
		c.Marked = true
		c.Off = shape.None
		c.Request.Type = shape.Type
		if shapes.Of(shape.Type).Cooked {
			c.Heightfield = true
			c.Request.Type = collider.TriangleMesh
		}
	} else if c.Published.Trigger || name != "" {
		c.Marked = true
		c.Request.Type = collider.Convex
	}
	if node, ok := settings.Value(keys.SourceNode).(int); ok {
		c.SourceNode = node
	} else if mesh, ok := settings.Value(keys.SourceMesh).(int); ok {
		c.SourceMesh = mesh
	}
	return c
}

// fitToEmpty gives a primitive what its settings leave out, from the shape that an editor draws for its node.
func (c *ColliderSpec) fitToEmpty(node keys.Set) {
	shape, r := node.Word(keys.EmptyShape), &c.Request
	if shape == "" || !c.Marked || c.Off {
		return
	}
	if c.Settings.Get(keys.ColliderType) == nil {
		r.Type = author.ShapeNamed(shape).Type
	}
	radius := node.Float(keys.EmptyRadius)
	switch r.Type {
	case collider.Box:
		r.Size = cmp.Or(r.Size, vec.One.Scale(2*radius).To64())
	case collider.Sphere:
		r.Radius = cmp.Or(r.Radius, radius)
	case collider.Capsule, collider.Cylinder, collider.Cone:
		r.Radius = cmp.Or(r.Radius, radius)
		r.Height = cmp.Or(r.Height, 2*radius)
	default: // it needs a mesh
	}
}

var axes = map[string]collider.Axis{"x": collider.AxisX, "y": collider.AxisY, "z": collider.AxisZ}

// request returns the dimensions and the limits of a collider.
func request(settings keys.Set) collider.Request {
	r := collider.Request{
		Size:        settings.Vector(keys.Size).To64(),
		Radius:      settings.Float(keys.Radius),
		Height:      settings.Float(keys.Height),
		Center:      settings.Vector(keys.Center).To64(),
		HasCenter:   settings.Get(keys.Center) != nil,
		Sides:       int(settings.Int(keys.Sides)),
		MaxVertices: int(settings.Int(keys.MaxVertices)),
		Oriented:    settings.Bool(keys.Oriented),
	}
	if settings.HasAny(keys.RadiusBottom, keys.RadiusTop) {
		for end, k := range [2]*keys.Key{keys.RadiusBottom, keys.RadiusTop} {
			r.Taper[end] = r.Radius
			if settings.Get(k) != nil {
				r.Taper[end] = settings.Float(k)
			}
		}
	}
	if settings.Get(keys.Axis) != nil {
		r.Axis = axes[settings.Word(keys.Axis)]
	}
	if settings.Get(keys.Rotation) != nil {
		r.Rotation = settings.Quat(keys.Rotation).To64()
	}
	return r
}

// inNodeSpace reports whether a request has anything that is measured in the node's own space.
func inNodeSpace(r *collider.Request) bool {
	hasDimensions := r.Size != [3]float64{} || r.Radius != 0 || r.Height != 0 || r.Taper != [2]float64{}
	hasPose := r.HasCenter || r.Rotation != [4]float64{}
	return hasDimensions || hasPose
}
