package pipeline

import (
	"context"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/blend"
	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// Result is a level after every stage but the last.
type Result struct {
	Path    string
	Project *project.Project
	// Diagnostics are the level's and its prefabs'. The project's come from loading it.
	Diagnostics diag.List

	// The rest is nil if the level could not be read.
	Level   *Scene
	Prefabs []*Scene
	// MatchedRules marks the rules of the project that met a node.
	MatchedRules []bool
	Published    *sceneconfig.Scene
	Client       *sceneconfig.Client
	ClientScene  *sceneconfig.Scene // nil unless the project asks for it
	Pools        []project.Pool
	// Navigation has a mesh for each agent, if the level has no errors.
	Navigation []*route.Mesh

	opts    Options
	files   *read.Files
	blends  *blend.Exporter
	lock    *identify.Lock
	builder *build.Builder
	// lasting marks the diagnostics that resolving a part of the level again would not find.
	lasting map[diag.Identity]bool
}

func newResult(ctx context.Context, path string, proj *project.Project, opts Options) *Result {
	if opts.Opening != nil {
		opts.Opening(path)
	}
	blends := &blend.Exporter{Cache: opts.Build.Cache, Ledger: opts.Ledger}
	if opts.BlendImages {
		blends = &blend.Exporter{Ledger: opts.Ledger, Images: true}
	}
	locate := func(scene string, diags *diag.List) string {
		switch {
		case scene == path && opts.StandIn != "":
			return opts.StandIn
		case blend.Is(scene):
			return blends.Export(ctx, scene, diags)
		}
		return scene
	}
	return &Result{
		Path:    path,
		Project: proj,
		opts:    opts,
		files:   read.NewFiles(proj, opts.Ledger, opts.Build.Workers, locate),
		blends:  blends,
		builder: build.NewBuilder(opts.Build),
		lasting: map[diag.Identity]bool{},
	}
}

// finish takes the stages' results, and gathers their diagnostics.
func (r *Result) finish(authored *author.Result, scenes sceneList, output *assemble.Result) {
	r.Level = scenes[0]
	r.Prefabs = scenes[1:]
	r.MatchedRules = authored.MatchedRules
	r.Published = output.Server
	r.Client = output.Client
	r.ClientScene = output.ClientScene
	r.Pools = output.Pools

	for _, prefab := range r.Prefabs {
		r.Diagnostics.Join(prefab.Authored.Silence(prefab.diags))
	}
	r.markLasting(r.Diagnostics)
	r.Diagnostics.Join(r.Level.diags)
	if err := r.Stats().CacheErr; err != nil {
		r.Diagnostics.Add(diag.CacheFailed, diag.Place{File: r.Path}, "cannot write to the cache: %v", err)
	}
	r.Diagnostics = r.Level.Authored.Silence(r.Diagnostics)
}

// Stats counts the shapes that were built, and those that came from a cache.
func (r *Result) Stats() build.Stats { return r.builder.Stats() }

// Inputs returns the files that decide the result, sorted. Some may not exist.
func (r *Result) Inputs() []string { return r.files.Inputs(r.Path, r.blends.Links...) }

// ErrorOf bounds how far what is published for the parts of a built collider is from its mesh,
// and says how far its fit is allowed to be, in metres.
func (s *Scene) ErrorOf(c *resolve.Collider, parts []collider.Part) (off, allowed float64) {
	off, allowed = s.Built.FitError(s.Resolved, c, parts)
	if cooked := s.Cooked.Outcome(c); cooked != nil {
		off += float64(cooked.Error)
	}
	return off, allowed
}

// Generated measures the level's generated colliders, and then those of its prefabs.
func (r *Result) Generated() []build.Generated {
	workers := r.opts.Build.Workers
	all := r.Level.Built.Measure(r.Level.Resolved, r.Level.ErrorOf, workers)
	for _, prefab := range r.Prefabs {
		for _, g := range prefab.Built.Measure(prefab.Resolved, prefab.ErrorOf, workers) {
			g.Prefab = prefab.Authored.Prefab.Name
			all = append(all, g)
		}
	}
	return all
}

// Cooked says what cooking did to the level and its prefabs. It is nil if cooking is off.
func (r *Result) Cooked() *cook.Report {
	if r.Level.Cooked.Report == nil {
		return nil
	}
	report := *r.Level.Cooked.Report
	report.Outcomes = slices.Clip(report.Outcomes)
	for _, prefab := range r.Prefabs {
		report.Add(prefab.Cooked.Report, prefab.Authored.Prefab.Name)
	}
	return &report
}

// Close releases the level's files.
func (r *Result) Close() {
	r.files.Close()
	r.blends.Close()
}
