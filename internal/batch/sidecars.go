package batch

import (
	"io/fs"
	"path/filepath"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
)

// checkSidecars warns of the sidecars in a folder that have no scene, since a scene that
// was renamed has lost its settings. The plan looks in every run, so no receipt holds the answer.
func (p *Plan) checkSidecars(dir string, entries []fs.DirEntry) {
	scenes := map[string]bool{}
	for _, entry := range entries {
		if IsScene(entry.Name()) {
			scenes[project.Name(entry.Name())] = true
		}
	}
	var orphans []string
	for _, entry := range entries {
		name, isSidecar := strings.CutSuffix(entry.Name(), project.SidecarEnding)
		isHidden := strings.HasPrefix(name, ".") // editors and macOS make such copies
		if isSidecar && !isHidden && !entry.IsDir() && !scenes[name] {
			orphans = append(orphans, name)
		}
	}
	if len(orphans) == 0 {
		return
	}

	for _, entry := range entries {
		hasNoExtension := !entry.IsDir() && filepath.Ext(entry.Name()) == "" // such a scene can only be named outright
		if hasNoExtension || p.isOtherScene(filepath.Join(dir, entry.Name())) {
			scenes[project.Name(entry.Name())] = true
		}
	}
	var found diag.List
	for _, name := range orphans {
		place := diag.Place{File: filepath.Join(dir, name+project.SidecarEnding)}
		if !scenes[name] && place.File != filepath.Clean(p.projectFile) {
			found.Add(diag.OrphanSidecar, place, "there is no %s.gltf or %s.glb beside this sidecar", name, name)
		}
	}
	p.Diagnostics.Join(p.projectAt(dir).Silence(found))
}

// isOtherScene reports whether a file can have a sidecar though it is not named as glTF:
// a .blend file, or a file that the run or the project names outright.
func (p *Plan) isOtherScene(file string) bool {
	return isBlend(file) || p.isNamed(file) || p.projectAt(filepath.Dir(file)).IsPrefabFile(file)
}
