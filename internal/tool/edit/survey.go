package edit

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/stage/navigate"
)

// Survey is what takes too long for an edit to wait for: the navigation meshes, and the checks of play.
type Survey struct {
	Navigation []*route.Mesh
	Problems   diag.List
}

// Surveyor returns a function that surveys the level with its present edits. It may run on any goroutine.
// It is nil if there is nothing to survey.
func (s *Session) Surveyor() func(context.Context) Survey {
	if len(s.Project.Agents) == 0 {
		return nil
	}
	opts := s.Options
	opts.WithoutNavigation = false
	load := s.loader(opts)
	return func(ctx context.Context) Survey {
		l := load(ctx)
		defer l.Close()
		isKnown := func(d diag.Diagnostic) bool { return !slices.Contains(navigate.Codes, d.Code) }
		return Survey{l.Navigation, slices.DeleteFunc(l.Diagnostics, isKnown)}
	}
}
