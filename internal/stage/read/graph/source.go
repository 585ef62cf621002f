package graph

import (
	"errors"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/store/ledger"
)

// Source is an open glTF file.
type Source struct {
	Path string
	*gltf.File
	// Serial tells this opening of a file from every other in the process.
	Serial uint32
	// Unmarked is the collider type of the file's unmarked meshes, once its settings are read.
	Unmarked  string
	instances map[int32][]gltf.Instance // by node
}

var opened atomic.Uint32

// Open opens a glTF file whose buffers may also lie under root. On an error
// it returns no source, and the paths at which buffers were looked for.
func Open(path, root string, seen *ledger.Ledger, diags *diag.List) (source *Source, sought []string) {
	var opts gltf.Options
	if root != "" {
		opts.Roots = []string{root}
	}
	var mu sync.Mutex
	var looked []string
	f, err := gltf.OpenTraced(path, opts, func(file string, offset int64, data []byte) {
		seen.Trace(file, offset, data)
		if data == nil && file != root && file != filepath.Dir(path) { // the folders are traced too
			mu.Lock()
			defer mu.Unlock()
			looked = append(looked, file)
		}
	})
	if err != nil {
		Report(path, err, "", diags)
		return nil, spelledAs(path, looked)
	}
	return &Source{Path: path, File: f, Serial: opened.Add(1), instances: map[int32][]gltf.Instance{}}, nil
}

// spelledAs rewrites resolved paths to start from a scene's folder as it was given, like those of File.Inputs.
func spelledAs(scene string, resolved []string) (paths []string) {
	folder, _ := filepath.Abs(filepath.Dir(scene))
	folder, _ = filepath.EvalSymlinks(folder) // if either fails, so does Rel
	for _, path := range resolved {
		if rel, err := filepath.Rel(folder, path); err == nil {
			path = filepath.Join(filepath.Dir(scene), rel)
		}
		paths = append(paths, path)
	}
	return paths
}

// Report adds the errors of the gltf package to diags.
func Report(path string, err error, entity string, diags *diag.List) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			Report(path, err, entity, diags)
		}
		return
	}
	e, ok := errors.AsType[*gltf.Error](err)
	if !ok {
		e = &gltf.Error{Message: err.Error()}
	}
	code := diag.Lookup(e.Code)
	if code == nil {
		code = diag.BadGLTF
	}
	d := diags.Add(code, diag.Place{File: path, Line: e.Line, Column: e.Column, Pointer: e.Pointer}, "%s", e.Message).On(entity)
	if e.Pointer == "" { // it is about the whole file, and is shown once
		d.Entity = ""
	}
	if e.Hint != "" {
		d.Hint = e.Hint
	}
}

// Roots returns the root nodes of the chosen glTF scene, or of the default one
// if choice is nil. A file without scenes gives every node that has no parent.
func (s *Source) Roots(choice *keys.Setting, diags *diag.List) []int32 {
	if choice != nil {
		want := choice.Value.(string)
		var names []string
		for i, scene := range s.Scenes {
			if scene.Name == want {
				return scene.Nodes
			}
			if names = append(names, scene.Name); scene.Name == "" {
				names[i] = strconv.Itoa(i)
			}
		}
		if i, err := strconv.Atoi(want); err == nil && i >= 0 && i < len(s.Scenes) {
			return s.Scenes[i].Nodes
		}
		diags.Add(diag.UnknownName, choice.Place(), "%s has no scene %q", s.Path, want).Fix("%s", text.Suggest(want, names, "remove this key"))
	} else if len(s.Scenes) > 1 {
		diags.Add(diag.OtherScenes, diag.Place{File: s.Path, Pointer: "/scenes"}, "the file has %d scenes; publishing scene %d, %q", len(s.Scenes), s.Scene, s.Scenes[s.Scene].Name)
	}
	if s.Scene >= 0 {
		return s.Scenes[s.Scene].Nodes
	}
	var roots []int32
	for i := range s.Nodes {
		if s.Nodes[i].Parent < 0 {
			roots = append(roots, int32(i))
		}
	}
	return roots
}
