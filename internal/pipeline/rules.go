package pipeline

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read"
)

// MatchedRules returns what Run would give as Result.MatchedRules, and builds nothing.
func MatchedRules(path string, proj *project.Project, opts Options) []bool {
	files := read.NewFiles(proj, nil, opts.Build.Workers)
	defer files.Close()
	var unreported diag.List // Run finds them again
	file := files.Level(path, opts.Sidecar, &unreported)
	if file == nil {
		return nil
	}
	authored := author.Run(author.Input{
		Level:    file,
		Project:  proj,
		Open:     files.Open,
		Unmarked: opts.Unmarked,
		Workers:  opts.Build.Workers,
	}, &unreported)
	if authored == nil {
		return nil
	}
	return authored.MatchedRules
}
