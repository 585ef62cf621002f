// Package edit changes a scene's sidecar and its project file, for the inspector and for `ksbuild set`.
package edit

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
)

// Session is a scene with edits that may not be saved yet. It is for one goroutine.
// If the scene is a part, the result is its whole level, and the edits are to the part alone.
type Session struct {
	*Loaded
	Scene, ProjectFile string
	Options            pipeline.Options

	undo, redo []step
	remarks    []string
	version    int
	isTidied   bool // since the last save
	isHurried  bool
}

// Loaded is a scene as one run of the pipeline found it.
type Loaded struct {
	*pipeline.Result
	ProjectProblems diag.List

	sidecar, project draft
	isRough          bool // it lacks something that a Thorough run gives
}

// Open reads a scene. It may have errors, or even be unreadable.
func Open(ctx context.Context, scene, projectFile string, opts pipeline.Options) *Session {
	s := &Session{Scene: scene, ProjectFile: projectFile, Options: opts}
	s.Loaded = &Loaded{sidecar: draft{path: s.SidecarPath()}}
	s.Loaded = s.Loader(Quick)(ctx)
	return s
}

// SidecarPath returns the file that edits of nodes and rooms are saved to.
func (s *Session) SidecarPath() string { return project.Beside(s.Scene, project.SidecarEnding) }

// SidecarFile returns the SidecarPath as the places of settings spell it.
func (s *Session) SidecarFile() string {
	return project.Beside(s.Subject().Path(), project.SidecarEnding)
}

// SidecarTest returns a test for the settings that edits of nodes and rooms can change. Those in
// the sidecar of a prefab or of another part are of the same layer, and are not among them.
func (s *Session) SidecarTest() func(keys.Setting) bool {
	file := s.SidecarFile()
	return func(setting keys.Setting) bool {
		return setting.Origin.Layer == keys.FromSidecar && setting.Origin.Doc.File == file
	}
}

// ProjectPath returns the project file. If there is none, a first edit of it makes one there.
func (s *Session) ProjectPath() string { return s.project.path }

// Problems returns the project's and the scene's diagnostics, sorted.
func (l *Loaded) Problems() diag.List {
	return slices.Concat(l.ProjectProblems, l.Diagnostics).Sorted()
}

// Unsaved returns the files that a save would write.
func (s *Session) Unsaved() (paths []string) {
	if s.project.isEdited() {
		paths = append(paths, s.project.path)
	}
	if s.isTidied || s.sidecar.isEdited() {
		paths = append(paths, s.sidecar.path)
	}
	return paths
}

// Dirty reports whether there are unsaved edits.
func (s *Session) Dirty() bool { return s.Unsaved() != nil }

// Loader returns a function that reads everything from disk again, with the unsaved
// edits on top. It may run on any goroutine; give its result to Adopt.
func (s *Session) Loader(effort Effort) func(context.Context) *Loaded {
	run := s.runner(effort)
	scene, named := s.Scene, s.ProjectFile
	sidecar, proj := s.sidecar, s.project
	var lock []byte
	if s.isTidied || sidecar.isEdited() {
		lock = s.Rebind(sidecar.text, false)
	}
	return func(ctx context.Context) *Loaded {
		if !proj.isEdited() {
			proj.path = cmp.Or(named, findProject(scene))
		}
		l := &Loaded{}
		l.project = proj.reread(func(theirs []byte) ([]byte, error) {
			return applyPatches(theirs, patchesBetween(proj.disk.text, proj.text))
		})
		loaded := l.loadProject(named != "")
		l.sidecar = sidecar.reread(func(theirs []byte) ([]byte, error) {
			saved := loaded
			if proj.isEdited() {
				saved = project.LoadText(proj.path, proj.disk.text, new(diag.List))
			}
			return redoEdits(theirs, sidecar, saved.Scripts.Declared, loaded.Scripts.Declared)
		})
		run(ctx, l, loaded, lock)
		return l
	}
}

// findProject returns the nearest project file, or else where a new one belongs.
func findProject(scene string) string {
	dir := filepath.Dir(scene)
	return cmp.Or(project.Find(dir), filepath.Join(dir, project.FileName))
}

// loadProject reads the project with its edits. A file that the user named must exist.
func (l *Loaded) loadProject(isNamed bool) *project.Project {
	l.ProjectProblems = nil
	switch f := l.project; {
	case f.isEdited():
		return project.LoadText(f.path, f.text, &l.ProjectProblems)
	case isNamed || f.disk.raw != nil || f.disk.err != nil:
		return project.Load(f.path, &l.ProjectProblems)
	}
	return project.Load("", &l.ProjectProblems)
}

// Version changes with every edit, undo, save and reload.
// A Loader's result is good only for the version that made it.
func (s *Session) Version() int { return s.version }

// Adopt replaces the scene with a loaded one, and returns the files that had changed on disk.
func (s *Session) Adopt(l *Loaded) (changed []string) {
	if !bytes.Equal(l.project.disk.text, s.project.disk.text) {
		changed = append(changed, l.project.path)
	}
	if !bytes.Equal(l.sidecar.disk.text, s.sidecar.disk.text) {
		changed = append(changed, l.sidecar.path)
	}
	s.rebaseHistory(l)
	before := s.slowParts()
	s.Close()
	s.Loaded = l
	s.version++
	s.keepSlowParts(before)
	return changed
}
