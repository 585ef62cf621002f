package project

import (
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/scriptsource"
	"ksbuild/internal/store/ledger"
)

// loadScripts reads the scripts that the project file declares, and those in its script sources.
func (p *Project) loadScripts(seen *ledger.Ledger, diags *diag.List) {
	for _, pattern := range p.Settings.Words(keys.ScriptSources) {
		at := p.Settings.Get(keys.ScriptSources).Place()
		files, err := Glob(p.Dir(), pattern)
		files = slices.DeleteFunc(files, func(file string) bool {
			ext := strings.ToLower(filepath.Ext(file))
			return ext != ".cs" && ext != ".go"
		})
		ReportGlob(err, pattern, at, diags)
		if len(files) == 0 && err == nil {
			diags.Add(diag.Unreadable, at, "%q matches no .cs or .go file", pattern).
				Fix("correct the pattern; it starts at the project's folder")
		}
		p.Sources = append(p.Sources, files...)
	}
	slices.Sort(p.Sources)
	p.Sources = slices.Compact(p.Sources)
	files := []keys.Set{p.Settings}
	for _, doc := range scriptsource.Read(p.Sources, seen, diags) {
		r := keys.Reader{Origin: &keys.Origin{Doc: doc}, Diags: diags}
		r.Read(keys.Project, &doc.Root)
		files = append(files, r.Set)
	}
	p.Scripts = scripts.Load(files, diags)
	if p.Broken {
		p.Scripts.Declared = nil
	}
	if len(p.Settings) > 0 {
		p.Settings[0].Origin.Declared = p.Scripts.Declared // the file's settings share one origin
	}
}
