// Package build makes the shapes that resolve asks for, and places them on their entities.
package build

import (
	"context"
	"sync"
	"sync/atomic"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/resolve"
)

// Scene is the shapes of a level or a prefab.
type Scene struct {
	Fits     []Fit    // by job
	Entities []Entity // one for each resolved entity
	// Refused says that the level is past a limit. The scene is then incomplete, and must not be used.
	Refused bool
}

// Builder builds the shapes of one level and its prefabs, each once. Their files must stay open.
type Builder struct {
	opts   Options
	memo   sync.Map     // from a memoKey to its Fit
	kept   sync.Map     // the sourceMeshes that a triangle mesh has
	copied atomic.Int64 // triangles; see MaxCopiedTriangles

	built, cached, reused atomic.Int64
	cacheErr              atomic.Pointer[error]
}

// Stats counts the shapes that came from meshes.
type Stats struct {
	Built, Cached int
	Reused        int   // built elsewhere in this run
	CacheErr      error // the first failure to store a shape
}

// NewBuilder returns the builder for one level.
func NewBuilder(opts Options) *Builder { return &Builder{opts: opts} }

// Run builds a scene. If ctx ends, the result is incomplete and must not be used.
func (b *Builder) Run(ctx context.Context, resolved *resolve.Scene, diags *diag.List) *Scene {
	scene := &Scene{}
	b.Extend(ctx, scene, resolved, diags)
	return scene
}

// Extend builds the jobs and the entities that have been added to resolved since scene was built.
func (b *Builder) Extend(ctx context.Context, scene *Scene, resolved *resolve.Scene, diags *diag.List) {
	fits := b.jobsFit(resolved, len(scene.Fits), diags)
	if fits {
		scene.Fits = b.fit(ctx, resolved.Jobs, scene.Fits)
	}
	done := len(scene.Entities)
	scene.Entities = append(scene.Entities, make([]Entity, len(resolved.Entities)-done)...)
	fits = fits && b.placementsFit(scene, resolved, done, diags)
	scene.Refused = scene.Refused || !fits
	if fits && ctx.Err() == nil {
		place(scene, resolved, done, b.opts.Workers, diags)
	}
}

// Stats returns the counts so far.
func (b *Builder) Stats() Stats {
	stats := Stats{Built: int(b.built.Load()), Cached: int(b.cached.Load()), Reused: int(b.reused.Load())}
	if err := b.cacheErr.Load(); err != nil {
		stats.CacheErr = *err
	}
	return stats
}
