package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"ksbuild/collider"
	"ksbuild/collider/fracture"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// breakage is one prefab of fragments, and the entities that share it.
type breakage struct {
	assemble.Debris
	*Breakable
	mesh   *fracture.Mesh // nil after an error
	motion sceneconfig.Body
	// The fragments share mass or, if it is 0, have density.
	mass, density float64
	pool          int
	users         []fractureUser
	diags         diag.List
}

type fractureUser struct {
	part *assemble.Part
	node int32
}

// breakages finds the distinct prefabs that `fracture` settings ask for.
type breakages struct {
	list []*breakage
	// byOrigin spares reading a mesh again; byName also finds copies of a mesh.
	byOrigin, byName map[string]*breakage
}

// fractureAll makes the prefabs and pools of the scene's and the prefabs' fragments, in order of name.
func (r *Result) fractureAll(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	all := breakages{byOrigin: map[string]*breakage{}, byName: map[string]*breakage{}}
	all.find(&r.Part, &r.Diagnostics)
	taken := map[uint32]bool{}
	for i := range r.Prefabs {
		var found diag.List
		all.find(&r.Prefabs[i].Part, &found)
		r.Diagnostics.Join(check.Silence(found, r.Prefabs[i].Scene.Scene))
		taken[r.Prefabs[i].ID] = true
	}
	slices.SortStableFunc(all.list, func(a, b *breakage) int { return cmp.Compare(a.Name, b.Name) })
	r.opts.Build.Workers.Each(len(all.list), func(i int) {
		if b := all.list[i]; b.mesh != nil && ctx.Err() == nil {
			b.build()
		}
	})
	for _, b := range all.list {
		if r.Diagnostics.Join(b.diags); b.Shards == nil {
			continue
		}
		for b.ID = scripts.NameID(b.Name); taken[b.ID]; {
			b.ID = b.ID%ids.MaxID + 1
		}
		for _, user := range b.users {
			user.part.Fractures[user.node] = b.ID
		}
		taken[b.ID], r.debris = true, append(r.debris, b.Debris)
		r.Pools = append(r.Pools, project.Pool{Prefab: b.Name, Count: b.pool, Place: b.place})
	}
}

func (all *breakages) find(part *assemble.Part, diags *diag.List) {
	if !slices.ContainsFunc(part.Profiles, func(s keys.Set) bool { return s.Has(keys.Fracture) }) {
		return
	}
	part.Fractures = map[int32]uint32{}
	for node := range int32(len(part.Graph.Nodes)) {
		settings := part.Spec(node).Settings
		if part.Owner[node] == resolve.Hidden || !settings.Has(keys.Fracture) {
			continue
		}
		e, at, path := part.EntityAt(node), settings.Get(keys.FracturePieces), part.Graph.Nodes[node].Path
		switch {
		case at == nil:
			if at = cmp.Or(settings.Get(keys.FractureSeed), settings.Get(keys.FractureHit), settings.Get(keys.FracturePool)); at.Origin.Layer != keys.FromRule && !part.Flawed[node] {
				diags.Add(diag.NoEffect, part.Place(node, at), "%s does nothing: fracture.pieces is not set", at.Path()).On(path)
			}
		case settings.Int(keys.FracturePieces) == 0:
		case e != graph.None && !part.Entities[e].ClientOnly:
			b := all.add(part, e)
			b.pool, b.users = max(b.pool, int(settings.Int(keys.FracturePool))), append(b.users, fractureUser{part, node})
		case at.Origin.Layer != keys.FromRule:
			diags.Add(diag.NoEffect, part.Place(node, at), "fracture does nothing: the node is not an entity on the server").On(path).Fix("give it a `body`, such as static")
		}
	}
}

