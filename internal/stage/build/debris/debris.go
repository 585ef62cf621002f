// Package debris is the part of the build stage that shatters meshes. It makes a
// prefab of fragments, and a pool of it, for each distinct `fracture` setting.
package debris

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Scene is a level or a prefab that may have entities to shatter.
type Scene struct {
	Authored    *author.Scene
	Resolved    *resolve.Scene
	Built       *build.Scene
	Diagnostics *diag.List // gets the problems with its settings
}

// Result is the debris of a level and its prefabs.
type Result struct {
	Prefabs []Prefab       // in order of name
	Pools   []project.Pool // one for each
	// Of has the ID of the prefab that each entity that shatters gives.
	Of map[*resolve.Entity]uint32
}

// Prefab is the fragments of a shattered mesh.
type Prefab struct {
	ID               uint32
	Name             string
	Filter, Material sceneconfig.Index
	Fragments        []Fragment
}

// Fragment is one entity of a Prefab.
type Fragment struct {
	Position [3]float32
	Body     sceneconfig.Body
	Parts    []collider.Part
}

// RootName is the name of the entity that fragments are below.
const RootName = "Fragments"

// FragmentName returns the name of fragment i, from 0.
func FragmentName(i int) string { return "Piece" + strconv.Itoa(i) }

// Run shatters what the scenes ask for, through the builder's caches.
func Run(ctx context.Context, scenes []Scene, builder *build.Builder, workers *parallel.Workers, diags *diag.List) *Result {
	finder := newFinder()
	takenIDs := map[uint32]bool{}
	for _, scene := range scenes {
		finder.search(scene)
		if prefab := scene.Authored.Prefab; prefab != nil {
			takenIDs[prefab.ID] = true
		}
	}
	orders := finder.orders
	slices.SortStableFunc(orders, func(a, b *order) int { return cmp.Compare(a.prefab.Name, b.prefab.Name) })
	workers.Each(len(orders), func(i int) {
		if orders[i].mesh != nil && ctx.Err() == nil {
			orders[i].fill(ctx, builder)
		}
	})

	result := &Result{Of: map[*resolve.Entity]uint32{}}
	for _, o := range orders {
		diags.Join(o.diags)
		if o.prefab.Fragments == nil {
			continue
		}
		o.prefab.ID = identify.Claim(scripts.NameID(o.prefab.Name), takenIDs)
		result.Prefabs = append(result.Prefabs, o.prefab)
		result.Pools = append(result.Pools, project.Pool{Prefab: o.prefab.Name, Count: o.poolSize, Place: o.source.place})
		for _, e := range o.users {
			result.Of[e] = o.prefab.ID
		}
	}
	return result
}
