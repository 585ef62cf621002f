package project

import (
	"path/filepath"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// Include is a file that a sidecar lists as a part of its scene.
type Include struct {
	File    string
	Written string
	Place   diag.Place
}

func readIncludes(settings keys.Set, dir string) (includes []Include) {
	setting := settings.Get(keys.Include)
	for i, written := range settings.Words(keys.Include) {
		place := setting.Place()
		if items := setting.Node.Items; i < len(items) {
			place = setting.Origin.Doc.Place(&items[i])
		}
		includes = append(includes, Include{File: within(dir, written), Written: written, Place: place})
	}
	return includes
}

// Stem is equal for the forms of one scene, such as a .blend file and its export, which share a lock and a sidecar.
func Stem(scene string) string { return absolute(Beside(scene, "")) }

// Parts returns the files that a scene includes, directly or not. It reads only sidecars, and reports nothing.
func (p *Project) Parts(scene string) []string {
	files := []string{scene}
	seen := map[string]bool{Stem(scene): true}
	for i := 0; i < len(files); i++ {
		var ignored diag.List
		for _, include := range p.LoadSidecar(files[i], nil, &ignored).Includes {
			if stem := Stem(include.File); !seen[stem] {
				seen[stem] = true
				files = append(files, include.File)
			}
		}
	}
	return files[1:]
}

// IsWithin reports whether a path is a folder, or lies below it. It follows no links.
func IsWithin(dir, path string) bool {
	rel, err := filepath.Rel(absolute(dir), absolute(path))
	return err == nil && filepath.IsLocal(rel)
}

// PathFrom returns the way from a folder to a file of the same project, with forward slashes.
func PathFrom(dir, file string) string {
	rel, _ := filepath.Rel(absolute(dir), absolute(file)) // it fails only across drives
	return filepath.ToSlash(rel)
}
