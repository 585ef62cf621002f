// Package resolve decides which nodes are entities and which colliders they
// have. It reads no geometry: it lists the shapes to build.
package resolve

import (
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
)

// resolver fills in a Scene.
type resolver struct {
	*Scene
	authored *author.Scene
	declared *author.Declarations
	nodes    []graph.Node
	diags    *diag.List

	bare Spec // that of a node with no settings
	// covered marks the nodes whose meshes a collider above them stands for.
	covered    []bool
	standIns   []int32
	pathBytes  int
	jobs       jobTable
	characters []*character    // until they are given to entities
	clips      func() []string // publishedClips, once all entities are found
	skins      func() []int32  // listSkins
	skinRoles  []skinRole      // by node; nil if none has `hitboxes`
}

// Run resolves a level or a prefab.
func Run(authored *author.Scene, workers *parallel.Workers, diags *diag.List) *Scene {
	count := len(authored.Nodes)
	scene := &Scene{
		Graph:         authored.Graph,
		IsPrefab:      authored.Prefab != nil,
		Entities:      make([]Entity, 0, count),
		Owner:         make([]int32, count),
		Targets:       map[string]int32{},
		authoredNodes: authored.Nodes,
		specs:         make([]Spec, len(authored.Profiles)),
	}
	r := &resolver{
		Scene:    scene,
		authored: authored,
		declared: authored.Declared,
		nodes:    authored.Graph.Nodes,
		diags:    diags,
		covered:  make([]bool, count),
		jobs:     jobTable{surfaces: &authored.Declared.Surfaces},
	}
	scene.resolver = r
	r.clips = sync.OnceValue(r.publishedClips)
	r.skins = sync.OnceValue(r.listSkins)
	r.bare.Hitbox = r.compileHitbox(nil)
	r.bare.Main = r.compileCollider("", nil)
	r.bare = r.compile(nil)
	workers.EachRange(len(scene.specs), func(lo, hi int) {
		for p := lo; p < hi; p++ {
			scene.specs[p] = r.specOf(authored.Profiles[p])
		}
	})

	r.characters = r.findCharacters()
	r.resolve(0, int32(count))
	r.checkIDs()
	if scene.IsPrefab {
		r.checkPrefabRoot()
	} else {
		r.checkRooms()
	}
	return scene
}

// resolve appends the entities of a range of nodes that is whole subtrees.
func (r *resolver) resolve(lo, hi int32) {
	entities := r.findEntities(lo, hi)
	r.addSkeletons()
	r.addColliders(entities, lo, hi)
	for i := lo; i < hi; i++ {
		if r.Owner[i] != LeftOut && r.Spec(i).Joint {
			r.addJoint(i)
		}
	}
	for i := range entities {
		e := &entities[i]
		if e.Spec.Gravity {
			e.Gravity = r.gravityVolume(e)
		}
		if e.Spec.Link {
			r.addLink(e)
		}
		r.checkEntity(e)
	}
	r.checkEffects(lo, hi)
	r.Jobs = r.jobs.list
}

func (r *resolver) reportNode(code *diag.Code, node int32, message string) *diag.Diagnostic {
	return r.ReportNode(r.diags, code, node, "%s", message)
}

func (r *resolver) reportSetting(code *diag.Code, node int32, at *keys.Setting, format string, args ...any) *diag.Diagnostic {
	return r.ReportSetting(r.diags, code, node, at, format, args...)
}

func (r *resolver) checkPrefabRoot() {
	if r.EntityAt(0) == graph.None {
		prefab := r.authored.Prefab
		r.diags.Add(diag.BadValue, prefab.Place, "the root of the prefab %q is left out", prefab.Name).
			Fix("remove `ignore` from it, and check its scale")
	}
}

func (r *resolver) checkIDs() {
	firstNode := map[uint32]int32{}
	for i := range r.Entities {
		e := &r.Entities[i]
		if e.Spec.ID == 0 || r.Owner[e.Node] != int32(i) { // Revise leaves replaced entities behind
			continue
		}
		other, taken := firstNode[e.Spec.ID]
		if !taken {
			firstNode[e.Spec.ID] = e.Node
			continue
		}
		r.reportSetting(diag.DuplicateID, e.Node, e.Spec.Settings.Get(keys.ID), "%q has the ID %d too", r.nodes[other].Path, e.Spec.ID)
	}
}
