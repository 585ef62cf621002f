package resolve

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Spec is what one profile of settings asks for. Nodes share it.
type Spec struct {
	Settings keys.Set
	Ignore   bool
	Entity   bool                 // the settings alone make the node an entity
	Body     sceneconfig.BodyType // empty when not given
	ID       uint32
	Filter   sceneconfig.Index
	Material sceneconfig.Index
	// Main is the `collider` group. When it is not Marked, it only tunes the
	// collider that an unmarked mesh gets.
	Main  *ColliderSpec
	Named []*ColliderSpec
	// Motion is the body without its type and its mass properties.
	Motion                             *sceneconfig.Body
	Scripts                            []*scripts.Script
	Joint, Gravity, Network, AutoSpawn bool
	Prefab                             uint32 // the ID of the prefab that the node is an instance of
	Existence                          string
	// StandsFor is the node whose collider this node is, or graph.None. HasStandIn marks that node.
	StandsFor  int32
	HasStandIn bool
	Overrides  bool // it has physics or precision settings
	GivesMass  bool // a mass property is set, so it is published even for a body that is not dynamic

	checked  bool
	problems diag.List
}

// ColliderSpec is the settings of one collider.
type ColliderSpec struct {
	Name      string
	Settings  keys.Set
	Marked    bool
	Existence string
	Type      string // a word of collider.type, or empty for the unmarked type
	Request   collider.Request
	// SourceNode or SourceMesh, unless -1, is the glTF node or mesh to fit to.
	SourceNode, SourceMesh int
	// Published has the flags and the overrides, and no shape or pose.
	Published sceneconfig.Collider
}

// Solid reports whether the collider blocks bodies and has mass on the server.
func (c *ColliderSpec) Solid() bool {
	return !c.Published.Trigger && c.Published.Simulation && c.Existence != "client"
}

var shapeTypes = map[string]collider.Type{
	"box": collider.Box, "sphere": collider.Sphere, "capsule": collider.Capsule, "cylinder": collider.Cylinder,
	"cone": collider.Cone, "convex": collider.Convex, "mesh": collider.TriangleMesh, "plane": collider.Plane,
	"decompose": collider.Decompose, "auto": collider.Auto,
}

var axes = map[string]collider.Axis{"x": collider.AxisX, "y": collider.AxisY, "z": collider.AxisZ}

// specOf has a short cut for settings that are all scripts', as most are where no two nodes are alike.
func (r *resolver) specOf(settings keys.Set) Spec {
	s := r.bare
	if slices.ContainsFunc(settings, func(s keys.Setting) bool { return s.Key.Script == 0 }) {
		s = r.compile(settings)
	}
	s.Settings, s.Scripts = settings, r.Project.Scripts.Attached(settings, keys.Scripts)
	s.Entity = s.Entity || s.Scripts != nil
	return s
}

func (r *resolver) compile(settings keys.Set) Spec {
	s := Spec{
		Ignore:    settings.Bool(keys.Ignore) || settings.Word(keys.DefinePrefab) != "",
		AutoSpawn: settings.Has(keys.AutoSpawn),
		Body:      sceneconfig.BodyType(settings.Word(keys.BodyType)),
		ID:        uint32(settings.Int(keys.ID)),
		Filter:    r.Filter(settings.Word(keys.Filter)),
		Material:  r.Material(settings.Word(keys.Material)),
		Main:      r.plain,
	}
	s.Motion = new(motion(settings, s.Body))
	for _, k := range []*keys.Key{keys.Mass, keys.Density, keys.CenterOfMass, keys.Inertia} {
		s.GivesMass = s.GivesMass || settings.Get(k) != nil
	}
	s.Overrides = settings.Has(keys.Physics) || settings.Has(keys.Precision)
	s.Joint, s.Gravity = settings.Has(keys.Joint), settings.Get(keys.FieldType) != nil
	s.StandsFor, s.HasStandIn = graph.None, settings.Bool(keys.HasStandIn)
	if target, ok := settings.Value(keys.StandsFor).(int32); ok {
		s.StandsFor = target
	}
	s.Network, s.Existence = settings.Has(keys.Network), settings.Word(keys.Existence)
	if prefab := r.Project.Prefab(settings.Word(keys.Prefab)); prefab != nil {
		s.Prefab = prefab.ID
	}
	s.Entity = s.Prefab != 0 || s.Body != "" || s.ID != 0 || s.Gravity || s.Network
	for _, name := range settings.Names(keys.Collider) {
		c := compileCollider(r.Scene.Scene, name, settings.Member(keys.Collider, name))
		if name == "" {
			s.Main = c
		} else if c.Type != "none" {
			s.Named = append(s.Named, c)
		}
	}
	return s
}

