package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
)

// Session is a scene with edits that may not be saved yet. It is for one goroutine.
// If the scene is a part, the result is its whole level, and the edits are to the part alone.
type Session struct {
	*Loaded
	Scene, ProjectFile string
	Options            pipeline.Options

	text       []byte // the sidecar with the edits
	undo, redo []step
	isTidied   bool // since the last save
}

// step is one edit, and the text on the other side of it.
type step struct {
	ops  []operation
	text []byte
}

// Loaded is a scene as one run of the pipeline found it.
type Loaded struct {
	*pipeline.Result
	ProjectProblems diag.List

	disk sidecarFile
	from []byte // the text that it was run with
}

// sidecarFile is the sidecar as it was read.
type sidecarFile struct {
	raw, text []byte // both nil if there is no file
	err       error
}

var utf8Mark = []byte("\uFEFF")

func readSidecar(path string) (f sidecarFile) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return f
	}
	var problems diag.List
	if f.text, _ = tree.ReadText(path, tree.MaxYAMLBytes, nil, &problems); problems != nil {
		f.err = errors.New(problems[0].Message)
		return f
	}
	f.raw, f.err = os.ReadFile(path)
	return f
}

// Open reads a scene. It may have errors, or even be unreadable.
func Open(ctx context.Context, scene, projectFile string, opts pipeline.Options) *Session {
	opts.WithoutNavigation = true // see Surveyor
	s := &Session{Scene: scene, ProjectFile: projectFile, Options: opts}
	s.Loaded = s.Loader()(ctx)
	s.text = s.from
	return s
}

// SidecarPath returns the file that edits are saved to.
func (s *Session) SidecarPath() string { return project.Beside(s.Scene, project.SidecarEnding) }

// Problems returns the project's and the scene's diagnostics, sorted.
func (l *Loaded) Problems() diag.List {
	return slices.Concat(l.ProjectProblems, l.Diagnostics).Sorted()
}

// Dirty reports whether there are unsaved edits.
func (s *Session) Dirty() bool { return s.isTidied || !bytes.Equal(s.text, s.disk.text) }

// Loader returns a function that reads everything from disk again, with the unsaved
// edits on top. It may run on any goroutine; give its result to Adopt.
func (s *Session) Loader() func(context.Context) *Loaded { return s.loader(s.Options) }

func (s *Session) loader(opts pipeline.Options) func(context.Context) *Loaded {
	scene, projectFile, path := s.Scene, s.ProjectFile, s.SidecarPath()
	var known, edited []byte
	if s.Loaded != nil {
		known, edited = s.disk.text, s.text
		if s.Dirty() {
			opts.Lock = s.Rebind(s.text, false)
		}
	}
	return func(ctx context.Context) *Loaded {
		proj, problems := project.Of(scene, projectFile)
		l := &Loaded{ProjectProblems: problems, disk: readSidecar(path)}
		switch declared := proj.Scripts.Declared; {
		case bytes.Equal(known, edited):
			l.from = l.disk.text
		case bytes.Equal(known, l.disk.text):
			l.from = edited
		default:
			var err error
			if l.from, err = apply(l.disk.text, declared, difference(known, edited, declared)); err != nil || l.disk.err != nil {
				l.from, l.disk = edited, sidecarFile{text: known} // the file is broken, and Save will find it changed
			}
		}
		if opts.Sidecar = l.from; l.from == nil && l.disk.text != nil {
			opts.Sidecar = []byte{}
		}
		l.Result = pipeline.RunInLevel(ctx, scene, proj, opts)
		return l
	}
}

// Version changes with every edit, undo and save. A Loader's result is good only for the version that made it.
func (s *Session) Version() string { return fmt.Sprintf("%p %p", s.text, s.disk.text) }

// Adopt replaces the scene with a loaded one, and reports whether the sidecar had changed on disk.
func (s *Session) Adopt(l *Loaded) (merged bool) {
	if merged = !bytes.Equal(l.disk.text, s.disk.text); merged {
		// Older texts lack what was written on disk, so only the unsaved edits, as one, can be undone.
		if s.undo, s.redo = nil, nil; !bytes.Equal(l.from, l.disk.text) {
			s.undo = []step{{difference(l.disk.text, l.from, l.Project.Scripts.Declared), l.disk.text}}
		}
	}
	s.Close()
	s.Loaded, s.text = l, l.from
	return merged
}

// runAgain replaces the result with that of the present text. lock, unless nil, stands for the lock's file.
func (s *Session) runAgain(ctx context.Context, lock []byte) {
	opts := s.Options
	opts.Sidecar = append([]byte{}, s.text...) // nil would stand for the file
	opts.Lock = lock
	s.Close()
	s.Result = pipeline.RunInLevel(ctx, s.Scene, s.Project, opts)
}
