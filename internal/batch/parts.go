package batch

import (
	"path/filepath"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
)

// levelsOf returns the levels that include a file. There are none unless it is a part.
func (p *Plan) levelsOf(file string) []string {
	return p.levelsIn(p.projectAt(filepath.Dir(file))).Of(file)
}

func (p *Plan) levelsIn(proj *project.Project) *project.Levels {
	if p.levels[proj] == nil {
		p.levels[proj] = proj.Levels()
	}
	return p.levels[proj]
}

// replaceParts puts the levels that include a part in its place. Alone, a part
// would lack what it refers to, and its new IDs could be those of another.
func (p *Plan) replaceParts() {
	var parts []Target
	p.Targets = slices.DeleteFunc(p.Targets, func(t Target) bool {
		isPart := p.levelsOf(t.Path) != nil
		if isPart {
			parts = append(parts, t)
		}
		return isPart
	})
	for _, part := range parts {
		for _, path := range p.levelsOf(part.Path) {
			level := p.targetFor(path)
			if !part.isNamed {
				continue
			}
			level.namedParts = append(level.namedParts, part.Path)
			var notes diag.List
			notes.Add(diag.PartOfLevel, diag.Place{File: part.Path},
				"this is a part of %s, which is used whole", level.Path)
			p.Diagnostics.Join(part.Project.Silence(notes))
		}
	}
}

// targetFor returns the target that is a level in any of its forms, which it adds if there is none.
func (p *Plan) targetFor(level string) *Target {
	stem := project.Stem(level)
	i := slices.IndexFunc(p.Targets, func(t Target) bool { return project.Stem(t.Path) == stem })
	if i < 0 {
		i = len(p.Targets)
		p.add(level, false)
	}
	return &p.Targets[i]
}

// hasLevelOf reports whether a file of a scene's project is a part of one of the plan's scenes.
func (p *Plan) hasLevelOf(proj *project.Project, file string) bool {
	return slices.ContainsFunc(p.levelsIn(proj).Of(file), func(level string) bool {
		return slices.ContainsFunc(p.Targets, func(t Target) bool {
			return project.Stem(t.Path) == project.Stem(level)
		})
	})
}
