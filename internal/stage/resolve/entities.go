package resolve

import (
	"cmp"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// maxPathBytes limits the paths of all entities. Each is written three times, and
// in a deep hierarchy their total grows with the square of the file's size.
const maxPathBytes = 128 << 20

// findEntities gives each node of a range its owner, and returns the new entities.
func (r *resolver) findEntities(lo, hi int32) []Entity {
	first := len(r.Entities)
	r.standIns = nil
	r.pathBytes = 0
	for i := lo; i < hi; i++ {
		r.Owner[i] = r.findOwner(i)
		if e := r.Owner[i]; e >= 0 && r.Spec(i).marksSolid && r.Spec(i).StandsFor == graph.None {
			r.Entities[e].hasMarkedSolid = true
		}
	}
	for _, i := range r.standIns {
		r.Owner[i] = r.Owner[r.Spec(i).StandsFor]
	}
	return r.Entities[first:]
}

// findOwner returns the entity that a node belongs to, which is a new one if the node is an entity.
func (r *resolver) findOwner(i int32) int32 {
	n, spec := &r.nodes[i], r.Spec(i)
	above := int32(graph.None)
	if n.Parent != graph.None {
		above = r.Owner[n.Parent]
		r.covered[i] = r.coversBelow(n.Parent)
	}
	switch {
	case above == LeftOut, spec.Ignore:
		return LeftOut
	case spec.AutoSpawn && r.addPlayerSpawn(i):
		return LeftOut
	case n.World.M == (vec.M3{}):
		r.reportNode(diag.ZeroScale, i, "the node is scaled to zero, so it is left out")
		return LeftOut
	case spec.StandsFor != graph.None:
		r.standIns = append(r.standIns, i)
		return above
	case r.isEntity(i, above):
		return r.addEntity(i, above)
	}
	return above
}

// isEntity reports whether a node is an entity of its own. above is the entity that it lies under, or graph.None.
func (r *resolver) isEntity(i, above int32) bool {
	spec := r.Spec(i)
	isPrefabRoot := r.IsPrefab && i == 0
	if spec.Entity || isPrefabRoot || r.plays(i, holdsSkeleton) {
		return true
	}
	// A collider needs an entity, so the topmost node with one becomes a static entity.
	hasCollider := spec.marksCollider() || spec.HasStandIn || r.getsUnmarkedCollider(i)
	return hasCollider && above == graph.None
}

func (r *resolver) addEntity(i, above int32) int32 {
	if !r.pathFits(i) {
		return LeftOut
	}
	spec := r.Spec(i)
	e := Entity{Node: i, Parent: above, Spec: spec, Body: cmp.Or(spec.Body, sceneconfig.Static), Existence: spec.Existence}
	if above != graph.None {
		r.inherit(&e, &r.Entities[above])
	}
	r.covered[i] = false
	r.Entities = append(r.Entities, e)
	return int32(len(r.Entities) - 1)
}

// pathFits counts a new entity's path toward the limit, which it reports once.
func (r *resolver) pathFits(i int32) bool {
	fitted := r.pathBytes <= maxPathBytes
	r.pathBytes += len(r.nodes[i].Path)
	fits := r.pathBytes <= maxPathBytes
	if fitted && !fits {
		r.diags.Add(diag.TooLarge, r.nodes[i].Place(), "the paths of the entities are over %d MiB together", maxPathBytes>>20).
			Fix("flatten the hierarchy, or shorten its names")
	}
	return fits
}

// inherit gives an entity what follows from its parent: it moves with it, and exists where it does.
func (r *resolver) inherit(e, parent *Entity) {
	settings := e.Spec.Settings
	if parent.Existence != Everywhere {
		if at := settings.Get(keys.Existence); at != nil && e.Existence != parent.Existence {
			r.reportSetting(diag.NetworkConflict, e.Node, at, "its parent exists only on the %s", parent.Existence).
				Fix("move it out from under %q", r.nodes[parent.Node].Path)
		}
		e.Existence = parent.Existence
	}
	if e.Spec.Body == "" && parent.Body != sceneconfig.Static {
		e.Body = sceneconfig.Kinematic
		if settings.Bool(keys.Permanent) {
			r.reportSetting(diag.NetworkConflict, e.Node, settings.Get(keys.Permanent),
				"a permanent entity never moves, and this one's parent does").
				Fix("remove network.permanent, or move the node out from under %q", r.nodes[parent.Node].Path)
		}
	}
}

// coversBelow reports whether the unmarked meshes below node i belong to a collider at or above it.
func (r *resolver) coversBelow(i int32) bool {
	if r.Owner[i] == LeftOut {
		return false
	}
	return r.covered[i] || r.fitsMeshesBelow(i)
}

// fitsMeshesBelow reports whether a node has a collider that stands for the meshes below it.
func (r *resolver) fitsMeshesBelow(i int32) bool {
	main := r.Spec(i).Main
	return main.Marked && main.takesMeshes() && !r.authored.HasMesh(i)
}

// getsUnmarkedCollider reports whether a node has a mesh that nothing speaks for, and such meshes collide.
func (r *resolver) getsUnmarkedCollider(i int32) bool {
	isUnmarked := !r.Spec(i).Main.Marked && !r.covered[i] && !r.plays(i, isForShow)
	return isUnmarked && r.authored.HasMesh(i) && !r.authoredNodes[i].Unmarked.None && !r.isPassable(i)
}

// isPassable reports whether no face of a node's own mesh collides.
func (r *resolver) isPassable(i int32) bool {
	if !r.declared.Surfaces.AnyPassable {
		return false
	}
	collides := func(node int32) bool {
		n := &r.nodes[node]
		return n.HasMesh && !r.declared.Surfaces.IsPassable(n.Source, int(n.Raw().Mesh))
	}
	if !r.authoredNodes[i].Adopter {
		return !collides(i)
	}
	for child := range r.Graph.Children(i) {
		if r.authoredNodes[child].Adopted && collides(child) {
			return false
		}
	}
	return true
}
