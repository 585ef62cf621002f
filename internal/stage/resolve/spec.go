package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Spec is what one profile of settings asks for. Nodes share it.
type Spec struct {
	Settings keys.Set
	// Main is the `collider` group. When it is not Marked, it only tunes the
	// collider that an unmarked mesh gets.
	Main   *ColliderSpec
	Named  []*ColliderSpec
	Hitbox *HitboxSpec
	Body   sceneconfig.BodyType // empty when not given
	// Motion is the body without its type and its mass properties.
	Motion  *sceneconfig.Body
	Scripts []*scripts.Script

	ID       uint32
	Prefab   uint32 // the ID of the prefab that the node is an instance of
	Filter   sceneconfig.Index
	Material sceneconfig.Index
	// StandsFor is the node whose collider this node is, or graph.None. HasStandIn marks that node.
	StandsFor  int32
	HasStandIn bool

	Existence Existence
	Ignore    bool
	Curve     bool
	Marker    sceneconfig.Marker
	Entity    bool // the settings alone make the node an entity
	Overrides bool // it has physics or precision settings
	GivesMass bool // a mass property is set, so it is published even for a body that is not dynamic
	// These say which groups of settings it has.
	Joint, Gravity, Network, AutoSpawn, Hitboxes, Link bool

	marksSolid bool // one of its marked colliders is solid
	// problems is what checkEntity found, with places relative to the node.
	problems diag.List
	checked  bool
}

// marksCollider reports whether the settings ask for a collider.
func (s *Spec) marksCollider() bool { return len(s.Named) > 0 || s.Main.Marked && !s.Main.Off }

// specOf has a short cut for settings that are all scripts', as most are where no two nodes are alike.
func (r *resolver) specOf(settings keys.Set) Spec {
	s := r.bare
	if slices.ContainsFunc(settings, func(s keys.Setting) bool { return s.Key.Script == 0 }) {
		s = r.compile(settings)
	}
	s.Settings = settings
	s.Scripts = r.declared.Project.Scripts.Attached(settings, keys.Scripts)
	s.Entity = s.Entity || s.Scripts != nil
	return s
}

func (r *resolver) compile(settings keys.Set) Spec {
	s := Spec{
		Main:       r.bare.Main,
		Hitbox:     r.bare.Hitbox,
		Body:       sceneconfig.BodyType(settings.Word(keys.BodyType)),
		ID:         uint32(settings.Int(keys.ID)),
		Filter:     r.declared.Tables.Filter(settings.Word(keys.Filter)),
		Material:   r.declared.Tables.Material(settings.Word(keys.Material)),
		StandsFor:  graph.None,
		HasStandIn: settings.Bool(keys.HasStandIn),
		Existence:  existenceNamed(settings.Word(keys.Existence)),
		Ignore:     settings.Bool(keys.Ignore) || settings.Word(keys.DefinePrefab) != "",
		Curve:      settings.Bool(keys.Curve),
		Marker:     sceneconfig.Marker(settings.Word(keys.Marker)),
		Overrides:  settings.Has(keys.Physics) || settings.Has(keys.Precision),
		GivesMass:  settings.HasAny(keys.Mass, keys.Density, keys.CenterOfMass, keys.Inertia),
		Joint:      settings.Has(keys.Joint),
		Gravity:    settings.Get(keys.FieldType) != nil,
		Network:    settings.Has(keys.Network),
		AutoSpawn:  settings.Has(keys.AutoSpawn),
		Hitboxes:   settings.Has(keys.Hitboxes),
		Link:       hasLink(settings),
	}
	if settings.Has(keys.Hitbox) {
		s.Hitbox = r.compileHitbox(settings)
	}
	s.Motion = motion(settings, s.Body)
	if target, ok := settings.Value(keys.StandsFor).(int32); ok {
		s.StandsFor = target
	}
	if prefab := r.declared.Prefabs.Find(settings.Word(keys.Prefab)); prefab != nil {
		s.Prefab = prefab.ID
	}
	isPlace := s.Curve || s.Marker != "" || s.Link
	s.Entity = s.Body != "" || s.ID != 0 || s.Prefab != 0 || s.Gravity || s.Network || isPlace
	for _, name := range settings.Names(keys.Collider) {
		c := r.compileCollider(name, settings.Member(keys.Collider, name))
		if name == "" {
			c.fitToEmpty(settings)
			s.Main = c
		} else if !c.Off {
			s.Named = append(s.Named, c)
		}
		if c.Marked && !c.Off && c.Solid() {
			s.marksSolid = true
		}
	}
	return s
}
