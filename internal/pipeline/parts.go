package pipeline

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/read/graph"
)

// RunInLevel is Run for a file that may be a part. A part may refer to the rest of its level, so
// the level is run, or the first of several. The options' Sidecar and Lock are then the part's.
func RunInLevel(ctx context.Context, path string, proj *project.Project, opts Options) *Result {
	levels := proj.Levels().Of(path)
	if levels == nil {
		return Run(ctx, path, proj, opts)
	}
	opts.NamedParts = []string{path}
	opts.subject = path
	r := Run(ctx, levels[0], proj, opts)
	var notes diag.List
	notes.Add(diag.PartOfLevel, diag.Place{File: path}, "this is a part of %s, which is used whole", levels[0])
	r.Diagnostics.Join(proj.Silence(notes))
	return r
}

// Subject returns the file of the level that the run was asked for: a part, or else the level's own.
func (r *Result) Subject() author.Part {
	files := r.Level.Authored.Files()
	i := slices.IndexFunc(files, func(file author.Part) bool { return r.isSubject(file.Path()) })
	return files[max(i, 0)]
}

// isSubject reports whether the options' Sidecar and Lock stand for those of a file.
func (r *Result) isSubject(file string) bool {
	if r.opts.subject == "" {
		return file == r.Path
	}
	return project.Stem(file) == project.Stem(r.opts.subject)
}

// readParts opens the files that the level includes, and reads their locks.
func (r *Result) readParts(level *read.File) (parts []read.Part, ok bool) {
	overrides := read.Overrides{Forms: r.opts.NamedParts}
	if r.opts.subject != "" {
		overrides.Sidecars = map[string][]byte{project.Stem(r.opts.subject): r.opts.Sidecar}
	}
	parts, ok = r.files.Parts(level, overrides, &r.Diagnostics)
	for _, part := range parts {
		r.lock.Parts = append(r.lock.Parts, r.readLock(part.Source.Path, &r.Diagnostics))
	}
	// A level whose sidecar is broken has no parts, and must not be edited in place of one.
	isSubject := func(part read.Part) bool { return r.isSubject(part.Source.Path) }
	return parts, ok && (r.opts.subject == "" || slices.ContainsFunc(parts, isSubject))
}

func (r *Result) readLock(scene string, diags *diag.List) *identify.Lock {
	if r.opts.Lock != nil && r.isSubject(scene) {
		return identify.ParseLock(scene, r.opts.Lock, r.opts.Build.Workers, diags)
	}
	return identify.ReadLock(scene, r.opts.Ledger, r.opts.Build.Workers, diags)
}

// history returns what the lock of one of the level's files knows of a graph of that file.
func (r *Result) history(scene string, g *graph.Graph, uids []string) author.History {
	locks, path := r.lock.All(), project.Beside(scene, project.LockEnding)
	i := slices.IndexFunc(locks, func(lock *identify.Lock) bool { return lock.Path == path })
	return locks[i].History(g, uids)
}

// PartLocks returns the paths of the locks of the level's parts.
func (r *Result) PartLocks() (paths []string) {
	for _, lock := range r.lock.Parts {
		paths = append(paths, lock.Path)
	}
	return paths
}
