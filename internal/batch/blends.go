package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/blend"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/glb"
)

// scenesAmong returns the scenes among the files that one search has found. A .blend file gives way to a
// glTF file of its name. Most others are sources of models, so one is a scene only if the search is for
// .blend files, finds nothing else, or if it has a lock or a sidecar. passed has those that are not.
func scenesAmong(files []string, pattern string) (scenes, passed []string) {
	exported := map[string]bool{}
	for _, file := range files {
		if IsScene(file) {
			exported[project.Beside(file, "")] = true
		}
	}
	wantsBlends := len(exported) == 0 || strings.Contains(strings.ToLower(filepath.Ext(pattern)), "blend")
	for _, file := range files {
		switch {
		case IsScene(file):
			scenes = append(scenes, file)
		case !isBlend(file) || exported[project.Beside(file, "")]:
		case wantsBlends || isKnownLevel(file):
			scenes = append(scenes, file)
		default:
			passed = append(passed, file)
		}
	}
	return scenes, passed
}

func isBlend(file string) bool {
	return blend.Is(file) && !strings.HasPrefix(filepath.Base(file), "._")
}

// isKnownLevel reports whether a file has been published, or been given settings.
func isKnownLevel(file string) bool {
	return hasFileBeside(file, project.LockEnding) || hasFileBeside(file, project.SidecarEnding)
}

// isStrayExport reports whether ksbuild made a file from a level, and nobody has made a level of it.
func isStrayExport(file string) bool {
	return IsScene(file) && !isKnownLevel(file) && glb.IsExport(file)
}

// withoutExports returns the files that are no stray exports, and notes the others.
func (p *Plan) withoutExports(files []string) (kept []string) {
	for _, file := range files {
		if isStrayExport(file) {
			p.Exports = append(p.Exports, file)
		} else {
			kept = append(kept, file)
		}
	}
	return kept
}

func hasFileBeside(scene, ending string) bool {
	_, err := os.Stat(project.Beside(scene, ending))
	return err == nil
}

// addFound adds the scenes among the files of a search, but for prefabs and exports.
// It reports whether there were any.
func (p *Plan) addFound(files []string, pattern string) bool {
	isNamed := pattern != "" && !project.IsGlob(pattern)
	if !isNamed {
		files = p.withoutExports(files)
	}
	scenes, passed := scenesAmong(files, pattern)
	for _, file := range scenes {
		if !p.projectAt(filepath.Dir(file)).IsPrefabFile(file) {
			p.add(file, isNamed)
		}
	}
	passed = slices.DeleteFunc(passed, func(file string) bool {
		return p.projectAt(filepath.Dir(file)).IsPrefabFile(file) || p.levelsOf(file) != nil
	})
	if len(passed) > 0 {
		var found diag.List
		found.Add(diag.BlendPassedOver, diag.Place{File: passed[0]},
			"this file has no ID lock, and is not taken for a level")
		p.Diagnostics.Join(p.projectAt(filepath.Dir(passed[0])).Silence(found))
	}
	return len(scenes) > 0
}

// dropTwins keeps one of a .blend file and its export, where two searches have found
// them: the one that is named outright, else the export. If both are named, they clash.
func (p *Plan) dropTwins() {
	rank := func(t Target) int {
		switch {
		case t.isNamed:
			return 2
		case IsScene(t.Path):
			return 1
		}
		return 0
	}
	stem := func(t Target) string {
		abs, _ := filepath.Abs(project.Beside(t.Path, "")) // as in add
		return abs
	}
	if !slices.ContainsFunc(p.Targets, func(t Target) bool { return blend.Is(t.Path) }) {
		return
	}
	best, hasBlend := map[string]int{}, map[string]bool{}
	for _, t := range p.Targets {
		best[stem(t)] = max(best[stem(t)], rank(t))
		hasBlend[stem(t)] = hasBlend[stem(t)] || blend.Is(t.Path)
	}
	p.Targets = slices.DeleteFunc(p.Targets, func(t Target) bool {
		return hasBlend[stem(t)] && rank(t) < best[stem(t)]
	})
}
