// Package cook turns built shapes into those that play well. It finds terrain,
// simplifies meshes, joins scenery and makes the rest safe. With cooking off it
// only does what settings ask for by name: surfaces, two sides and heightfields.
// docs/cook.md has the rules.
package cook

import (
	"context"
	"encoding"
	"iter"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/terrain"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Input is a level or a prefab with its shapes.
type Input struct {
	Authored *author.Scene
	Resolved *resolve.Scene
	Identity *identify.Result
	Built    *build.Scene
	// Asked turns cooking on or off, whatever the project says, unless it is nil.
	Asked   *bool
	Cache   Cache
	Workers *parallel.Workers
}

// Cache keeps results between runs. A *build.Builder is one.
type Cache interface {
	Load(ctx context.Context, key cache.Key, accept func(data []byte) bool) bool
	Store(ctx context.Context, key cache.Key, value encoding.BinaryMarshaler)
}

// Scene is the shapes that are published.
type Scene struct {
	// Entities are the built ones, with other parts where cooking has changed them.
	Entities []build.Entity
	// Report is nil if cooking is off.
	Report *Report

	ownsEntities bool // they are not those of the built scene
	details      map[*collider.Mesh]Detail
	outcomes     map[*resolve.Collider]*Outcome
	joined       map[int32]bool // by entity
}

// Detail is what a cooked part has besides its shape.
type Detail struct {
	Faces []sceneconfig.Faces
	// Field holds the samples of a heightfield, whose Shape.Mesh is empty and only stands for it.
	Field *terrain.Field
	// Scenery says that the mesh is joined from several colliders.
	Scenery bool
}

// Heightfield is the type of a part that has a Field.
var Heightfield, _ = shapes.Number[collider.Type](string(sceneconfig.Heightfield))

// Detail returns that of a part with a mesh.
func (s *Scene) Detail(mesh *collider.Mesh) Detail { return s.details[mesh] }

// IsJoined reports whether an entity is part of joined scenery.
func (s *Scene) IsJoined(entity int32) bool { return s.joined[entity] }

// Outcome returns what became of a built collider, or nil if it is as it was.
func (s *Scene) Outcome(c *resolve.Collider) *Outcome { return s.outcomes[c] }

// cooker is the state of one Run.
type cooker struct {
	Input
	ctx   context.Context
	diags *diag.List
	out   *Scene

	enabled    bool
	tolerance  float64
	asAuthored []bool // by node: it is at or below `cook: false`
	// replaced has the parts that take the place of a built one.
	replaced   map[partRef][]placedPart
	thinBodies int
}

// partRef is one part of a built entity.
type partRef struct{ entity, part int32 }

type placedPart struct {
	collider.Part
	from *resolve.Collider
}

// Run cooks a level or a prefab. If ctx ends, the result is incomplete and must not be used.
func Run(ctx context.Context, in Input, diags *diag.List) *Scene {
	out := &Scene{
		Entities: in.Built.Entities,
		details:  map[*collider.Mesh]Detail{},
		outcomes: map[*resolve.Collider]*Outcome{},
		joined:   map[int32]bool{},
	}
	c := newCooker(ctx, in, out, diags)
	if !c.enabled {
		c.advise()
		if !c.asksByName() {
			return out
		}
	}
	out.Entities = slices.Clone(out.Entities)
	out.ownsEntities = true
	orders := c.cookMeshes(0)
	if c.enabled && ctx.Err() == nil {
		c.joinScenery(orders)
		c.guardThinBodies(0)
	}
	c.applyReplacements(0)
	if c.enabled {
		out.Report = c.report()
	}
	return out
}

// Extend cooks the entities that a revision has added to the built scene. It joins no scenery.
func (s *Scene) Extend(ctx context.Context, in Input, diags *diag.List) {
	first := len(s.Entities)
	if !s.ownsEntities {
		s.Entities = slices.Clone(s.Entities)
		s.ownsEntities = true
	}
	s.Entities = append(s.Entities, in.Built.Entities[first:]...)
	c := newCooker(ctx, in, s, diags)
	c.cookMeshes(first)
	if c.enabled {
		c.guardThinBodies(first)
	}
	c.applyReplacements(first)
}

func newCooker(ctx context.Context, in Input, out *Scene, diags *diag.List) *cooker {
	proj := in.Authored.Declared.Project
	c := &cooker{
		Input:      in,
		ctx:        ctx,
		diags:      diags,
		out:        out,
		enabled:    proj.Cooks(),
		tolerance:  proj.Settings.Float(keys.CookTolerance),
		asAuthored: make([]bool, len(in.Authored.Nodes)),
		replaced:   map[partRef][]placedPart{},
	}
	if in.Asked != nil {
		c.enabled = *in.Asked
	}
	if !c.anySetting(func(s keys.Set) bool { return s.Get(keys.Cook) != nil }) {
		return c
	}
	for i := range int32(len(c.asAuthored)) {
		parent := in.Authored.Graph.Nodes[i].Parent
		c.asAuthored[i] = !in.Authored.Settings(i).Bool(keys.Cook) || parent != graph.None && c.asAuthored[parent]
	}
	return c
}

func (c *cooker) anySetting(is func(keys.Set) bool) bool {
	return slices.ContainsFunc(c.Authored.Profiles, is)
}

// asksByName reports whether the scene may have work for this stage although cooking is off.
func (c *cooker) asksByName() bool {
	isAsked := func(s keys.Setting) bool {
		return s.Key == keys.TwoSided || s.Key == keys.ColliderType && shapes.Named(keys.Set{s}.Member(keys.Collider, s.Name).Word(s.Key)).Cooked
	}
	return c.Authored.Declared.Surfaces.AnyMaterial || c.anySetting(func(s keys.Set) bool { return slices.ContainsFunc(s, isAsked) })
}

// cooks reports whether a collider is cooked unasked.
func (c *cooker) cooks(from *resolve.Collider) bool {
	return c.enabled && !c.asAuthored[from.Node] && from.Spec.Solid()
}

func (c *cooker) part(ref partRef) (*collider.Part, *resolve.Collider) {
	e := &c.Built.Entities[ref.entity]
	return &e.Parts[ref.part], e.From[ref.part]
}

// serverParts visits each part that the server gets, of the entities from first on.
func (c *cooker) serverParts(first int) iter.Seq[partRef] {
	return func(yield func(partRef) bool) {
		for e := first; e < len(c.Built.Entities); e++ {
			for i, from := range c.Built.Entities[e].From {
				onServer := c.Resolved.Entities[e].Existence != resolve.ClientOnly && from.Spec.Existence != resolve.ClientOnly
				if onServer && !yield(partRef{int32(e), int32(i)}) {
					return
				}
			}
		}
	}
}

func (c *cooker) applyReplacements(first int) {
	for e := first; e < len(c.out.Entities) && len(c.replaced) > 0; e++ {
		built := &c.Built.Entities[e]
		var parts []collider.Part
		var from []*resolve.Collider
		for i := range built.Parts {
			replacements, isReplaced := c.replaced[partRef{int32(e), int32(i)}]
			if !isReplaced {
				replacements = []placedPart{{built.Parts[i], built.From[i]}}
			}
			for _, r := range replacements {
				parts = append(parts, r.Part)
				from = append(from, r.from)
			}
		}
		c.out.Entities[e].Parts = parts
		c.out.Entities[e].From = from
	}
}
