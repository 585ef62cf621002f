package debris

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"ksbuild/collider/fracture"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// order is one prefab to make, and the entities that share it.
type order struct {
	source *Breakable
	mesh   *fracture.Mesh // nil after an error
	motion sceneconfig.Body
	// The fragments share mass or, if it is 0, have density.
	mass, density float64

	users    []*resolve.Entity
	poolSize int

	prefab Prefab
	diags  diag.List
}

// finder lists the distinct prefabs that `fracture` settings ask for.
type finder struct {
	orders []*order
	// byOrigin spares reading a mesh again; byName also finds copies of a mesh.
	byOrigin, byName map[string]*order
}

func newFinder() *finder { return &finder{byOrigin: map[string]*order{}, byName: map[string]*order{}} }

func (f *finder) search(scene Scene) {
	if !slices.ContainsFunc(scene.Authored.Profiles, func(s keys.Set) bool { return s.Has(keys.Fracture) }) {
		return
	}
	for node, owner := range scene.Resolved.Owner {
		if owner != resolve.LeftOut && scene.Resolved.Spec(int32(node)).Settings.Has(keys.Fracture) {
			f.searchNode(scene, int32(node))
		}
	}
}

func (f *finder) searchNode(scene Scene, node int32) {
	resolved := scene.Resolved
	settings := resolved.Spec(node).Settings
	pieces := settings.Get(keys.FracturePieces)
	if pieces == nil {
		idle := cmp.Or(settings.Get(keys.FractureSeed), settings.Get(keys.FractureHit), settings.Get(keys.FracturePool))
		if !idle.Broad() && !resolved.Flawed(node) {
			resolved.ReportSetting(scene.Diagnostics, diag.NoEffect, node, idle,
				"%s does nothing: fracture.pieces is not set", idle.Path())
		}
		return
	}
	if settings.Int(keys.FracturePieces) == 0 {
		return
	}
	e := resolved.EntityAt(node)
	if e == graph.None || resolved.Entities[e].Existence == resolve.ClientOnly {
		if !pieces.Broad() {
			resolved.ReportSetting(scene.Diagnostics, diag.NoEffect, node, pieces,
				"fracture does nothing: the node is not an entity on the server").Fix("give it a `body`, such as static")
		}
		return
	}
	o := f.share(newOrder(scene, e), &scene.Authored.Declared.Tables)
	o.users = append(o.users, &resolved.Entities[e])
	o.poolSize = max(o.poolSize, int(settings.Int(keys.FracturePool)))
}

// newOrder returns what an entity asks for. Its mesh has not been read.
func newOrder(scene Scene, entity int32) *order {
	e, built := &scene.Resolved.Entities[entity], &scene.Built.Entities[entity]
	settings, motion := e.Spec.Settings, e.Spec.Motion
	o := &order{
		source:  NewBreakable(scene.Resolved, scene.Authored.FileOf(e.Node).Path(), e.Node),
		density: settings.Float(keys.Density),
		prefab:  Prefab{Filter: e.Spec.Filter, Material: e.Spec.Material},
		motion: sceneconfig.Body{
			Type:               sceneconfig.Dynamic,
			LinearDamping:      motion.LinearDamping,
			AngularDamping:     motion.AngularDamping,
			GravityFactor:      motion.GravityFactor,
			CollisionDetection: motion.CollisionDetection,
		},
	}
	if settings.Get(keys.Mass) != nil {
		o.mass = settings.Float(keys.Mass)
	} else if built.Body != nil {
		o.mass = float64(built.Body.Mass)
	}
	if i := slices.IndexFunc(built.From, func(c *resolve.Collider) bool { return c.Spec.Solid() }); i >= 0 {
		o.prefab.Filter = built.From[i].Filter
		o.prefab.Material = built.From[i].Material
	}
	return o
}

// recipe is all that shapes the prefab, apart from the mesh. It has no index or path.
func (o *order) recipe(tables *project.Tables) string {
	var filter, material string
	if o.prefab.Filter != sceneconfig.None {
		filter = tables.Filters[o.prefab.Filter].Name
	}
	if o.prefab.Material != sceneconfig.None {
		material = tables.Materials[o.prefab.Material].Name
	}
	return fmt.Sprintf("%d %d %v %.5g %g %q %q %g %g %g %s",
		o.source.Pieces, o.source.Seed, o.source.Hit, o.mass, o.density, filter, material,
		o.motion.LinearDamping, o.motion.AngularDamping, o.motion.GravityFactor, o.motion.CollisionDetection)
}

// share returns an earlier order for the same prefab, or else lists o.
func (f *finder) share(o *order, tables *project.Tables) *order {
	recipe := o.recipe(tables)
	origin := []byte(recipe)
	for _, piece := range o.source.pieces {
		origin = fmt.Append(origin, " ", piece.Source.Serial, piece.Source.GeometryID(int(piece.Index)), piece.Transform)
	}
	if known := f.byOrigin[string(origin)]; known != nil {
		return known
	}
	o.mesh = o.source.Read(false, &o.diags)
	if o.mesh != nil {
		o.prefab.Name = prefabName(recipe, o.mesh)
	}
	if known := f.byName[o.prefab.Name]; known != nil && o.mesh != nil {
		o = known
	} else {
		f.orders = append(f.orders, o)
		f.byName[o.prefab.Name] = o
	}
	f.byOrigin[string(origin)] = o
	return o
}

// prefabName is a hash of what shapes the prefab, so it is the same in every scene.
func prefabName(recipe string, mesh *fracture.Mesh) string {
	h := sha256.New()
	fmt.Fprintln(h, recipe, len(mesh.Vertices))
	_ = meshbytes.Write(h, mesh.Vertices, mesh.Triangles) // a hash takes every write
	return fmt.Sprintf("Fracture/%.8x", h.Sum(nil))
}
