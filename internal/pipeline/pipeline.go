// Package pipeline runs the stages in order:
//
//	read -> author -> resolve -> build -> check -> write
//
// Every command takes its answers from a Result, so none has its own copy of a rule.
package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Options are the choices of one run.
type Options struct {
	Build       build.Options
	Unmarked    string // overrides the project's, unless empty
	Coordinates string // overrides the project's, unless empty
	Sidecar     []byte // stands for the sidecar's file, unless nil
	Locked      bool   // the lock may not change
	Strict      bool   // warnings stop a publish

	// Opening, unless nil, is called with each scene's path just before it is read.
	Opening func(path string)

	seen *ledger.Ledger // notes the files that are read and written, unless nil
}

// Result is a scene after every stage but the last.
type Result struct {
	Path    string
	Project *project.Project
	// Diagnostics are the scene's own. The project's come from loading it.
	Diagnostics diag.List
	// The rest is unset if the scene could not be read.
	assemble.Part
	Prefabs   []assemble.Prefab
	Pools     []project.Pool
	Stats     build.Stats
	Published *sceneconfig.Scene

	opts    Options
	lock    lockFile
	debris  []assemble.Debris
	sources []*graph.Source
	sought  []string // the buffers of files that did not open
}

// Run takes a scene through every stage but the last. Stages go on after an
// error, so that one run finds every problem. The caller closes the result.
func Run(ctx context.Context, path string, proj *project.Project, opts Options) *Result {
	if opts.Opening != nil {
		opts.Opening(path)
	}
	opts.Build.Memo = &build.Memo{}
	r := &Result{Path: path, Project: proj, opts: opts}
	diags, workers := &r.Diagnostics, opts.Build.Workers
	if proj.File == "" {
		project.CheckMisnamed(filepath.Dir(path), opts.seen, diags)
	}
	in := author.Input{Project: proj, Sidecar: r.readSidecar(opts.Sidecar, diags), Tables: new(proj.Tables.Clone()), Unmarked: opts.Unmarked, Workers: workers}
	var lockDiags diag.List
	workers.Do(func() { in.Source, in.Graph = r.open(path, in.Sidecar) }, func() { r.lock = readLock(path, opts.seen, &lockDiags) })
	if diags.Join(lockDiags); in.Graph == nil || ctx.Err() != nil {
		return r
	}

	// The lock is matched when a former path is first asked for, else while the scene is resolved.
	matching := matcher(r.lock.Lock, in.Graph, workers)
	in.Follow = func(path string) (int32, bool) {
		r.lock.mattered = true
		return matching().Follow(path)
	}
	authored := author.Run(in, diags)
	prefabs := newLibrary(r, authored)
	r.Prefabs = prefabs.buildAll(ctx)
	expanded := authored.Expand(prefabs.template, diags)
	if expanded == nil {
		return r
	} else if expanded != authored {
		matching, expanded.Follow = matcher(r.lock.Lock, expanded.Graph, workers), in.Follow
	}
	expanded.PlaceEntries(authored, diags)
	expanded.Remember(*diags)
	workers.Do(func() { r.Scene = resolve.Run(expanded, diags) }, func() { matching() })
	r.Pools = expanded.Project.ScenePools(in.Sidecar, diags)
	trusted := !diags.Fails(false) && !proj.Broken

	workers.Do(func() { r.IDs = matching().Assign(identities(r.Scene), opts.Locked) }, func() { r.build(ctx, &r.Part, diags) })
	if r.fractureAll(ctx); ctx.Err() != nil {
		return r
	}
	if r.Stats.CacheErr != nil {
		diags.Add(diag.CacheFailed, diag.Place{File: path}, "cannot write to the cache: %v", r.Stats.CacheErr)
	}
	// After an error entities may be missing, and would be reported as retired.
	if trusted {
		before := len(*diags)
		r.lock.report(r, diags)
		r.lock.mattered = r.lock.mattered || len(*diags) > before
		if len(r.Entities)+len(r.Spawns) == 0 {
			diags.Add(diag.EmptyScene, diag.Place{File: path}, "the scene has no entities")
		}
	}
	workers.Do(
		func() { r.Published = assemble.Scene(r.Part, r.Prefabs, r.assembly()) },
		func() { check.Scene(r.Scene, r.Fits, r.Built, workers, diags) },
	)
	r.Diagnostics = check.Silence(r.Diagnostics, r.Scene.Scene)
	return r
}

func matcher(lock *ids.Lock, g *graph.Graph, workers *parallel.Workers) func() *ids.Matching {
	return sync.OnceValue(func() *ids.Matching { return lock.Match(fingerprints(g, workers), g.ByPath) })
}

// open reads a glTF file. The graph is nil after an error.
func (r *Result) open(path string, sidecar *project.Sidecar) (*graph.Source, *graph.Graph) {
	source, sought := graph.Open(path, r.Project.Dir(), r.opts.seen, &r.Diagnostics)
	if source == nil {
		r.sought = append(r.sought, sought...)
		return nil, nil
	}
	r.sources = append(r.sources, source)
	return source, graph.New(source, source.Roots(sidecar.Settings.Get(keys.Scene), &r.Diagnostics), &r.Diagnostics)
}

func (r *Result) build(ctx context.Context, part *assemble.Part, diags *diag.List) {
	if part.Fits = build.Fits(ctx, part.Scene, nil, r.opts.Build, &r.Stats); ctx.Err() == nil {
		part.Built = build.Place(part.Scene, part.Fits, r.opts.Build.Workers, diags)
	}
}

func (r *Result) assembly() assemble.Options {
	coordinates := cmp.Or(r.opts.Coordinates, r.Project.Settings.Word(keys.Coordinates))
	return assemble.Options{Name: project.Name(r.Path), Coordinates: coordinates, Debris: r.debris, Workers: r.opts.Build.Workers}
}

// Close releases the scene's files.
func (r *Result) Close() {
	for _, source := range r.sources {
		_ = source.Close() // it was only read
	}
}

// write is the last stage, for a scene without problems that stop a publish.
func (r *Result) write(ctx context.Context, folders *write.Folders, dir string, diags *diag.List) (write.Outcome, bool) {
	job := write.Job{
		Scene: r.Published, Pools: r.Pools, Client: func() *assemble.Client { return assemble.ClientOf(r.Part, r.Prefabs, r.assembly()) },
		Source: sourceOf(Target{r.Path, r.Project}), Dir: dir, Strict: r.opts.Strict, Workers: r.opts.Build.Workers, Seen: r.opts.seen,
	}
	if !r.opts.Locked {
		job.Lock, job.LockPath, job.LockIsCurrent = r.IDs.Lock.Write, r.lock.path, r.lock.current
	}
	return folders.Publish(ctx, job, diags)
}

func sourceOf(t Target) write.Source {
	if rel, ok := t.Project.Relative(t.Path); ok {
		return write.Source{Root: t.Project.Dir(), Path: rel}
	}
	return write.Source{Root: filepath.Dir(t.Path), Path: filepath.Base(t.Path)}
}

// ProjectOf loads the project of one scene, or the given file.
func ProjectOf(scene, file string) (proj *project.Project, diags diag.List) {
	if file == "" {
		file = project.Find(filepath.Dir(scene))
	}
	proj = project.Load(file, &diags)
	return proj, diags
}