// add returns the breakage of an entity. Its name is a hash of all that shapes the
// prefab, and of no index or path, so it is the same in every scene.
func (all *breakages) add(part *assemble.Part, entity int32) *breakage {
	e := &part.Entities[entity]
	motion := e.Spec.Motion
	b := &breakage{Breakable: NewBreakable(part.Scene, e.Node), density: e.Spec.Settings.Float(keys.Density), motion: sceneconfig.Body{
		Type: sceneconfig.Dynamic, LinearDamping: motion.LinearDamping, AngularDamping: motion.AngularDamping,
		GravityFactor: motion.GravityFactor, CollisionDetection: motion.CollisionDetection,
	}}
	if body := part.Built[entity].Body; e.Spec.Settings.Get(keys.Mass) != nil {
		b.mass = e.Spec.Settings.Float(keys.Mass)
	} else if body != nil {
		b.mass = float64(body.Mass)
	}
	b.Filter, b.Material = e.Spec.Filter, e.Spec.Material
	if i := slices.IndexFunc(e.Colliders, func(c resolve.Collider) bool { return c.Spec.Solid() }); i >= 0 {
		b.Filter, b.Material = e.Colliders[i].Filter, e.Colliders[i].Material
	}
	var filter, material string
	if b.Filter != sceneconfig.None {
		filter = part.Tables.Filters[b.Filter].Name
	}
	if b.Material != sceneconfig.None {
		material = part.Tables.Materials[b.Material].Name
	}
	recipe := fmt.Sprintf("%d %d %v %.5g %g %q %q %g %g %g %s", b.Pieces, b.Seed, b.Hit, b.mass, b.density, filter, material,
		motion.LinearDamping, motion.AngularDamping, motion.GravityFactor, motion.CollisionDetection)
	origin := []byte(recipe)
	for _, piece := range b.pieces {
		origin = fmt.Append(origin, " ", piece.Source.Serial, piece.Source.GeometryID(int(piece.Index)), piece.Transform)
	}
	if known := all.byOrigin[string(origin)]; known != nil {
		return known
	}
	if b.mesh = b.Read(false, &b.diags); b.mesh != nil {
		h := sha256.New()
		fmt.Fprintln(h, recipe, len(b.mesh.Vertices))
		_ = meshbytes.Write(h, b.mesh.Vertices, b.mesh.Triangles) // a hash takes every write
		b.Name = fmt.Sprintf("Fracture/%.8x", h.Sum(nil))
	}
	if known := all.byName[b.Name]; known != nil && b.mesh != nil {
		b = known
	} else {
		all.list, all.byName[b.Name] = append(all.list, b), b
	}
	all.byOrigin[string(origin)] = b
	return b
}

func (b *breakage) build() {
	fragments, volume := b.Shatter(b.mesh, &b.diags), 0.0
	for _, f := range fragments {
		volume += f.Volume
	}
	if b.mass > 0 {
		b.density = b.mass / volume
	}
	for i := range fragments {
		shard, err := b.shard(&fragments[i])
		if err != nil {
			b.diags.Add(diag.CannotFracture, b.place, "fragment %d: %v", i, err).On(b.Path).Fix("check the mesh's scale and mass, or try another fracture.seed")
			b.Shards = nil
			return
		}
		b.Shards = append(b.Shards, shard)
	}
}

// shard gives a fragment a hull for each of its islands, and its share of the mass.
func (b *breakage) shard(f *fracture.Fragment) (assemble.Shard, error) {
	out := assemble.Shard{Position: vec.From64(f.Center).To32(), Body: b.motion}
	var placer collider.Placer
	for _, points := range f.Islands() {
		c, err := collider.Fit(&collider.Mesh{Vertices: points}, collider.Request{Type: collider.Convex})
		if err == nil {
			out.Parts, err = placer.Place(out.Parts, c, vec.Identity.Columns())
		}
		if err != nil {
			return out, err
		}
	}
	hulls, mass := collider.MassOf(out.Parts, 1), f.Volume*b.density
	inertia := vec.From64(hulls.Inertia).Scale(mass / hulls.Mass)
	out.Body.Mass, out.Body.Inertia, out.Body.InertiaRotation = float32(mass), inertia.To32(), vec.QuatFrom64(hulls.InertiaRotation).To32()
	// A value that rounds to zero would be read as infinite.
	if !inertia.Fits32() || !(vec.V3{X: mass}).Fits32() || min(out.Body.Mass, float32(inertia.Smallest())) <= 0 {
		return out, fmt.Errorf("a mass of %g kg is too large or too small to publish", mass)
	}
	return out, nil
}