func motion(s keys.Set, body sceneconfig.BodyType) sceneconfig.Body {
	b := sceneconfig.Body{
		InertiaRotation:    [4]float32{3: 1},
		LinearDamping:      float32(s.Float(keys.LinearDamping)),
		AngularDamping:     float32(s.Float(keys.AngularDamping)),
		GravityFactor:      float32(s.Float(keys.GravityFactor)),
		FreezePosition:     s.Axes(keys.FreezePosition),
		FreezeRotation:     s.Axes(keys.FreezeRotation),
		CollisionDetection: s.Word(keys.CollisionDetection),
		LinearVelocity:     s.Vector(keys.LinearVelocity).To32(),
		AngularVelocity:    s.Vector(keys.AngularVelocity).To32(),
	}
	if body == sceneconfig.Character {
		b.SlopeLimit, b.StepOffset = float32(s.Float(keys.SlopeLimit)), float32(s.Float(keys.StepOffset))
		b.SkinWidth, b.MinMoveDistance = float32(s.Float(keys.SkinWidth)), float32(s.Float(keys.MinMoveDistance))
	}
	return b
}

func compileCollider(scene *author.Scene, name string, settings keys.Set) *ColliderSpec {
	c := &ColliderSpec{Name: name, Settings: settings, Type: settings.Word(keys.ColliderType), Existence: settings.Word(keys.ColliderExistence)}
	c.Published = sceneconfig.Collider{
		Filter:        scene.Filter(settings.Word(keys.ColliderFilter)),
		Material:      scene.Material(settings.Word(keys.ColliderMaterial)),
		ContactOffset: -1,
		Trigger:       settings.Bool(keys.Trigger),
		Simulation:    settings.Bool(keys.Simulation),
		Query:         settings.Bool(keys.Query),
	}
	if settings.Own(keys.ContactOffset) != nil {
		c.Published.ContactOffset = float32(settings.Float(keys.ContactOffset))
	}
	if c.Marked = c.Type != "" || c.Published.Trigger || name != ""; c.Marked && c.Type == "" {
		c.Type = "convex"
	}
	c.Request = collider.Request{
		Size:        settings.Vector(keys.Size).To64(),
		Radius:      settings.Float(keys.Radius),
		Height:      settings.Float(keys.Height),
		Center:      settings.Vector(keys.Center).To64(),
		HasCenter:   settings.Get(keys.Center) != nil,
		Sides:       int(settings.Int(keys.Sides)),
		MaxVertices: int(settings.Int(keys.MaxVertices)),
	}
	c.Request.Oriented = settings.Bool(keys.Oriented)
	for end, k := range []*keys.Key{keys.RadiusBottom, keys.RadiusTop} {
		if settings.Get(k) != nil {
			c.Request.Taper[end] = settings.Float(k)
		} else if settings.Get(keys.RadiusBottom) != nil || settings.Get(keys.RadiusTop) != nil {
			c.Request.Taper[end] = c.Request.Radius
		}
	}
	c.SourceNode, c.SourceMesh = -1, -1
	if i, ok := settings.Value(keys.SourceNode).(int); ok {
		c.SourceNode = i
	} else if i, ok := settings.Value(keys.SourceMesh).(int); ok {
		c.SourceMesh = i
	}
	if settings.Get(keys.Axis) != nil {
		c.Request.Axis = axes[settings.Word(keys.Axis)]
	}
	if settings.Get(keys.Rotation) != nil {
		c.Request.Rotation = settings.Quat(keys.Rotation).To64()
	}
	c.Request.Type = shapeTypes[c.Type]
	return c
}

// takesMeshes reports whether the collider stands for meshes, which are then no longer unmarked.
func (c *ColliderSpec) takesMeshes() bool {
	return c.Type == "none" || c.Request.NeedsMesh() && c.SourceNode < 0 && c.SourceMesh < 0
}

// inNodeSpace reports whether a request has anything that is measured in the node's own space.
func inNodeSpace(r collider.Request) bool {
	return r.Size != [3]float64{} || r.Radius != 0 || r.Height != 0 || r.Taper != [2]float64{} || r.HasCenter || r.Rotation != [4]float64{}
}
