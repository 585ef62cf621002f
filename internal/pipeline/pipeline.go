// Package pipeline runs the stages in order, for one level:
//
//	read -> author -> resolve -> identify -> build -> cook -> assemble -> check -> navigate -> write
//
// Every command takes its answers from a Result, so none has its own copy of a rule.
package pipeline

import (
	"cmp"
	"context"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/build/motion"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/navigate"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
)

// Options are the choices of one run.
type Options struct {
	Build       build.Options
	Unmarked    string // overrides the project's, unless empty
	Coordinates string // overrides the project's, unless empty
	Sidecar     []byte // stands for the sidecar's file, unless nil
	Lock        []byte // stands for the lock's file, unless nil; the result is then not for writing
	StandIn     string // a glTF file that stands for the level's, unless empty
	Cook        *bool  // overrides the project's, unless nil
	Locked      bool   // the lock may not change
	Strict      bool   // warnings stop a publish

	// WithoutNavigation skips that stage, for a caller that does not show it. The result is then not for writing.
	WithoutNavigation bool

	// BlendImages has .blend files exported with their textures, which no stage reads.
	BlendImages bool

	// NamedParts are parts that the user named. Each is read even if `include` has another form of it.
	NamedParts []string
	subject    string // the part that Sidecar and Lock are for, unless empty

	// Opening, unless nil, is called with each scene's path just before it is read.
	Opening func(path string)
	// Ledger, unless nil, notes the files that are read and written.
	Ledger *ledger.Ledger
}

// Run takes a level through every stage but the last. Stages go on after an
// error, so that one run finds every problem. The caller closes the result.
//
// Some steps run side by side. In each pair, one does not need the other and
// keeps few workers busy.
func Run(ctx context.Context, path string, proj *project.Project, opts Options) *Result {
	r := newResult(ctx, path, proj, opts)
	workers, diags := opts.Build.Workers, &r.Diagnostics

	authored := r.author(ctx, wholeLevel)
	if authored == nil {
		return r
	}

	motions := motion.NewStore()
	scenes := newScenes(authored) // the level, then its prefabs
	for _, s := range scenes {
		workers.Do(
			func() { s.Resolved = resolve.Run(s.Authored, workers, &s.diags) },
			func() { r.lock.Match(scenes[0].Authored) },
		)
		s.incomplete = proj.Broken || diags.Fails(false) || s.diags.Fails(false)
		lockOptions := identify.Options{Locked: opts.Locked, Incomplete: s.incomplete}
		sideBySide(workers, &s.diags,
			func(diags *diag.List) { s.Identity = identify.Run(s.Authored, s.Resolved, r.lock, lockOptions, diags) },
			func(diags *diag.List) { s.Built = r.builder.Run(ctx, s.Resolved, diags) },
		)
		if s.Built.Refused {
			diags.Join(s.diags)
		}
		if s.Built.Refused || ctx.Err() != nil {
			return r
		}
		s.Motion = motion.Run(s.Resolved, motions, workers, &s.diags)
		s.Cooked = cook.Run(ctx, s.forCook(r), &s.diags)
	}
	fragments := debris.Run(ctx, scenes.forDebris(), r.builder, workers, diags)
	if ctx.Err() != nil {
		return r
	}

	var output *assemble.Result
	workers.Do(func() {
		output = assemble.Run(assemble.Input{
			Name:        project.Name(path),
			Coordinates: assemble.Coordinates(cmp.Or(opts.Coordinates, proj.Settings.Word(keys.Coordinates))),
			Scenes:      scenes.forAssembly(),
			Pools:       authored.Pools,
			Debris:      fragments,
			ClientScene: proj.Settings.Bool(keys.ClientScene),
			Workers:     workers,
		})
	}, func() {
		for _, s := range scenes {
			s.layout = check.Run(s.forCheck(workers), &s.diags)
		}
	})
	if len(proj.Agents) > 0 && !opts.WithoutNavigation && !scenes.haveErrors() {
		r.Navigation = navigate.Run(ctx, scenes[0].forNavigation(r, output.Server), &scenes[0].diags)
	}
	r.finish(authored, scenes, output)
	return r
}

// extent says which files of a level are read.
type extent int

const (
	wholeLevel extent = iota
	withoutParts
)

// author runs the first two stages. It returns nil if they leave nothing to go on with.
func (r *Result) author(ctx context.Context, files extent) *author.Result {
	opts, workers, diags := r.opts, r.opts.Build.Workers, &r.Diagnostics
	var sidecar []byte
	if r.isSubject(r.Path) {
		sidecar = opts.Sidecar
	}
	var file *read.File
	sideBySide(workers, diags,
		func(diags *diag.List) { file = r.files.Level(r.Path, sidecar, diags) },
		func(diags *diag.List) { r.lock = r.readLock(r.Path, diags) },
	)
	if file == nil || ctx.Err() != nil {
		return nil
	}
	var parts []read.Part
	if files == wholeLevel {
		var ok bool
		parts, ok = r.readParts(file)
		if !ok || ctx.Err() != nil {
			return nil
		}
	}

	return author.Run(author.Input{
		Level:    file,
		Parts:    parts,
		Project:  r.Project,
		Open:     r.files.Open,
		History:  r.history,
		Unmarked: opts.Unmarked,
		Workers:  workers,
	}, diags)
}

// Settings takes a level only as far as it must go to say what each node's settings are, and where they
// apply. Its Level has Authored and Resolved, and its diagnostics are those of the first two stages.
// It reads the one file: no other decides those settings.
func Settings(ctx context.Context, path string, proj *project.Project, opts Options) *Result {
	r := newResult(ctx, path, proj, opts)
	if authored := r.author(ctx, withoutParts); authored != nil {
		r.Level = newScenes(authored)[0]
		r.Level.Resolved = resolve.Run(r.Level.Authored, opts.Build.Workers, &r.Level.diags)
	}
	return r
}

// Write is the last stage, for a level without problems that stop a publish.
func Write(ctx context.Context, r *Result, folders *write.Folders, dir string, diags *diag.List) write.Result {
	in := write.Input{
		Scene:       r.Published,
		Client:      r.Client,
		ClientScene: r.ClientScene,
		Pools:       r.Pools,
		Source:      write.SourceOf(r.Path, r.Project),
		Dir:         dir,
		Folders:     folders,
		Strict:      r.opts.Strict,
		Workers:     r.opts.Build.Workers,
		Ledger:      r.opts.Ledger,
	}
	for _, mesh := range r.Navigation {
		in.NavMeshes = append(in.NavMeshes, mesh.Set)
	}
	if !r.opts.Locked {
		next := append([]*ids.Lock{r.Level.Identity.NextLock}, r.Level.Identity.NextPartLocks...)
		for i, lock := range r.lock.All() {
			in.Locks = append(in.Locks, write.Lock{Path: lock.Path, Write: next[i].Write, OldIsCurrent: lock.IsCurrent})
		}
	}
	return write.Run(ctx, in, diags)
}

// sideBySide runs two stages, each with a list of diagnostics to itself.
func sideBySide(workers *parallel.Workers, diags *diag.List, first, second func(*diag.List)) {
	var seconds diag.List
	workers.Do(func() { first(diags) }, func() { second(&seconds) })
	diags.Join(seconds)
}
