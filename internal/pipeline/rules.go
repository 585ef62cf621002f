package pipeline

import (
	"context"

	"ksbuild/internal/settings/project"
)

// MatchedRules returns what Run would give as Result.MatchedRules, and builds nothing.
func MatchedRules(ctx context.Context, path string, proj *project.Project, opts Options) []bool {
	opts.Opening = nil
	r := newResult(ctx, path, proj, opts) // Run finds its diagnostics again
	defer r.Close()
	if authored := r.author(ctx, wholeLevel); authored != nil {
		return authored.MatchedRules
	}
	return nil
}
