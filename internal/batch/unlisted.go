package batch

import (
	"os"
	"path/filepath"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
)

// addUnlisted adds the scene of a run that names none, where no project lists any: the only one below the
// project's folder or, without a project, in the working directory. Among several it does not guess.
func (p *Plan) addUnlisted(proj *project.Project) {
	if p.problems[proj].Fails(false) {
		return // the list may be what could not be read
	}
	place := diag.Place{File: proj.File}
	if proj.File == "" {
		place.File = "."
		p.addFound(filesIn("."), "")
	} else {
		files, _ := project.Glob(proj.Dir(), "**/*.{gltf,glb,blend}") // nobody asked for a folder that cannot be read
		p.addFound(files, "")
	}
	p.replaceParts()
	if len(p.Targets) == 1 {
		return
	}
	if len(p.Targets) == 0 && len(p.Exports) > 0 {
		p.reportOnlyExports(place, p.Exports[0])
		return
	}
	p.choices = p.Choices()
	p.Targets = nil
	problem := p.Diagnostics.Add(diag.NoScenes, place, "no scene is named, and no ksbuild.yaml lists any")
	if p.choices != nil {
		problem.Fix("name %s, or list them under `scenes` in ksbuild.yaml", text.Or(p.choices))
	}
}

// Choices returns the paths of the plan's scenes, or of those that it could not choose among.
func (p *Plan) Choices() []string {
	paths := p.choices
	for _, target := range p.Targets {
		paths = append(paths, target.Path)
	}
	return paths
}

func filesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed offers no scene
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
