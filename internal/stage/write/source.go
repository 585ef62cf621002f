package write

import (
	"path/filepath"

	"ksbuild/internal/blend"
	"ksbuild/internal/settings/project"
)

// Source names a scene's file in a way that is the same on every machine.
type Source struct {
	Root string // the project's folder, else the scene's
	Path string // from Root, with forward slashes
}

// SourceOf returns the source of a scene.
func SourceOf(scene string, proj *project.Project) Source {
	if rel, ok := proj.Relative(scene); ok {
		return Source{Root: proj.Dir(), Path: rel}
	}
	return Source{Root: filepath.Dir(scene), Path: filepath.Base(scene)}
}

func (s Source) file(path string) string { return filepath.Join(s.Root, filepath.FromSlash(path)) }

// isOtherFormOf reports whether the source and a file are a .blend file and its export, which are one scene.
func (s Source) isOtherFormOf(file string) bool {
	if blend.Is(file) == blend.Is(s.Path) || project.Name(file) != project.Name(s.Path) {
		return false
	}
	return realPath(filepath.Dir(file)) == realPath(filepath.Dir(s.file(s.Path)))
}

// location is where an output folder stands, which tells the projects that share it apart.
type location struct {
	dir  string // absolute, without links
	home string // the folder of the project that it is in, else its parent
}

func locate(dir string) location {
	dir = realPath(dir)
	if file := project.Find(dir); file != "" {
		return location{dir, realPath(filepath.Dir(file))}
	}
	return location{dir, filepath.Dir(dir)}
}

// realPath does what it can for a folder that does not exist.
func realPath(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// rootName is how the manifest names a Source.Root: by the way to it from the folder. The home
// has no name, since a manifest that names no roots is most likely the home's own.
func (l location) rootName(root string) string {
	root = realPath(root)
	if root == l.home {
		return ""
	}
	if rel, err := filepath.Rel(l.dir, root); err == nil { // it fails across drives
		root = rel
	}
	return filepath.ToSlash(root)
}

func (l location) entry(name string, source Source) entry {
	return entry{Name: name, Path: source.Path, Root: l.rootName(source.Root)}
}

// sceneFile returns the file that an entry was published from.
func (l location) sceneFile(e entry) string {
	root := filepath.FromSlash(e.Root)
	if root == "" {
		root = l.home
	} else if !filepath.IsAbs(root) {
		root = filepath.Join(l.dir, root)
	}
	return Source{Root: root}.file(e.Path)
}
